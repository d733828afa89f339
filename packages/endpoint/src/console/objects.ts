import { type ConfigEntry, explainConfig } from '@siltlake/config'
import { describeTable } from '@siltlake/log'
import { columnsOf } from '@siltlake/sql/internal'
import type { Caller } from './caller.ts'
import { columnFacts } from './columns.ts'
import type { Listing, TableFacts, ViewFacts } from './shapes.ts'

/** A version, or a time, or neither for the newest. */
export interface When {
  readonly version?: number
  readonly timestamp?: string
}

/** In `global default (/etc/silt/spark-defaults.conf:3)`. */
const CONFIG_FOLDER = /(?<=global default \().*[/\\](?=[^/\\]*:\d+\))/s

const byName = (a: { name: string }, b: { name: string }): number => a.name.localeCompare(b.name, 'en')

export async function listObjects({ gate }: Caller): Promise<Listing> {
  const schemas = (await gate.visibleSchemas()).sort(byName).map(async ({ name: schema, comment }) => {
    const objects = (await gate.visibleObjects(schema)).sort(byName)
    return { name: schema, comment, objects: objects.map(({ name, kind, owner }) => ({ name, kind, owner })) }
  })
  return { schemas: await Promise.all(schemas) }
}

export async function objectFacts(
  caller: Caller,
  name: readonly string[],
  when: When,
): Promise<TableFacts | ViewFacts> {
  const { context, gate, operation, isAdmin } = caller
  const isPast = (when.version ?? when.timestamp) !== undefined
  const found = isPast ? await gate.findTable(name, 'read') : await gate.find(name, 'describe')
  if (found.kind === 'view') {
    const { owner, comment, text, properties = {} } = found.entry
    return {
      kind: 'view',
      owner,
      comment,
      text,
      columns: columnFacts(await columnsOf(name, found, context)),
      properties: Object.entries(properties).map(([key, value]) => ({ key, value, source: 'view', overrides: [] })),
    }
  }
  const newest = await gate.pin(found.table)
  const snapshot = isPast ? await found.table.snapshot({ ...when, ...operation }) : newest
  const detail = await describeTable(snapshot, operation)
  const properties = explainConfig(context.state.config, snapshot.properties).filter(({ kind }) => kind === 'property')
  return {
    kind: 'table',
    owner: found.entry?.owner,
    comment: detail.description,
    columns: columnFacts(snapshot.schema, snapshot),
    properties: properties.map(withoutFolders).sort((a, b) => a.key.localeCompare(b.key, 'en')),
    version: snapshot.version,
    newestVersion: Math.max(newest.version, snapshot.version),
    committedAt: detail.lastModified?.toString(),
    location: isAdmin ? detail.location : undefined,
    numFiles: detail.numFiles,
    sizeInBytes: detail.sizeInBytes,
    targetFileSize: detail.targetFileSize,
    minReaderVersion: detail.minReaderVersion,
    minWriterVersion: detail.minWriterVersion,
    features: detail.tableFeatures,
  }
}

/** A config file's name says enough, and only an admin may know where files are. */
function withoutFolders({ key, value, source, overrides, note }: ConfigEntry): TableFacts['properties'][number] {
  const short = (text: string): string => text.replace(CONFIG_FOLDER, '')
  const lower = overrides.map((each) => ({ ...each, source: short(each.source) }))
  return { key, value, source: short(source), overrides: lower, note: note && short(note) }
}
