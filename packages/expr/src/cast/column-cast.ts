import {
  andBits,
  type Bitmap,
  childTypes,
  type Column,
  type DataType,
  fromScalars,
  isFloating,
  isIntegral,
  isTimestamp,
  layoutOf,
  nullColumn,
  type Scalar,
  visibleElements,
} from '@siltlake/core/internal'
import { hasVariant, toVariantColumn } from '@siltlake/variant/internal'
import { floatingColumn, fromDoubles, toDoubles } from '../evaluate/doubles.ts'
import { fastReader, mapRows } from '../evaluate/rows.ts'
import { isExact, scaleOf } from '../types/numeric.ts'
import { isAtomic, sameSqlType } from '../types/sql-types.ts'
import { castFromVariant } from './from-variant.ts'
import { castFailure, converter } from './scalar-cast.ts'

const MICROS_PER_DAY = 86_400_000_000

/** Casts the `active` rows. Where the cast fails, a lenient one gives null and any other throws. */
export function castColumn(column: Column, to: DataType, active: Bitmap | null, lenient: boolean): Column {
  const { type: from, length } = column
  if (from.kind === 'void') return nullColumn(to, length)
  const live = andBits(column.validity, active, length)
  if (to.kind === 'variant') return toVariantColumn({ ...column, validity: live })
  if (from.kind === 'variant') return castFromVariant(column, to, live, lenient)
  // A lenient cast of a map fails as a whole, as its keys cannot become null.
  const failsWhole = lenient && to.kind === 'map' && !hasVariant(from) && !hasVariant(to)
  if (!isAtomic(to) && !failsWhole) return castMembers({ ...column, validity: live }, to, lenient)
  const sameBytes = (isTimestamp(from) && isTimestamp(to)) || (layoutOf(from) === 'bytes' && to.kind === 'binary')
  if (sameBytes || (isAtomic(to) && sameSqlType(from, to))) return { ...column, type: to }
  const convert = converter(from, to)
  const read = fastReader(column)
  const castRow = (row: number): Scalar => {
    const value = read(row)
    const result = convert(value)
    if (result === undefined && !lenient) throw castFailure(value, from, to)
    return result ?? null
  }
  if (isFloating(to) && (isFloating(from) || isExact(from))) {
    const values = toDoubles(column, 1).slice()
    const divisor = scaleOf(from) <= 22 ? Number(`1e${scaleOf(from)}`) : NaN
    if (isExact(from)) {
      for (let row = 0; row < length; row++) {
        values[row] /= divisor
        if (Number.isNaN(values[row]) && read(row) !== null) values[row] = castRow(row) as number
      }
    }
    return floatingColumn(to, values, live)
  }
  const whole = wholeDoubles(column, to)
  return whole ? fromDoubles(to, whole, live, castRow) : fromScalars(to, mapRows(length, live, castRow))
}

/** The unscaled results of the casts that doubles can do exactly. */
function wholeDoubles(column: Column, to: DataType): Float64Array | undefined {
  const from = column.type
  if (from.kind === 'date' && isTimestamp(to)) return toDoubles(column, MICROS_PER_DAY)
  if (isTimestamp(from) && to.kind === 'date') return toDoubles(column, 1).map((at) => Math.floor(at / MICROS_PER_DAY))
  if (isFloating(from) && isIntegral(to)) return toDoubles(column, 1).map(Math.trunc)
  const widens = isExact(from) && isExact(to) && scaleOf(to) >= scaleOf(from)
  return widens ? toDoubles(column, Number(`1e${scaleOf(to) - scaleOf(from)}`)) : undefined
}

function castMembers(column: Column, to: DataType, lenient: boolean): Column {
  const targets = childTypes(to)
  const visible = to.kind === 'struct' ? column.validity : visibleElements(column)
  const children = column.children.map((child, index) => castColumn(child, targets[index], visible, lenient))
  return { ...column, type: to, children }
}
