import type { Scalar } from '../column/scalar.ts'
import { JsonNumber } from '../json.ts'
import type { DataType } from '../schema/types.ts'
import { MICROS_PER_DAY, parseDate, parseTimestamp } from '../values/calendar.ts'
import { Decimal } from '../values/decimal.ts'
import {
  exactDouble,
  fitsPrecision,
  parseScaled,
  rescaleExactly,
  type ScaledNumber,
  shortestFloat,
} from '../values/numbers.ts'
import { PlainDate } from '../values/plain-date.ts'
import { Timestamp } from '../values/timestamp.ts'

/** Gives the scalar for a value that is not null, or undefined when the type cannot hold it without loss. */
export type ExactConverter = (value: unknown) => Scalar | undefined

const NOT_FINITE = new Map([
  ['nan', NaN],
  ['inf', Infinity],
  ['+inf', Infinity],
  ['-inf', -Infinity],
  ['infinity', Infinity],
  ['+infinity', Infinity],
  ['-infinity', -Infinity],
])

/** The one rule for which JS values a type takes. Structs, arrays, maps and variants take none here. */
export function exactConverter(type: DataType): ExactConverter {
  switch (type.kind) {
    case 'boolean':
      return toBoolean
    case 'byte':
      return smallInteger(8)
    case 'short':
      return smallInteger(16)
    case 'integer':
      return smallInteger(32)
    case 'long':
      return (value) => toInteger(value, 64)
    case 'float':
      return toFloat
    case 'double':
      return toDouble
    case 'decimal':
      return (value) => {
        const unscaled = atScale(value, type.scale)
        return unscaled !== undefined && fitsPrecision(unscaled, type.precision) ? unscaled : undefined
      }
    case 'string':
      return toText
    case 'binary':
      return (value) => (value instanceof Uint8Array ? value : undefined)
    case 'date':
      return toDays
    case 'timestamp':
      return toMicros
    case 'timestamp_ntz':
      return toClockMicros
    default:
      return () => undefined
  }
}

function toBoolean(value: unknown): boolean | undefined {
  if (typeof value === 'boolean') return value
  const word = typeof value === 'string' ? value.toLowerCase() : ''
  return word === 'true' ? true : word === 'false' ? false : undefined
}

function toScaled(value: unknown): ScaledNumber | undefined {
  if (typeof value === 'bigint') return { unscaled: value, scale: 0 }
  if (value instanceof Decimal) return value
  // Past 2^53 a number has been rounded already, and which whole number was meant is unknown.
  if (typeof value === 'number')
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? parseScaled(String(value)) : undefined
  return typeof value === 'string' || value instanceof JsonNumber ? parseScaled(value.toString()) : undefined
}

function atScale(value: unknown, scale: number): bigint | undefined {
  const number = toScaled(value)
  return number && rescaleExactly(number, scale)
}

function toInteger(value: unknown, bits: number): bigint | undefined {
  const whole =
    typeof value === 'bigint' ? value : Number.isSafeInteger(value) ? BigInt(value as number) : atScale(value, 0)
  return whole !== undefined && BigInt.asIntN(bits, whole) === whole ? whole : undefined
}

function smallInteger(bits: number): ExactConverter {
  const shift = 32 - bits
  return (value) => {
    if (typeof value === 'number') return (value << shift) >> shift === value ? value | 0 : undefined
    const whole = toInteger(value, bits)
    return whole === undefined ? undefined : Number(whole)
  }
}

function toDouble(value: unknown): number | undefined {
  if (typeof value === 'number') return value
  const number = toScaled(value)
  if (!number) return typeof value === 'string' ? NOT_FINITE.get(value.toLowerCase()) : undefined
  return number.unscaled === 0n && typeof value === 'string' ? Number(value) : exactDouble(number)
}

/** 0.1 is taken, as its float prints as 0.1 again; 0.123456789 is not. */
function toFloat(value: unknown): number | undefined {
  const double = toDouble(value)
  if (double === undefined) return undefined
  const float = Math.fround(double)
  return Object.is(float, double) || shortestFloat(float) === double ? float : undefined
}

function toText(value: unknown): string | undefined {
  // UTF-8 has no form for half of a surrogate pair.
  if (typeof value === 'string') return value.isWellFormed() ? value : undefined
  const isNumber = typeof value === 'bigint' || value instanceof JsonNumber || Number.isFinite(value)
  return isNumber ? String(value as number) : undefined
}

function toMicros(value: unknown): bigint | undefined {
  if (value instanceof Timestamp) return value.micros
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? undefined : BigInt(value.getTime()) * 1000n
  if (value instanceof PlainDate) return toInteger(BigInt(value.days) * MICROS_PER_DAY, 64)
  const parsed = typeof value === 'string' ? parseTimestamp(value) : undefined
  return parsed?.exact ? parsed.micros : undefined
}

/** A type with no zone would drop an offset, so text may have none but UTC's. */
function toClockMicros(value: unknown): bigint | undefined {
  const offset = typeof value === 'string' ? /:\d\d(?:[.,]\d+)? ?[-+]([\d:]+)$/.exec(value) : null
  return offset && /[1-9]/.test(offset[1]) ? undefined : toMicros(value)
}

function toDays(value: unknown): number | undefined {
  if (value instanceof PlainDate) return value.days
  const days = typeof value === 'string' ? parseDate(value) : undefined
  if (days !== undefined) return days
  const micros = toClockMicros(value)
  return micros !== undefined && micros % MICROS_PER_DAY === 0n ? Number(micros / MICROS_PER_DAY) : undefined
}
