import { viewOf } from '../bytes.ts'
import type { DataType } from '../schema/types.ts'
import { encodeUtf8Into } from '../text.ts'
import { type Bitmap, clearBit, fullBitmap, setBit } from './bitmap.ts'
import {
  allocateValues,
  checkOffset,
  type Column,
  layoutOf,
  makeColumn,
  nullColumn,
  storedChildTypes,
  type Values,
} from './column.ts'
import type { Scalar } from './scalar.ts'
import { takeColumn } from './take.ts'

type Members = readonly Scalar[] | null

/** Builds a column from scalars, which must already be valid for the type. */
export function fromScalars(type: DataType, scalars: readonly Scalar[]): Column {
  const length = scalars.length
  const validity = validityOf(scalars)
  const childTypes = storedChildTypes(type)
  const split = (rows: readonly Members[]): Column[] =>
    childTypes.map((child, index) =>
      fromScalars(
        child,
        rows.map((row) => (row === null ? null : row[index])),
      ),
    )
  switch (layoutOf(type)) {
    case 'void':
      return nullColumn(type, length)
    case 'bytes':
      return makeColumn(type, length, { validity, ...joinBytes(scalars as (string | Uint8Array | null)[]) })
    case 'struct':
      return makeColumn(type, length, { validity, children: split(scalars as Members[]) })
    case 'list': {
      const offsets = new Int32Array(length + 1)
      const items: Scalar[] = []
      for (let row = 0; row < length; row++) {
        for (const item of (scalars[row] as Members) ?? []) items.push(item)
        offsets[row + 1] = items.length
      }
      const children = type.kind === 'map' ? split(items as Members[]) : [fromScalars(childTypes[0], items)]
      return makeColumn(type, length, { validity, offsets, children })
    }
    default:
      return makeColumn(type, length, { validity, values: fixedValues(type, scalars) })
  }
}

/** One value, `length` times. */
export function constantColumn(type: DataType, value: Scalar, length: number): Column {
  if (value === null) return nullColumn(type, length)
  const one = fromScalars(type, [value])
  const layout = layoutOf(type)
  if (layout === 'bits')
    return makeColumn(type, length, { values: value ? fullBitmap(length) : allocateValues(type, length) })
  if (layout !== 'fixed' || type.kind === 'decimal') return takeColumn(one, new Int32Array(length))
  return makeColumn(type, length, { values: allocateValues(type, length).fill(value as never) })
}

function validityOf(scalars: readonly Scalar[]): Bitmap | null {
  let validity: Bitmap | null = null
  for (let row = 0; row < scalars.length; row++) {
    if (scalars[row] === null) clearBit((validity ??= fullBitmap(scalars.length)), row)
  }
  return validity
}

function fixedValues(type: DataType, scalars: readonly Scalar[]): Values {
  const values = allocateValues(type, scalars.length)
  const view = viewOf(values)
  for (let row = 0; row < scalars.length; row++) {
    const value = scalars[row]
    if (value === null || value === false) continue
    if (value === true) setBit(values as Bitmap, row)
    else if (type.kind !== 'decimal') values[row] = value as number
    else {
      view.setBigInt64(row * 16, value as bigint, true)
      view.setBigInt64(row * 16 + 8, (value as bigint) >> 64n, true)
    }
  }
  return values
}

function joinBytes(scalars: readonly (string | Uint8Array | null)[]): Pick<Column, 'values' | 'offsets'> {
  let left = 0
  for (const value of scalars) left += value?.length ?? 0
  checkOffset(left)
  const offsets = new Int32Array(scalars.length + 1)
  let bytes = new Uint8Array(left)
  let at = 0
  for (let row = 0; row < scalars.length; row++) {
    const value = scalars[row] ?? ''
    left -= value.length
    if (typeof value !== 'string') {
      bytes.set(value, at)
      at += value.length
    } else if (value.length > 0) {
      // The first size counts one byte a character; a character takes at most three.
      if (at + value.length * 3 > bytes.length && (at + value.length > bytes.length || /[\u0080-\uffff]/.test(value))) {
        const larger = new Uint8Array(Math.ceil((at + left) * 1.5) + value.length * 3)
        larger.set(bytes.subarray(0, at))
        bytes = larger
      }
      at += encodeUtf8Into(value, bytes, at)
    }
    offsets[row + 1] = at
  }
  checkOffset(at)
  return { offsets, values: at === bytes.length ? bytes : bytes.slice(0, at) }
}
