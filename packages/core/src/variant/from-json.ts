import { DeltaError } from '../errors.ts'
import { MAX_PRECISION } from '../schema/types.ts'
import { decodeUtf8, encodeUtf8, quote } from '../text.ts'
import { exactDouble, fitsPrecision, parseScaled, type ScaledNumber } from '../values/numbers.ts'
import type { VariantBuilder } from './builder.ts'
import { ByteBuffer, isUtf8Range, sameRanges } from './byte-buffer.ts'
import { checkVariantDepth, Tag } from './format.ts'
import type { ValueWriter } from './value-writer.ts'

const [QUOTE, PLUS, COMMA, MINUS, POINT, ZERO, NINE, COLON, BACKSLASH] = encodeUtf8('"+,-.09:\\')
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, LETTER_E, LETTER_U] = encodeUtf8('[]{}eu')
const WORDS = [
  { text: encodeUtf8('null'), tag: Tag.NULL },
  { text: encodeUtf8('true'), tag: Tag.TRUE },
  { text: encodeUtf8('false'), tag: Tag.FALSE },
]
const ESCAPES = new Map(Array.from(encodeUtf8('"\\/bfnrt'), (letter, i) => [letter, '"\\/\b\f\n\r\t'.charCodeAt(i)]))

/** Writes an exact number as a decimal, if one holds it. */
export function writeScaled(out: ValueWriter, { unscaled, scale }: ScaledNumber): boolean {
  const fits = scale <= MAX_PRECISION && fitsPrecision(unscaled, MAX_PRECISION)
  if (fits) out.decimal(unscaled, scale)
  return fits
}

/**
 * Writes a JSON number as Spark does: an integer, else a decimal if it has no exponent, else a double. Where the
 * double would lose a digit it is a decimal or an error, unless `rounds`.
 */
export function writeNumberText(out: ValueWriter, text: string, rounds: boolean): void {
  const number = parseScaled(text)
  if (number && !/e/i.test(text)) {
    if (number.scale === 0 && BigInt.asIntN(64, number.unscaled) === number.unscaled) return out.long(number.unscaled)
    if (writeScaled(out, number)) return
  }
  if (rounds || (number && exactDouble(number) !== undefined)) return out.double(Number(text))
  if (number && writeScaled(out, number)) return
  const message = `A VARIANT cannot hold the number ${quote(text)} without losing digits; store it as a string`
  throw new DeltaError('INVALID_VALUE', message, { value: text.slice(0, 100) })
}

/** Turns JSON text into the values of a builder, with no JS value between. */
export class VariantJsonParser {
  readonly #builder: VariantBuilder
  readonly #rounds: boolean
  #bytes: Uint8Array = new Uint8Array(0)
  #start = 0
  #end = 0
  #at = 0
  #unescaped: ByteBuffer | undefined

  /** With `rounds`, what a variant cannot hold exactly is changed as Spark changes it, and not refused. */
  constructor(builder: VariantBuilder, rounds = false) {
    this.#builder = builder
    this.#rounds = rounds
  }

  /** Writes the one value that a range of UTF-8 holds. The caller ends the row. */
  parse(bytes: Uint8Array, start = 0, end = bytes.length): void {
    this.parsePrefix(bytes, start, end)
    if (this.#peek() >= 0) this.#fail('the end')
  }

  /** Writes the value that a range starts with, and gives where it ends. */
  parsePrefix(bytes: Uint8Array, start: number, end: number): number {
    this.#bytes = bytes
    this.#start = this.#at = start
    this.#end = end
    this.#value(1)
    return this.#at
  }

  /** The next byte that is not white space, or -1. */
  #peek(): number {
    for (; this.#at < this.#end; this.#at++) {
      const byte = this.#bytes[this.#at]
      if (byte > 32 || (byte !== 32 && byte !== 10 && byte !== 13 && byte !== 9)) return byte
    }
    return -1
  }

  #accept(byte: number): boolean {
    if (this.#peek() !== byte) return false
    this.#at++
    return true
  }

  #value(depth: number): void {
    const byte = this.#peek()
    if (byte === QUOTE) this.#string(false)
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.#container(byte === OPEN_OBJECT, depth)
    else if (byte === MINUS || (byte >= ZERO && byte <= NINE)) this.#number()
    else this.#word()
  }

  #container(isObject: boolean, depth: number): void {
    checkVariantDepth(depth)
    const { out } = this.#builder
    const start = out.length
    const first = out.members
    const close = isObject ? CLOSE_OBJECT : CLOSE_ARRAY
    this.#at++
    if (!this.#accept(close)) {
      do {
        if (!isObject) out.member()
        else {
          if (this.#peek() !== QUOTE) this.#fail('a key in double quotes')
          this.#string(true)
          if (!this.#accept(COLON)) this.#fail("':'")
        }
        this.#value(depth + 1)
        this.#builder.checkSize()
      } while (this.#accept(COMMA))
      if (!this.#accept(close)) this.#fail(isObject ? "',' or '}'" : "',' or ']'")
    }
    if (isObject) out.closeObject(start, first, this.#builder)
    else out.closeArray(start, first)
  }

  #word(): void {
    for (const { text, tag } of WORDS) {
      if (this.#at + text.length > this.#end || !sameRanges(this.#bytes, this.#at, text, 0, text.length)) continue
      this.#at += text.length
      return this.#builder.out.byte(tag)
    }
    this.#fail('a value')
  }

  #string(isKey: boolean): void {
    let bytes = this.#bytes
    let start = this.#at + 1
    let end = start
    let seen = 0
    let hasEscape = false
    const limit = this.#end
    for (let byte; end < limit && (byte = bytes[end]) !== QUOTE && byte >= 32; end++) {
      seen |= byte
      if (byte === BACKSLASH) [hasEscape, end] = [true, end + 1]
    }
    this.#at = Math.min(end, limit)
    if (end >= limit || bytes[end] !== QUOTE) this.#fail('the closing quote of a string')
    if (seen >= 0x80 && !isUtf8Range(bytes, start, end)) this.#fail('a string in UTF-8', start)
    this.#at++
    if (hasEscape) {
      ;({ bytes, length: end } = this.#unescape(start, end))
      start = 0
    }
    if (isKey) this.#builder.key(bytes, start, end)
    else this.#builder.out.string(bytes, start, end)
  }

  #unescape(start: number, end: number): ByteBuffer {
    const bytes = this.#bytes
    const text = (this.#unescaped ??= new ByteBuffer())
    text.length = 0
    for (let at = start; at < end; at++) {
      if (bytes[at] !== BACKSLASH) text.byte(bytes[at])
      else if (bytes[++at] !== LETTER_U) text.byte(ESCAPES.get(bytes[at]) ?? this.#fail('an escape of JSON', at))
      else {
        let code = this.#hex(at + 1)
        at += 4
        const low =
          code >> 10 === 0x36 && bytes[at + 1] === BACKSLASH && bytes[at + 2] === LETTER_U ? this.#hex(at + 3) : 0
        if (low >> 10 === 0x37) [code, at] = [0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff), at + 6]
        if (code >> 11 === 0x1b) code = this.#rounds ? 0x3f : this.#fail('both halves of a surrogate pair', at - 5)
        const more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3
        text.byte(more === 0 ? code : (0xff80 >> more) | (code >> (6 * more)))
        for (let i = more - 1; i >= 0; i--) text.byte(0x80 | ((code >> (6 * i)) & 63))
      }
    }
    return text
  }

  #hex(start: number): number {
    let code = 0
    for (let at = start; at < start + 4; at++) {
      const byte = this.#bytes[at]
      const digit = byte >= ZERO && byte <= NINE ? byte - ZERO : (byte | 32) >= 97 ? (byte | 32) - 87 : 16
      if (digit > 15) this.#fail('four hexadecimal digits', at)
      code = code * 16 + digit
    }
    return code
  }

  #number(): void {
    const start = this.#at
    const isNegative = this.#bytes[start] === MINUS
    const first = isNegative ? ++this.#at : start
    let unscaled = this.#digits(0)
    if (this.#bytes[first] === ZERO && this.#at > first + 1) this.#fail('a number with no leading zero', first)
    let scale = 0
    if (this.#at < this.#end && this.#bytes[this.#at] === POINT) {
      const point = ++this.#at
      unscaled = this.#digits(unscaled)
      scale = this.#at - point
    }
    const hasExponent = this.#at < this.#end && (this.#bytes[this.#at] | 32) === LETTER_E
    if (hasExponent) {
      const sign = this.#bytes[++this.#at]
      if (sign === PLUS || sign === MINUS) this.#at++
      this.#digits(0)
    }
    const { out } = this.#builder
    if (hasExponent || unscaled > Number.MAX_SAFE_INTEGER || scale > MAX_PRECISION)
      writeNumberText(out, decodeUtf8(this.#bytes.subarray(start, this.#at)), this.#rounds)
    else if (scale === 0) out.integer(isNegative ? 0 - unscaled : unscaled)
    else out.decimal(isNegative ? 0 - unscaled : unscaled, scale)
  }

  /** Reads at least one digit onto the end of `value`. */
  #digits(value: number): number {
    const bytes = this.#bytes
    let at = this.#at
    for (let byte; at < this.#end && (byte = bytes[at]) >= ZERO && byte <= NINE; at++)
      value = value * 10 + (byte - ZERO)
    if (at === this.#at) this.#fail('a digit')
    this.#at = at
    return value
  }

  #fail(expected: string, at = this.#at): never {
    const rest = decodeUtf8(this.#bytes.subarray(at, Math.min(at + 20, this.#end)))
    const found = at >= this.#end ? 'the text ends' : `found ${quote(rest)}`
    const message = `Malformed JSON at byte ${at - this.#start + 1}: expected ${expected}, but ${found}`
    throw new DeltaError('INVALID_VALUE', message, { condition: 'MALFORMED_RECORD_IN_PARSING' })
  }
}
