import { type DataType, decimalType, exactDouble, MAX_PRECISION, parseScaled } from '@siltlake/core/internal'
import type { DecimalMark } from '../options.ts'

/** Digits that a double always keeps. */
const SAFE_DIGITS = 15

const SPELLINGS = {
  '.': /^([-+\u2212]?)(\d*|[1-9]\d{0,2}(?:[, '\u2019\xa0\u202f]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?([eE][-+]?\d{1,4})?$/,
  ',': /^([-+\u2212]?)(\d*|[1-9]\d{0,2}(?:[. '\u2019\xa0\u202f]\d{3})+)(?:,(\d+))?([eE][-+]?\d{1,4})?$/,
}

export const NOT_FINITE = /^(nan|[-+]?inf(inity)?)$/i

/** A number as JavaScript spells it, from one with this decimal mark and perhaps groups of thousands. */
export function plainNumber(text: string, mark: DecimalMark): string | undefined {
  const match = SPELLINGS[mark].exec(text)
  if (!match || (match[2] === '' && match[3] === undefined)) return undefined
  const [, sign, whole, fraction, exponent = ''] = match
  return `${sign === '−' ? '-' : sign}${whole.replace(/\D/g, '')}${fraction === undefined ? '' : `.${fraction}`}${exponent}`
}

/**
 * The digits after the point of a short number such as `-12.50`, which needs no closer look; -1 for all other text.
 * Nearly every number in a file is one.
 */
export function shortScale(text: string): number {
  const { length } = text
  const first = text.charCodeAt(0) === 45 ? 1 : 0
  if (length === first || length > SAFE_DIGITS) return -1
  let point = -1
  for (let at = first; at < length; at++) {
    const code = text.charCodeAt(at)
    if (code >= 48 && code <= 57) continue
    if (code !== 46 || point >= 0 || at === first || at === length - 1) return -1
    point = at
  }
  if (text.charCodeAt(first) === 48 && length > first + 1 && point !== first + 1) return -1
  return point < 0 ? 0 : length - point - 1
}

/** What a column's numbers need of a type. */
export class NumberRange {
  fitsLong = true
  fitsDouble = true
  wholeDigits = 0
  scale = 0

  /** Takes a number in JavaScript's spelling. */
  add(text: string): void {
    const scale = shortScale(text)
    if (scale >= 0) return this.addShort(text, scale)
    const isWhole = !/[.eE]/.test(text)
    const shortest = !isWhole && String(Number(text)) === text
    if (shortest && !text.includes('e')) return this.addShort(text, text.length - text.indexOf('.') - 1)
    const number = parseScaled(text)
    if (!number) {
      this.fitsDouble &&= NOT_FINITE.test(text)
      this.fitsLong = false
      this.wholeDigits = Infinity
      return
    }
    const { unscaled } = number
    this.fitsLong &&= isWhole && BigInt.asIntN(64, unscaled) === unscaled
    this.fitsDouble &&= isWhole ? Number.isSafeInteger(Number(text)) : shortest || exactDouble(number) !== undefined
    this.wholeDigits = Math.max(this.wholeDigits, String(unscaled < 0n ? -unscaled : unscaled).length - number.scale)
    this.scale = Math.max(this.scale, number.scale)
  }

  /** Takes a number with no exponent that a double is known to hold. */
  addShort(text: string, scale: number): void {
    const digits = text.length - (scale > 0 ? scale + 1 : 0) - (text.charCodeAt(0) === 45 ? 1 : 0)
    if (digits > this.wholeDigits) this.wholeDigits = digits
    if (scale > this.scale) this.scale = scale
    if (scale > 0) this.fitsLong = false
  }

  union(other: NumberRange): NumberRange {
    return Object.assign(new NumberRange(), {
      fitsLong: this.fitsLong && other.fitsLong,
      fitsDouble: this.fitsDouble && other.fitsDouble,
      wholeDigits: Math.max(this.wholeDigits, other.wholeDigits),
      scale: Math.max(this.scale, other.scale),
    })
  }

  /** Undefined when no type keeps every digit. A decimal is as wide as can be, to leave room for later files. */
  type(): DataType | undefined {
    if (this.fitsLong) return { kind: 'long' }
    if (this.fitsDouble) return { kind: 'double' }
    return this.wholeDigits + this.scale <= MAX_PRECISION ? decimalType(MAX_PRECISION, this.scale) : undefined
  }
}
