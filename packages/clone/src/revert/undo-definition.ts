import { DeltaError, FIELD_KEYS, getOwn, mapFields, schemaToJson } from '@siltlake/core/internal'
import {
  checkMetadata,
  type DomainMetadata,
  MAX_COLUMN_ID,
  neededFeatures,
  supports,
  TableLayout,
  type TableTransaction,
} from '@siltlake/log/internal'
import { clusteringChange, HIDDEN_COLUMN_KEYS, LOG_KEYS, withWatermarks } from '../definition.ts'
import type { Plan } from '../plan.ts'
import { misfit } from './fit.ts'
import { blockedBy, type LaterCommit, type Timeline } from './timeline.ts'

/** One part of a definition that a commit can change by itself, and that goes back by itself. */
interface Part {
  readonly name: string
  readonly of: (layout: TableLayout) => string | undefined
}

const KEPT_KEYS = [...LOG_KEYS, ...HIDDEN_COLUMN_KEYS, MAX_COLUMN_ID]

const COLUMNS: Part = {
  name: 'the columns',
  of: ({ schema, metadata }) => {
    const unmarked = mapFields(schema, (field) => {
      const { [FIELD_KEYS.identityHighWaterMark]: _, ...others } = field.metadata
      return { ...field, metadata: others }
    })
    return schemaToJson(unmarked) + JSON.stringify(metadata.partitionColumns)
  },
}
const DESCRIPTION: Part = { name: 'the description', of: ({ metadata }) => metadata.description }

/**
 * Gives the transaction the definition without the commit's changes, and returns the domains to commit. Where later
 * commits need those changes, they stay if the commit's rows can go back without them.
 */
export function undoDefinition(txn: TableTransaction, timeline: Timeline, files: Plan): DomainMetadata[] {
  const { before, after, latest, later } = timeline
  const reclustered = clusteringChange(before, after).length > 0
  const undone = revertedLayout(timeline, reclustered)
  if (undone instanceof DeltaError && timeline.changes.length === 0) throw undone
  const layout = undone instanceof DeltaError ? latest.layout : undone

  const reason = files.add.length > 0 ? misfit(before.layout, layout, 'evolved') : undefined
  if (reason !== undefined) {
    if (undone instanceof DeltaError) throw undone
    const culprit = later.find((commit) => commit.layout && misfit(before.layout, commit.layout, 'evolved') === reason)
    throw blockedBy(timeline, culprit, `changed the table so that the earlier rows may not fit: ${reason}`)
  }
  // A clone brings another table's row ids, which the returning rows may have too.
  const cloned = later.find(({ operation }) => operation === 'CLONE')
  if (cloned && files.add.length > 0) throw blockedBy(timeline, cloned, 'replaced the table')

  if (undone instanceof DeltaError) {
    const message = `The rows of version ${after.version} are undone, but its columns and properties stay, as version ${undone.version} builds on them`
    txn.warnings.push({ code: 'METADATA_KEPT', message })
    return []
  }
  txn.adoptDefinition(layout)
  if (txn.definitionActions().length > 0) txn.markWholeTableRead()
  return reclustered ? clusteringChange(before, latest) : []
}

/** The newest definition without the commit's changes, or why there is none. */
function revertedLayout(timeline: Timeline, reclustered: boolean): TableLayout | DeltaError {
  const { before, after, latest, later, firstWrite } = timeline
  const isChanged = ({ of }: Part): boolean => of(before.layout) !== of(after.layout)
  const keys = Object.keys({ ...before.properties, ...after.properties }).filter(
    (key) => !KEPT_KEYS.includes(key) && isChanged(property(key)),
  )
  const parts = [...[COLUMNS, DESCRIPTION].filter(isChanged), ...keys.map(property)]
  for (const { name, of } of parts) {
    if (of(latest.layout) === of(after.layout)) continue
    const culprit = later.find(({ layout }) => layout && of(layout) !== of(after.layout))
    return blockedBy(timeline, culprit, `changed ${name} again`)
  }
  const lastClustering = later.findLast(({ clusters }) => clusters)
  if (reclustered && clusteringChange(after, latest).length > 0)
    return blockedBy(timeline, lastClustering, 'changed the clustering again')
  if (parts.length === 0) return latest.layout

  const { schemaString, partitionColumns } = (parts.includes(COLUMNS) ? before : latest).metadata
  const { description } = (parts.includes(DESCRIPTION) ? before : latest).metadata
  const configuration = Object.fromEntries([
    ...Object.entries(latest.properties).filter(([key]) => !keys.includes(key)),
    ...Object.entries(before.properties).filter(([key]) => keys.includes(key)),
  ])
  const metadata = { ...latest.metadata, schemaString, partitionColumns, description, configuration }
  const layout = withWatermarks(new TableLayout(metadata, latest.protocol), latest.layout)

  const reason = firstWrite && misfit(latest.layout, layout, 'same')
  if (reason) return blockedBy(timeline, firstWrite, `written files that may not fit the earlier definition: ${reason}`)
  const names = new Set(layout.schema.fields.map((field) => layout.physicalName(field)))
  if (!reclustered && latest.clusteringColumns.some(([name]) => !names.has(name)))
    return blockedBy(timeline, lastClustering, 'clustered the table by one of its columns')
  return invalidity(timeline, layout) ?? layout
}

function property(key: string): Part {
  return { name: `the property ${key}`, of: ({ properties }) => getOwn(properties, key) }
}

/** Later commits may have dropped a feature that the old definition needs, or put a constraint on a new column. */
function invalidity(timeline: Timeline, layout: TableLayout): DeltaError | undefined {
  const { before, latest, later } = timeline
  const lacks = (feature: string) => (commit: LaterCommit) =>
    commit.layout && !supports(commit.layout.protocol, feature)
  const lost = neededFeatures(layout).find(
    (name) => supports(before.protocol, name) && !supports(layout.protocol, name),
  )
  if (lost) return blockedBy(timeline, later.find(lacks(lost)), `dropped the feature ${lost}`)
  try {
    checkMetadata(layout, latest.layout)
    return undefined
  } catch (error) {
    if (!(error instanceof DeltaError)) throw error
    const culprit = later.findLast((commit) => commit.layout)
    return blockedBy(timeline, culprit, `come to depend on it (${error.message})`)
  }
}
