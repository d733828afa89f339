import { viewOf } from '../bytes.ts'
import { type Bitmap, bitmapBytes, countBits, getBit, setBit, setPositions } from './bitmap.ts'
import { allocateValues, type Batch, checkOffset, type Column, layoutOf, makeColumn, type Values } from './column.ts'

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

/** The rows whose bit is set. Returns the batch itself when that is all of them. */
export function filterBatch(batch: Batch, keep: Bitmap): Batch {
  return countBits(keep, batch.length) === batch.length ? batch : takeBatch(batch, setPositions(keep, batch.length))
}

function takeBits(bits: Bitmap | null, indices: Int32Array): Bitmap {
  const taken = new Uint8Array(bitmapBytes(indices.length))
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >= 0 && (bits === null || getBit(bits, indices[i]))) setBit(taken, i)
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
  for (let i = 0; i < indices.length; i++) {
    const start = indices[i] * words
    if (start >= 0) for (let word = 0; word < words; word++) to[i * words + word] = from[start + word]
  }
  return taken
}

function takeOffsets(offsets: Int32Array, indices: Int32Array): Int32Array {
  const taken = new Int32Array(indices.length + 1)
  let total = 0
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >= 0) total += offsets[indices[i] + 1] - offsets[indices[i]]
    taken[i + 1] = total
  }
  checkOffset(total)
  return taken
}

function takeBytes(column: Column, indices: Int32Array, offsets: Int32Array): Uint8Array {
  const source = column.values as Uint8Array
  const taken = new Uint8Array(offsets[indices.length])
  const [from, to] = [viewOf(source), viewOf(taken)]
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] < 0) continue
    const start = column.offsets[indices[i]]
    const at = offsets[i]
    let end = column.offsets[indices[i] + 1]
    while (i + 1 < indices.length && indices[i + 1] === indices[i] + 1) end = column.offsets[indices[++i] + 1]
    const size = end - start
    if (size > 128) {
      taken.set(source.subarray(start, end), at)
      continue
    }
    let done = 0
    for (; done + 4 <= size; done += 4) to.setInt32(at + done, from.getInt32(start + done, true), true)
    for (; done < size; done++) taken[at + done] = source[start + done]
  }
  return taken
}
