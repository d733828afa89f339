import {
  type Bitmap,
  type Column,
  decodeUtf8,
  getBit,
  isValid,
  type Scalar,
  scalarReader,
  type ScalarReader,
} from '@siltlake/core/internal'

/** Below the longest string that JavaScript engines make. */
const MAX_JOINED_BYTES = 2 ** 27

/** As `scalarReader`. ASCII text is decoded once and sliced, which is several times as fast as value by value. */
export function fastReader(column: Column): ScalarReader {
  const { type, values, offsets } = column
  if (type.kind !== 'string' || values.length > MAX_JOINED_BYTES) return scalarReader(column)
  const text = decodeUtf8(values as Uint8Array)
  if (text.length !== values.length) return scalarReader(column)
  return (row) => (isValid(column, row) ? text.slice(offsets[row], offsets[row + 1]) : null)
}

/** The result of `compute` for each live row, and null for the others. */
export function mapRows(length: number, live: Bitmap | null, compute: ScalarReader): Scalar[] {
  const results = new Array<Scalar>(length)
  for (let row = 0; row < length; row++) results[row] = live === null || getBit(live, row) ? compute(row) : null
  return results
}
