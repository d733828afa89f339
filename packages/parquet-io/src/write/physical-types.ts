import type { DataType, DecimalType } from '@siltlake/core/internal'
import { ConvertedType, LogicalType, PhysicalType, TimeUnit } from '../format.ts'
import type { StructBody } from './thrift-writer.ts'

/** What a schema element says of its type. Old readers go by `converted` and new ones by `logical`, so both are set. */
export interface StoredType {
  /** Absent for a group. */
  readonly physical?: number
  /** The bytes of a FIXED_LEN_BYTE_ARRAY. */
  readonly length?: number
  readonly converted?: number
  readonly decimal?: DecimalType
  readonly logical?: StructBody
}

const VARIANT_VERSION = 1

export function storedType(type: DataType): StoredType {
  const { BOOLEAN, INT32, INT64, FLOAT, DOUBLE, BYTE_ARRAY } = PhysicalType
  switch (type.kind) {
    case 'void':
      return { physical: INT32, logical: member(LogicalType.UNKNOWN) }
    case 'boolean':
      return { physical: BOOLEAN }
    case 'byte':
      return smallInteger(8, ConvertedType.INT_8)
    case 'short':
      return smallInteger(16, ConvertedType.INT_16)
    case 'integer':
      return { physical: INT32 }
    case 'long':
      return { physical: INT64 }
    case 'float':
      return { physical: FLOAT }
    case 'double':
      return { physical: DOUBLE }
    case 'decimal':
      return decimal(type)
    case 'string':
      return { physical: BYTE_ARRAY, converted: ConvertedType.UTF8, logical: member(LogicalType.STRING) }
    case 'binary':
      return { physical: BYTE_ARRAY }
    case 'date':
      return { physical: INT32, converted: ConvertedType.DATE, logical: member(LogicalType.DATE) }
    case 'timestamp':
    case 'timestamp_ntz':
      return timestamp(type.kind === 'timestamp')
    case 'array':
      return { converted: ConvertedType.LIST, logical: member(LogicalType.LIST) }
    case 'map':
      return { converted: ConvertedType.MAP, logical: member(LogicalType.MAP) }
    case 'variant':
      return { logical: member(LogicalType.VARIANT, (fields) => fields.i8(1, VARIANT_VERSION)) }
    case 'struct':
      return {}
  }
}

/** The bytes of one stored decimal: 4 and 8 are INT32 and INT64, and more are the fewest that hold the precision. */
export function decimalBytes({ precision }: DecimalType): number {
  if (precision <= 18) return precision <= 9 ? 4 : 8
  return Math.ceil((precision * Math.log2(10) + 1) / 8)
}

function member(id: number, body?: StructBody): StructBody {
  return (union) => union.struct(id, body)
}

function smallInteger(bits: number, converted: number): StoredType {
  const logical = member(LogicalType.INTEGER, (fields) => fields.i8(1, bits).bool(2, true))
  return { physical: PhysicalType.INT32, converted, logical }
}

function decimal(type: DecimalType): StoredType {
  const length = decimalBytes(type)
  const logical = member(LogicalType.DECIMAL, (fields) => fields.i32(1, type.scale).i32(2, type.precision))
  const annotations = { converted: ConvertedType.DECIMAL, decimal: type, logical }
  if (length > 8) return { physical: PhysicalType.FIXED_LEN_BYTE_ARRAY, length, ...annotations }
  return { physical: length === 4 ? PhysicalType.INT32 : PhysicalType.INT64, ...annotations }
}

function timestamp(utc: boolean): StoredType {
  const logical = member(LogicalType.TIMESTAMP, (fields) => fields.bool(1, utc).struct(2, member(TimeUnit.MICROS)))
  return { physical: PhysicalType.INT64, converted: ConvertedType.TIMESTAMP_MICROS, logical }
}
