import {
  type ArrowBatchLike,
  type ArrowTableLike,
  type Batch,
  BATCHES,
  batchFromArrow,
  DeltaError,
  describeValue,
  emptyBatch,
  isArrowBatch,
  isArrowTable,
  isBatchSource,
  isRecord,
  requireRow,
  schemaFromArrow,
} from '@siltlake/core/internal'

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

/** Reads the data once, whatever its form. An array of objects comes whole, so that every row has a say in its schema. */
export async function* chunksOf(data: unknown): AsyncGenerator<Chunk> {
  if (isBatchSource(data)) {
    const { schema, batches } = await data[BATCHES]()
    yield { batch: emptyBatch(schema) }
    for await (const batch of batches) yield { batch }
  } else if (isArrowTable(data) || isArrowBatch(data)) yield* arrowChunks(data)
  else if (Array.isArray(data) && data.every(isPlainRow)) yield { rows: data }
  else if (typeof data === 'object' && data !== null && (Symbol.asyncIterator in data || Symbol.iterator in data))
    yield* streamChunks(data as AsyncIterable<unknown>)
  else {
    const advice = isRecord(data) ? '; put a single row in an array' : ''
    throw new DeltaError(
      'INVALID_ARGUMENT',
      `Rows must be an array, an iterable or Arrow data, not ${describeValue(data)}${advice}`,
    )
  }
}

function isPlainRow(item: unknown): boolean {
  return !Array.isArray(item) && !isArrowBatch(item) && !isArrowTable(item) && !isBatchSource(item)
}

function* arrowChunks(data: ArrowTableLike | ArrowBatchLike): Generator<Chunk> {
  const schema = schemaFromArrow(data.schema)
  const batches = isArrowTable(data) ? data.batches : [data]
  if (batches.length === 0) yield { batch: emptyBatch(schema) }
  for (const batch of batches) yield { batch: batchFromArrow(batch, schema) }
}

async function* streamChunks(items: AsyncIterable<unknown>): AsyncGenerator<Chunk> {
  let rows: unknown[] = []
  for await (const item of items) {
    const members: readonly unknown[] = Array.isArray(item) ? item : [item]
    for (const member of members) {
      const plain = isPlainRow(member)
      // A producer may fill one object again for its next row.
      if (plain) rows.push({ ...requireRow(member) })
      if (rows.length >= (plain ? CHUNK_ROWS : 1)) {
        yield { rows }
        rows = []
      }
      if (!plain) yield* chunksOf(Array.isArray(member) ? requireRow(member) : member)
    }
  }
  if (rows.length > 0) yield { rows }
}
