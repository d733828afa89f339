import { decodeUtf8, encodeUtf8, quote, toBase64 } from '@siltlake/core/internal'
import { oneOf } from '../bind/coerce.ts'
import { literal } from '../bound.ts'
import { fromHex, toHex } from '../cast/hex.ts'
import { failure } from '../failure.ts'
import { fromBase64 } from '../text/base64.ts'
import { BINARY, INTEGER, LONG, STRING, VOID } from '../types/sql-types.ts'
import { type Functions, lenientForm, signature, simple } from './definition.ts'
import { asBytes } from './matching.ts'

const ONE_BYTE_LIMITS = new Map([
  ['us-ascii', 0x7f],
  ['iso-8859-1', 0xff],
])

function charsetOf(name: string): string {
  const charset = name.toLowerCase()
  if (ONE_BYTE_LIMITS.has(charset) || /^utf-(?:8|16|16be|16le)$/.test(charset)) return charset
  throw failure(
    'INVALID_PARAMETER_VALUE',
    `The charset ${quote(name)} is not one of UTF-8, UTF-16, UTF-16BE, UTF-16LE, ISO-8859-1 and US-ASCII`,
    name,
  )
}

function malformed(text: string, charset: string): never {
  throw failure('MALFORMED_CHARACTER_CODING', `${quote(text)} is not valid in ${charset.toUpperCase()}`, text)
}

function encode(text: string, name: string): Uint8Array {
  const charset = charsetOf(name)
  if (charset === 'utf-8' || text === '') return encodeUtf8(text)
  const units = (charset === 'utf-16' ? `\ufeff${text}` : text).split('').map((unit) => unit.charCodeAt(0))
  const limit = ONE_BYTE_LIMITS.get(charset)
  if (limit) return units.every((unit) => unit <= limit) ? Uint8Array.from(units) : malformed(text, charset)
  return Uint8Array.from(units.flatMap((unit) => (charset === 'utf-16le' ? [unit, unit >> 8] : [unit >> 8, unit])))
}

function decode(bytes: Uint8Array, name: string): string {
  const charset = charsetOf(name)
  const limit = ONE_BYTE_LIMITS.get(charset)
  if (limit) return bytes.every((byte) => byte <= limit) ? atob(toBase64(bytes)) : malformed(toHex(bytes), charset)
  const label = charset !== 'utf-16' ? charset : bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-16be'
  try {
    return new TextDecoder(label, { fatal: true, ignoreBOM: charset !== 'utf-16' }).decode(bytes)
  } catch {
    return malformed(toHex(bytes), charset)
  }
}

const BINARY_FORMATS = new Map([
  ['hex', fromHex],
  ['base64', fromBase64],
  ['utf-8', encodeUtf8],
  ['utf8', encodeUtf8],
])

function toBinary(text: string, format = 'hex'): Uint8Array {
  const bytes = BINARY_FORMATS.get(format.toLowerCase())?.(text)
  if (bytes) return bytes
  throw failure(
    'CONVERSION_INVALID_INPUT',
    `${quote(text)} cannot be read as ${quote(format)}; the formats are hex, base64 and utf-8`,
    text,
  )
}

function urlDecode(text: string): string {
  if (/%(?![\da-f]{2})/i.test(text))
    throw failure('CANNOT_DECODE_URL', `${quote(text)} has a % without two hex digits after it`, text)
  return text
    .replaceAll('+', ' ')
    .replace(/(?:%..)+/g, (run) => decodeUtf8(fromHex(run.replaceAll('%', '')) as Uint8Array))
}

/** Between bases 2 to 36, on unsigned 64-bit numbers unless the target base is negative. */
function convertBase(text: string, from: number, to: number): string | null {
  const trimmed = text.trim()
  if (from < 2 || from > 36 || Math.abs(to) < 2 || Math.abs(to) > 36 || trimmed === '') return null
  const negative = trimmed.startsWith('-')
  let value = 0n
  for (const character of trimmed.slice(Number(negative))) {
    const digit = parseInt(character, from)
    if (Number.isNaN(digit)) break
    value = value * BigInt(from) + BigInt(digit)
    if (value >> 64n) throw failure('ARITHMETIC_OVERFLOW', `${quote(text)} overflows 64 bits in conv`, text)
  }
  const signed = BigInt.asIntN(64, negative ? -value : value)
  return (to > 0 ? BigInt.asUintN(64, signed) : signed).toString(Math.abs(to)).toUpperCase()
}

export const ENCODINGS: Functions = {
  hex: simple([oneOf(LONG, BINARY, STRING)], STRING, (value: bigint | string | Uint8Array) =>
    (typeof value === 'bigint' ? BigInt.asUintN(64, value).toString(16) : toHex(asBytes(value))).toUpperCase(),
  ),
  unhex: simple([STRING], BINARY, (text: string) => fromHex(text) ?? null),
  bin: simple([LONG], STRING, (value: bigint) => BigInt.asUintN(64, value).toString(2)),
  conv: simple([STRING, INTEGER, INTEGER], STRING, convertBase),
  // Spark breaks base64 into MIME's lines.
  base64: simple([BINARY], STRING, (bytes: Uint8Array) => toBase64(bytes).replace(/.{76}(?=.)/g, '$&\r\n')),
  unbase64: simple([STRING], BINARY, (text: string) => toBinary(text.replace(/[^A-Za-z\d+/=]/g, ''), 'base64')),
  to_binary: simple([STRING, STRING], BINARY, toBinary, 1),
  try_to_binary: lenientForm('to_binary', 1, 2),
  encode: simple([STRING, STRING], BINARY, encode),
  decode: {
    arity: [2, Infinity],
    bind(args, site) {
      if (args.length === 2) return signature({ takes: [BINARY, STRING], gives: STRING }).bind(args, site)
      const [subject, ...rest] = args
      const branches = rest.map((arg, at) =>
        at % 2 === 0 && at < rest.length - 1 ? site.call('<=>', subject, arg) : arg,
      )
      return site.call('case', ...branches, ...(rest.length % 2 ? [] : [literal(VOID, null)]))
    },
    scalar: () => decode,
  },
  url_encode: simple([STRING], STRING, (text: string) => new URLSearchParams({ v: text }).toString().slice(2)),
  url_decode: simple([STRING], STRING, urlDecode),
  try_url_decode: lenientForm('url_decode', 1),
}
