import { viewOf } from '../bytes.ts'
import { type Bitmap, bitmapBytes } from './bitmap.ts'
import { allocateValues, type Batch, checkOffset, type Column, layoutOf, makeColumn, type Values } from './column.ts'

/** The bytes of a short string that are copied at once. */
const STEP = 8

/** The rows at `indices`, copied. An index of -1 gives a null. */
export function takeColumn(column: Column, indices: Int32Array): Column {
  const { type } = column
  const length = indices.length
  const validity = column.validity === null && !indices.includes(-1) ? null : takeBits(column.validity, indices)
  switch (layoutOf(type)) {
    case 'bits':
      return makeColumn(type, length, { validity, values: takeBits(column.values as Uint8Array, indices) })
    case 'fixed':
      return makeColumn(type, length, { validity, values: takeFixed(column, indices) })
    case 'bytes': {
      const offsets = takeOffsets(column.offsets, indices)
      return makeColumn(type, length, { validity, offsets, values: takeBytes(column, indices, offsets) })
    }
    case 'list': {
      const offsets = takeOffsets(column.offsets, indices)
      const elements = new Int32Array(offsets[length])
      for (let i = 0; i < length; i++) {
        for (let at = offsets[i]; at < offsets[i + 1]; at++) elements[at] = column.offsets[indices[i]] + at - offsets[i]
      }
      return makeColumn(type, length, {
        validity,
        offsets,
        children: column.children.map((c) => takeColumn(c, elements)),
      })
    }
    default:
      return makeColumn(type, length, { validity, children: column.children.map((c) => takeColumn(c, indices)) })
  }
}

export function takeBatch(batch: Batch, indices: Int32Array): Batch {
  return { schema: batch.schema, length: indices.length, columns: batch.columns.map((c) => takeColumn(c, indices)) }
}

function takeBits(bits: Bitmap | null, indices: Int32Array): Bitmap {
  const taken = new Uint8Array(bitmapBytes(indices.length))
  for (let i = 0; i < indices.length; i++) {
    const row = indices[i]
    if (row >= 0) taken[i >> 3] |= (bits === null ? 1 : (bits[row >> 3] >> (row & 7)) & 1) << (i & 7)
  }
  return taken
}

function takeFixed({ type, values }: Column, indices: Int32Array): Values {
  const taken = allocateValues(type, indices.length)
  if (values.BYTES_PER_ELEMENT < 4) {
    for (let i = 0; i < indices.length; i++) if (indices[i] >= 0) taken[i] = values[indices[i]]
    return taken
  }
  // Whole words keep one loop for every wide type, and every bit of a NaN.
  const from = new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4)
  const to = new Int32Array(taken.buffer)
  const words = type.kind === 'decimal' ? 4 : values.BYTES_PER_ELEMENT / 4
  if (words === 1) takeWords(from, to, indices)
  else for (let word = 0; word < words; word += 2) takePairs(from, to, indices, words, word)
  return taken
}

function takeWords(from: Int32Array, to: Int32Array, indices: Int32Array): void {
  for (let i = 0; i < indices.length; i++) {
    const row = indices[i]
    if (row >= 0) to[i] = from[row]
  }
}

function takePairs(from: Int32Array, to: Int32Array, indices: Int32Array, words: number, first: number): void {
  for (let i = 0, at = first; i < indices.length; i++, at += words) {
    const start = indices[i] * words + first
    if (start < 0) continue
    to[at] = from[start]
    to[at + 1] = from[start + 1]
  }
}

function takeOffsets(offsets: Int32Array, indices: Int32Array): Int32Array {
  const taken = new Int32Array(indices.length + 1)
  let total = 0
  for (let i = 0; i < indices.length; i++) {
    const row = indices[i]
    if (row >= 0) total += offsets[row + 1] - offsets[row]
    taken[i + 1] = total
  }
  checkOffset(total)
  return taken
}

function takeBytes({ values, offsets: starts }: Column, indices: Int32Array, offsets: Int32Array): Uint8Array {
  const source = values as Uint8Array
  const count = indices.length
  const taken = new Uint8Array(offsets[count])
  const from = viewOf(source)
  const to = viewOf(taken)
  const sourceLimit = source.length - STEP
  const takenLimit = taken.length - STEP
  for (let i = 0; i < count; i++) {
    let row = indices[i]
    if (row < 0) continue
    const start = starts[row]
    const at = offsets[i]
    for (; i + 1 < count && indices[i + 1] === row + 1; i++) row++
    const size = offsets[i + 1] - at
    if (size > 128 || start + size > sourceLimit || at + size > takenLimit) {
      taken.set(source.subarray(start, start + size), at)
      continue
    }
    // Copying past the end, which the next value overwrites, spares a loop whose length no processor could predict.
    for (let done = 0; done < size; done += STEP) {
      to.setInt32(at + done, from.getInt32(start + done, true), true)
      to.setInt32(at + done + 4, from.getInt32(start + done + 4, true), true)
    }
  }
  return taken
}
