import { hasCode, type Row, type ValueStyle } from '@siltlake/core/internal'
import type { ScanRow } from '@siltlake/scan'
import { withRetries } from '../retry.ts'
import { definitionOf, invalid, type Stream } from '../stream.ts'
import type { MicroBatch } from './micro-batch.ts'
import { type MicroBatchOptions, checkRunOptions } from './options.ts'
import { Run, type StreamResult } from './run.ts'

/**
 * Runs a stream as the loop asks for batches, so a slow consumer slows the stream. A batch is recorded as processed
 * when the next is asked for: one that the loop throws or breaks in is given again by the next run.
 */
export function microBatches<Output = Row, Style extends ValueStyle = 'exact'>(
  stream: Stream<Output>,
  options?: MicroBatchOptions<Style>,
): AsyncIterable<MicroBatch<ScanRow<Output, undefined, Style>>>
export function microBatches(
  stream: Stream<unknown>,
  given: MicroBatchOptions = {},
): AsyncIterable<MicroBatch<unknown>> {
  checkRunOptions('microBatches', given, ['values'])
  const [definition, options] = [definitionOf(stream), { ...given }]
  return { [Symbol.asyncIterator]: () => new Run(definition, options).batches() }
}

/**
 * Runs a stream, and awaits `handle` for each batch. A batch may be given again after a crash, or to two runs of one
 * checkpoint, so pass its `txn` to each change.
 */
export function foreachBatch<Output = Row, Style extends ValueStyle = 'exact'>(
  stream: Stream<Output>,
  handle: (batch: MicroBatch<ScanRow<Output, undefined, Style>>) => unknown,
  options?: MicroBatchOptions<Style>,
): Promise<StreamResult>
export async function foreachBatch(
  stream: Stream<unknown>,
  handle: (batch: MicroBatch<never>) => unknown,
  options: MicroBatchOptions = {},
): Promise<StreamResult> {
  checkRunOptions('foreachBatch', options, ['values'])
  if (typeof handle !== 'function') invalid('foreachBatch needs a function to call with each batch')
  const run = new Run(definitionOf(stream), options)
  // Another run has made this batch's change first, which the next attempt will find.
  const lostToTwin = (error: unknown): boolean => hasCode(error, 'CONCURRENT_TRANSACTION')
  for await (const batch of run.batches())
    await withRetries(async () => await handle(batch as MicroBatch<never>), lostToTwin, options.signal)
  return run.result
}
