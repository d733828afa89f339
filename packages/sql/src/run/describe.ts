import {
  DeltaError,
  type Field,
  FIELD_KEYS,
  formatPath,
  requireField,
  schema,
  type StructType,
  types,
} from '@siltlake/core/internal'
import { sqlTypeName } from '@siltlake/expr/internal'
import { describeTable, history } from '@siltlake/log'
import { clusteringPaths, type TableSnapshot } from '@siltlake/log/internal'
import type { Found } from '../gate.ts'
import type { ColumnPath, Name, Properties } from '../syntax/statements.ts'
import { quoteName } from '../syntax/text.ts'
import { CATALOG_NAMES, displayName } from '../workspace/entries.ts'
import type { StatementContext } from './context.ts'
import { type Handler, listing, records } from './outcome.ts'

const { array, boolean, integer, long, map, string, timestamp } = types
const TEXT_MAP = map(string, string)
const COLUMNS = schema({ col_name: string, data_type: string, comment: string })
const FACTS = schema({ info_name: string, info_value: string })
const HISTORY = schema({
  version: long,
  timestamp,
  userId: string,
  userName: string,
  operation: string,
  operationParameters: TEXT_MAP,
  readVersion: long,
  isolationLevel: string,
  isBlindAppend: boolean,
  operationMetrics: TEXT_MAP,
  userMetadata: string,
  engineInfo: string,
})
const DETAIL = schema({
  format: string,
  id: string,
  name: string,
  description: string,
  location: string,
  createdAt: timestamp,
  lastModified: timestamp,
  partitionColumns: array(string),
  clusteringColumns: array(string),
  numFiles: long,
  sizeInBytes: long,
  properties: TEXT_MAP,
  minReaderVersion: integer,
  minWriterVersion: integer,
  tableFeatures: array(string),
})

type Facts = Readonly<Record<string, string | undefined>>

/** The type as it was declared, with the lengths of CHAR and VARCHAR. */
export function declaredType({ type, metadata }: Field): string {
  return (metadata[FIELD_KEYS.charType] as string | undefined) ?? sqlTypeName(type)
}

export async function columnsOf(name: Name, found: Found, context: StatementContext): Promise<StructType> {
  if (found.kind === 'table') return (await context.gate.pin(found.table)).schema
  return (await context.describeQuery(`SELECT * FROM ${quoteName(...name)}`)).schema
}

export const describe: Handler<'DESCRIBE'> = {
  describe: ({ column }) => Promise.resolve({ schema: column ? FACTS : COLUMNS }),
  async run({ name, extended, column }, context) {
    const found = await context.gate.find(name, 'describe')
    const columns = await columnsOf(name, found, context)
    if (column) {
      const facts = Object.entries(columnRow(fieldAt(columns, column)))
      return records(
        FACTS,
        facts.map(([key, value]) => ({ info_name: key, info_value: value })),
      )
    }
    const snapshot = found.kind === 'table' ? await context.gate.pin(found.table) : undefined
    const location = snapshot && (await context.gate.shownLocation(snapshot.table))
    const details = extended ? pairs(factsOf(found, snapshot, location)).map(([key, value]) => line(key, value)) : []
    return records(COLUMNS, [
      ...columns.fields.map(columnRow),
      ...section('# Partition Information', columns, snapshot?.partitionColumns.map((each) => [each]) ?? []),
      ...section('# Clustering Information', columns, snapshot ? clusteringPaths(snapshot) : []),
      ...(extended ? [line(''), line('# Detailed Table Information'), ...details] : []),
    ])
  },
}

function fieldAt(columns: StructType, path: ColumnPath): Field {
  const [first, ...rest] = path
  const found = requireField(columns, first)
  if (rest.length === 0) return found
  if (found.type.kind === 'struct') return { ...fieldAt(found.type, rest), name: formatPath([found.name, ...rest]) }
  throw new DeltaError('COLUMN_NOT_FOUND', `There is no column ${formatPath(path)}`, { column: formatPath(path) })
}

function columnRow(column: Field): object {
  return { col_name: column.name, data_type: declaredType(column), comment: column.metadata[FIELD_KEYS.comment] }
}

function line(label: string, text = ''): object {
  return { col_name: label, data_type: text, comment: '' }
}

function section(title: string, columns: StructType, paths: readonly ColumnPath[]): object[] {
  const heading = { col_name: '# col_name', data_type: 'data_type', comment: 'comment' }
  return paths.length > 0 ? [line(title), heading, ...paths.map((path) => columnRow(fieldAt(columns, path)))] : []
}

function factsOf(found: Found, snapshot: TableSnapshot | undefined, location: string | undefined): Facts {
  const common = { Name: found.entry ? displayName(found.entry) : undefined, Owner: found.entry?.owner }
  if (found.kind === 'view') {
    const { comment, text, properties } = found.entry
    return { ...common, Type: 'VIEW', Comment: comment, 'View Text': text, 'Table Properties': listed(properties) }
  }
  return {
    ...common,
    Type: found.entry?.managed ? 'MANAGED' : 'EXTERNAL',
    Comment: snapshot?.metadata.description,
    Location: location,
    Provider: 'delta',
    'Table Properties': listed(snapshot?.properties),
  }
}

function pairs(facts: Facts): [string, string][] {
  return Object.entries(facts).filter((pair): pair is [string, string] => pair[1] !== undefined)
}

function listed(properties: Properties = {}): string {
  return `[${Object.entries(properties)
    .map((pair) => pair.join('='))
    .sort()
    .join(',')}]`
}

export const describeQuery: Handler<'DESCRIBE QUERY'> = listing(COLUMNS, async ({ query }, context) =>
  (await context.describeQuery(query)).schema.fields.map(columnRow),
)

export const describeSchema: Handler<'DESCRIBE SCHEMA'> = listing(FACTS, async ({ name, extended }, { gate }) => {
  const entry = await gate.schema(name, 'describe')
  const facts = {
    'Catalog Name': CATALOG_NAMES[0],
    'Namespace Name': entry.name,
    Comment: entry.comment,
    Owner: entry.owner,
    Properties: extended ? listed(entry.properties) : undefined,
  }
  return pairs(facts).map(([key, value]) => ({ info_name: key, info_value: value }))
})

export const describeHistory: Handler<'DESCRIBE HISTORY'> = listing(
  HISTORY,
  async ({ name, limit }, { gate, operation }) => {
    const commits = await history(await gate.table(name, 'read'), { limit, ...operation })
    const discretion = await gate.discretion()
    if (!discretion) return commits
    return commits.map((each) => ({ ...each, operationParameters: discretion.parameters(each.operationParameters) }))
  },
)

export const describeDetail: Handler<'DESCRIBE DETAIL'> = listing(DETAIL, async ({ name }, { gate, operation }) => {
  const { table, entry } = await gate.findTable(name, 'describe')
  const { schema: _, version: __, targetFileSize: ___, ...detail } = await describeTable(table, operation)
  const location = await gate.shownLocation(table)
  return [{ format: 'delta', ...detail, location, name: entry ? displayName(entry) : detail.name }]
})
