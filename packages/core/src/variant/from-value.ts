import { DeltaError } from '../errors.ts'
import { JsonNumber } from '../json.ts'
import { isRecord } from '../records.ts'
import { encodeUtf8Into } from '../text.ts'
import { hasTag } from '../values/brand.ts'
import { Decimal } from '../values/decimal.ts'
import { describeValue, isList } from '../values/describe.ts'
import { PlainDate } from '../values/plain-date.ts'
import { Timestamp } from '../values/timestamp.ts'
import type { Variant } from '../values/variant.ts'
import type { VariantBuilder } from './builder.ts'
import { checkVariantDepth, checkVariantSize, Tag } from './format.ts'
import { writeNumberText, writeScaled } from './from-json.ts'
import { Dictionary } from './keys.ts'

const scratch = new Uint8Array(2 ** 14)

/** Writes a JS value, or refuses it if anything would be lost. The caller ends the row. */
export function writeVariantValue(builder: VariantBuilder, value: unknown, depth = 0): void {
  const { out } = builder
  if (typeof value === 'string') writeText(builder, value, false)
  else if (typeof value === 'number') {
    if (Number.isSafeInteger(value) && !Object.is(value, -0)) out.integer(value)
    else out.double(value)
  } else if (typeof value === 'boolean') out.boolean(value)
  else if (value === null || value === undefined) out.byte(Tag.NULL)
  else if (typeof value === 'bigint') {
    if (BigInt.asIntN(64, value) === value) out.long(value)
    else if (!writeScaled(out, { unscaled: value, scale: 0 }))
      throw cannotHold(`${describeValue(value)}, which has over 38 digits`)
  } else if (isList(value)) {
    checkVariantDepth(depth + 1)
    const [start, first] = [out.length, out.members]
    for (const item of value) {
      out.member()
      writeVariantValue(builder, item, depth + 1)
    }
    out.closeArray(start, first)
  } else if (isRecord(value)) {
    if (typeof value.toJSON !== 'function') writeObject(builder, Object.entries(value), depth + 1)
    else writeJsonForm(builder, value as { toJSON(): unknown }, depth + 1)
  } else writeInstance(builder, value, depth)
  builder.checkSize()
}

/** A class that says how it is JSON may keep its data where `Object.entries` does not look. */
function writeJsonForm(builder: VariantBuilder, value: { toJSON(): unknown }, depth: number): void {
  checkVariantDepth(depth)
  writeVariantValue(builder, value.toJSON(), depth)
}

function writeObject(builder: VariantBuilder, entries: Iterable<[unknown, unknown]>, depth: number): void {
  checkVariantDepth(depth)
  const { length, members } = builder.out
  for (const [key, member] of entries) {
    if (typeof key !== 'string') throw cannotHold(`a Map with the key ${describeValue(key)}, as keys must be strings`)
    if (member === undefined) continue
    writeText(builder, key, true)
    writeVariantValue(builder, member, depth)
  }
  builder.out.closeObject(length, members, builder)
}

function writeText(builder: VariantBuilder, text: string, isKey: boolean): void {
  checkVariantSize(text.length)
  const bytes = text.length * 3 <= scratch.length ? scratch : new Uint8Array(text.length * 3)
  const size = encodeUtf8Into(text, bytes, 0)
  if (size !== text.length && !text.isWellFormed())
    throw cannotHold(`${describeValue(text)}, which has half of a surrogate pair`)
  if (isKey) builder.key(bytes, 0, size)
  else builder.out.string(bytes, 0, size)
}

function writeInstance(builder: VariantBuilder, value: unknown, depth: number): void {
  const { out } = builder
  if (value instanceof Uint8Array) out.binary(value)
  else if (value instanceof Map) writeObject(builder, value, depth + 1)
  else if (value instanceof Date && !Number.isNaN(value.getTime()))
    out.int64(Tag.TIMESTAMP, BigInt(value.getTime()) * 1000n)
  else if (value instanceof Timestamp) out.int64(value.utc ? Tag.TIMESTAMP : Tag.TIMESTAMP_NTZ, value.micros)
  else if (value instanceof PlainDate) out.date(value.days)
  else if (value instanceof JsonNumber) writeNumberText(out, value.text, false)
  else if (value instanceof Decimal) {
    if (!writeScaled(out, value)) throw cannotHold(`${describeValue(value)}, which has over 38 digits`)
  } else if (hasTag(value, 'Siltlake.Variant')) {
    const { metadata, value: bytes } = value as Variant
    builder.copy(new Dictionary().open(metadata), bytes, 0, bytes.length, depth)
  } else throw cannotHold(describeValue(value))
}

function cannotHold(what: string): DeltaError {
  return new DeltaError('INVALID_VALUE', `A VARIANT cannot hold ${what}`)
}
