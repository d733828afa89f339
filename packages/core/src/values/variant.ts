import { DeltaError } from '../errors.ts'
import { encodeUtf8 } from '../text.ts'
import { buildVariant, type VariantParts } from '../variant/builder.ts'
import { foldVariant, isUnquoted, primitiveText, variantToJson } from '../variant/decode.ts'
import { type VariantKind, variantKind } from '../variant/format.ts'
import { VariantJsonParser } from '../variant/from-json.ts'
import { writeVariantValue } from '../variant/from-value.ts'
import { Dictionary } from '../variant/keys.ts'
import { parseVariantPath, pathFinder } from '../variant/path.ts'
import type { VariantPrimitive } from '../variant/primitive.ts'
import { checkVariant } from '../variant/validate.ts'
import { hasTag, INSPECT } from './brand.ts'
import { Decimal } from './decimal.ts'
import { parseScaled, rescaleExactly } from './numbers.ts'
import { PlainDate } from './plain-date.ts'
import { Timestamp } from './timestamp.ts'

/** A VARIANT value: JSON-like data with exact types, as the two byte strings of Parquet's variant encoding. */
export class Variant {
  readonly metadata: Uint8Array
  readonly value: Uint8Array

  /** From encoded bytes, which are checked. */
  constructor(metadata: Uint8Array, value: Uint8Array) {
    if (!(metadata instanceof Uint8Array && value instanceof Uint8Array)) {
      const message = 'A Variant is two byte arrays: its metadata and its value; use Variant.from or Variant.parse'
      throw new DeltaError('INVALID_ARGUMENT', message)
    }
    checkVariant(metadata, value)
    this.metadata = metadata
    this.value = value
  }

  /** From a JS value. A string stays a string, and `null` is the variant null, which is not SQL's NULL. */
  static from(value: unknown): Variant {
    return value instanceof Variant
      ? value
      : new Variant(...buildVariant((builder) => writeVariantValue(builder, value)))
  }

  /** From JSON text, keeping every digit. */
  static parse(json: string | Uint8Array): Variant {
    if (!(json instanceof Uint8Array) && !(typeof json === 'string' && json.isWellFormed()))
      throw new DeltaError('INVALID_ARGUMENT', 'Variant.parse takes well-formed text; for a JS value, use Variant.from')
    const bytes = typeof json === 'string' ? encodeUtf8(json) : json
    return new Variant(...buildVariant((builder) => new VariantJsonParser(builder).parse(bytes)))
  }

  get kind(): VariantKind {
    return variantKind(this.value[0])
  }

  /** The part at a path such as `$.items[0].price`, if there is one. */
  get(path: string): Variant | undefined {
    const { metadata, value } = this
    const keys = new Dictionary().open(metadata)
    const at = pathFinder(parseVariantPath(path))(keys, value, 0, value.length)
    return at < 0 ? undefined : new Variant(...buildVariant((builder) => builder.copy(keys, value, at, value.length)))
  }

  /**
   * As JS values that lose nothing. Integers past 2^53 are `bigint`, and decimals `Decimal`. Times of day, nanosecond
   * timestamps and UUIDs, which have no JS form, stay `Variant`.
   */
  toValue(): unknown {
    return toTree([this.metadata, this.value], exactValue)
  }

  /** What `JSON.parse` gives for this value's JSON: every number is a double, which may lose digits. */
  toLossyValue(): unknown {
    return JSON.parse(this.toString())
  }

  /** JSON text with every digit. Types that JSON lacks are strings. */
  toString(): string {
    return variantToJson([this.metadata, this.value])
  }

  /** Plain JSON data. A number that a double would change is a string. */
  toJSON(): unknown {
    return toTree([this.metadata, this.value], jsonValue)
  }

  get [Symbol.toStringTag](): 'Siltlake.Variant' {
    return 'Siltlake.Variant'
  }

  /** @internal */
  [INSPECT](): string {
    return `Variant(${this.toString()})`
  }

  static [Symbol.hasInstance](value: unknown): boolean {
    return hasTag(value, 'Siltlake.Variant')
  }
}

function toTree(parts: VariantParts, primitive: typeof exactValue): unknown {
  return foldVariant<unknown>(parts, { primitive, array: (items) => items, object: Object.fromEntries })
}

function exactValue(primitive: VariantPrimitive, encoded: () => Uint8Array): unknown {
  const { kind, value } = primitive
  switch (kind) {
    case 'long':
      return Number.isSafeInteger(Number(value)) ? Number(value) : value
    case 'decimal':
      return new Decimal(value, primitive.scale)
    case 'binary':
      return new Uint8Array(value)
    case 'date':
      return new PlainDate(value)
    case 'timestamp':
    case 'timestamp_ntz':
      return new Timestamp(value, { utc: kind === 'timestamp' })
    case 'time':
    case 'timestamp_nanos':
    case 'timestamp_ntz_nanos':
    case 'uuid':
      return new Variant(Uint8Array.of(1, 0, 0), encoded())
    default:
      return value
  }
}

function jsonValue(primitive: VariantPrimitive): unknown {
  const { kind, value } = primitive
  if (kind === 'null' || kind === 'boolean') return value
  const text = primitiveText(primitive)
  if (!isUnquoted(primitive)) return text
  const number = Number(text)
  if (kind !== 'long' && kind !== 'decimal') return number
  const printed = Math.abs(number) <= Number.MAX_SAFE_INTEGER ? parseScaled(String(number)) : undefined
  return printed && rescaleExactly(printed, kind === 'decimal' ? primitive.scale : 0) === value ? number : text
}
