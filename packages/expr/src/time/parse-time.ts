import { daysFromCivil, daysInMonth, MICROS_PER_DAY } from '@siltlake/core/internal'
import { trimBlanks } from '../cast/from-text.ts'
import { daysOf, midnight } from './calendar-math.ts'
import { findZone, fromLocal } from './zones.ts'

const DATE = /^([-+]?\d{4,7})(?:-(\d\d?)(?:-(\d\d?)(?:[ T]([^]*))?)?)?$/
const CLOCK = /^(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?(?!\d)([^]*))?)?$/

/** Days since 1970, or undefined when there is no such day. */
export function validDays(year: number, month: number, day: number): number | undefined {
  if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return undefined
  const days = daysFromCivil(year, month, day)
  return (days | 0) === days ? days : undefined
}

function matchedDays(match: RegExpExecArray): number | undefined {
  return validDays(Number(match[1]), Number(match[2] ?? 1), Number(match[3] ?? 1))
}

/** The days that have names, which Spark reads only in constants. Undefined for any other text. */
export function namedTime(text: string, now: bigint): bigint | undefined {
  const word = text.trim().toLowerCase()
  const offset = ['yesterday', 'today', 'tomorrow'].indexOf(word)
  return word === 'epoch' ? 0n : word === 'now' ? now : offset < 0 ? undefined : midnight(daysOf(now) + offset - 1)
}

/** Reads a date as Spark's cast does: the month and day are optional, and whatever follows the day is ignored. */
export function dateFromText(text: string): number | undefined {
  const match = DATE.exec(trimBlanks(text))
  return match ? matchedDays(match) : undefined
}

/** Reads a timestamp as Spark's cast does. `zones` says what becomes of a zone in the text. */
export function timestampFromText(text: string, zones: 'apply' | 'ignore'): bigint | undefined {
  const trimmed = trimBlanks(text)
  const date = DATE.exec(trimmed)
  if (!date && (zones !== 'apply' || !/^T|^\d\d?:/.test(trimmed))) return undefined
  // A time alone means today.
  const days = date ? matchedDays(date) : Math.floor(Date.now() / 86_400_000)
  const clock = CLOCK.exec(date ? (date[4] ?? '0') : trimmed.replace(/^T/, ''))
  if (days === undefined || !clock) return undefined
  const [hour, minute, second] = [Number(clock[1]), Number(clock[2] ?? 0), Number(clock[3] ?? 0)]
  if (hour > 23 || minute > 59 || second > 59) return undefined
  const fraction = Number((clock[4] ?? '').slice(0, 6).padEnd(6, '0'))
  let micros = BigInt(days) * MICROS_PER_DAY + BigInt((hour * 3600 + minute * 60 + second) * 1e6 + fraction)
  if (clock[5]) {
    const zone = findZone(clock[5].trim())
    if (!zone) return undefined
    if (zones === 'apply') micros = fromLocal(micros, zone)
  }
  return BigInt.asIntN(64, micros) === micros ? micros : undefined
}
