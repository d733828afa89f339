import { bytesOf, concatBytes } from '../bytes.ts'
import { type Bitmap, bitmapBytes, copyBits } from './bitmap.ts'
import { allocateValues, type Batch, checkOffset, type Column, layoutOf, makeColumn } from './column.ts'

/** Joins one or more columns of one type. A single column is returned as it is. */
export function concatColumns(parts: readonly Column[]): Column {
  if (parts.length === 1) return parts[0]
  const { type } = parts[0]
  const length = parts.reduce((sum, part) => sum + part.length, 0)
  const validity = parts.some((part) => part.validity) ? concatBits(parts, length, (part) => part.validity) : null
  const children = parts[0].children.map((_, index) => concatColumns(parts.map((part) => part.children[index])))
  switch (layoutOf(type)) {
    case 'bits':
      return makeColumn(type, length, { validity, values: concatBits(parts, length, (part) => part.values as Bitmap) })
    case 'fixed': {
      const values = allocateValues(type, length)
      const target = bytesOf(values)
      let at = 0
      for (const part of parts) {
        target.set(bytesOf(part.values), at)
        at += part.values.byteLength
      }
      return makeColumn(type, length, { validity, values })
    }
    case 'bytes': {
      const offsets = concatOffsets(parts, length)
      return makeColumn(type, length, {
        validity,
        offsets,
        values: concatBytes(parts.map((p) => p.values as Uint8Array)),
      })
    }
    case 'list':
      return makeColumn(type, length, { validity, offsets: concatOffsets(parts, length), children })
    default:
      return makeColumn(type, length, { validity, children })
  }
}

/** Joins one or more batches of one schema. */
export function concatBatches(parts: readonly Batch[]): Batch {
  if (parts.length === 1) return parts[0]
  const { schema, columns } = parts[0]
  const length = parts.reduce((sum, part) => sum + part.length, 0)
  return { schema, length, columns: columns.map((_, index) => concatColumns(parts.map((part) => part.columns[index]))) }
}

function concatBits(parts: readonly Column[], length: number, pick: (part: Column) => Bitmap | null): Bitmap {
  const bits = new Uint8Array(bitmapBytes(length))
  let at = 0
  for (const part of parts) {
    copyBits(pick(part), part.length, bits, at)
    at += part.length
  }
  return bits
}

function concatOffsets(parts: readonly Column[], length: number): Int32Array {
  const joined = new Int32Array(length + 1)
  let at = 0
  for (const { offsets, length: rows } of parts) {
    const base = joined[at]
    checkOffset(base + offsets[rows])
    for (let i = 1; i <= rows; i++) joined[at + i] = base + offsets[i]
    at += rows
  }
  return joined
}
