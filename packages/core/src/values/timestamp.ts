import { DeltaError } from '../errors.ts'
import { quote } from '../text.ts'
import { hasTag, INSPECT } from './brand.ts'
import { floorDiv, formatTimestamp, parseTimestamp } from './calendar.ts'

/** A time to the microsecond: an instant (`timestamp`), or a clock reading with no zone (`timestamp_ntz`). */
export class Timestamp {
  /** Microseconds since 1970-01-01T00:00:00. */
  readonly micros: bigint
  /** True for an instant, which prints in UTC with a `Z`. */
  readonly utc: boolean

  constructor(micros: bigint, options: { readonly utc?: boolean } = {}) {
    if (typeof micros !== 'bigint' || BigInt.asIntN(64, micros) !== micros) {
      throw new DeltaError(
        'INVALID_ARGUMENT',
        'A Timestamp is 64 bits of microseconds, as a bigint; for text or a Date, use Timestamp.from',
      )
    }
    this.micros = micros
    this.utc = options.utc ?? true
  }

  /** From a `Date` or ISO 8601 text. Text with no zone counts as UTC. */
  static from(value: string | Date, options: { readonly utc?: boolean } = {}): Timestamp {
    if (value instanceof Date && !Number.isNaN(value.getTime()))
      return new Timestamp(BigInt(value.getTime()) * 1000n, options)
    const text = String(value)
    const parsed = parseTimestamp(text)
    if (parsed?.exact) return new Timestamp(parsed.micros, options)
    const fault = parsed ? 'is finer than a microsecond' : 'is not a time such as 2024-02-29T13:00:00Z'
    throw new DeltaError('INVALID_VALUE', `${quote(text)} ${fault}`, { value: text })
  }

  /** A `Date`, which drops the microseconds. */
  toLossyDate(): Date {
    return new Date(Number(floorDiv(this.micros, 1000n)))
  }

  /** ISO 8601 with six digits of fraction. */
  toString(): string {
    return formatTimestamp(this.micros) + (this.utc ? 'Z' : '')
  }

  toJSON(): string {
    return this.toString()
  }

  get [Symbol.toStringTag](): 'Siltlake.Timestamp' {
    return 'Siltlake.Timestamp'
  }

  /** @internal */
  [INSPECT](): string {
    return `Timestamp(${this.toString()})`
  }

  static [Symbol.hasInstance](value: unknown): boolean {
    return hasTag(value, 'Siltlake.Timestamp')
  }
}
