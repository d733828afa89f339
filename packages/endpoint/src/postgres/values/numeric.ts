// The binary form of `numeric`: digits to base 10,000, the power of the first, a sign, and the scale.
import { DeltaError, pow10 } from '@siltlake/core/internal'
import { Fields } from '../wire/fields.ts'
import { int16 } from '../wire/messages.ts'

const NEGATIVE = 0x4000
/** More than a decimal can use, in either direction. */
const MOST_DIGITS = 100

export function toNumeric(unscaled: bigint, scale: number): Buffer {
  const fractions = Math.ceil(scale / 4)
  const digits: number[] = []
  let rest = (unscaled < 0n ? -unscaled : unscaled) * pow10(fractions * 4 - scale)
  for (; rest > 0n; rest /= 10_000n) digits.unshift(Number(rest % 10_000n))
  const weight = digits.length === 0 ? 0 : digits.length - fractions - 1
  while (digits.at(-1) === 0) digits.pop()
  return Buffer.concat([digits.length, weight, unscaled < 0n ? NEGATIVE : 0, scale, ...digits].map(int16))
}

/** Gives the number as text. */
export function fromNumeric(bytes: Buffer): string {
  const fields = new Fields(bytes)
  const [count, weight, sign, scale] = [fields.int16(), fields.int16(), fields.int16(), fields.int16()]
  if ((sign !== 0 && sign !== NEGATIVE) || Math.max(count, Math.abs(weight), Math.abs(scale) / 4) > MOST_DIGITS)
    throw new DeltaError('INVALID_VALUE', 'A decimal is finite, and has at most 38 digits')
  const digits = Array.from({ length: count }, () => String(fields.int16()).padStart(4, '0'))
  fields.end()
  const at = (power: number): string => digits[weight - power] ?? '0000'
  const whole = Array.from({ length: Math.max(weight, 0) + 1 }, (_, power) => at(power)).reverse()
  const fraction = Array.from({ length: Math.ceil(scale / 4) }, (_, place) => at(-place - 1))
  return `${sign ? '-' : ''}${BigInt(whole.join(''))}${scale > 0 ? `.${fraction.join('').slice(0, scale)}` : ''}`
}
