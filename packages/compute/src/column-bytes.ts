// Columns as their own Arrow buffers, one after another, so that reading them back copies nothing. The disk cache
// keeps this layout: a change to it needs a new `DECODED_FORMAT` in the scan package.
import {
  allocateValues,
  bytesOf,
  type Column,
  type DataType,
  makeColumn,
  storedChildTypes,
  type Values,
} from '@siltlake/core/internal'

/** Each column starts with four words: its length, and the bytes of its validity (-1 for none), values and offsets. */
const HEADER_BYTES = 16
const PADDING = new Uint8Array(8)
const WORDS = new Int32Array(0)

/** Views of the columns' buffers, each padded to a multiple of 8 bytes. */
export function columnsToBytes(columns: readonly Column[]): Uint8Array[] {
  return columns.flatMap(columnParts).flatMap((part) => [part, PADDING.subarray(0, -part.length & 7)])
}

/** The columns are views of `bytes`, which must start at a multiple of 8 in their buffer. */
export function columnsFromBytes(types: readonly DataType[], { buffer, byteOffset }: Uint8Array): Column[] {
  let at = byteOffset
  const next = <T extends Values>(like: T, bytes: number): T => {
    const Typed = like.constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => T
    const array = new Typed(buffer, at, bytes / like.BYTES_PER_ELEMENT)
    at += bytes + (-bytes & 7)
    return array
  }
  const readColumn = (type: DataType): Column => {
    const [rows, validityBytes, valueBytes, offsetBytes] = next(WORDS, HEADER_BYTES)
    return makeColumn(type, rows, {
      validity: validityBytes < 0 ? null : next(PADDING, validityBytes),
      values: next(allocateValues(type, 0), valueBytes),
      offsets: next(WORDS, offsetBytes),
      children: storedChildTypes(type).map(readColumn),
    })
  }
  return types.map(readColumn)
}

function columnParts({ length, validity, values, offsets, children }: Column): Uint8Array[] {
  const header = Int32Array.of(length, validity?.length ?? -1, values.byteLength, offsets.byteLength)
  return [
    bytesOf(header),
    ...(validity ? [validity] : []),
    bytesOf(values),
    bytesOf(offsets),
    ...children.flatMap(columnParts),
  ]
}
