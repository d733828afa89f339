import {
  type Batch,
  type DataType,
  loadArrow,
  storedChildTypes,
  type StructType,
  viewOf,
} from '@siltlake/core/internal'
import type { Batches } from '../text/lines.ts'
import { fieldAt, follow } from './flatbuffers.ts'
import { PREFIX_BYTES } from './framing.ts'

/** Arrow's writer queues without bound, so each batch is written as a stream of its own and cut out of it. */
export async function* encodeArrow(schema: StructType, batches: Batches): AsyncGenerator<Uint8Array> {
  const [{ RecordBatchStreamWriter }, bridge] = await Promise.all([import('apache-arrow'), loadArrow()])
  const streamOf = (batch?: Batch): Uint8Array => {
    const writer = new RecordBatchStreamWriter().reset(undefined, bridge.schemaToArrow(schema))
    if (batch) writer.write(bridge.batchToArrow({ ...batch, schema }))
    return writer.finish().toUint8Array(true)
  }
  const empty = streamOf()
  const schemaBytes = empty.length - PREFIX_BYTES
  const voids = schema.fields.flatMap((f) => voidNodes(f.type))
  yield empty.slice(0, schemaBytes)
  for await (const batch of batches) {
    if (batch.length === 0) continue
    const message = streamOf(batch).subarray(schemaBytes, -PREFIX_BYTES)
    if (voids.includes(true)) countVoidsAsNull(message, voids)
    yield message
  }
  yield empty.slice(schemaBytes)
}

/** Which of a column's field nodes are void, parents first. A map has one more node, for its entries. */
function voidNodes(type: DataType): boolean[] {
  const own = type.kind === 'map' ? [false, false] : [type.kind === 'void']
  return [...own, ...storedChildTypes(type).flatMap(voidNodes)]
}

/**
 * apache-arrow gives a Null array a null count of 0, which Arrow C++ finds invalid. This sets it to the length, in the
 * FlatBuffers path Message.header, RecordBatch.nodes, where each node is two 64-bit numbers.
 */
function countVoidsAsNull(message: Uint8Array, voids: readonly boolean[]): void {
  const view = viewOf(message)
  const header = follow(view, fieldAt(view, follow(view, PREFIX_BYTES), 2))
  const nodes = follow(view, fieldAt(view, header, 1)) + 4
  voids.forEach((isVoid, index) => {
    const node = nodes + 16 * index
    if (isVoid) message.copyWithin(node + 8, node, node + 8)
  })
}
