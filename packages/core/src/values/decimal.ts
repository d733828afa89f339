import { DeltaError } from '../errors.ts'
import { quote } from '../text.ts'
import { hasTag, INSPECT } from './brand.ts'
import { formatScaled, parseScaled } from './numbers.ts'

/** An exact decimal number: `unscaled / 10^scale`. */
export class Decimal {
  readonly unscaled: bigint
  readonly scale: number

  constructor(unscaled: bigint, scale: number) {
    if (typeof unscaled !== 'bigint' || !Number.isInteger(scale) || scale < 0) {
      throw new DeltaError(
        'INVALID_ARGUMENT',
        'A Decimal is a bigint and a scale of 0 or more; for text, use Decimal.from',
      )
    }
    this.unscaled = unscaled
    this.scale = scale
  }

  /** From text such as `'12.50'`, whose digits after the point give the scale. A number counts as it prints. */
  static from(value: string | number | bigint): Decimal {
    const text = String(value)
    const parsed = parseScaled(text)
    if (!parsed) throw new DeltaError('INVALID_VALUE', `${quote(text)} is not a decimal number`, { value: text })
    return new Decimal(parsed.unscaled, parsed.scale)
  }

  /** The nearest double, which may lose digits. */
  toLossyNumber(): number {
    return Number(this.toString())
  }

  toString(): string {
    return formatScaled(this.unscaled, this.scale)
  }

  toJSON(): string {
    return this.toString()
  }

  get [Symbol.toStringTag](): 'Siltlake.Decimal' {
    return 'Siltlake.Decimal'
  }

  /** @internal */
  [INSPECT](): string {
    return `Decimal(${this.toString()})`
  }

  static [Symbol.hasInstance](value: unknown): boolean {
    return hasTag(value, 'Siltlake.Decimal')
  }
}
