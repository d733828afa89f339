import { encodeUtf8, type StructType } from '@siltlake/core/internal'
import { jsonFormatter } from '../text/format.ts'
import { type Batches, encodeRows } from '../text/lines.ts'

export function encodeJsonLines(schema: StructType, batches: Batches): AsyncGenerator<Uint8Array> {
  const format = jsonFormatter(schema)
  return encodeRows(batches, (row) => `${format(row)}\n`)
}

/** One array, with a record on each line. */
export async function* encodeJson(schema: StructType, batches: Batches): AsyncGenerator<Uint8Array> {
  const format = jsonFormatter(schema)
  let count = 0
  yield* encodeRows(batches, (row) => `${count++ === 0 ? '[' : ','}\n${format(row)}`)
  yield encodeUtf8(count === 0 ? '[]\n' : '\n]\n')
}
