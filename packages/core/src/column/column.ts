import { DeltaError } from '../errors.ts'
import { childTypes } from '../schema/inspect.ts'
import type { DataType, StructType } from '../schema/types.ts'
import { type Bitmap, bitmapBytes, countBits, getBit } from './bitmap.ts'

export type Values =
  Int8Array | Int16Array | Int32Array | BigInt64Array | Float32Array | Float64Array | Uint8Array | Uint32Array

/**
 * The buffers of one Arrow array as plain data, so that they cross threads and need no Arrow import. Immutable.
 *
 * | Type                          | `values`                                | `offsets` | `children`      |
 * | ----------------------------- | --------------------------------------- | --------- | --------------- |
 * | boolean                       | bitmap                                  |           |                 |
 * | byte, short, integer and date | Int8Array, Int16Array, Int32Array       |           |                 |
 * | long and timestamps           | BigInt64Array                           |           |                 |
 * | float, double                 | Float32Array, Float64Array              |           |                 |
 * | decimal                       | Uint32Array, four words each, low first |           |                 |
 * | string, binary                | Uint8Array                              | yes       |                 |
 * | array                         |                                         | yes       | elements        |
 * | map                           |                                         | yes       | keys, values    |
 * | struct                        |                                         |           | one per field   |
 * | variant                       |                                         |           | metadata, value |
 * | void                          |                                         |           |                 |
 *
 * Invariants: bitmaps start at bit 0; `offsets` has `length + 1` entries, starts at 0 and ends at the length of what it
 * indexes; other buffers hold exactly `length` values; a void column's `validity` is all zeros. What lies under a null
 * (values, ranges, children) may be anything, and so may the bits past `length`.
 */
export interface Column {
  readonly type: DataType
  readonly length: number
  /** A set bit is a value. Null when there are no nulls. */
  readonly validity: Bitmap | null
  readonly values: Values
  readonly offsets: Int32Array
  readonly children: readonly Column[]
}

/** Rows, as one column for each field of the schema. A batch with no columns still has a length. */
export interface Batch {
  readonly schema: StructType
  readonly length: number
  readonly columns: readonly Column[]
}

const NO_VALUES = new Uint8Array(0)
const NO_OFFSETS = new Int32Array(0)
const BINARY: DataType = { kind: 'binary' }

export function makeColumn(type: DataType, length: number, parts: Partial<Omit<Column, 'type' | 'length'>>): Column {
  const { validity = null, values = NO_VALUES, offsets = NO_OFFSETS, children = [] } = parts
  return { type, length, validity, values, offsets, children }
}

export type Layout = 'void' | 'bits' | 'fixed' | 'bytes' | 'list' | 'struct'

export function layoutOf(type: DataType): Layout {
  switch (type.kind) {
    case 'void':
      return 'void'
    case 'boolean':
      return 'bits'
    case 'string':
    case 'binary':
      return 'bytes'
    case 'array':
    case 'map':
      return 'list'
    case 'struct':
    case 'variant':
      return 'struct'
    default:
      return 'fixed'
  }
}

/** The types of a column's `children`. */
export function storedChildTypes(type: DataType): DataType[] {
  return type.kind === 'variant' ? [BINARY, BINARY] : childTypes(type)
}

/** Zeroed `values` for `length` rows; empty for types whose size does not follow from the length. */
export function allocateValues(type: DataType, length: number): Values {
  switch (type.kind) {
    case 'boolean':
      return new Uint8Array(bitmapBytes(length))
    case 'byte':
      return new Int8Array(length)
    case 'short':
      return new Int16Array(length)
    case 'integer':
    case 'date':
      return new Int32Array(length)
    case 'long':
    case 'timestamp':
    case 'timestamp_ntz':
      return new BigInt64Array(length)
    case 'float':
      return new Float32Array(length)
    case 'double':
      return new Float64Array(length)
    case 'decimal':
      return new Uint32Array(length * 4)
    default:
      return NO_VALUES
  }
}

export function nullColumn(type: DataType, length: number): Column {
  const layout = layoutOf(type)
  return makeColumn(type, length, {
    validity: new Uint8Array(bitmapBytes(length)),
    values: allocateValues(type, length),
    offsets: layout === 'bytes' || layout === 'list' ? new Int32Array(length + 1) : undefined,
    children: storedChildTypes(type).map((child) => nullColumn(child, layout === 'list' ? 0 : length)),
  })
}

export function emptyBatch(schema: StructType): Batch {
  return { schema, length: 0, columns: schema.fields.map((f) => nullColumn(f.type, 0)) }
}

export function isValid(column: Column, row: number): boolean {
  return column.validity === null || getBit(column.validity, row)
}

export function nullCount(column: Column): number {
  return column.validity === null ? 0 : column.length - countBits(column.validity, column.length)
}

export function columnBytes(column: Column): number {
  const own = column.values.byteLength + column.offsets.byteLength + (column.validity?.length ?? 0)
  return column.children.reduce((sum, child) => sum + columnBytes(child), own)
}

export function batchBytes(batch: Batch): number {
  return batch.columns.reduce((sum, column) => sum + columnBytes(column), 0)
}

/** Offsets are 32 bits wide, which bounds the bytes or elements of one column of one batch. */
export function checkOffset(total: number): void {
  if (total > 0x7fffffff)
    throw new DeltaError('LIMIT_EXCEEDED', 'One column of a batch holds at most 2 GiB; use smaller batches')
}
