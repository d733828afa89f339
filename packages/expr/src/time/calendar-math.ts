import { civilFromDays, daysFromCivil, daysInMonth, floorDiv, MICROS_PER_DAY } from '@siltlake/core/internal'
import { failure } from '../failure.ts'
import type { Interval } from '../types/sql-types.ts'

export function daysOf(micros: bigint): number {
  return Number(floorDiv(micros, MICROS_PER_DAY))
}

/** Microseconds since midnight. */
export function timeOfDay(micros: bigint): number {
  return Number(micros - floorDiv(micros, MICROS_PER_DAY) * MICROS_PER_DAY)
}

export function midnight(days: number): bigint {
  return BigInt(days) * MICROS_PER_DAY
}

export function checkedDays(days: number): number {
  if ((days | 0) === days) return days
  throw failure('ARITHMETIC_OVERFLOW', `The date ${days} days from 1970 is out of range`, String(days))
}

export function checkedMicros(micros: bigint): bigint {
  if (BigInt.asIntN(64, micros) === micros) return micros
  throw failure('DATETIME_OVERFLOW', `The timestamp ${micros} microseconds from 1970 is out of range`, String(micros))
}

/** A day that the new month lacks becomes its last. */
export function addMonths(days: number, months: number): number {
  const start = civilFromDays(days)
  const total = start.year * 12 + start.month - 1 + months
  const year = Math.floor(total / 12)
  const month = total - year * 12 + 1
  return checkedDays(daysFromCivil(year, month, Math.min(start.day, daysInMonth(year, month))))
}

export function addInterval(start: bigint, [months, days, micros]: Interval): bigint {
  const moved = months === 0 ? start : midnight(addMonths(daysOf(start), months)) + BigInt(timeOfDay(start))
  return checkedMicros(moved + midnight(days) + micros)
}

/** From 0 for Monday. */
export function weekdayOf(days: number): number {
  return (((days + 3) % 7) + 7) % 7
}

export function dayOfYear(days: number): number {
  return days - daysFromCivil(civilFromDays(days).year, 1, 1) + 1
}

/** The Thursday of a day's week, which decides the week's ISO number and year. */
export function thursdayOf(days: number): number {
  return days - weekdayOf(days) + 3
}

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ')
export const DAY_NAMES = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ')
