import {
  type Batch,
  batchFromArrow,
  concatBytes,
  DeltaError,
  EXTENSION_KEY,
  hasCode,
  messageOf,
  optionsOf,
  sameType,
  schemaFromArrow,
  emptyBatch,
  type StructType,
  VARIANT_EXTENSION,
} from '@siltlake/core/internal'
import type { Field } from 'apache-arrow'
import type { ExecuteResponse } from '../execute.ts'
import { badAnswer } from '../failure.ts'

const MAX_BATCH_BYTES = 2 ** 31 - 1

/** The batches of a query, which all have one schema object. There is at least one, which may be empty. */
export async function* readResponses(responses: AsyncIterable<ExecuteResponse>): AsyncGenerator<Batch> {
  let schema: StructType | undefined
  let chunks: Uint8Array[] = []
  let [size, rows] = [0, 0]
  for await (const { arrow } of responses) {
    if (!arrow) continue
    const { data = new Uint8Array(0), rowCount = 0, startOffset = rows, chunkIndex = 0, chunkCount = 1 } = arrow
    if (startOffset !== rows || chunkIndex !== chunks.length) throw badAnswer('its batches are out of order')
    if ((size += data.length) > MAX_BATCH_BYTES)
      throw new DeltaError('LIMIT_EXCEEDED', 'One batch from Spark holds at most 2 GiB')
    if (chunks.push(data) < chunkCount) continue
    const batches = await decodeStream(chunks, schema)
    ;[chunks, size, schema] = [[], 0, batches[0].schema]
    // Arrow for JavaScript takes a batch's length from its columns.
    if (schema.fields.length === 0) batches.splice(0, Infinity, { schema, length: rowCount, columns: [] })
    if (batches.reduce((sum, { length }) => sum + length, 0) !== rowCount)
      throw badAnswer(`a batch does not have the ${rowCount} rows that it claims`)
    rows += rowCount
    yield* batches
  }
  if (chunks.length > 0) throw badAnswer('it ends inside a batch')
  if (!schema) throw badAnswer('it has no schema')
}

/** The batches of one Arrow IPC stream, or an empty one if it has none. */
export async function decodeStream(chunks: readonly Uint8Array[], expected?: StructType): Promise<Batch[]> {
  const { RecordBatchReader } = await import('apache-arrow')
  try {
    // A copy, since typed arrays need an alignment that a field of a message lacks.
    const reader = RecordBatchReader.from(chunks.length > 1 ? concatBytes(chunks) : new Uint8Array(chunks[0])).open()
    reader.schema.fields.forEach(markVariants)
    const found = schemaFromArrow(reader.schema)
    if (expected && !sameType(expected, found)) throw badAnswer('its columns change between batches')
    const schema = expected ?? found
    const batches = Array.from(reader, (batch) => batchFromArrow(batch, schema))
    return batches.length > 0 ? batches : [emptyBatch(schema)]
  } catch (error) {
    if (hasCode(error, 'UNSUPPORTED_TYPE'))
      throw new DeltaError(error.code, `${error.message}. Cast it in the query, as to STRING`, optionsOf(error))
    throw error instanceof DeltaError ? error : badAnswer(`it is not Arrow (${messageOf(error)})`, error)
  }
}

/** Spark tags the `metadata` member of a VARIANT, where Arrow's own way is an extension name on the struct. */
function markVariants(field: Field): void {
  const members: readonly Field[] = field.type.children ?? []
  if (members.some(({ name, metadata }) => name === 'metadata' && metadata.get('variant') === 'true'))
    field.metadata.set(EXTENSION_KEY, VARIANT_EXTENSION)
  else members.forEach(markVariants)
}
