import { type Batch, DeltaError, type Row } from '@siltlake/core/internal'
import type { LazyRows } from '@siltlake/scan'
import { lazyRows, type OpenRows } from '@siltlake/scan/internal'
import type { StateFile } from '../checkpoint/state-files.ts'
import type { Planned } from '../checkpoint/records.ts'
import type { BatchOutput } from '../stream.ts'
import type { MicroBatchOptions } from './options.ts'

export interface StreamMetrics {
  /** The files that were read from streamed tables. */
  readonly numInputFiles: number
  /** The rows that a join dropped for being behind their watermark. */
  readonly numLateRows: number
  /** What joins hold in the checkpoint afterwards. */
  readonly numStateRows: number
  readonly numStateBytes: number
}

/** Some of a stream's rows, readable any number of times until the next batch. `write` and `merge` take it as it is. */
export interface MicroBatch<Output = Row> extends LazyRows<Output> {
  /** Ids ascend, with gaps. A batch that is given again, as after a crash, has the same id and the same rows. */
  readonly id: number
  /** The `txn` option that makes one change to each table happen once, however often the batch is given. */
  readonly txn: { readonly appId: string; readonly version: number }
  readonly metrics: StreamMetrics
}

export function stateMetrics(files: readonly StateFile[]): Pick<StreamMetrics, 'numStateRows' | 'numStateBytes'> {
  return {
    numStateRows: files.reduce((sum, { rows }) => sum + rows, 0),
    numStateBytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
  }
}

export function appIdOf({ streamId }: { readonly streamId: string }): string {
  return `siltlake-stream-${streamId}`
}

/** A batch for the consumer, and what ends its use. */
export function lend(
  record: Planned,
  output: BatchOutput<unknown>,
  files: readonly StateFile[],
  { values, signal }: MicroBatchOptions,
): { batch: MicroBatch; expire: () => void } {
  const { batchId: id } = record
  let expired = false
  function checkCurrent(): void {
    if (expired)
      throw new DeltaError('INVALID_ARGUMENT', `Batch ${id} is over; read a batch before asking for the next`)
  }
  async function* batches(): AsyncGenerator<Batch> {
    checkCurrent()
    for await (const batch of output.batches()) {
      yield batch
      checkCurrent()
    }
  }
  const rows: OpenRows = {
    schema: output.schema,
    batches: { [Symbol.asyncIterator]: batches },
    async count() {
      let count = 0
      for await (const { length } of batches()) count += length
      return count
    },
  }
  const batch = {
    ...lazyRows(() => Promise.resolve(rows), { values, signal }),
    id,
    txn: { appId: appIdOf(record), version: id },
    metrics: { numInputFiles: record.inputFiles, numLateRows: output.lateRows, ...stateMetrics(files) },
  }
  return { batch, expire: () => (expired = true) }
}
