import { canonicalKey, type ConfigValues, defaultProperties, PROPERTIES } from '@siltlake/config/internal'
import {
  BATCHES,
  DeltaError,
  formatPath,
  getOwn,
  isBatchSource,
  someField,
  someType,
  structType,
} from '@siltlake/core/internal'
import {
  begin,
  type ChangeOptions,
  type ChangeResult,
  checkNotAppendOnly,
  clusteringPaths,
  lastingOptOut,
  needsMapping,
  removalOf,
  schemaOption,
  TableLayout,
  type TableRef,
  type TableSnapshot,
  TableTransaction,
} from '@siltlake/log/internal'
import type { WriteMetrics, WriteOptions } from './options.ts'
import { TableDefinition } from './table-definition.ts'
import { metricsOf, writeFiles } from './write.ts'

export interface CreateTableOptions
  extends ChangeOptions, Pick<WriteOptions, 'schema' | 'partitionBy' | 'clusterBy' | 'properties'> {
  /** The first rows, in any form that `write` takes. */
  readonly rows?: unknown
  readonly description?: string
  /** Lets the table exist. It then keeps its history and its features, and nothing else. */
  readonly replace?: boolean
  /** For the history. */
  readonly isManaged?: boolean
}

/** These say how the log and the older versions are read, so a new definition has them too unless it says otherwise. */
const LASTING_PROPERTIES = ['delta.columnMapping.mode', 'delta.enableInCommitTimestamps']

/** SQL's CREATE TABLE and REPLACE TABLE, in one commit. */
export async function createTable(table: TableRef, options: CreateTableOptions): Promise<ChangeResult<WriteMetrics>> {
  const { rows, description, replace, isManaged = false } = options
  const txn = await begin(table, options)
  const { snapshot } = txn
  if (snapshot && !replace) {
    const { location } = snapshot
    throw new DeltaError('TABLE_EXISTS', `There is a table at ${location} already`, { table: location })
  }
  if (txn.alreadyApplied) return txn.unchanged({ numFiles: 0, numOutputRows: 0, numOutputBytes: 0 })
  if (snapshot) checkNotAppendOnly(txn)
  const properties = snapshot
    ? startAnew(txn, { ...(await neededProperties(txn, options)), ...options.properties })
    : options.properties
  const clusterBy = options.clusterBy ?? (snapshot && clusteringPaths(snapshot).length > 0 ? [] : undefined)
  return txn.run(async () => {
    const rewrite = await writeFiles(txn, rows ?? [], { ...options, properties, clusterBy, overwriteSchema: true })
    const removed = (await txn.readFiles(undefined)).map((file) => removalOf(file))
    const { metadata, protocol } = txn.layout
    txn.adoptDefinition(new TableLayout({ ...metadata, description }, protocol))
    return txn.commit({
      operation: `${replace ? 'CREATE OR REPLACE' : 'CREATE'} TABLE${rows === undefined ? '' : ' AS SELECT'}`,
      parameters: {
        partitionBy: metadata.partitionColumns,
        clusterBy: (clusterBy ?? []).map((column) => formatPath([column].flat())),
        description,
        isManaged,
        properties: metadata.configuration,
      },
      metrics: metricsOf({ ...rewrite, removed }, snapshot ? 'table' : 'none'),
      actions: [...rewrite.added, ...removed],
      exactTotals: true,
    })
  })
}

/** Refuses whatever the options say that is not true of the table. */
export function checkDefinition(snapshot: TableSnapshot, options: CreateTableOptions): TableDefinition {
  const txn = new TableTransaction(snapshot.table, snapshot, {}, { anonymous: true })
  return new TableDefinition(txn, { ...options, mergeSchema: false })
}

/** What a new table gets by itself for its columns, and one that is altered must ask for. */
async function neededProperties(
  { layout }: TableTransaction,
  { schema, rows }: CreateTableOptions,
): Promise<ConfigValues> {
  const columns = schemaOption(schema) ?? (isBatchSource(rows) ? (await rows[BATCHES]()).schema : structType([]))
  return {
    ...(someType(columns, ({ kind }) => kind === 'timestamp_ntz') && { 'delta.feature.timestampNtz': 'supported' }),
    ...(layout.mapping === 'none' && someField(columns, needsMapping) && { 'delta.columnMapping.mode': 'name' }),
  }
}

/** Takes away the table's properties, and gives those that a new table would get. */
function startAnew(txn: TableTransaction, given: ConfigValues): ConfigValues {
  const { metadata, protocol, properties } = txn.layout
  const lasts = (key: string): boolean =>
    LASTING_PROPERTIES.includes(key) || 'internal' in (getOwn<object>(PROPERTIES, key) ?? {})
  const configuration = Object.fromEntries(Object.entries(properties).filter(([key]) => lasts(key)))
  txn.adoptDefinition(new TableLayout({ ...metadata, configuration }, protocol))
  const taken = [...Object.keys(configuration), ...Object.keys(given).map(canonicalKey)]
  const defaults = Object.entries(defaultProperties(txn.table.session)).filter(([key]) => !taken.includes(key))
  return { ...Object.fromEntries(defaults), ...lastingOptOut(txn.table.session, properties, taken), ...given }
}
