import type { Vector } from '@duckdb/node-bindings'
import {
  allocateValues,
  type Bitmap,
  bitmapBytes,
  bytesOf,
  checkOffset,
  type Column,
  countBits,
  type DataType,
  getBit,
  layoutOf,
  makeColumn,
  nullColumn,
  setBit,
  storedChildTypes,
  takeColumn,
} from '@siltlake/core/internal'
import { duck } from './bindings.ts'
import { decimalWidth } from './types.ts'

/** A string is 16 bytes: its length, then itself if it is this short, else a prefix and a pointer. */
export const INLINE_BYTES = 12
/** Strings nearer than this are copied in one call. It is under a page, so the bytes between them are mapped. */
const GAP = 256
const MOST_AT_ONCE = 2 ** 24

/** Copies a vector. What lies under a null is uninitialised, so it is not read; `parent` has the nulls of a struct. */
export function fromVector(vector: Vector, type: DataType, length: number, parent: Bitmap | null = null): Column {
  const layout = layoutOf(type)
  if (layout === 'void' || length === 0) return nullColumn(type, length)
  const validity = validityOf(vector, length, parent)
  switch (layout) {
    case 'bits': {
      const [bytes, values] = [duck.vector_get_data(vector, length), new Uint8Array(bitmapBytes(length))]
      for (let row = 0; row < length; row++) if (bytes[row] !== 0) setBit(values, row)
      return makeColumn(type, length, { validity, values })
    }
    case 'bytes':
      return makeColumn(type, length, { validity, ...readStrings(vector, length, validity) })
    case 'list':
      return makeColumn(type, length, { validity, ...readLists(vector, type, length, validity) })
    case 'struct': {
      const children = storedChildTypes(type).map((child, index) =>
        fromVector(duck.struct_vector_get_child(vector, index), child, length, validity),
      )
      return makeColumn(type, length, { validity, children })
    }
    default:
      return makeColumn(type, length, { validity, values: readFixed(vector, type, length, validity) })
  }
}

function validityOf(vector: Vector, length: number, parent: Bitmap | null): Bitmap | null {
  const own = duck.vector_get_validity(vector, bitmapBytes(length)) as Uint8Array | null
  if (!own) return parent && parent.slice()
  const validity = new Uint8Array(own)
  if (parent) for (let at = 0; at < validity.length; at++) validity[at] &= parent[at]
  return countBits(validity, length) === length ? null : validity
}

function readFixed(vector: Vector, type: DataType, length: number, validity: Bitmap | null): Column['values'] {
  const values = allocateValues(type, length)
  const bytes = bytesOf(values)
  const size = bytes.length / length
  const width = type.kind === 'decimal' ? decimalWidth(type.precision) : size
  const data = duck.vector_get_data(vector, width * length)
  if (width === size) bytes.set(data)
  else {
    const narrow = new (width === 2 ? Int16Array : Int32Array)(
      data.buffer as ArrayBuffer,
      data.byteOffset,
      data.length / Math.min(width, 4),
    )
    for (let row = 0, at = 0; row < length; row++, at += 4) {
      const high = width === 8 ? narrow[2 * row + 1] : narrow[row] >> 31
      values[at] = width === 8 ? narrow[2 * row] : narrow[row]
      values[at + 1] = high
      values[at + 2] = values[at + 3] = high >> 31
    }
  }
  if (validity)
    for (let row = 0; row < length; row++) if (!getBit(validity, row)) bytes.fill(0, row * size, (row + 1) * size)
  return values
}

function entriesOf(vector: Vector, length: number): { data: Uint8Array; words: Uint32Array } {
  const data = duck.vector_get_data(vector, 16 * length)
  return { data, words: new Uint32Array(data.buffer, data.byteOffset, 4 * length) }
}

function offsetsOf(words: Uint32Array, word: number, length: number, validity: Bitmap | null): Int32Array {
  const offsets = new Int32Array(length + 1)
  let total = 0
  for (let row = 0; row < length; row++) {
    if (!validity || getBit(validity, row)) total += words[4 * row + word]
    offsets[row + 1] = total
  }
  checkOffset(total)
  return offsets
}

function readStrings(vector: Vector, length: number, validity: Bitmap | null): Pick<Column, 'values' | 'offsets'> {
  const { data, words } = entriesOf(vector, length)
  const offsets = offsetsOf(words, 0, length, validity)
  const values = new Uint8Array(offsets[length])
  const far: number[] = []
  for (let row = 0; row < length; row++) {
    const size = offsets[row + 1] - offsets[row]
    if (size > INLINE_BYTES) far.push(row)
    else for (let i = 0, from = 16 * row + 4, to = offsets[row]; i < size; i++) values[to + i] = data[from + i]
  }
  // Only the distance between two addresses is used, which is exact where their high words are the same.
  const distance = (row: number, first: number): number =>
    words[4 * row + 3] === words[4 * first + 3] ? words[4 * row + 2] - words[4 * first + 2] : -1
  for (let start = 0, end = 0; start < far.length; start = end) {
    const first = far[start]
    let span = 0
    for (; end < far.length && span < MOST_AT_ONCE; end++) {
      const at = distance(far[end], first)
      if (at < 0 || at > span + GAP) break
      span = Math.max(span, at + words[4 * far[end]])
    }
    const copy = duck.get_data_from_pointer(data.buffer as ArrayBuffer, data.byteOffset + 16 * first + 8, span)
    const run = new Uint8Array(copy.buffer, copy.byteOffset, span)
    for (let index = start; index < end; index++) {
      const row = far[index]
      const at = distance(row, first)
      values.set(run.subarray(at, at + words[4 * row]), offsets[row])
    }
  }
  return { values, offsets }
}

/** A list's entry is a start and a length, in any order, and the child may hold elements of no row. */
function readLists(
  vector: Vector,
  type: DataType,
  length: number,
  validity: Bitmap | null,
): Pick<Column, 'children' | 'offsets'> {
  const { words } = entriesOf(vector, length)
  const offsets = offsetsOf(words, 2, length, validity)
  const size = duck.list_vector_get_size(vector)
  const positions = new Int32Array(offsets[length])
  const wanted = new Uint8Array(bitmapBytes(size))
  let inOrder = positions.length === size
  for (let row = 0; row < length; row++) {
    for (let at = offsets[row], from = words[4 * row]; at < offsets[row + 1]; at++, from++) {
      setBit(wanted, (positions[at] = from))
      inOrder &&= at === from
    }
  }
  const child = duck.list_vector_get_child(vector)
  const children = storedChildTypes(type).map((childType, index) => {
    const source = type.kind === 'map' ? duck.struct_vector_get_child(child, index) : child
    if (inOrder) return fromVector(source, childType, size)
    const taken = takeColumn(fromVector(source, childType, size, wanted), positions)
    return type.kind === 'map' && index === 0 ? { ...taken, validity: null } : taken
  })
  return { offsets, children }
}
