import {
  type ArrowBatchLike,
  type ArrowTableLike,
  type Batch,
  batchFromArrow,
  castBatchExactly,
  checkOptions,
  DeltaError,
  isArrowBatch,
  isArrowTable,
  sameType,
  schemaFromArrow,
  structType,
  type StructType,
  BATCHES,
  isBatchSource,
} from '@siltlake/core/internal'
import { encodeBatches } from './encode.ts'
import { checkChoice, type FormatBatchesOptions, FORMATS, type OutputFormat } from './options.ts'

/** An Arrow table, or batches, from any copy of apache-arrow. */
export type ArrowInput = ArrowTableLike | Iterable<ArrowBatchLike> | AsyncIterable<ArrowBatchLike>

/**
 * Turns Arrow data into the bytes of one file, as a stream. Text formats keep every digit.
 *
 * @example
 * ```ts
 * await pipeline(formatBatches(scan(events), 'csv'), createWriteStream('events.csv'))
 * ```
 */
export function formatBatches(
  data: ArrowInput,
  format: OutputFormat,
  options: FormatBatchesOptions = {},
): AsyncIterable<Uint8Array> {
  checkOptions('formatBatches', options, ['schema', 'escapeFormulas'])
  checkChoice('format', format, FORMATS)
  if (typeof data !== 'object' || data === null || !(Symbol.iterator in data || Symbol.asyncIterator in data))
    throw notArrow()
  return encode(data, format, options)
}

async function* encode(
  data: ArrowInput,
  format: OutputFormat,
  options: FormatBatchesOptions,
): AsyncGenerator<Uint8Array> {
  const direct = isBatchSource(data) ? await data[BATCHES]() : undefined
  const iterator = (direct?.batches ?? fromArrow(data))[Symbol.asyncIterator]()
  try {
    let next = await iterator.next()
    const own =
      direct?.schema ?? (isArrowTable(data) ? schemaFromArrow(data.schema) : next.done ? undefined : next.value.schema)
    const schema = options.schema ?? own ?? structType([])
    async function* batches(): AsyncGenerator<Batch> {
      for (; !next.done; next = await iterator.next()) yield conform(next.value, schema)
    }
    yield* encodeBatches(schema, batches(), format, options)
  } finally {
    await iterator.return?.()
  }
}

function conform(batch: Batch, schema: StructType): Batch {
  return sameType(batch.schema, schema) ? batch : castBatchExactly(batch, schema)
}

async function* fromArrow(data: ArrowInput): AsyncGenerator<Batch> {
  for await (const batch of isArrowTable(data) ? data.batches : isArrowBatch(data) ? [data] : data) {
    if (!isArrowBatch(batch)) throw notArrow()
    yield batchFromArrow(batch)
  }
}

function notArrow(): DeltaError {
  return new DeltaError(
    'INVALID_ARGUMENT',
    'formatBatches takes an Arrow table, or an iterable of Arrow record batches',
  )
}
