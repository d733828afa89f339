import { andBits, type Bitmap, type Column, makeColumn, notBits } from '@siltlake/core/internal'
import { BOOLEAN } from '../types/sql-types.ts'

export function booleanColumn(length: number, values: Bitmap, validity: Bitmap | null): Column {
  return makeColumn(BOOLEAN, length, { values, validity })
}

/** The rows of a boolean column that hold `value`, and so are not null. */
export function rowsHolding(column: Column, value: boolean): Bitmap {
  const bits = column.values as Bitmap
  return andBits(value ? bits : notBits(bits, column.length), column.validity, column.length) as Bitmap
}

/** Bits set in either; null stands for all ones. */
export function orBits(a: Bitmap | null, b: Bitmap | null): Bitmap | null {
  if (a === null || b === null) return null
  const either = new Uint8Array(Math.min(a.length, b.length))
  for (let i = 0; i < either.length; i++) either[i] = a[i] | b[i]
  return either
}

/** The `active` rows but for `removed`. */
export function without(active: Bitmap | null, removed: Bitmap, length: number): Bitmap {
  return andBits(active, notBits(removed, length), length) as Bitmap
}
