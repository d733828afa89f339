import type { Vector } from '@duckdb/node-bindings'
import { andBits, type Bitmap, bitmapBytes, bytesOf, type Column, getBit, layoutOf } from '@siltlake/core/internal'
import { duck } from './bindings.ts'
import { INLINE_BYTES } from './from-vector.ts'
import { decimalWidth } from './types.ts'

/** Fills a vector from a column. DuckDB wants the fields of a null struct to be null, and `parent` has those nulls. */
export function toVector(vector: Vector, column: Column, parent: Bitmap | null = null): void {
  const { type, length, values, offsets, children } = column
  if (length === 0) return
  const validity = andBits(column.validity, parent, length)
  if (validity) {
    duck.vector_ensure_validity_writable(vector)
    duck.copy_data_to_vector_validity(
      vector,
      0,
      validity.buffer as ArrayBuffer,
      validity.byteOffset,
      bitmapBytes(length),
    )
  }
  switch (layoutOf(type)) {
    case 'bits':
      return fill(
        vector,
        new Uint8Array(length).map((_, row) => Number(getBit(values as Bitmap, row))),
      )
    case 'fixed':
      return fill(vector, type.kind === 'decimal' ? narrowed(bytesOf(values), decimalWidth(type.precision)) : values)
    case 'bytes':
      return writeStrings(vector, column, validity)
    case 'struct':
      return children.forEach((child, index) => toVector(duck.struct_vector_get_child(vector, index), child, validity))
    case 'list': {
      const entries = new Uint32Array(4 * length)
      for (let row = 0; row < length; row++) {
        entries[4 * row] = offsets[row]
        entries[4 * row + 2] = offsets[row + 1] - offsets[row]
      }
      fill(vector, entries)
      duck.list_vector_reserve(vector, offsets[length])
      duck.list_vector_set_size(vector, offsets[length])
      const elements = duck.list_vector_get_child(vector)
      return children.forEach((child, index) =>
        toVector(type.kind === 'map' ? duck.struct_vector_get_child(elements, index) : elements, child),
      )
    }
    case 'void':
      return fill(vector, new Uint8Array(length))
  }
}

function fill(vector: Vector, { buffer, byteOffset, byteLength }: ArrayBufferView): void {
  duck.copy_data_to_vector(vector, 0, buffer as ArrayBuffer, byteOffset, byteLength)
}

function narrowed(decimals: Uint8Array, width: number): Uint8Array {
  if (width === 16) return decimals
  const bytes = new Uint8Array((decimals.length / 16) * width)
  for (let from = 0, to = 0; to < bytes.length; from += 16)
    for (let i = 0; i < width; i++) bytes[to++] = decimals[from + i]
  return bytes
}

function writeStrings(vector: Vector, { length, values, offsets }: Column, validity: Bitmap | null): void {
  const bytes = values as Uint8Array
  const entries = new Uint8Array(16 * length)
  const long: number[] = []
  for (let row = 0; row < length; row++) {
    const size = !validity || getBit(validity, row) ? offsets[row + 1] - offsets[row] : 0
    if (size > INLINE_BYTES) long.push(row)
    else {
      entries[16 * row] = size
      for (let i = 0; i < size; i++) entries[16 * row + 4 + i] = bytes[offsets[row] + i]
    }
  }
  fill(vector, entries)
  for (const row of long)
    duck.vector_assign_string_element_len(vector, row, bytes.subarray(offsets[row], offsets[row + 1]))
}
