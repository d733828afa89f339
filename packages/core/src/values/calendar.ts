// The proleptic Gregorian calendar, in days and microseconds since 1970. Nothing here reads the process's time zone.

export const MICROS_PER_SECOND = 1_000_000n
export const MICROS_PER_DAY = 86_400_000_000n

const DAYS_PER_ERA = 146_097
const DAYS_FROM_YEAR_0_MARCH = 719_468

export interface CivilDate {
  readonly year: number
  readonly month: number
  readonly day: number
}

/** Division that rounds down; `/` on bigints rounds toward zero, which is wrong before 1970. */
export function floorDiv(a: bigint, b: bigint): bigint {
  const quotient = a / b
  return a % b !== 0n && a < 0n !== b < 0n ? quotient - 1n : quotient
}

export function daysInMonth(year: number, month: number): number {
  if (month !== 2) return month === 4 || month === 6 || month === 9 || month === 11 ? 30 : 31
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28
}

// Both conversions count years from March, which puts the leap day last, in eras of 400 years.

export function daysFromCivil(year: number, month: number, day: number): number {
  const marchYear = month <= 2 ? year - 1 : year
  const era = Math.floor(marchYear / 400)
  const yearOfEra = marchYear - era * 400
  const dayOfYear = Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day - 1
  return era * DAYS_PER_ERA + daysBeforeYear(yearOfEra) + dayOfYear - DAYS_FROM_YEAR_0_MARCH
}

export function civilFromDays(days: number): CivilDate {
  const era = Math.floor((days + DAYS_FROM_YEAR_0_MARCH) / DAYS_PER_ERA)
  const dayOfEra = days + DAYS_FROM_YEAR_0_MARCH - era * DAYS_PER_ERA
  let yearOfEra = Math.min(399, Math.floor(dayOfEra / 365))
  if (daysBeforeYear(yearOfEra) > dayOfEra) yearOfEra--
  const dayOfYear = dayOfEra - daysBeforeYear(yearOfEra)
  const marchMonth = Math.floor((5 * dayOfYear + 2) / 153)
  const month = ((marchMonth + 2) % 12) + 1
  const day = dayOfYear - Math.floor((153 * marchMonth + 2) / 5) + 1
  return { year: era * 400 + yearOfEra + (month <= 2 ? 1 : 0), month, day }
}

function daysBeforeYear(yearOfEra: number): number {
  return yearOfEra * 365 + Math.floor(yearOfEra / 4) - Math.floor(yearOfEra / 100)
}

function pad(value: number, width: number): string {
  return String(value).padStart(width, '0')
}

/** `2024-02-29`; a year outside 0 to 9999 has a sign. */
export function formatDate(days: number): string {
  const { year, month, day } = civilFromDays(days)
  return `${year < 0 ? '-' : year > 9999 ? '+' : ''}${pad(Math.abs(year), 4)}-${pad(month, 2)}-${pad(day, 2)}`
}

/** `2024-02-29T13:00:00.000000`, always with six digits of fraction and no zone. */
export function formatTimestamp(micros: bigint, separator = 'T'): string {
  const days = floorDiv(micros, MICROS_PER_DAY)
  const ofDay = Number(micros - days * MICROS_PER_DAY)
  const seconds = Math.floor(ofDay / 1e6)
  const clock = `${pad(Math.floor(seconds / 3600), 2)}:${pad(Math.floor(seconds / 60) % 60, 2)}:${pad(seconds % 60, 2)}`
  return `${formatDate(Number(days))}${separator}${clock}.${pad(ofDay % 1e6, 6)}`
}

const DATE_TIME =
  /^([-+]\d{4,7}|\d{4})-(\d\d?)-(\d\d?)(?:[Tt ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([Zz]|UTC|[-+]\d\d(?::?\d\d(?::?\d\d)?)?)?)?$/

export interface ParsedTimestamp {
  /** Since 1970 in UTC; text with no zone counts as UTC. */
  readonly micros: bigint
  readonly hasZone: boolean
  /** False when digits below the microsecond were dropped. */
  readonly exact: boolean
}

/** Parses ISO 8601, with `T` or a space, or a date alone. Undefined when the text is no such time. */
export function parseTimestamp(text: string): ParsedTimestamp | undefined {
  const match = DATE_TIME.exec(text)
  const days = match ? matchedDays(match) : undefined
  if (!match || days === undefined) return undefined
  const [hour, minute, second] = [Number(match[4] ?? 0), Number(match[5] ?? 0), Number(match[6] ?? 0)]
  const offset = offsetSeconds(match[8] ?? 'Z')
  if (hour > 23 || minute > 59 || second > 59 || offset === undefined) return undefined
  const fraction = match[7] ?? ''
  const ofDay = (hour * 3600 + minute * 60 + second - offset) * 1e6 + Number(fraction.slice(0, 6).padEnd(6, '0'))
  const micros = BigInt(days) * MICROS_PER_DAY + BigInt(ofDay)
  if (BigInt.asIntN(64, micros) !== micros) return undefined
  return { micros, hasZone: match[8] !== undefined, exact: !/[1-9]/.test(fraction.slice(6)) }
}

/** Parses `2024-02-29` to days. Undefined when the text is no such date. */
export function parseDate(text: string): number | undefined {
  const match = DATE_TIME.exec(text)
  return match && match[4] === undefined ? matchedDays(match) : undefined
}

function matchedDays(match: RegExpExecArray): number | undefined {
  const [year, month, day] = [Number(match[1]), Number(match[2]), Number(match[3])]
  if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return undefined
  const days = daysFromCivil(year, month, day)
  return (days | 0) === days ? days : undefined
}

function offsetSeconds(zone: string): number | undefined {
  if (zone[0] !== '+' && zone[0] !== '-') return 0
  const [hours, minutes = 0, seconds = 0] = (zone.match(/\d\d/g) as string[]).map(Number)
  if (hours > 18 || minutes > 59 || seconds > 59) return undefined
  return (zone[0] === '-' ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds)
}
