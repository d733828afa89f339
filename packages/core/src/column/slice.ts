import type { DataType } from '../schema/types.ts'
import { andBits, sliceBits } from './bitmap.ts'
import { type Batch, type Column, layoutOf, makeColumn, storedChildTypes } from './column.ts'

/** Rows `start` to `end`. Values are shared, not copied. */
export function sliceColumn(column: Column, start: number, end: number): Column {
  if (start === 0 && end === column.length) return column
  const { type, values, offsets, children } = column
  const length = end - start
  const validity = column.validity && sliceBits(column.validity, start, end)
  switch (layoutOf(type)) {
    case 'bits':
      return makeColumn(type, length, { validity, values: sliceBits(values as Uint8Array, start, end) })
    case 'fixed': {
      const words = type.kind === 'decimal' ? 4 : 1
      return makeColumn(type, length, { validity, values: values.subarray(start * words, end * words) })
    }
    case 'bytes':
      return makeColumn(type, length, {
        validity,
        offsets: sliceOffsets(offsets, start, end),
        values: values.subarray(offsets[start], offsets[end]),
      })
    case 'list':
      return makeColumn(type, length, {
        validity,
        offsets: sliceOffsets(offsets, start, end),
        children: children.map((child) => sliceColumn(child, offsets[start], offsets[end])),
      })
    default:
      return makeColumn(type, length, { validity, children: children.map((child) => sliceColumn(child, start, end)) })
  }
}

/** The same values in buffers of their own. */
export function copyColumn(column: Column): Column {
  const { validity, values, offsets, children } = column
  return {
    ...column,
    validity: validity && validity.slice(),
    values: values.slice(),
    offsets: offsets.slice(),
    children: children.map(copyColumn),
  }
}

export function sliceOffsets(offsets: Int32Array, start: number, end: number): Int32Array {
  const base = offsets[start]
  if (base === 0) return offsets.subarray(start, end + 1)
  const moved = new Int32Array(end - start + 1)
  for (let i = 0; i < moved.length; i++) moved[i] = offsets[start + i] - base
  return moved
}

export function sliceBatch(batch: Batch, start: number, end: number): Batch {
  return { schema: batch.schema, length: end - start, columns: batch.columns.map((c) => sliceColumn(c, start, end)) }
}

/** One field of a struct column, null wherever the struct is. */
export function structField(struct: Column, index: number): Column {
  const child = struct.children[index]
  return struct.validity === null
    ? child
    : { ...child, validity: andBits(struct.validity, child.validity, struct.length) }
}

/** The same buffers under a type of the same shape, whose fields may have other names. */
export function retype(column: Column, type: DataType): Column {
  const types = storedChildTypes(type)
  return { ...column, type, children: column.children.map((child, index) => retype(child, types[index])) }
}
