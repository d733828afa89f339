import { type Batch, loadArrow, type StructType } from '@siltlake/core/internal'
import type { Batches } from '../text/lines.ts'

const END_OF_STREAM_BYTES = 8

/** Arrow's writer queues without bound, so each batch is written as a stream of its own and cut out of it. */
export async function* encodeArrow(schema: StructType, batches: Batches): AsyncGenerator<Uint8Array> {
  const [{ RecordBatchStreamWriter }, bridge] = await Promise.all([import('apache-arrow'), loadArrow()])
  const streamOf = (batch?: Batch): Uint8Array => {
    const writer = new RecordBatchStreamWriter().reset(undefined, bridge.schemaToArrow(schema))
    if (batch) writer.write(bridge.batchToArrow({ ...batch, schema }))
    return writer.finish().toUint8Array(true)
  }
  const empty = streamOf()
  const schemaBytes = empty.length - END_OF_STREAM_BYTES
  yield empty.slice(0, schemaBytes)
  for await (const batch of batches) {
    if (batch.length > 0) yield streamOf(batch).subarray(schemaBytes, -END_OF_STREAM_BYTES)
  }
  yield empty.slice(schemaBytes)
}
