import { DeltaError } from '../errors.ts'
import { quote } from '../text.ts'
import { hasTag, INSPECT } from './brand.ts'
import { formatDate, parseDate } from './calendar.ts'

/** A calendar date, with no time and no zone. */
export class PlainDate {
  /** Days since 1970-01-01. */
  readonly days: number

  constructor(days: number) {
    if (typeof days !== 'number' || (days | 0) !== days) {
      throw new DeltaError('INVALID_ARGUMENT', 'A PlainDate is a whole number of days; for text, use PlainDate.from')
    }
    this.days = days
  }

  /** From text such as `'2024-02-29'`. */
  static from(text: string): PlainDate {
    const days = parseDate(text)
    if (days !== undefined) return new PlainDate(days)
    throw new DeltaError('INVALID_VALUE', `${quote(String(text))} is not a date such as 2024-02-29`, { value: text })
  }

  /** Midnight in UTC, which west of Greenwich shows as the day before. */
  toLossyDate(): Date {
    return new Date(this.days * 86_400_000)
  }

  toString(): string {
    return formatDate(this.days)
  }

  toJSON(): string {
    return this.toString()
  }

  get [Symbol.toStringTag](): 'Siltlake.PlainDate' {
    return 'Siltlake.PlainDate'
  }

  /** @internal */
  [INSPECT](): string {
    return `PlainDate(${this.toString()})`
  }

  static [Symbol.hasInstance](value: unknown): boolean {
    return hasTag(value, 'Siltlake.PlainDate')
  }
}
