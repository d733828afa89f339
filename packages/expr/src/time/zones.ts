import { floorDiv, MICROS_PER_SECOND, quote } from '@siltlake/core/internal'
import { failure } from '../failure.ts'

/** The seconds by which local time is ahead of UTC at an instant, given in seconds. */
export type Zone = (seconds: number) => number

const OFFSET = /^(?:UTC|GMT|UT)?([-+])(?:(\d\d?)(?::(\d\d?)(?::(\d\d))?)?|(\d\d)(\d\d)(\d\d)?)$/
const DAY = 86_400
/** The range of a JS Date, in seconds. */
const LAST_SECOND = 8.64e12
const MAX_CACHED = 100_000
const zones = new Map<string, Zone | undefined>()

function fixedOffset(id: string): number | undefined {
  if (/^(?:Z|UTC|GMT|UT)$/.test(id)) return 0
  const match = OFFSET.exec(id)
  if (!match) return undefined
  const [hours, minutes, seconds] = [2, 3, 4].map((group) => Number(match[group] ?? match[group + 3] ?? 0))
  const total = hours * 3600 + minutes * 60 + seconds
  if (minutes > 59 || seconds > 59 || total > 18 * 3600) return undefined
  return match[1] === '-' ? -total : total
}

function regionZone(timeZone: string): Zone | undefined {
  let format: Intl.DateTimeFormat
  try {
    format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
  } catch {
    return undefined
  }
  const lookUp: Zone = (seconds) => {
    const text = format.format(Math.max(-LAST_SECOND, Math.min(LAST_SECOND, seconds)) * 1000)
    return fixedOffset(text.slice(text.indexOf('GMT')).replace('\u2212', '-')) ?? 0
  }
  // Intl is slow, so it is asked about single instants only on a day whose two ends differ.
  const midnights = new Map<number, number>()
  const atMidnight = (day: number): number => {
    if (midnights.size > MAX_CACHED) midnights.clear()
    if (!midnights.has(day)) midnights.set(day, lookUp(day * DAY))
    return midnights.get(day) as number
  }
  return (seconds) => {
    const day = Math.floor(seconds / DAY)
    return atMidnight(day) === atMidnight(day + 1) ? atMidnight(day) : lookUp(seconds)
  }
}

/** The zone for an offset such as `+05:30` or a region such as `Asia/Kolkata`. */
export function findZone(id: string): Zone | undefined {
  if (!zones.has(id)) {
    if (zones.size > MAX_CACHED) zones.clear()
    const offset = fixedOffset(id)
    zones.set(id, offset !== undefined ? () => offset : /^[A-Z]/.test(id) ? regionZone(id) : undefined)
  }
  return zones.get(id)
}

export function requireZone(id: string): Zone {
  const zone = findZone(id)
  if (!zone) throw failure('INVALID_TIMEZONE', `${quote(id)} is not a time zone such as 'Europe/Paris' or '+01:00'`, id)
  return zone
}

export function toLocal(micros: bigint, zone: Zone): bigint {
  return micros + BigInt(zone(Number(floorDiv(micros, MICROS_PER_SECOND)))) * MICROS_PER_SECOND
}

/** A local time that a change of offset skips or repeats is read with the offset from before the change. */
export function fromLocal(micros: bigint, zone: Zone): bigint {
  const seconds = Number(floorDiv(micros, MICROS_PER_SECOND))
  const [before, after] = [zone(seconds - DAY), zone(seconds + DAY)]
  const offset = zone(seconds - before) !== before && zone(seconds - after) === after ? after : before
  return micros - BigInt(offset) * MICROS_PER_SECOND
}
