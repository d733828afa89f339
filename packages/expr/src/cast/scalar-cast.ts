import {
  childTypes,
  type DataType,
  type DeltaError,
  encodeUtf8,
  floorDiv,
  isFloating,
  isIntegral,
  isTimestamp,
  MICROS_PER_SECOND,
  parseScaled,
  type Scalar,
  type ScaledNumber,
} from '@siltlake/core/internal'
import { failure } from '../failure.ts'
import { daysOf, midnight } from '../time/calendar-math.ts'
import { amountOf, intervalFromRange, intervalOf, UNIT_SIZES } from '../time/interval.ts'
import { dateFromText, timestampFromText } from '../time/parse-time.ts'
import { divideRounding, exactScalar, isExact, rescale, scaledOf } from '../types/numeric.ts'
import {
  type Interval,
  INTERVAL_UNITS,
  type IntervalUnits,
  isAtomic,
  SECOND,
  sameSqlType,
  sqlTypeName,
  unitsOf,
} from '../types/sql-types.ts'
import { booleanFromText, doubleFromText, integerFromText, trimBlanks } from './from-text.ts'
import { showValue, textMaker } from './to-text.ts'

/** Converts a value that is not null. Undefined means that the cast fails for it. */
export type Converter = (value: Scalar) => Scalar | undefined

/** The converter for a cast that `canCast` allows. */
export function converter(from: DataType, to: DataType): Converter {
  if (from.kind === 'void' || sameSqlType(from, to)) return (value) => value
  if (to.kind === 'string') return textMaker(from)
  if (!isAtomic(from)) return nestedConverter(from, to)
  if (from.kind === 'string') return textConverter(to) as Converter
  if (unitsOf(from) || unitsOf(to)) return intervalConverter(from, to)
  if (from.kind === 'date') return (value) => exactScalar(midnight(value as number), to)
  if (from.kind === 'boolean') return (value) => fromScaled({ unscaled: value ? 1n : 0n, scale: 0 }, to)
  if (to.kind === 'boolean') return (value) => value !== 0 && value !== 0n
  if (isTimestamp(from)) {
    if (isTimestamp(to)) return (value) => value
    if (to.kind === 'date') return (value) => daysOf(value as bigint)
    if (isIntegral(to)) return (value) => exactScalar(floorDiv(value as bigint, MICROS_PER_SECOND), to)
    return (value) => fromScaled({ unscaled: value as bigint, scale: 6 }, to)
  }
  if (isFloating(from)) return floatingConverter(from, to) as Converter
  return (value) => fromScaled(scaledOf(value, from), to)
}

function fromScaled(number: ScaledNumber | undefined, to: DataType): Scalar | undefined {
  if (!number) return undefined
  const { unscaled, scale } = number
  if (to.kind === 'decimal') return exactScalar(rescale(unscaled, scale, to.scale), to)
  if (!isFloating(to)) return exactScalar(rescale(unscaled, scale, to.kind === 'timestamp' ? 6 : 0, 'down'), to)
  const value = Number(`${unscaled}e-${scale}`)
  return to.kind === 'float' ? Math.fround(value) : value
}

function floatingConverter(from: DataType, to: DataType): (value: number) => Scalar | undefined {
  if (isFloating(to)) return to.kind === 'float' ? Math.fround : (value) => value
  if (to.kind === 'decimal') return (value) => (Number.isFinite(value) ? fromScaled(scaledOf(value, from), to) : null)
  return (value) => {
    const whole = Math.trunc(to.kind === 'timestamp' ? value * 1e6 : value)
    if (!Number.isFinite(whole)) return undefined
    // The greatest long is 2^63 as a double, and Spark lets that double through.
    return exactScalar(whole === 2 ** 63 ? 2n ** 63n - 1n : BigInt(whole), to)
  }
}

function textConverter(to: DataType): (text: string) => Scalar | undefined {
  const units = unitsOf(to)
  if (units) {
    const [from, last] = [INTERVAL_UNITS[units.from], INTERVAL_UNITS[units.to]]
    return (text) => intervalFromRange(/^\s*interval\s+'([^']*)'/i.exec(text)?.[1] ?? text, from, last)?.value
  }
  switch (to.kind) {
    case 'boolean':
      return booleanFromText
    case 'binary':
      return encodeUtf8
    case 'date':
      return dateFromText
    case 'timestamp':
    case 'timestamp_ntz':
      return (text) => timestampFromText(text, to.kind === 'timestamp' ? 'apply' : 'ignore')
    case 'decimal':
      return (text) => fromScaled(parseScaled(trimBlanks(text)), to)
    default:
      return (text) => {
        const value = isFloating(to) ? doubleFromText(text) : integerFromText(text)
        if (typeof value === 'bigint') return exactScalar(value, to)
        return value !== undefined && to.kind === 'float' ? Math.fround(value) : value
      }
  }
}

/** As a number, an interval counts its smallest unit. */
function intervalConverter(from: DataType, to: DataType): Converter {
  const unit = ((unitsOf(to) ?? unitsOf(from)) as IntervalUnits).to
  const size = UNIT_SIZES[unit]
  if (isExact(from)) {
    return (value) => {
      const { unscaled, scale } = scaledOf(value, from) as ScaledNumber
      return intervalOf(rescale(unscaled * size, scale, 0), to)
    }
  }
  return (value) => {
    const amount = amountOf(value as Interval)
    const whole = divideRounding(amount, size, 'down')
    if (unitsOf(to)) return intervalOf(unit === SECOND ? amount : whole * size, to)
    return fromScaled(unit === SECOND ? { unscaled: amount, scale: 6 } : { unscaled: whole, scale: 0 }, to)
  }
}

function nestedConverter(from: DataType, to: DataType): Converter {
  const targets = childTypes(to)
  const inner = childTypes(from).map((type, index) => converter(type, targets[index]))
  const each = (items: Scalar, convert: (item: Scalar, index: number) => Scalar | undefined): Scalar | undefined => {
    const results = (items as Scalar[]).map((item, index) => (item === null ? null : convert(item, index)))
    return results.includes(undefined) ? undefined : (results as Scalar[])
  }
  const members: Converter = (value) => each(value, (item, index) => inner[index](item))
  return from.kind === 'struct' ? members : (value) => each(value, from.kind === 'map' ? members : inner[0])
}

export function castFailure(value: Scalar, from: DataType, to: DataType): DeltaError {
  const text = textMaker(from)(value)
  const [shown, target] = [showValue(value, from), sqlTypeName(to)]
  const isNumber = from.kind === 'string' && to.kind === 'decimal' && parseScaled(trimBlanks(text)) !== undefined
  const malformed = (from.kind === 'string' && !isNumber) || (to.kind === 'timestamp' && /^NaN|Infinity/.test(text))
  const hint = 'try_cast gives null instead'
  if (malformed) return failure('CAST_INVALID_INPUT', `${shown} is not a valid ${target}; ${hint}`, text)
  const fitsNoDecimal = isNumber && Math.abs(Number(text)) >= 1e38
  const condition =
    to.kind !== 'decimal'
      ? 'CAST_OVERFLOW'
      : fitsNoDecimal
        ? 'NUMERIC_OUT_OF_SUPPORTED_RANGE'
        : 'NUMERIC_VALUE_OUT_OF_RANGE'
  return failure(condition, `${shown} is out of range for ${target}; ${hint}`, text)
}
