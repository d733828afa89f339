/** The value `unscaled / 10^scale`. */
export interface ScaledNumber {
  readonly unscaled: bigint
  readonly scale: number
}

/** Longer numbers and larger exponents are refused, as they cost time and fit no type. */
const MAX_DIGITS = 1100
const NUMBER = /^([-+]?)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d{1,4}))?$/
const powers: bigint[] = []

export function pow10(exponent: number): bigint {
  return (powers[exponent] ??= 10n ** BigInt(exponent))
}

/** Parses digits with an optional point and exponent. The scale is never negative. */
export function parseScaled(text: string): ScaledNumber | undefined {
  const match = text.length <= MAX_DIGITS ? NUMBER.exec(text) : null
  if (!match) return undefined
  const [, sign, whole, fraction = '', exponent = '0'] = match
  const scale = fraction.length - Number(exponent)
  if (whole.length + fraction.length === 0 || Math.abs(scale) > MAX_DIGITS) return undefined
  const unscaled = BigInt(`${sign}${whole}${fraction}`)
  return scale < 0 ? { unscaled: unscaled * pow10(-scale), scale: 0 } : { unscaled, scale }
}

/** Plain digits with exactly `scale` of them after the point. */
export function formatScaled(unscaled: bigint, scale: number): string {
  if (scale === 0) return unscaled.toString()
  const digits = (unscaled < 0n ? -unscaled : unscaled).toString().padStart(scale + 1, '0')
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`
}

/** The same number unscaled at another scale, or undefined when that would drop a digit. */
export function rescaleExactly({ unscaled, scale }: ScaledNumber, to: number): bigint | undefined {
  if (to >= scale) return unscaled * pow10(to - scale)
  const divisor = pow10(scale - to)
  return unscaled % divisor === 0n ? unscaled / divisor : undefined
}

export function fitsPrecision(unscaled: bigint, precision: number): boolean {
  return unscaled < pow10(precision) && unscaled > -pow10(precision)
}

/** The number with the fewest digits that rounds to this 32-bit float: 0.1, not 0.10000000149011612. */
export function shortestFloat(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return value
  for (let digits = 1; digits < 9; digits++) {
    const candidate = Number(value.toPrecision(digits))
    if (Math.fround(candidate) === value) return candidate
  }
  return Number(value.toPrecision(9))
}

/**
 * The double for a number, or undefined when that loses digits. None is lost if the double, printed to as many digits
 * as the number has, gives the number back.
 */
export function exactDouble(number: ScaledNumber): number | undefined {
  const value = Number(`${number.unscaled}e-${number.scale}`)
  if (!Number.isFinite(value)) return undefined
  const printsBack = (text: string): boolean =>
    rescaleExactly(parseScaled(text) as ScaledNumber, number.scale) === number.unscaled
  if (printsBack(String(value))) return value
  const digits = number.unscaled.toString().replace('-', '').length
  return digits <= 100 && printsBack(value.toPrecision(digits)) ? value : undefined
}

/** The value of an IEEE 754 half-precision float, from its 16 bits. */
export function halfToFloat(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1
  const exponent = (bits >>> 10) & 0x1f
  const fraction = bits & 0x3ff
  if (exponent === 0x1f) return fraction ? NaN : sign * Infinity
  return exponent === 0 ? sign * fraction * 2 ** -24 : sign * (1024 + fraction) * 2 ** (exponent - 25)
}

/** A whole double keeps a point, so that a reader does not take its column for whole numbers. */
export function formatDouble(value: number): string {
  if (Object.is(value, -0)) return '-0.0'
  const text = String(value)
  if (!Number.isInteger(value) || text.includes('e')) return text
  // Past 2^53 the zeros that pad the shortest digits are not the number's own.
  return Number.isSafeInteger(value) ? `${text}.0` : value.toExponential()
}
