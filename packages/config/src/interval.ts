import { DeltaError, quote } from '@siltlake/core/internal'

const SECOND = 1_000_000n
const MICROSECONDS: Readonly<Record<string, bigint>> = {
  week: 604_800n * SECOND,
  day: 86_400n * SECOND,
  hour: 3600n * SECOND,
  minute: 60n * SECOND,
  second: SECOND,
  millisecond: 1000n,
  microsecond: 1n,
}
const MONTHS: Readonly<Record<string, bigint>> = { year: 12n, month: 1n }
const UNITS = [...Object.keys(MICROSECONDS), ...Object.keys(MONTHS)].join('|')
const TERM = new RegExp(`(?:([+-]) ?)?(?=\\.?\\d)(\\d*)(?:\\.(\\d{0,9}))? (${UNITS})s?(?: |$)`, 'y')
const LONGEST_TEXT = 1000

export const INTERVAL_EXAMPLE = "an interval in weeks or smaller units, such as '7 days' or 'interval 12 hours'"

/** The milliseconds of an interval in any spelling that Spark takes, or undefined where Spark would refuse it. */
export function readInterval(text: string): number | undefined {
  if (text.length > LONGEST_TEXT) return undefined
  const terms = termsOf(text)
  let micros = 0n
  let months = 0n
  TERM.lastIndex = 0
  do {
    const match = TERM.exec(terms)
    if (!match) return undefined
    const [, sign, whole, fraction = '', unit] = match
    if (fraction !== '' && unit !== 'second') return undefined
    const direction = sign === '-' ? -1n : 1n
    if (unit in MONTHS) months += direction * BigInt(whole) * MONTHS[unit]
    else micros += direction * (BigInt(whole) * MICROSECONDS[unit] + BigInt(fraction.padEnd(6, '0').slice(0, 6)))
  } while (TERM.lastIndex < terms.length)
  const millis = Number(micros / 1000n)
  return months === 0n && micros >= 0n && Number.isSafeInteger(millis) ? millis : undefined
}

/** The milliseconds of an interval such as `7 days` or `interval 1 week 12 hours`. Throws on anything else. */
export function parseInterval(text: string): number {
  const millis = readInterval(text)
  if (millis !== undefined) return millis
  throw new DeltaError('INVALID_CONFIG', `${quote(text)} is not ${INTERVAL_EXAMPLE}`, { value: text })
}

/** `interval N unit`, in the largest unit that is exact. */
export function formatInterval(millis: number): string {
  if (millis === Infinity) return 'forever'
  if (millis === 0) return 'interval 0 seconds'
  const micros = BigInt(Math.trunc(millis)) * 1000n + BigInt(Math.round((millis % 1) * 1000))
  const [unit, size] = Object.entries(MICROSECONDS).find(([, size]) => micros % size === 0n)!
  return `interval ${micros / size} ${unit}${micros === size ? '' : 's'}`
}

/** The one form that every engine reads right. A single term keeps the unit that the user chose. */
export function storedInterval(text: string, millis: number): string {
  const terms = termsOf(text)
  const unit = /^\d+ ([a-z]+?)s?$/.exec(terms)?.[1]
  return unit !== undefined && unit in MICROSECONDS ? `interval ${terms}` : formatInterval(millis)
}

function termsOf(text: string): string {
  const words = text.trim().toLowerCase().split(/\s+/)
  return words.slice(words[0] === 'interval' ? 1 : 0).join(' ')
}
