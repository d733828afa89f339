import {
  type DataType,
  type DecimalType,
  fitsPrecision,
  isIntegral,
  MAX_PRECISION,
  parseScaled,
  pow10,
  type Scalar,
  type ScaledNumber,
} from '@siltlake/core/internal'

const BITS: Readonly<Record<string, number>> = { byte: 8, short: 16, integer: 32, date: 32 }
const DIGITS: Readonly<Record<string, number>> = { byte: 3, short: 5, integer: 10, long: 20 }

/** The width of an integer type, a date or a timestamp. */
export function bitsOf(type: DataType): number {
  return BITS[type.kind] ?? 64
}

export function fitsIntegral(value: bigint, type: DataType): boolean {
  return BigInt.asIntN(bitsOf(type), value) === value
}

/** Integers and decimals. */
export function isExact(type: DataType): boolean {
  return type.kind === 'decimal' || isIntegral(type)
}

export function scaleOf(type: DataType): number {
  return type.kind === 'decimal' ? type.scale : 0
}

/** The scalar of an exact type, a date or a timestamp for an unscaled value; undefined when it does not fit. */
export function exactScalar(unscaled: bigint, type: DataType): number | bigint | undefined {
  if (type.kind === 'decimal') return fitsPrecision(unscaled, type.precision) ? unscaled : undefined
  if (!fitsIntegral(unscaled, type)) return undefined
  return bitsOf(type) === 64 ? unscaled : Number(unscaled)
}

/** The least and greatest unscaled value of an exact type. */
export function exactRange(type: DataType): [bigint, bigint] {
  if (type.kind === 'decimal') return [1n - pow10(type.precision), pow10(type.precision) - 1n]
  const size = 1n << BigInt(bitsOf(type) - 1)
  return [-size, size - 1n]
}

/** The decimal type that holds every value of an exact type. */
export function decimalFor(type: DataType): DecimalType {
  return type.kind === 'decimal' ? type : { kind: 'decimal', precision: DIGITS[type.kind], scale: 0 }
}

/** The narrowest decimal type for one number. Its precision may be past the limit. */
export function decimalHolding({ unscaled, scale }: ScaledNumber): DecimalType {
  return { kind: 'decimal', precision: Math.max(magnitude(unscaled).toString().length, scale), scale }
}

export function boundedDecimal(precision: number, scale: number): DecimalType {
  return { kind: 'decimal', precision: Math.min(precision, MAX_PRECISION), scale: Math.min(scale, MAX_PRECISION) }
}

export function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value
}

export type Rounding = 'half-up' | 'half-even' | 'floor' | 'ceiling' | 'down'

export function divideRounding(a: bigint, b: bigint, mode: Rounding = 'half-up'): bigint {
  const quotient = a / b
  const rest = a % b
  if (rest === 0n || mode === 'down') return quotient
  const away = a < 0n !== b < 0n ? -1n : 1n
  if (mode === 'floor') return away < 0n ? quotient - 1n : quotient
  if (mode === 'ceiling') return away > 0n ? quotient + 1n : quotient
  const excess = 2n * magnitude(rest) - magnitude(b)
  return excess > 0n || (excess === 0n && (mode === 'half-up' || quotient % 2n !== 0n)) ? quotient + away : quotient
}

export function rescale(unscaled: bigint, from: number, to: number, mode?: Rounding): bigint {
  if (to === from) return unscaled
  return to > from ? unscaled * pow10(to - from) : divideRounding(unscaled, pow10(from - to), mode)
}

/** A number of any numeric type as digits: a double counts as it prints. Undefined for NaN and the infinities. */
export function scaledOf(value: Scalar, type: DataType): ScaledNumber | undefined {
  return isExact(type)
    ? { unscaled: BigInt(value as number), scale: scaleOf(type) }
    : parseScaled((value as number).toString())
}
