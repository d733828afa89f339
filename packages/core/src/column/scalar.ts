import { viewOf } from '../bytes.ts'
import { decodeUtf8 } from '../text.ts'
import { getBit } from './bitmap.ts'
import { type Column, isValid } from './column.ts'

/**
 * One exact value, whose meaning comes from its type: `number` for byte, short, integer, float, double and date (days);
 * `bigint` for long, timestamps (microseconds) and decimal (unscaled); `Uint8Array` for binary. An array is its
 * elements, a struct its fields in order, a map its `[key, value]` pairs and a variant `[metadata, value]`.
 */
export type Scalar = null | boolean | number | bigint | string | Uint8Array | readonly Scalar[]

export type ScalarReader = (row: number) => Scalar

/** Reads a column's values by row. Binary values are views of the column. */
export function scalarReader(column: Column): ScalarReader {
  const read = presentReader(column)
  return column.validity === null ? read : (row) => (isValid(column, row) ? read(row) : null)
}

export function getScalar(column: Column, row: number): Scalar {
  return scalarReader(column)(row)
}

export function toScalars(column: Column): Scalar[] {
  const read = scalarReader(column)
  const scalars = new Array<Scalar>(column.length)
  for (let row = 0; row < column.length; row++) scalars[row] = read(row)
  return scalars
}

function presentReader({ type, values, offsets, children }: Column): ScalarReader {
  const readers = children.map(scalarReader)
  const members: ScalarReader = (row) => readers.map((read) => read(row))
  switch (type.kind) {
    case 'void':
      return () => null
    case 'boolean':
      return (row) => getBit(values as Uint8Array, row)
    case 'string':
      return (row) => decodeUtf8((values as Uint8Array).subarray(offsets[row], offsets[row + 1]))
    case 'binary':
      return (row) => (values as Uint8Array).subarray(offsets[row], offsets[row + 1])
    case 'decimal': {
      const view = viewOf(values)
      if (type.precision <= 18) return (row) => view.getBigInt64(row * 16, true)
      return (row) => (view.getBigInt64(row * 16 + 8, true) << 64n) | view.getBigUint64(row * 16, true)
    }
    case 'array':
    case 'map': {
      const element = type.kind === 'map' ? members : readers[0]
      return (row) => {
        const items: Scalar[] = []
        for (let at = offsets[row]; at < offsets[row + 1]; at++) items.push(element(at))
        return items
      }
    }
    case 'struct':
    case 'variant':
      return members
    default:
      return (row) => values[row]
  }
}
