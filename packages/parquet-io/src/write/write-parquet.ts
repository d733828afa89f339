import {
  type ArrowBatchLike,
  type ArrowTableLike,
  type Batch,
  batchFromArrow,
  checkCount,
  checkNames,
  checkOptions,
  DeltaError,
  emptyBatch,
  formatType,
  isArrowBatch,
  isArrowTable,
  sameType,
  schemaFromArrow,
  type StructType,
} from '@siltlake/core/internal'
import { writeBatches, type WriteParquetOptions } from './write-batches.ts'

export type { WriteParquetOptions }

type ArrowRows = ArrowTableLike | ArrowBatchLike
type ArrowInput = ArrowRows | Iterable<ArrowRows> | AsyncIterable<ArrowRows>

/**
 * Encodes Arrow data as one Parquet file, and yields its bytes in order. Input is read as the bytes are consumed, so
 * memory stays bounded. The first table or batch gives the schema, with each Arrow type as the Delta type that holds it.
 */
export function writeParquet(
  data: ArrowRows | Iterable<ArrowRows> | AsyncIterable<ArrowRows>,
  options: WriteParquetOptions = {},
): AsyncIterable<Uint8Array> {
  checkWriteOptions(options)
  return fileOf(batchesOf(data), { ...options })
}

async function* fileOf(batches: AsyncGenerator<Batch, void>, options: WriteParquetOptions): AsyncGenerator<Uint8Array> {
  try {
    const { value: first } = await batches.next()
    if (!first) {
      throw new DeltaError('INVALID_INPUT', 'There is no batch to take a schema from; pass an empty Arrow table')
    }
    yield* writeBatches(first.schema, batches, options)
  } finally {
    await batches.return()
  }
}

/** The first batch is empty, and is there for its schema. */
async function* batchesOf(data: ArrowInput): AsyncGenerator<Batch, void> {
  let schema: StructType | undefined
  for await (const item of itemsOf(data)) {
    if (!isArrowTable(item) && !isArrowBatch(item)) throw notArrow()
    const own = schemaFromArrow(item.schema)
    if (!schema) {
      checkNames(own)
      yield emptyBatch((schema = own))
    } else if (!sameType(own, schema)) {
      const message = `A batch is ${formatType(own)}, but the first was ${formatType(schema)}; a file has one schema`
      throw new DeltaError('SCHEMA_MISMATCH', message)
    }
    for (const batch of isArrowTable(item) ? item.batches : [item]) yield batchFromArrow(batch, schema)
  }
}

function itemsOf(data: ArrowInput): Iterable<unknown> | AsyncIterable<unknown> {
  if (isArrowTable(data) || isArrowBatch(data)) return [data]
  if (typeof data === 'object' && data !== null && (Symbol.iterator in data || Symbol.asyncIterator in data))
    return data
  throw notArrow()
}

function notArrow(): DeltaError {
  return new DeltaError('INVALID_INPUT', 'writeParquet takes an Arrow Table or RecordBatch, or an iterable of them')
}

function checkWriteOptions(options: WriteParquetOptions): void {
  checkOptions('writeParquet', options, ['compression', 'rowGroupRows', 'rowGroupBytes', 'keyValues'])
  const { keyValues = {} } = options
  checkCount('rowGroupRows', options.rowGroupRows, 1)
  checkCount('rowGroupBytes', options.rowGroupBytes, 1)
  const plain = typeof keyValues === 'object' && keyValues !== null && !(Symbol.iterator in keyValues)
  if (!plain || Object.values(keyValues).some((value) => typeof value !== 'string')) {
    throw new DeltaError('INVALID_ARGUMENT', 'keyValues must be a plain object whose values are strings')
  }
}
