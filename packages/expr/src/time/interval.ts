import { type DataType, formatScaled, parseScaled } from '@siltlake/core/internal'
import { fitsIntegral, magnitude, rescale } from '../types/numeric.ts'
import {
  DAY,
  INTEGER,
  type Interval,
  INTERVAL_UNITS,
  intervalKind,
  intervalType,
  type IntervalUnits,
  LONG,
  MONTH,
  SECOND,
  unitsOf,
  unitsText,
} from '../types/sql-types.ts'

export interface TypedInterval {
  readonly type: DataType
  readonly value: Interval
}

/** Each of `INTERVAL_UNITS` in months or in microseconds. */
export const UNIT_SIZES = [12n, 1n, 86_400_000_000n, 3_600_000_000n, 60_000_000n, 1_000_000n]

/** What is written before each unit when a larger one precedes it. */
const SEPARATORS = ['', '-', '', ' ', ':', ':']

const UNITS = new Map<string, { index: number; size: bigint }>([
  ...INTERVAL_UNITS.map((name, index) => [name, { index, size: UNIT_SIZES[index] }] as const),
  ['WEEK', { index: DAY, size: 7n * UNIT_SIZES[DAY] }],
  ['MILLISECOND', { index: SECOND, size: 1000n }],
  ['MICROSECOND', { index: SECOND, size: 1n }],
])

function findUnit(name: string): { index: number; size: bigint } | undefined {
  return UNITS.get(name.toUpperCase().replace(/S$/, ''))
}

/** The position in `INTERVAL_UNITS` of the unit in which a word such as `weeks` is counted. */
export function unitIndex(name: string): number | undefined {
  return findUnit(name)?.index
}

/** The months of a year-month interval, or the microseconds of a day-time interval. */
export function amountOf([months, , micros]: Interval): bigint {
  return BigInt(months) + micros
}

/** The inverse of `amountOf`; undefined when the amount does not fit. */
export function intervalOf(amount: bigint, type: DataType): Interval | undefined {
  if (intervalKind(type) === 'year-month') return fitsIntegral(amount, INTEGER) ? [Number(amount), 0, 0n] : undefined
  return fitsIntegral(amount, LONG) ? [0, 0, amount] : undefined
}

function typed(amount: bigint, from: number, to: number): TypedInterval | undefined {
  const type = intervalType(from, to)
  const value = intervalKind(type) === 'calendar' ? undefined : intervalOf(amount, type)
  return value && { type, value }
}

/** Only seconds may have a fraction. */
function sized(text: string, size: bigint): bigint | undefined {
  const number = /^[-+]?[\d.]+$/.test(text) ? parseScaled(text) : undefined
  if (!number || (number.scale > 0 && size !== UNIT_SIZES[SECOND])) return undefined
  return rescale(number.unscaled * size, number.scale, 0, 'down')
}

/** From pairs such as `['1', 'DAY']`. */
export function intervalFromUnits(amounts: readonly (readonly [string, string])[]): TypedInterval | undefined {
  let [total, from, to] = [0n, SECOND, 0]
  for (const [text, name] of amounts) {
    const unit = findUnit(name)
    const amount = unit && sized(text, unit.size)
    if (!unit || amount === undefined) return undefined
    total += amount
    from = Math.min(from, unit.index)
    to = Math.max(to, unit.index)
  }
  return amounts.length > 0 ? typed(total, from, to) : undefined
}

/** From text such as `1 day 2 hours`. */
export function intervalFromText(text: string): TypedInterval | undefined {
  const words = text
    .trim()
    .replace(/^interval\s/i, '')
    .replace(/([-+])\s+/g, '$1')
    .trim()
    .split(/\s+/)
  return intervalFromUnits(words.flatMap((word, at) => (at % 2 ? [] : [[word, words[at + 1] ?? ''] as const])))
}

/** From text such as `1 02:30` for DAY to MINUTE. */
export function intervalFromRange(text: string, largest: string, smallest: string): TypedInterval | undefined {
  const [from, to] = [unitIndex(largest), unitIndex(smallest)]
  if (from === undefined || to === undefined || from > to) return undefined
  let pattern = '^([-+]?)(\\d+'
  for (let unit = from + 1; unit <= to; unit++) pattern += `)${SEPARATORS[unit]}(\\d\\d?`
  const match = new RegExp(`${pattern}${to === SECOND ? '(?:\\.\\d{1,9})?' : ''})$`).exec(text.trim())
  if (!match) return undefined
  let total = 0n
  for (let unit = from; unit <= to; unit++) {
    const amount = sized(match[unit - from + 2], UNIT_SIZES[unit])
    if (amount === undefined || (unit > from && amount >= UNIT_SIZES[unit - 1])) return undefined
    total += amount
  }
  return typed(match[1] === '-' ? -total : total, from, to)
}

function secondsText(micros: bigint): string {
  return formatScaled(micros, 6).replace(/\.?0+$/, '')
}

/** As Spark prints it, such as `INTERVAL '1 02:30' DAY TO MINUTE`. */
export function formatInterval(value: Interval, type: DataType): string {
  if (intervalKind(type) === 'calendar') return formatCalendarInterval(value)
  const units = unitsOf(type) as IntervalUnits
  let rest = magnitude(amountOf(value))
  let text = amountOf(value) < 0n ? '-' : ''
  for (let unit = units.from; unit <= units.to; unit++) {
    const digits = unit === SECOND ? secondsText(rest) : String(rest / UNIT_SIZES[unit])
    const padding = unit > DAY && rest / UNIT_SIZES[unit] < 10n ? '0' : ''
    text += (unit > units.from ? SEPARATORS[unit] : '') + padding + digits
    rest %= UNIT_SIZES[unit]
  }
  return `INTERVAL '${text}' ${unitsText(units)}`
}

function formatCalendarInterval([months, days, micros]: Interval): string {
  const parts = INTERVAL_UNITS.map((name, unit) => {
    const whole = unit <= MONTH ? BigInt(months) : micros
    const rest = unit === MONTH || unit > DAY + 1 ? whole % UNIT_SIZES[unit - 1] : whole
    const amount = unit === DAY ? String(days) : unit === SECOND ? secondsText(rest) : String(rest / UNIT_SIZES[unit])
    return amount === '0' ? '' : `${amount} ${name.toLowerCase()}s`
  })
  return parts.filter(Boolean).join(' ') || '0 seconds'
}
