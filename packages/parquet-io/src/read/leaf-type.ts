// https://github.com/apache/parquet-format/blob/master/LogicalTypes.md
import { type DataType, MAX_PRECISION, type SimpleKind, Tag } from '@siltlake/core/internal'
import { ConvertedType, LogicalType, nameOf, PhysicalType, TimeUnit } from '../format.ts'
import { corrupt } from './faults.ts'
import type { ThriftStruct } from './thrift.ts'

export interface LeafType {
  readonly physical: number
  /** The bytes of one decoded value: 1 for a boolean, and 0 for a byte array. */
  readonly width: number
  /** The narrowest Delta type that holds it, if one does. */
  readonly own: DataType | undefined
  /** How the stored values differ from those of `own`. */
  readonly form?: 'unsigned' | 'half' | 'millis' | 'nanos' | 'int96'
  /** What messages call a type that Delta lacks. */
  readonly label?: string
  /** For a type that only VARIANT has: the first byte of such a variant, before the stored bytes. */
  readonly variantTag?: number
}

type Meaning = Pick<LeafType, 'own' | 'form' | 'label'>

const { INT32, INT64, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY } = PhysicalType

// Both by physical type.
const WIDTHS = [1, 4, 8, 12, 4, 8, 0]
const PLAIN_KINDS = ['boolean', 'integer', 'long', 'timestamp', 'float', 'double', 'binary', 'binary'] as const

export function leafType(element: ThriftStruct): LeafType {
  const physical = element.count(1, "a column's type")
  if (physical > FIXED_LEN_BYTE_ARRAY) corrupt(`a column's type is ${physical}`)
  const width = physical === FIXED_LEN_BYTE_ARRAY ? element.count(2, "a column's fixed length") : WIDTHS[physical]
  if (physical === FIXED_LEN_BYTE_ARRAY && width === 0) corrupt("a column's fixed length is 0")
  const meaning =
    fromLogical(element.struct(10), physical, width) ??
    fromConverted(element, physical) ??
    simple(PLAIN_KINDS[physical], physical === PhysicalType.INT96 ? 'int96' : undefined)
  return { physical, width, ...meaning, variantTag: variantTag(element.struct(10), physical, width) }
}

function variantTag(logical: ThriftStruct | undefined, physical: number, width: number): number | undefined {
  if (logical?.member === LogicalType.UUID) return width === 16 ? Tag.UUID : undefined
  const isTime = logical?.member === LogicalType.TIME
  if (physical !== INT64 || (!isTime && logical?.member !== LogicalType.TIMESTAMP)) return undefined
  const detail = logical?.struct(logical.member)
  if (detail?.struct(2)?.member !== (isTime ? TimeUnit.MICROS : TimeUnit.NANOS)) return undefined
  return isTime ? Tag.TIME : detail.boolean(1) === false ? Tag.TIMESTAMP_NTZ_NANOS : Tag.TIMESTAMP_NANOS
}

/** Undefined where the annotation adds nothing, is unknown or does not suit the physical type. */
function fromLogical(logical: ThriftStruct | undefined, physical: number, width: number): Meaning | undefined {
  const detail = logical?.struct(logical.member)
  if (!logical || !detail) return undefined
  switch (logical.member) {
    case LogicalType.STRING:
    case LogicalType.ENUM:
    case LogicalType.JSON:
      return text(physical)
    case LogicalType.DECIMAL:
      return decimal(physical, detail.number(2), detail.number(1))
    case LogicalType.DATE:
      return date(physical)
    case LogicalType.TIME:
      return foreign('TIME')
    case LogicalType.TIMESTAMP:
      return timestamp(physical, detail.struct(2)?.member, detail.boolean(1) !== false)
    case LogicalType.INTEGER:
      return integer(physical, detail.number(1), detail.boolean(2) !== false)
    case LogicalType.UNKNOWN:
      return simple('void')
    case LogicalType.FLOAT16:
      return width === 2 ? simple('float', 'half') : undefined
    default:
      return undefined
  }
}

function fromConverted(element: ThriftStruct, physical: number): Meaning | undefined {
  const converted = element.number(6) ?? -1
  switch (converted) {
    case ConvertedType.UTF8:
    case ConvertedType.ENUM:
    case ConvertedType.JSON:
      return text(physical)
    case ConvertedType.DECIMAL:
      return decimal(physical, element.number(8), element.number(7))
    case ConvertedType.DATE:
      return date(physical)
    case ConvertedType.TIMESTAMP_MILLIS:
      return timestamp(physical, TimeUnit.MILLIS, true)
    case ConvertedType.TIMESTAMP_MICROS:
      return timestamp(physical, TimeUnit.MICROS, true)
    case ConvertedType.TIME_MILLIS:
    case ConvertedType.TIME_MICROS:
    case ConvertedType.INTERVAL:
      return foreign(nameOf(ConvertedType, converted))
    default: {
      if (converted < ConvertedType.UINT_8 || converted > ConvertedType.INT_64) return undefined
      const signed = converted >= ConvertedType.INT_8
      return integer(physical, 8 << (converted - (signed ? ConvertedType.INT_8 : ConvertedType.UINT_8)), signed)
    }
  }
}

function simple(kind: SimpleKind, form?: LeafType['form']): Meaning {
  return { own: { kind }, form }
}

function foreign(label: string): Meaning {
  return { own: undefined, label }
}

function text(physical: number): Meaning | undefined {
  return physical >= BYTE_ARRAY ? simple('string') : undefined
}

function date(physical: number): Meaning | undefined {
  return physical === INT32 ? simple('date') : undefined
}

function integer(physical: number, bits: number | undefined, signed: boolean): Meaning | undefined {
  if (physical === INT64 && !signed) return { own: { kind: 'decimal', precision: 20, scale: 0 }, form: 'unsigned' }
  if (physical !== INT32) return undefined
  if (signed) return simple(bits === 8 ? 'byte' : bits === 16 ? 'short' : 'integer')
  return simple(bits === 8 ? 'short' : bits === 16 ? 'integer' : 'long', 'unsigned')
}

function decimal(physical: number, precision = 0, scale = 0): Meaning {
  const stored = physical === INT32 || physical === INT64 || physical >= BYTE_ARRAY
  const held = precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision
  return stored && held ? { own: { kind: 'decimal', precision, scale } } : foreign(`DECIMAL(${precision},${scale})`)
}

function timestamp(physical: number, unit: number | undefined, utc: boolean): Meaning | undefined {
  if (physical !== INT64) return undefined
  const kind = utc ? 'timestamp' : 'timestamp_ntz'
  if (unit === TimeUnit.MICROS) return simple(kind)
  if (unit === TimeUnit.MILLIS) return simple(kind, 'millis')
  return unit === TimeUnit.NANOS ? simple(kind, 'nanos') : foreign('TIMESTAMP of an unknown unit')
}
