// Dates and times as PostgreSQL writes them: no year 0, and in binary counted from 2000.
import { formatDate, formatTimestamp, MICROS_PER_DAY, parseDate, parseTimestamp } from '@siltlake/core/internal'

export const EPOCH_DAYS = 10_957
export const EPOCH_MICROS: bigint = BigInt(EPOCH_DAYS) * MICROS_PER_DAY

const MOMENT = /^(\d{4,7})(-\d\d?-\d\d?)(?:[T ]([\d:.]+))? ?(Z|UTC|[-+][\d:]+)?( BC)?$/i

export function dateText(days: number): string {
  return withEra(formatDate(days))
}

export function timestampText(micros: bigint, zone: '+00' | ''): string {
  return withEra(formatTimestamp(micros, ' ').replace(/\.?0*$/, '') + zone)
}

function withEra(iso: string): string {
  if (iso[0] >= '1') return iso
  const end = iso.indexOf('-', 1)
  const year = Number(iso.slice(0, end))
  return `${String(year > 0 ? year : 1 - year).padStart(4, '0')}${iso.slice(end)}${year > 0 ? '' : ' BC'}`
}

/** Drivers send a time and a zone with every value, and count on the server to use the parts that the type has. */
export function parseMoment(text: string, kind: 'date' | 'timestamp' | 'timestamp_ntz'): number | bigint | undefined {
  const match = MOMENT.exec(text.trim())
  if (!match) return undefined
  const [, digits, monthAndDay, clock = '00:00', zone = '', era] = match
  const year = era ? 1 - Number(digits) : Number(digits)
  const date = `${year < 0 ? '-' : '+'}${String(Math.abs(year)).padStart(4, '0')}${monthAndDay}`
  if (kind === 'date') return parseDate(date)
  const parsed = parseTimestamp(`${date} ${clock}${kind === 'timestamp' ? zone : ''}`)
  return parsed?.exact ? parsed.micros : undefined
}
