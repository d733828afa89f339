import type { Value } from '@duckdb/node-bindings'
import { type DataType, type Scalar, storedChildTypes } from '@siltlake/core/internal'
import { duck } from './bindings.ts'
import { logicalType } from './types.ts'

/** A value that is bound to a statement, and so is never part of its text. */
export interface Parameter {
  readonly type: DataType
  readonly value: Scalar
}

export function toValue(type: DataType, scalar: Scalar): Value {
  if (scalar === null || type.kind === 'void') return duck.create_null_value()
  const value = scalar as never
  const members = scalar as readonly Scalar[]
  const children = storedChildTypes(type)
  switch (type.kind) {
    case 'boolean':
      return duck.create_bool(value)
    case 'byte':
      return duck.create_int8(value)
    case 'short':
      return duck.create_int16(value)
    case 'integer':
      return duck.create_int32(value)
    case 'long':
      return duck.create_int64(value)
    case 'float':
      return duck.create_float(value)
    case 'double':
      return duck.create_double(value)
    case 'decimal':
      return duck.create_decimal({ width: type.precision, scale: type.scale, value })
    case 'string':
      return duck.create_varchar(value)
    case 'binary':
      // An empty array has no address, which DuckDB would refuse.
      return duck.create_blob((scalar as Uint8Array).length > 0 ? value : new Uint8Array(new ArrayBuffer(1), 0, 0))
    case 'date':
      return duck.create_date({ days: value })
    case 'timestamp':
      return duck.create_timestamp_tz({ micros: value })
    case 'timestamp_ntz':
      return duck.create_timestamp({ micros: value })
    case 'array':
      return duck.create_list_value(
        logicalType(type.elementType),
        members.map((member) => toValue(type.elementType, member)),
      )
    case 'map': {
      const [keys, values] = children.map((child, at) => members.map((pair) => toValue(child, (pair as Scalar[])[at])))
      return duck.create_map_value(logicalType(type), keys, values)
    }
    default: {
      const values = children.map((child, at) => toValue(child, members[at]))
      return duck.create_struct_value(logicalType(type), values.length > 0 ? values : [duck.create_null_value()])
    }
  }
}
