import { daysFromCivil, daysInMonth, parseDate, parseTimestamp } from '@siltlake/core/internal'
import type { DateOrder } from '../options.ts'

const MONTHS = 'january february march april may june july august september october november december'.split(' ')

const [SPACE, DASH, POINT, COLON, T, Z] = Array.from(' -.:TZ', (char) => char.charCodeAt(0))

const ISO = /^([-+]\d{4,7}|\d{4})-\d\d?-\d\d?(?!\d)/
const NUMERIC = /^(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})(?!\d)/
const DAY_THEN_NAME = /^(?:[a-z]{3,9}, )?(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([a-z]{3,9})\.?,?[- /]?(\d{4}|\d\d)(?!\d)/i
const NAME_THEN_DAY = /^(?:[a-z]{3,9}, )?([a-z]{3,9})\.?[- ](\d\d?)(?:st|nd|rd|th)?,?[- ](\d{4}|\d\d)(?!\d)/i
const CLOCK = /^(?:T|,? +)(\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?)(?:\s?([AP])M)? ?(Z|UTC|GMT|[-+][\d:]+)?$/i

/**
 * A date, with or without a time, in ISO 8601; undefined when the text is none. `order` is how to take 01/02/2024.
 * Years of two digits are taken only when the user has stated the order.
 */
export function isoTime(text: string, order: DateOrder, stated: boolean): string | undefined {
  const found = text.length <= 80 ? leadingDate(text, order, stated) : undefined
  if (!found) return undefined
  if (found.length === text.length) return parseDate(found.date) === undefined ? undefined : found.date
  const clock = isoClock(text.slice(found.length))
  return clock !== undefined && parseTimestamp(found.date + clock)?.exact ? found.date + clock : undefined
}

function leadingDate(text: string, order: DateOrder, stated: boolean): { date: string; length: number } | undefined {
  let match = ISO.exec(text)
  if (match) return { date: match[0], length: match[0].length }
  let year: string, month: string | number, day: string
  if ((match = NUMERIC.exec(text))) {
    const [, first, separator, second, third] = match
    if (first.length > 2 || order === 'ymd') [year, month, day] = [first, second, third]
    // No country writes the month first with dots.
    else if (order === 'dmy' || (separator === '.' && !stated)) [day, month, year] = [first, second, third]
    else [month, day, year] = [first, second, third]
  } else if ((match = DAY_THEN_NAME.exec(text))) [day, month, year] = [match[1], monthNumber(match[2]), match[3]]
  else if ((match = NAME_THEN_DAY.exec(text))) [month, day, year] = [monthNumber(match[1]), match[2], match[3]]
  else return undefined
  if (year.length === 2 && stated) year = `${Number(year) < 69 ? 20 : 19}${year}`
  return year.length === 4 ? { date: `${year}-${month}-${day}`, length: match[0].length } : undefined
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1
}

function isoClock(text: string): string | undefined {
  const match = CLOCK.exec(text)
  if (!match) return undefined
  const [, hour, rest, half, zone = ''] = match
  if (half && Number(hour) > 12) return undefined
  const hour24 = half ? (Number(hour) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : hour
  return `T${hour24}${rest}${/^[a-z]/i.test(zone) ? 'Z' : zone}`
}

/** NaN unless all are digits. */
function digitsAt(text: string, start: number, end: number): number {
  let value = 0
  for (let at = start; at < end; at++) {
    const digit = text.charCodeAt(at) - 48
    if (!(digit >= 0 && digit <= 9)) return NaN
    value = value * 10 + digit
  }
  return value
}

// Neighbouring rows tend to share their month.
let lastMonth = -1
let lastMonthStart = 0

/** The days of text that starts like `2024-02-29`, without a regular expression; else NaN. */
export function commonDays(text: string): number {
  if (text.charCodeAt(4) !== DASH || text.charCodeAt(7) !== DASH) return NaN
  const year = digitsAt(text, 0, 4)
  const month = digitsAt(text, 5, 7)
  const day = digitsAt(text, 8, 10)
  if (!(year >= 0 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month))) return NaN
  if (year * 12 + month !== lastMonth) {
    lastMonth = year * 12 + month
    lastMonthStart = daysFromCivil(year, month, 1)
  }
  return lastMonthStart + day - 1
}

/** The microseconds of `2024-02-29 13:00:00[.000000][Z]` where a number holds them exactly; else NaN. */
export function commonMicros(text: string): number {
  const end = text.charCodeAt(text.length - 1) === Z ? text.length - 1 : text.length
  if (end !== 19 && (end < 21 || end > 26 || text.charCodeAt(19) !== POINT)) return NaN
  const between = text.charCodeAt(10)
  if ((between !== T && between !== SPACE) || text.charCodeAt(13) !== COLON || text.charCodeAt(16) !== COLON) return NaN
  const hour = digitsAt(text, 11, 13)
  const minute = digitsAt(text, 14, 16)
  const second = digitsAt(text, 17, 19)
  if (hour > 23 || minute > 59 || second > 59) return NaN
  let fraction = digitsAt(text, 20, end)
  for (let at = end; at < 26; at++) fraction *= 10
  const whole = (commonDays(text) * 86_400 + hour * 3600 + minute * 60 + second) * 1e6
  return Math.abs(whole) < 9e15 ? whole + fraction : NaN
}
