import {
  DeltaError,
  formatPath,
  type JsonObject,
  type Row,
  type RowInput,
  type StructType,
} from '@siltlake/core/internal'
import { bindPredicate, type Bound, isDeterministic } from '@siltlake/expr/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import {
  type AddFile,
  begin,
  checkNotAppendOnly,
  numRecords,
  partitionKey,
  removalOf,
  type TableTransaction,
} from '@siltlake/log/internal'
import { conform } from './conform.ts'
import { targetBytesOf } from './files/data-writer.ts'
import { checkWriteOptions, type Scope, scopeOf, type WriteMetrics, type WriteOptions } from './options.ts'
import { findRows, isPartial } from './rewrite/file-edits.ts'
import { FileRewriter, type Rewrite } from './rewrite/rewriter.ts'
import { Identities } from './rows/identities.ts'
import { chunksOf, rowCountOf, type WriteData } from './rows/input.ts'
import type { RowCheck } from './rows/row-checks.ts'
import { RowRules } from './rows/row-rules.ts'
import { TableDefinition } from './table-definition.ts'

const NOTHING_WRITTEN: WriteMetrics = { numFiles: 0, numOutputRows: 0, numOutputBytes: 0 }

/**
 * Appends rows to a table or overwrites it, in one commit, and creates the table if it is missing. A value that its
 * column cannot hold exactly is an error, and leaves the table as it was.
 */
export function write<Output = Row, Input = RowInput<Output>>(
  table: TableRef<Output, Input>,
  data: WriteData<NoInfer<Input>>,
  options?: WriteOptions<NoInfer<Output>>,
): Promise<ChangeResult<WriteMetrics>>
export function write(table: TableRef, data: unknown, options: WriteOptions = {}): Promise<ChangeResult<WriteMetrics>> {
  return writeAs(undefined, table, data, options)
}

/** How a commit shows in the history. */
export interface HistoryLabel {
  readonly operation: string
  readonly parameters: JsonObject
}

/** `write`, as a part of the operation that `label` names. */
export async function writeAs(
  label: HistoryLabel | undefined,
  table: TableRef,
  data: unknown,
  options: WriteOptions,
): Promise<ChangeResult<WriteMetrics>> {
  checkWriteOptions(options)
  const txn = await begin(table, options)
  const scope = scopeOf(txn.table.session, options)
  if (txn.alreadyApplied) return txn.unchanged(NOTHING_WRITTEN)
  if (scope !== 'none') checkNotAppendOnly(txn)
  return txn.run(async () => {
    const rewrite = await writeFiles(txn, data, options)
    const replaced = await replacedFiles(txn, scope, rewrite.added)
    const removed = [...rewrite.removed, ...replaced.map((file) => removalOf(file))]
    const actions = [...rewrite.added, ...rewrite.masked, ...removed, ...rewrite.changes]
    const metrics = metricsOf({ ...rewrite, removed }, scope)
    if (actions.length === 0 && !txn.app && txn.definitionActions().length === 0) return txn.unchanged(metrics)
    const onlyCreates = !txn.snapshot && actions.length === 0
    return txn.commit({
      operation: onlyCreates ? 'CREATE TABLE' : 'WRITE',
      parameters: parametersOf(txn, scope, options, onlyCreates),
      ...label,
      metrics,
      actions,
      exactTotals: true,
      preservesRowIds: true,
      implicitMetadata: scope === 'none',
    })
  })
}

/** Defines the table as the options and the data ask, and stages the new files. */
export async function writeFiles(txn: TableTransaction, data: unknown, options: WriteOptions): Promise<Rewrite> {
  // The rows that go and the rows that come must be judged at one time.
  const now = BigInt(Date.now()) * 1000n
  const definition = new TableDefinition(txn, options)
  const edits =
    txn.snapshot && options.replaceWhere !== undefined
      ? await findRows(txn, replacePredicate(txn.snapshot.schema, options, now))
      : []
  const identities = new Identities()
  // The first batch may be what defines the table, and each later change of schema needs new rules.
  let rewriter: FileRewriter | undefined
  let rules: RowRules | undefined
  const startRewriter = async (): Promise<FileRewriter> =>
    (rewriter ??= new FileRewriter(txn, {
      targetBytes: await targetBytesOf(txn, options.optimizeWrite),
      changeFiles: edits.some(isPartial),
    }))
  const beforeChange = async (): Promise<void> => {
    await rewriter?.flush()
    rules = undefined
  }

  try {
    let done = 0
    const total = options.onProgress && rowCountOf(data)
    const chunks = chunksOf(data, { signal: options.signal, known: () => definition.schema })
    for await (const { batch, omitted } of conform(chunks, definition, beforeChange)) {
      if (batch.length === 0) continue
      rules ??= new RowRules(txn, identities, replaceChecks(txn.layout.schema, options, now))
      await (await startRewriter()).insert(rules.apply(batch, { omitted }))
      options.onProgress?.({ phase: 'write', unit: 'rows', done: (done += batch.length), total })
    }
    if (!definition.schema)
      throw new DeltaError(
        'INVALID_SCHEMA',
        'There are no rows to take the columns of the table from; give it a schema',
      )
    const started = await startRewriter()
    if (edits.length > 0) await started.remove(edits)
    const rewrite = await started.finish()
    identities.record(txn)
    return rewrite
  } finally {
    await rewriter?.close()
  }
}

function replacePredicate(schema: StructType, { replaceWhere, params }: WriteOptions, now: bigint): Bound {
  const predicate = bindPredicate(replaceWhere as string, schema, { params, now })
  if (isDeterministic(predicate)) return predicate
  throw new DeltaError('INVALID_ARGUMENT', 'replaceWhere must give the same result each time')
}

function replaceChecks(schema: StructType, options: WriteOptions, now: bigint): RowCheck[] {
  if (options.replaceWhere === undefined) return []
  return [
    {
      predicate: replacePredicate(schema, options, now),
      fault: `lies outside replaceWhere (${options.replaceWhere})`,
      facts: { constraint: 'replaceWhere' },
    },
  ]
}

/** The files that an overwrite removes whole. */
async function replacedFiles(txn: TableTransaction, scope: Scope, added: readonly AddFile[]): Promise<AddFile[]> {
  const { layout } = txn
  // Even of a table that does not exist yet, an overwrite has read that it is empty.
  if (scope === 'table' || (scope === 'partitions' && layout.partitionFields.length === 0))
    return txn.readFiles(undefined)
  if (scope !== 'partitions') return []
  const written = new Set(added.map((file) => partitionKey(layout, file)))
  return txn.readFilesWith((files) => files.filter((file) => written.has(partitionKey(layout, file))))
}

export function metricsOf({ added, removed, masked, changes, metrics }: Rewrite, scope: Scope): WriteMetrics {
  const sum = <File>(files: readonly File[], of: (file: File) => number | undefined): number =>
    files.reduce((total, file) => total + (of(file) ?? 0), 0)
  const written = {
    numFiles: added.length,
    numOutputRows: sum(added, numRecords),
    numOutputBytes: sum(added, ({ size }) => size),
  }
  if (scope === 'none') return written
  const gone = {
    numRemovedFiles: removed.length - masked.length,
    numRemovedBytes: sum(removed, ({ size }) => size) - sum(masked, ({ size }) => size),
  }
  if (scope !== 'predicate') return { ...written, ...gone }
  return {
    ...written,
    ...gone,
    numDeletedRows: metrics.removedRows,
    numCopiedRows: metrics.copiedRows,
    numAddedChangeFiles: changes.length,
    numDeletionVectorsAdded: metrics.deletionVectorsAdded,
    numDeletionVectorsUpdated: metrics.deletionVectorsUpdated,
    numDeletionVectorsRemoved: metrics.deletionVectorsRemoved,
  }
}

function parametersOf(
  { layout }: TableTransaction,
  scope: Scope,
  options: WriteOptions,
  onlyCreates: boolean,
): JsonObject {
  const partitionBy = layout.metadata.partitionColumns
  const clusterBy = options.clusterBy?.map((column) => formatPath([column].flat()))
  if (onlyCreates) return { partitionBy, clusterBy: clusterBy ?? [], isManaged: false, properties: layout.properties }
  return {
    mode: scope === 'none' ? 'Append' : 'Overwrite',
    partitionBy,
    clusterBy,
    predicate: options.replaceWhere,
    isDynamicPartitionOverwrite: scope === 'partitions' || undefined,
    canOverwriteSchema: options.overwriteSchema || undefined,
    canMergeSchema: options.mergeSchema || undefined,
  }
}
