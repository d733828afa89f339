import { buildVariant, foldVariant, Tag, type VariantBuilder } from '@siltlake/core/internal'
import fc from 'fast-check'
import { Decimal, PlainDate, Timestamp, Variant } from 'siltlake'

const KEYS = ['a', 'b', 'value', 'typed_value', 'k k', 'x.y', '\uffff', '\u{10000}', 'constructor']
const key = fc.constantFrom(...KEYS, 'A', '')

const raw = (write: (out: VariantBuilder['out']) => void) => new Variant(...buildVariant(({ out }) => write(out)))
const tagged = (tag: number, size: number, prefix: number[] = []) =>
  fc
    .oneof(fc.uint8Array({ minLength: size, maxLength: size }), fc.constant(new Uint8Array(size)))
    .map((bytes) => raw((out) => [tag, ...prefix, ...bytes].forEach((byte) => out.byte(byte))))
const bits = (count: number) => fc.bigInt(-(2n ** BigInt(count)), 2n ** BigInt(count) - 1n)

const primitive = fc.oneof(
  fc.constantFrom(null, true, false),
  fc.constantFrom(7, 15, 31, 63).chain(bits),
  fc.string({ unit: 'binary', maxLength: 40 }),
  fc.uint8Array({ maxLength: 4 }),
  fc
    .tuple(fc.constantFrom(8, 29, 31, 59, 61, 120).chain(bits), fc.constantFrom(0, 2, 2, 12, 20))
    .map(([digits, scale]) => new Decimal(digits, scale)),
  fc.integer({ min: -1e6, max: 1e6 }).map((days) => new PlainDate(days)),
  fc.tuple(bits(57), fc.boolean()).map(([micros, utc]) => new Timestamp(micros, { utc })),
  // Any bits, so NaNs and numbers that are wider than they need be.
  fc.oneof(tagged(Tag.DOUBLE, 8), tagged(Tag.FLOAT, 4)),
  fc.oneof(tagged(Tag.INT16, 2), tagged(Tag.INT32, 4), tagged(Tag.INT64, 8), tagged(Tag.DECIMAL8, 8, [2])),
  fc.oneof(tagged(Tag.DECIMAL4, 4, [2]), tagged(Tag.UUID, 16), tagged(Tag.TIME, 8), tagged(Tag.TIMESTAMP_NANOS, 8)),
)

function valueOf(depth: number): fc.Arbitrary<unknown> {
  if (depth === 0) return primitive
  const inner = valueOf(depth - 1)
  const object = fc.array(fc.tuple(key, inner), { maxLength: 7 }).map((entries) => new Map(entries))
  return fc.oneof(primitive, fc.array(inner, { maxLength: 4 }), object, object)
}

export const arbitraryVariant = valueOf(3).map((value) => Variant.from(value))

const LEAVES =
  'BOOLEAN TINYINT SMALLINT INT BIGINT FLOAT DOUBLE STRING BINARY DATE TIMESTAMP TIMESTAMP_NTZ DECIMAL(3,2) DECIMAL(9,2) DECIMAL(18,2) DECIMAL(18,12) DECIMAL(38,0) DECIMAL(38,20)'

/** A shredding, as SQL writes a type. */
export function arbitraryShredding(depth = 3): fc.Arbitrary<string> {
  const leaf = fc.constantFrom(...LEAVES.split(' '))
  if (depth === 0) return leaf
  const inner = fc.oneof({ arbitrary: arbitraryShredding(depth - 1), weight: 6 }, fc.constant('VARIANT'))
  const struct = fc
    .uniqueArray(fc.tuple(fc.constantFrom(...KEYS), inner), { minLength: 1, selector: ([name]) => name })
    .map((fields) => `STRUCT<${fields.map(([name, type]) => `\`${name}\`: ${type}`).join(', ')}>`)
  const array = inner.map((element) => `ARRAY<${element}>`)
  return fc.oneof(leaf, array, struct, struct)
}

export const arbitraryPath = fc
  .array(fc.oneof({ arbitrary: key.map((name) => `["${name}"]`), weight: 3 }, fc.constantFrom('[0]', '[1]')), {
    minLength: 1,
    maxLength: 3,
  })
  .map((steps) => `$${steps.join('')}`)

/** All that a variant means: its keys in order, and the very bytes of each primitive. */
export function exactly(variant: unknown): unknown {
  if (!(variant instanceof Variant)) return variant ?? null
  return foldVariant<unknown>([variant.metadata, variant.value], {
    primitive: (_, encoded) => encoded().join(' '),
    array: (items) => items,
    object: (members) => ({ members }),
  })
}
