import {
  type Batch,
  type BatchSource,
  DeltaError,
  type Row,
  type StructType,
  type ValueStyle,
} from '@siltlake/core/internal'
import type { LazyRows } from '@siltlake/scan'
import { lazyRows } from '@siltlake/scan/internal'

/** The rows of a statement. They stream from the server as they are used, and can be used once. */
export interface SparkResult<Output = Row> extends LazyRows<Output> {
  /** Stops the query, for a result that will not be read. Reading to the end, or breaking off, does that too. */
  close(): Promise<void>
}

/** Waits for the first batch, which brings the schema. */
export async function openResult(
  source: AsyncGenerator<Batch>,
  options: { readonly values?: ValueStyle; readonly signal?: AbortSignal },
): Promise<SparkResult & BatchSource> {
  let first: Batch | undefined = (await source.next()).value
  const schema: StructType = (first as Batch).schema
  let isClosed = false

  async function close(): Promise<void> {
    ;[first, isClosed] = [undefined, true]
    await source.return(undefined)
  }

  async function* read(): AsyncGenerator<Batch> {
    const head = first
    if (!head)
      throw new DeltaError('INVALID_ARGUMENT', 'The rows from Spark can be read only once; keep them, or ask again')
    first = undefined
    try {
      if (head.length > 0) yield head
      for await (const batch of source) if (batch.length > 0) yield batch
      // Otherwise a reader would take the rows so far for all of them.
      if (isClosed) throw new DeltaError('ABORTED', 'The result was closed while it was being read')
    } finally {
      await close()
    }
  }

  async function count(): Promise<number> {
    let rows = 0
    for await (const { length } of read()) rows += length
    return rows
  }

  const opened = { schema, batches: { [Symbol.asyncIterator]: read }, count }
  return { ...lazyRows(() => Promise.resolve(opened), options), close }
}
