import {
  type ArrowBatchLike,
  type ArrowTableLike,
  type Batch,
  BATCHES,
  batchFromArrow,
  copyColumn,
  DeltaError,
  describeValue,
  emptyBatch,
  isArrowBatch,
  isArrowTable,
  isBatchSource,
  isRecord,
  requireRow,
  schemaFromArrow,
  type StructType,
  throwIfAborted,
} from '@siltlake/core/internal'
import { RowCopies } from './row-copies.ts'

/** Rows in any form: objects, Arrow tables or batches, or a stream of any of these. */
export type WriteData<Input = object> =
  | ArrowTableLike
  | ArrowBatchLike
  | Iterable<Input | readonly Input[] | ArrowBatchLike | ArrowTableLike>
  | AsyncIterable<Input | readonly Input[] | ArrowBatchLike | ArrowTableLike>

/** Some of the rows. A batch may be empty and only tell its schema. */
export type Chunk = { readonly rows: readonly unknown[] } | { readonly batch: Batch }

/** How many objects are converted at once. */
export const CHUNK_ROWS = 8192
const CHUNK_BYTES = 32 * 2 ** 20

export interface InputOptions {
  readonly signal?: AbortSignal
  /** The columns that are known so far. */
  readonly known?: () => StructType | undefined
}

/** Reads the data once, whatever its form. An array of objects comes whole, so that every row has a say in its schema. */
export function chunksOf(data: unknown, options: InputOptions = {}): AsyncIterable<Chunk> {
  const chunks = readChunks(data, options)
  return options.signal ? untilAborted(chunks, options.signal) : chunks
}

/** How many rows there are, where that is known without reading them. */
export function rowCountOf(data: unknown): number | undefined {
  if (isArrowTable(data)) return rowCountOf(data.batches)
  if (isArrowBatch(data)) return data.numRows
  if (!Array.isArray(data)) return undefined
  const count = data.reduce((sum: number, item) => sum + (isPlainRow(item) ? 1 : (rowCountOf(item) ?? NaN)), 0)
  return Number.isNaN(count) ? undefined : count
}

async function* readChunks(data: unknown, options: InputOptions): AsyncGenerator<Chunk> {
  if (isBatchSource(data)) {
    const { schema, batches } = await data[BATCHES]()
    yield { batch: emptyBatch(schema) }
    for await (const batch of batches) yield { batch }
  } else if (isArrow(data)) yield* arrowChunks(data, { copy: false })
  else if (Array.isArray(data) && data.every(isPlainRow)) yield { rows: data }
  else if (typeof data === 'object' && data !== null && (Symbol.asyncIterator in data || Symbol.iterator in data))
    yield* streamChunks(data as AsyncIterable<unknown>, options)
  else {
    const advice = isRecord(data) ? '; put a single row in an array' : ''
    throw new DeltaError(
      'INVALID_ARGUMENT',
      `Rows must be an array, an iterable or Arrow data, not ${describeValue(data)}${advice}`,
    )
  }
}

function isArrow(item: unknown): item is ArrowTableLike | ArrowBatchLike {
  return isArrowBatch(item) || isArrowTable(item)
}

function isPlainRow(item: unknown): boolean {
  return !Array.isArray(item) && !isArrow(item) && !isBatchSource(item)
}

function* arrowChunks(data: ArrowTableLike | ArrowBatchLike, { copy }: { copy: boolean }): Generator<Chunk> {
  const schema = schemaFromArrow(data.schema)
  const batches = isArrowTable(data) ? data.batches : [data]
  if (batches.length === 0) yield { batch: emptyBatch(schema) }
  for (const given of batches) {
    const batch = batchFromArrow(given, schema)
    yield { batch: copy ? { ...batch, columns: batch.columns.map(copyColumn) } : batch }
  }
}

async function* streamChunks(items: AsyncIterable<unknown>, options: InputOptions): AsyncGenerator<Chunk> {
  let held = new RowCopies()
  for await (const item of items) {
    throwIfAborted(options.signal)
    const members: readonly unknown[] = Array.isArray(item) ? item : [item]
    for (const member of members) {
      const isRow = !isArrow(member) && !isBatchSource(member)
      if (isRow) held.add(requireRow(member), options.known?.())
      if (held.rows.length >= (isRow ? CHUNK_ROWS : 1) || held.bytes >= CHUNK_BYTES) {
        yield { rows: held.rows }
        held = new RowCopies()
      }
      // Batches wait to fill a row group, while a producer may fill its buffers again.
      if (isArrow(member)) yield* arrowChunks(member, { copy: !Array.isArray(items) })
      else if (!isRow) yield* readChunks(member, options)
    }
  }
  if (held.rows.length > 0) yield { rows: held.rows }
}

/** Gives up at once on cancellation, though the producer may be waiting for something that never comes. */
async function* untilAborted(chunks: AsyncGenerator<Chunk>, signal: AbortSignal): AsyncGenerator<Chunk> {
  let wake = (): void => {}
  const onAbort = (): void => wake()
  signal.addEventListener('abort', onAbort)
  let waiting = false
  try {
    for (;;) {
      throwIfAborted(signal)
      const next = await new Promise<IteratorResult<Chunk> | undefined>((resolve, reject) => {
        wake = () => resolve(undefined)
        chunks.next().then(resolve, reject)
      })
      waiting = next === undefined
      if (next?.done) return
      if (next) yield next.value
    }
  } finally {
    signal.removeEventListener('abort', onAbort)
    const closed = chunks.return(undefined).catch(() => {})
    if (!waiting) await closed
  }
}
