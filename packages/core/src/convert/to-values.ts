import type { Batch } from '../column/column.ts'
import { type Scalar, scalarReader } from '../column/scalar.ts'
import { setOwn } from '../records.ts'
import type { Row } from '../schema/row-types.ts'
import type { DataType } from '../schema/types.ts'
import { toBase64 } from '../text.ts'
import { Decimal } from '../values/decimal.ts'
import { shortestFloat } from '../values/numbers.ts'
import { PlainDate } from '../values/plain-date.ts'
import { Timestamp } from '../values/timestamp.ts'
import { Variant } from '../values/variant.ts'

/**
 * How rows hold their values. `exact`: `bigint`, `Decimal`, `Timestamp`, `PlainDate`, `Uint8Array` and `Map`.
 * `json`: only what `JSON.stringify` keeps, with every digit, so those kinds come as strings, objects and arrays.
 */
export type ValueStyle = 'exact' | 'json'

type Convert = (scalar: Scalar) => unknown

/** Turns scalars of a type into the values that users see. */
export function valueMaker(type: DataType, style: ValueStyle = 'exact'): Convert {
  const convert = style === 'json' ? jsonMaker(type) : exactMaker(type, style)
  return (scalar) => (scalar === null ? null : convert(scalar))
}

function exactMaker(type: DataType, style: ValueStyle): Convert {
  switch (type.kind) {
    case 'decimal':
      return (scalar) => new Decimal(scalar as bigint, type.scale)
    case 'date':
      return (scalar) => new PlainDate(scalar as number)
    case 'timestamp':
    case 'timestamp_ntz': {
      const options = { utc: type.kind === 'timestamp' }
      return (scalar) => new Timestamp(scalar as bigint, options)
    }
    case 'binary':
      return (scalar) => new Uint8Array(scalar as Uint8Array)
    case 'variant':
      return (scalar) => {
        const [metadata, value] = scalar as Uint8Array[]
        return new Variant(new Uint8Array(metadata), new Uint8Array(value))
      }
    case 'array': {
      const element = valueMaker(type.elementType, style)
      return (scalar) => (scalar as Scalar[]).map(element)
    }
    case 'map': {
      const entries = entriesMaker(type.keyType, type.valueType, style)
      return (scalar) => new Map(entries(scalar))
    }
    case 'struct': {
      const makers = type.fields.map((f) => valueMaker(f.type, style))
      return (scalar) => Object.fromEntries(type.fields.map((f, i) => [f.name, makers[i]((scalar as Scalar[])[i])]))
    }
    default:
      return (scalar) => scalar
  }
}

function jsonMaker(type: DataType): Convert {
  const exact = exactMaker(type, 'json')
  switch (type.kind) {
    case 'long':
    case 'decimal':
    case 'date':
    case 'timestamp':
    case 'timestamp_ntz':
      return (scalar) => String(exact(scalar))
    case 'float':
    case 'double':
      return (scalar) => {
        const value = scalar as number
        return !Number.isFinite(value) ? String(value) : type.kind === 'float' ? shortestFloat(value) : value
      }
    case 'binary':
      return (scalar) => toBase64(scalar as Uint8Array)
    case 'variant':
      return (scalar) => (exact(scalar) as Variant).toJSON()
    case 'map': {
      const entries = entriesMaker(type.keyType, type.valueType, 'json')
      return type.keyType.kind === 'string' ? (scalar) => Object.fromEntries(entries(scalar)) : entries
    }
    default:
      return exact
  }
}

function entriesMaker(
  keyType: DataType,
  valueType: DataType,
  style: ValueStyle,
): (scalar: Scalar) => [unknown, unknown][] {
  const [key, value] = [valueMaker(keyType, style), valueMaker(valueType, style)]
  return (scalar) => (scalar as Scalar[][]).map((entry) => [key(entry[0]), value(entry[1])])
}

/** Reads a batch's rows as objects, by position. */
export function rowReader(batch: Batch, style: ValueStyle = 'exact'): (row: number) => Row {
  const { fields } = batch.schema
  const readers = batch.columns.map(scalarReader)
  const makers = fields.map((f) => valueMaker(f.type, style))
  return (index) => {
    const row: Row = {}
    for (let i = 0; i < fields.length; i++) setOwn(row, fields[i].name, makers[i](readers[i](index)))
    return row
  }
}

export function toRows(batch: Batch, style: ValueStyle = 'exact'): Row[] {
  const read = rowReader(batch, style)
  return Array.from({ length: batch.length }, (_, index) => read(index))
}
