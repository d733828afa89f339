import type { Row } from '@siltlake/core/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import { resolveTable } from '@siltlake/log/internal'
import type { WriteMetrics } from '@siltlake/write'
import { writeAs } from '@siltlake/write/internal'
import { isRetryable, withRetries } from '../retry.ts'
import { SINK_OPTIONS, type SinkOptions, writeOptionsOf } from '../sink-options.ts'
import { definitionOf, invalid, type Stream } from '../stream.ts'
import type { StreamMetrics } from './micro-batch.ts'
import { checkRunOptions, type StreamOptions } from './options.ts'
import { Run, type StreamResult } from './run.ts'
import { TableTarget } from './table-target.ts'

/** One batch's commit. `committed` is false if the table had the batch already. */
export interface WrittenBatch extends ChangeResult<WriteMetrics & StreamMetrics> {
  readonly id: number
}

export interface WriteStreamOptions<Output = Row> extends StreamOptions, SinkOptions<Output> {
  readonly checkpoint: string
  /** Is awaited after each batch's commit. */
  readonly onBatch?: (batch: WrittenBatch) => unknown
}

/** `committed` is false if the run has written no batch. */
export type WriteStreamResult = ChangeResult<StreamResult['metrics'] & { readonly numOutputRows: number }>

/** Appends a stream to a table, each row exactly once, with a commit for each batch. Creates a missing table. */
export function writeStream<Output = Row>(
  table: TableRef<Output>,
  stream: Stream<unknown>,
  options: WriteStreamOptions<NoInfer<Output>>,
): Promise<WriteStreamResult>
export async function writeStream(
  table: TableRef,
  stream: Stream<unknown>,
  options: WriteStreamOptions,
): Promise<WriteStreamResult> {
  if (options?.checkpoint === undefined) invalid('writeStream needs a checkpoint: a folder that remembers its progress')
  checkRunOptions('writeStream', options, [...SINK_OPTIONS, 'onBatch'])
  const { signal, onBatch } = options
  if (onBatch !== undefined && typeof onBatch !== 'function') invalid('onBatch must be a function')
  const [handle, writeOptions] = [resolveTable(table), writeOptionsOf(options)]
  const target = new TableTarget(handle, signal)
  const run = new Run(definitionOf(stream), options, target)
  let numOutputRows = 0
  let lastCommit: number | undefined
  for await (const batch of run.batches()) {
    const { id, txn } = batch
    const parameters = { outputMode: 'Append', queryId: txn.appId, epochId: id }
    // `write` would not know a batch whose txn has expired.
    const rows = target.has(id) ? [] : batch
    const attempt = (): Promise<ChangeResult<WriteMetrics>> =>
      writeAs({ operation: 'STREAMING UPDATE', parameters }, handle, rows, { ...writeOptions, txn, signal })
    const result = await withRetries(attempt, isRetryable, signal)
    numOutputRows += result.metrics.numOutputRows
    if (result.committed) lastCommit = result.version
    run.warn(result.warnings)
    await onBatch?.({ ...result, id, metrics: { ...result.metrics, ...batch.metrics } })
  }
  run.warn(await handle.idle())
  const { metrics, warnings } = run.result
  const version = lastCommit ?? (await handle.latest({ signal }))?.version ?? -1
  return { version, committed: lastCommit !== undefined, metrics: { ...metrics, numOutputRows }, warnings }
}
