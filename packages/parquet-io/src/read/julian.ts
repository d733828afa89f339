// Spark before 3.0, and since then in its legacy mode, counts early days in the Julian calendar. Its reader keeps the
// year, month and day, and so does this one.
import {
  type Bitmap,
  daysFromCivil,
  floorDiv,
  getBit,
  MICROS_PER_DAY,
  quote,
  type Scalar,
} from '@siltlake/core/internal'
import { unsupported } from './faults.ts'
import { isBefore } from './footer.ts'
import type { LeafType } from './leaf-type.ts'

/** Marks a column in the Julian calendar. */
export interface JulianRule {
  /** The time zone that the writer recorded. */
  readonly zone: string | undefined
}

/** 1582-10-15, from which the calendars agree. */
const GREGORIAN_START = -141427
/** 1900-01-01. Before it, the old and new Java libraries also disagree on the offsets of zones. */
const MODERN_MICROS = -2208988800000000n
/** Days from Julian 0000-03-01 to Gregorian 1970-01-01. */
const JULIAN_EPOCH = 719470
const UTC = /^((Etc\/)?(UTC|UCT|GMT|Universal|Zulu|Greenwich)|Z|(UTC|GMT|UT)?[+-]00(:?00)?)$/

export function julianRule(keyValues: ReadonlyMap<string, string>, { own, form }: LeafType): JulianRule | undefined {
  if (own?.kind !== 'date' && own?.kind !== 'timestamp') return undefined
  const version = keyValues.get('org.apache.spark.version')
  const flagged = keyValues.has(form === 'int96' ? 'org.apache.spark.legacyINT96' : 'org.apache.spark.legacyDateTime')
  const old = version !== undefined && isBefore(version, form === 'int96' ? [3, 1] : [3, 0])
  return flagged || old ? { zone: keyValues.get('org.apache.spark.timeZone') } : undefined
}

/** Whether a date or timestamp is early enough for the calendar to matter. */
export function isEarly(value: Scalar): boolean {
  return typeof value === 'bigint' ? value < MODERN_MICROS : typeof value === 'number' && value < GREGORIAN_START
}

export function rebaseDates(days: Int32Array): void {
  for (let i = 0; i < days.length; i++) if (days[i] < GREGORIAN_START) days[i] = rebaseDay(days[i])
}

export function rebaseTimestamps(micros: BigInt64Array, present: Bitmap | null, { zone }: JulianRule): void {
  const isUtc = zone !== undefined && UTC.test(zone)
  for (let i = 0; i < micros.length; i++) {
    if (micros[i] >= MODERN_MICROS || (present && !getBit(present, i))) continue
    if (!isUtc) {
      const where = zone === undefined ? 'an unknown time zone' : `the time zone ${quote(zone)}`
      const reason = `it has a timestamp before 1900 in Spark's legacy Julian calendar and ${where}`
      unsupported('julianCalendar', `${reason}. Rewrite it with Spark, with the rebase modes set to CORRECTED`)
    }
    const day = Number(floorDiv(micros[i], MICROS_PER_DAY))
    if (day < GREGORIAN_START) micros[i] += BigInt(rebaseDay(day) - day) * MICROS_PER_DAY
  }
}

/** Counting from March puts leap days last. One that the Gregorian calendar lacks becomes the first of March. */
function rebaseDay(day: number): number {
  const sinceEpoch = day + JULIAN_EPOCH
  const year = Math.floor((4 * sinceEpoch + 3) / 1461)
  const dayOfYear = sinceEpoch - Math.floor((1461 * year) / 4)
  return daysFromCivil(year, 3, 1) + dayOfYear
}
