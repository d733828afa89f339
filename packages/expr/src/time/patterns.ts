// Spark's datetime patterns, such as `yyyy-MM-dd HH:mm:ss`: one table of letters serves both formatting and parsing.

import { civilFromDays, daysFromCivil, quote } from '@siltlake/core/internal'
import { failure } from '../failure.ts'
import { compileJavaRegex } from '../text/java-regex.ts'
import { DAY_NAMES, dayOfYear, daysOf, midnight, MONTH_NAMES, timeOfDay, weekdayOf } from './calendar-math.ts'
import { validDays } from './parse-time.ts'
import { findZone, fromLocal } from './zones.ts'

type FieldName =
  | 'era'
  | 'year'
  | 'quarter'
  | 'month'
  | 'day'
  | 'dayOfYear'
  | 'weekday'
  | 'dayInWeek'
  | 'half'
  | 'hour'
  | 'hourOfHalf'
  | 'minute'
  | 'second'
  | 'micros'
type Fields = Record<FieldName, number>
type Parsed = Partial<Fields> & { zone?: string }

interface Piece {
  readonly format: (fields: Fields) => string
  /** A regular expression. Absent for a letter that only formats. */
  readonly pattern?: string
  /** Takes the text that `pattern` matched. */
  readonly read?: (text: string, into: Parsed) => void
}

const PARTS = /([a-zA-Z])\1*|'(?:[^']|'')*'|[^]/g
const QUARTERS = ['1st', '2nd', '3rd', '4th'].map((ordinal) => `${ordinal} quarter`)
const OFFSET_PATTERNS = [
  '\\d\\d(?:\\d\\d)?',
  '\\d{4}',
  '\\d\\d:\\d\\d',
  '\\d{4}(?:\\d\\d)?',
  '\\d\\d:\\d\\d(?::\\d\\d)?',
]
const ZERO_OFFSETS = ['+00', '+0000', '+00:00', '+0000', '+00:00']

/** `wrap` is what the letter shows in place of 0, as 12 for midnight. */
function numeric(name: FieldName, count: number, most: number, wrap?: number): Piece | undefined {
  if (count > most) return undefined
  return {
    format: (fields) => String(fields[name] || (wrap ?? 0)).padStart(count, '0'),
    pattern: `\\d{${count},${most}}`,
    read: (text, into) => (into[name] = !wrap ? Number(text) : Number(text) === wrap ? 0 : Number(text) || NaN),
  }
}

function named(name: FieldName, names: readonly string[], first: number, short = false): Piece {
  const words = names.map((word) => (short ? word.slice(0, 3) : word))
  return {
    format: (fields) => words[fields[name] - first],
    pattern: words.join('|'),
    read: (text, into) => (into[name] = words.findIndex((word) => word.toLowerCase() === text.toLowerCase()) + first),
  }
}

/** The session's zone is UTC, so a zone always prints the same. */
function zone(printed: string, pattern: string): Piece {
  return { format: () => printed, pattern, read: (text, into) => (into.zone = text === 'z' ? 'Z' : text) }
}

function yearPiece(count: number, ofEra: boolean): Piece {
  return {
    format(fields) {
      const year = ofEra && fields.year < 1 ? 1 - fields.year : fields.year
      const digits = String(Math.abs(year)).padStart(count, '0')
      return count === 2 ? digits.slice(-2) : (year < 0 ? '-' : count >= 4 && digits.length > count ? '+' : '') + digits
    },
    pattern: count === 2 ? '\\d\\d' : count < 4 ? `-?\\d{${count},6}` : `\\d{${count}}|[-+]\\d{${count},6}`,
    read: (text, into) => (into.year = Number(text) + (count === 2 ? 2000 : 0)),
  }
}

function letterPiece(letter: string, count: number, hasEra: boolean): Piece | undefined {
  const formatsOnly = (piece: Piece | undefined): Piece | undefined =>
    piece && count <= 4 ? { format: piece.format } : undefined
  const anyZone = '[a-z][\\w/+:-]*|[-+][\\d:]+'
  switch (letter) {
    case 'G':
      return count <= 4 ? named('era', count < 4 ? ['BC', 'AD'] : ['Before Christ', 'Anno Domini'], 0) : undefined
    case 'y':
      return count <= 6 ? yearPiece(count, hasEra) : undefined
    case 'M':
    case 'L':
      return count === 3 || count === 4 ? named('month', MONTH_NAMES, 1, count === 3) : numeric('month', count, 2)
    case 'Q':
    case 'q':
      return formatsOnly(
        numeric('quarter', count, 2) ?? named('quarter', count === 3 ? ['Q1', 'Q2', 'Q3', 'Q4'] : QUARTERS, 1),
      )
    case 'E':
      return formatsOnly(named('weekday', DAY_NAMES, 0, count < 4))
    case 'F':
      return formatsOnly(numeric('dayInWeek', count, 1))
    case 'd':
      return numeric('day', count, 2)
    case 'D':
      return numeric('dayOfYear', count, 3)
    case 'a':
      return count === 1 ? named('half', ['AM', 'PM'], 0) : undefined
    case 'H':
    case 'k':
      return numeric('hour', count, 2, letter === 'k' ? 24 : undefined)
    case 'K':
    case 'h':
      return numeric('hourOfHalf', count, 2, letter === 'h' ? 12 : undefined)
    case 'm':
      return numeric('minute', count, 2)
    case 's':
      return numeric('second', count, 2)
    case 'S':
      if (count > 9) return undefined
      return {
        format: ({ micros }) => String(micros).padStart(6, '0').padEnd(count, '0').slice(0, count),
        pattern: `\\d{1,${count}}`,
        read: (text, into) => (into.micros = Number(text.padEnd(6, '0').slice(0, 6))),
      }
    case 'X':
      return count <= 5 ? zone('Z', `Z|[-+]${OFFSET_PATTERNS[count - 1]}`) : undefined
    case 'x':
      return count <= 5 ? zone(ZERO_OFFSETS[count - 1], `[-+]${OFFSET_PATTERNS[count - 1]}`) : undefined
    case 'Z':
      return count < 4 ? letterPiece('x', 2, hasEra) : letterPiece(count === 4 ? 'O' : 'X', count, hasEra)
    case 'O':
      return count === 1 || count === 4 ? zone('GMT', 'GMT(?:[-+][\\d:]+)?') : undefined
    case 'V':
      return count === 2 ? zone('UTC', anyZone) : undefined
    case 'z':
      return count <= 4 ? zone(count < 4 ? 'UTC' : 'Coordinated Universal Time', anyZone) : undefined
    default:
      return undefined
  }
}

function invalidPattern(pattern: string, problem: string): never {
  throw failure('INVALID_DATETIME_PATTERN', `The datetime pattern ${quote(pattern)} is invalid: ${problem}`, pattern)
}

function piecesOf(pattern: string): Piece[] {
  const parts = pattern.match(PARTS) ?? []
  const hasEra = parts.some((part) => part[0] === 'G')
  let open = 0
  const pieces = parts.map((part): Piece => {
    if (part === '[' || (part === ']' && open > 0)) {
      open += part === '[' ? 1 : -1
      return { format: () => '', pattern: part === '[' ? '(?:' : ')?' }
    }
    if (/^[YWwuec]/.test(part)) {
      const message = `The datetime pattern ${quote(pattern)} has the week-based ${quote(part)}; the calendar year is 'yyyy'`
      throw failure('INCONSISTENT_BEHAVIOR_CROSS_VERSION', message, pattern)
    }
    if (/^(?:[a-zA-Z]|['\]{}#]$)/.test(part)) {
      return letterPiece(part[0], part.length, hasEra) ?? invalidPattern(pattern, `Spark does not take ${quote(part)}`)
    }
    const text = part === "''" ? "'" : part[0] === "'" ? part.slice(1, -1).replaceAll("''", "'") : part
    return { format: () => text, pattern: text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') }
  })
  return [...pieces, { format: () => '', pattern: ')?'.repeat(open) }]
}

export function timeFormatter(pattern: string): (micros: bigint) => string {
  const pieces = piecesOf(pattern)
  return (micros) => {
    const [days, time] = [daysOf(micros), timeOfDay(micros)]
    const { year, month, day } = civilFromDays(days)
    const hour = Math.floor(time / 3.6e9)
    const fields: Fields = {
      era: Number(year > 0),
      year,
      quarter: Math.ceil(month / 3),
      month,
      day,
      dayOfYear: dayOfYear(days),
      weekday: weekdayOf(days),
      dayInWeek: ((day - 1) % 7) + 1,
      half: Number(hour >= 12),
      hour,
      hourOfHalf: hour % 12,
      minute: Math.floor(time / 6e7) % 60,
      second: Math.floor(time / 1e6) % 60,
      micros: time % 1e6,
    }
    return pieces.reduce((text, piece) => text + piece.format(fields), '')
  }
}

/** Gives undefined for text that does not follow the pattern or names no real time. */
export function timeParser(pattern: string, appliesZone: boolean): (text: string) => bigint | undefined {
  const pieces = piecesOf(pattern)
  if (pieces.some((piece) => piece.pattern === undefined)) invalidPattern(pattern, 'E, F, Q and q cannot be parsed')
  const source = pieces.map((piece) => (piece.read ? `(${piece.pattern})` : piece.pattern)).join('')
  const regex = compileJavaRegex(`(?i${/[^ -~]/.test(pattern) ? 'u' : ''})^${source}\\z`)
  const readers = pieces.flatMap((piece) => piece.read ?? [])
  return (text) => {
    const [match] = regex.findAll(text, 1)
    if (!match) return undefined
    const parsed: Parsed = {}
    for (const [index, read] of readers.entries()) {
      const found = match[index + 1]
      if (found !== undefined) read(found, parsed)
    }
    const local = resolve(parsed)
    const found = findZone(parsed.zone ?? 'Z')
    return local === undefined || !found ? undefined : appliesZone ? fromLocal(local, found) : local
  }
}

function resolve(parsed: Parsed): bigint | undefined {
  const { era = 1, month = 1, day = 1, half = 0, hourOfHalf = 0, minute = 0, second = 0, micros = 0 } = parsed
  const year = era === 1 ? (parsed.year ?? 1970) : 1 - (parsed.year ?? 1970)
  const hour = parsed.hour ?? half * 12 + hourOfHalf
  const days =
    parsed.dayOfYear === undefined ? validDays(year, month, day) : daysFromCivil(year, 1, 1) + parsed.dayOfYear - 1
  if (days === undefined || !(hour < 24 && hourOfHalf < 12 && minute < 60 && second < 60)) return undefined
  const date = civilFromDays(days)
  const agrees =
    date.year === year && date.month === (parsed.month ?? date.month) && date.day === (parsed.day ?? date.day)
  if (!agrees || (parsed.half !== undefined && parsed.half !== Number(hour >= 12))) return undefined
  const result = midnight(days) + BigInt((hour * 3600 + minute * 60 + second) * 1e6 + micros)
  return BigInt.asIntN(64, result) === result ? result : undefined
}
