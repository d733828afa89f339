import { getProperty } from '@siltlake/config/internal'
import { DeltaError, type Row } from '@siltlake/core/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import { resolveTable, type TableHandle } from '@siltlake/log/internal'
import { write, type WriteMetrics } from '@siltlake/write'
import type { Checkpoint } from '../checkpoint/checkpoint.ts'
import type { CheckpointRecord, Planned } from '../checkpoint/records.ts'
import { isRetryable, withRetries } from '../retry.ts'
import { SINK_OPTIONS, type SinkOptions, writeOptionsOf } from '../sink-options.ts'
import { definitionOf, invalid, type Stream } from '../stream.ts'
import { appIdOf, type StreamMetrics } from './micro-batch.ts'
import { checkRunOptions, type RunOptions } from './options.ts'
import { Run, type StreamResult, type Target } from './run.ts'

/** One batch's commit. `committed` is false if the table had the batch already. */
export interface WrittenBatch extends ChangeResult<WriteMetrics & StreamMetrics> {
  readonly id: number
}

export interface WriteStreamOptions<Output = Row> extends RunOptions, SinkOptions<Output> {
  readonly checkpoint: string
  /** Is awaited after each batch's commit. */
  readonly onBatch?: (batch: WrittenBatch) => unknown
}

export interface WriteStreamResult extends StreamResult {
  readonly metrics: StreamMetrics & { readonly numOutputRows: number }
}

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
  const run = new Run(definitionOf(stream), options, tableTarget(handle, signal))
  let numOutputRows = 0
  for await (const batch of run.batches()) {
    const { id, txn } = batch
    const result = await withRetries(() => write(handle, batch, { ...writeOptions, txn, signal }), isRetryable, signal)
    numOutputRows += result.metrics.numOutputRows
    run.warn(result.warnings)
    await onBatch?.({ ...result, id, metrics: { ...result.metrics, ...batch.metrics } })
  }
  run.warn(await handle.idle())
  return { ...run.result, metrics: { ...run.result.metrics, numOutputRows } }
}

/** The table's `txn` says which batches it has. A deep clone has those of the moment at which it was made. */
function tableTarget(handle: TableHandle, signal: AbortSignal | undefined): Target {
  const { location: table } = handle
  function mismatch({ location: path }: Checkpoint, fault: string): DeltaError {
    return new DeltaError('CHECKPOINT_MISMATCH', `${table} is out of step with the checkpoint ${path}: ${fault}`, {
      table,
      path,
    })
  }

  async function lastWritten(record: CheckpointRecord, checkpoint: Checkpoint): Promise<number> {
    const latest = await handle.latest({ signal, fresh: true })
    const version = latest?.txnVersion(appIdOf(record))
    if (version !== undefined) return Number(version)
    const expires = latest && getProperty(handle.session, latest.properties, 'delta.setTransactionRetentionDuration')
    if (record.delivered < 0 || expires !== undefined) return record.delivered
    throw mismatch(checkpoint, 'it has none of the batches that were written. For a new table, use a new checkpoint')
  }

  return {
    async missing(record, checkpoint) {
      const written = await lastWritten(record, checkpoint)
      if (written > record.batchId && written > ((await checkpoint.newest(record))?.batchId ?? -1))
        throw mismatch(checkpoint, `it has batch ${written}, so the checkpoint is an old copy`)
      const missing: Planned[] = []
      for (let id = written + 1; id <= record.delivered; id++) {
        const planned = await checkpoint.planned(id)
        if (!planned)
          throw mismatch(checkpoint, `it lacks the batches from ${id} on, which are too old to be given again`)
        if (planned.delivers) missing.push(planned)
      }
      return missing
    },
  }
}
