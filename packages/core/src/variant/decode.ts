import { viewOf } from '../bytes.ts'
import { toBase64 } from '../text.ts'
import { floorDiv, formatDate, formatTimestamp } from '../values/calendar.ts'
import { formatDouble, formatScaled, shortestFloat } from '../values/numbers.ts'
import type { VariantParts } from './builder.ts'
import { Basic, Container, valueEnd } from './format.ts'
import { Dictionary } from './keys.ts'
import { readPrimitive, type VariantPrimitive } from './primitive.ts'
import { checkVariant } from './validate.ts'

/** What to make of each part of a variant, from the inside out. */
export interface VariantFold<T> {
  /** `encoded` gives the primitive's own bytes. */
  primitive(primitive: VariantPrimitive, encoded: () => Uint8Array): T
  array(items: T[]): T
  object(members: [string, T][]): T
}

/** Checks a variant, and decodes it. */
export function foldVariant<T>([metadata, bytes]: VariantParts, fold: VariantFold<T>): T {
  checkVariant(metadata, bytes)
  const keys = new Dictionary().open(metadata)
  const names: string[] = []
  const view = viewOf(bytes)
  const decode = (at: number): T => {
    const basic = bytes[at] & 3
    if (basic < Basic.OBJECT)
      return fold.primitive(readPrimitive(bytes, view, at), () => bytes.slice(at, valueEnd(bytes, at, bytes.length)))
    const container = new Container().open(bytes, at, bytes.length)
    const items: T[] = []
    for (let i = 0; i < container.count; i++) items.push(decode(container.at(i)))
    if (basic === Basic.ARRAY) return fold.array(items)
    return fold.object(items.map((item, i) => [(names[container.id(i)] ??= keys.name(container.id(i))), item]))
  }
  return decode(0)
}

/** A primitive as text with every digit: times in ISO 8601, and binary in base64. */
export function primitiveText(primitive: VariantPrimitive): string {
  const { kind, value } = primitive
  switch (kind) {
    case 'float':
      return formatDouble(shortestFloat(value))
    case 'double':
      return formatDouble(value)
    case 'decimal':
      return formatScaled(value, primitive.scale)
    case 'binary':
      return toBase64(value)
    case 'date':
      return formatDate(value)
    case 'time':
      return formatTimestamp(value).slice(-15)
    case 'timestamp':
    case 'timestamp_ntz':
      return formatTimestamp(value) + (kind === 'timestamp' ? 'Z' : '')
    case 'timestamp_nanos':
    case 'timestamp_ntz_nanos': {
      const micros = floorDiv(value, 1000n)
      const nanos = String(value - micros * 1000n).padStart(3, '0')
      return formatTimestamp(micros) + nanos + (kind === 'timestamp_nanos' ? 'Z' : '')
    }
    default:
      return String(value)
  }
}

const UNQUOTED = new Set(['null', 'boolean', 'byte', 'short', 'integer', 'long', 'decimal'])

/** Whether JSON has a form for a primitive other than a string. */
export function isUnquoted({ kind, value }: VariantPrimitive): boolean {
  return kind === 'float' || kind === 'double' ? Number.isFinite(value) : UNQUOTED.has(kind)
}

/** JSON text with every digit. What JSON has no type for is a string. */
export function variantToJson(parts: VariantParts, textOf = primitiveText): string {
  return foldVariant<string>(parts, {
    primitive: (primitive) => (isUnquoted(primitive) ? textOf(primitive) : JSON.stringify(textOf(primitive))),
    array: (items) => `[${items.join(',')}]`,
    object: (members) => `{${members.map(([key, text]) => `${JSON.stringify(key)}:${text}`).join(',')}}`,
  })
}
