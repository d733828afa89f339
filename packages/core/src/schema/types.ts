import { DeltaError } from '../errors.ts'
import type { JsonObject } from '../json.ts'

export const SIMPLE_KINDS = [
  'boolean',
  'byte',
  'short',
  'integer',
  'long',
  'float',
  'double',
  'string',
  'binary',
  'date',
  'timestamp',
  'timestamp_ntz',
  'variant',
  'void',
] as const

export type SimpleKind = (typeof SIMPLE_KINDS)[number]

/** A type with no parameters. */
export interface SimpleType<Kind extends SimpleKind = SimpleKind> {
  readonly kind: Kind
}

export interface DecimalType {
  readonly kind: 'decimal'
  readonly precision: number
  readonly scale: number
}

export interface ArrayType {
  readonly kind: 'array'
  readonly elementType: DataType
  readonly containsNull: boolean
}

export interface MapType {
  readonly kind: 'map'
  readonly keyType: DataType
  readonly valueType: DataType
  readonly valueContainsNull: boolean
}

/** A struct, or a table's whole schema. Field names are unique, ignoring case. */
export interface StructType {
  readonly kind: 'struct'
  readonly fields: readonly Field[]
}

export interface Field {
  readonly name: string
  readonly type: DataType
  readonly nullable: boolean
  /** Comments, defaults, column mapping and whatever else the log holds for this column. */
  readonly metadata: JsonObject
}

/** A Delta type, as plain data. */
export type DataType =
  { [Kind in SimpleKind]: SimpleType<Kind> }[SimpleKind] | DecimalType | ArrayType | MapType | StructType

export const MAX_PRECISION = 38

/** How deep structs, arrays and maps may nest. */
export const MAX_TYPE_DEPTH = 100

export function decimalType(precision: number, scale: number): DecimalType {
  const whole = Number.isInteger(precision) && Number.isInteger(scale)
  if (!whole || precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
    const rule = `the precision must be 1 to ${MAX_PRECISION}, and the scale 0 to the precision`
    throw new DeltaError('INVALID_SCHEMA', `decimal(${precision},${scale}) is not a type: ${rule}`)
  }
  return { kind: 'decimal', precision, scale }
}

export function arrayType(elementType: DataType, containsNull = true): ArrayType {
  return { kind: 'array', elementType, containsNull }
}

export function mapType(keyType: DataType, valueType: DataType, valueContainsNull = true): MapType {
  return { kind: 'map', keyType, valueType, valueContainsNull }
}

export function structType(fields: readonly Field[]): StructType {
  return { kind: 'struct', fields }
}

export function field(name: string, type: DataType, nullable = true, metadata: JsonObject = {}): Field {
  return { name, type, nullable, metadata }
}

export function checkDepth(depth: number): void {
  if (depth > MAX_TYPE_DEPTH) throw new DeltaError('LIMIT_EXCEEDED', `Types nest at most ${MAX_TYPE_DEPTH} deep`)
}
