// Random types and values for property tests. Extremes, nulls and awkward names come up often.
import {
  arrayType,
  type Batch,
  buildVariant,
  type DataType,
  decimalType,
  field,
  fromScalars,
  keyIdentity,
  mapType,
  type Scalar,
  SIMPLE_KINDS,
  type SimpleKind,
  structType,
  type StructType,
  writeVariantValue,
} from '@siltlake/core/internal'
import fc from 'fast-check'

export interface TypeOptions {
  /** How deep structs, arrays and maps nest. The default is 2. */
  readonly depth?: number
  /** Kinds to leave out. */
  readonly without?: readonly SimpleKind[]
}

const NAMES = ['a', 'b', 'id', 'Value', 'two words', 'a.b', 'é', '__proto__', 'constructor']

export function arbitraryType({ depth = 2, without = [] }: TypeOptions = {}): fc.Arbitrary<DataType> {
  const kinds = SIMPLE_KINDS.filter((kind) => !without.includes(kind))
  const decimal = fc
    .integer({ min: 1, max: 38 })
    .chain((precision) => fc.integer({ min: 0, max: precision }).map((scale) => decimalType(precision, scale)))
  const leaf = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...kinds.map((kind): DataType => ({ kind }))) },
    decimal,
  )
  if (depth === 0) return leaf
  const inner = arbitraryType({ depth: depth - 1, without })
  const key = arbitraryType({ depth: depth - 1, without: [...without, 'void', 'variant'] })
  return fc.oneof(
    { weight: 3, arbitrary: leaf },
    inner.map((element) => arrayType(element)),
    fc.tuple(key, inner).map(([keyType, valueType]) => mapType(keyType, valueType)),
    arbitrarySchema({ depth: depth - 1, without }),
  )
}

/** One to four nullable columns. */
export function arbitrarySchema(options: TypeOptions = {}): fc.Arbitrary<StructType> {
  const member = fc.tuple(fc.constantFrom(...NAMES), arbitraryType(options))
  return fc
    .uniqueArray(member, { minLength: 1, maxLength: 4, selector: ([name]) => name })
    .map((members) => structType(members.map(([name, type]) => field(name, type))))
}

/** A valid scalar of the type. Inside it, nulls appear only where the type allows them. */
export function arbitraryScalar(type: DataType, nullable = true): fc.Arbitrary<Scalar> {
  return nullable ? fc.option(presentScalar(type), { freq: 5 }) : presentScalar(type)
}

/** A type and some scalars of it. */
export function arbitraryScalars(options: TypeOptions = {}): fc.Arbitrary<{ type: DataType; scalars: Scalar[] }> {
  return arbitraryType(options).chain((type) => several(arbitraryScalar(type)).map((scalars) => ({ type, scalars })))
}

/** A batch, and its rows as one array of scalars each. */
export function arbitraryBatch(options: TypeOptions = {}): fc.Arbitrary<{ batch: Batch; rows: Scalar[] }> {
  return arbitrarySchema(options).chain((schema) =>
    several(presentScalar(schema)).map((rows) => ({
      batch: { schema, length: rows.length, columns: fromScalars(schema, rows).children },
      rows,
    })),
  )
}

/** Enough to cross several bytes of a bitmap. */
function several(scalar: fc.Arbitrary<Scalar>): fc.Arbitrary<Scalar[]> {
  return fc.array(scalar, { maxLength: 40, size: 'max' })
}

function presentScalar(type: DataType): fc.Arbitrary<Scalar> {
  switch (type.kind) {
    case 'void':
      return fc.constant(null)
    case 'boolean':
      return fc.boolean()
    case 'byte':
      return fc.integer({ min: -128, max: 127 })
    case 'short':
      return fc.integer({ min: -32_768, max: 32_767 })
    case 'integer':
    case 'date':
      return fc.integer()
    case 'long':
    case 'timestamp':
    case 'timestamp_ntz':
      return fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)
    case 'float':
      return fc.float()
    case 'double':
      return fc.double()
    case 'decimal':
      return fc.bigInt(1n - 10n ** BigInt(type.precision), 10n ** BigInt(type.precision) - 1n)
    case 'string':
      return fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.constantFrom('', '\ufeff', 'long é '.repeat(30)))
    case 'binary':
      return fc.uint8Array()
    case 'variant':
      return fc.jsonValue({ maxDepth: 2 }).map((json) => buildVariant((builder) => writeVariantValue(builder, json)))
    case 'array':
      return fc.array(arbitraryScalar(type.elementType, type.containsNull), { maxLength: 4 })
    case 'map': {
      // A JavaScript Map cannot keep -0 as a key.
      const key = presentScalar(type.keyType).filter((scalar) => !Object.is(scalar, -0))
      const entry = fc.tuple(key, arbitraryScalar(type.valueType, type.valueContainsNull))
      return fc.uniqueArray(entry, { maxLength: 4, selector: ([scalar]) => keyIdentity(scalar) })
    }
    case 'struct':
      return fc.tuple(...type.fields.map((f) => arbitraryScalar(f.type, f.nullable)))
  }
}
