// https://iceberg.apache.org/puffin-spec/
import { concatBytes, encodeUtf8, viewOf } from '@siltlake/core/internal'
import type { ContentFile } from './manifest-format.ts'

/** A deletion vector that has no place in a file yet. */
export interface Vector {
  readonly file: ContentFile
  readonly blob: Uint8Array
}

const MAGIC = Uint8Array.of(0x50, 0x46, 0x41, 0x31)
const ROW_POSITION_ID = 2147483645

/** A Puffin file of deletion vectors, and where in it each one starts. */
export function toPuffin(vectors: readonly Vector[]): { bytes: Uint8Array; offsets: number[] } {
  let end = MAGIC.length
  const blobs = vectors.map(({ file, blob }) => ({
    type: 'deletion-vector-v1',
    fields: [ROW_POSITION_ID],
    'snapshot-id': -1,
    'sequence-number': -1,
    offset: (end += blob.length) - blob.length,
    length: blob.length,
    properties: { 'referenced-data-file': file.referenced_data_file, cardinality: String(file.record_count) },
  }))
  const footer = encodeUtf8(JSON.stringify({ blobs, properties: { 'created-by': 'Siltlake' } }))
  const lengthAndFlags = new Uint8Array(8)
  viewOf(lengthAndFlags).setInt32(0, footer.length, true)
  return {
    bytes: concatBytes([MAGIC, ...vectors.map(({ blob }) => blob), MAGIC, footer, lengthAndFlags, MAGIC]),
    offsets: blobs.map(({ offset }) => offset),
  }
}
