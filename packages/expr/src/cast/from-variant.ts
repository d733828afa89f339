import {
  Basic,
  type Bitmap,
  ByteBuffer,
  clearBit,
  type Column,
  contentStart,
  type DataType,
  type DeltaError,
  encodeUtf8,
  foldVariant,
  fromScalars,
  fullBitmap,
  getBit,
  isIntegral,
  makeColumn,
  MAX_PRECISION,
  quote,
  readPrimitive,
  type Scalar,
  scalarReader,
  type ScalarReader,
  Tag,
  valueEnd,
  Variant,
  type VariantParts,
  type VariantPrimitive,
  viewOf,
} from '@siltlake/core/internal'
import { isString } from '@siltlake/variant/internal'
import { floatingColumn, fromDoubles } from '../evaluate/doubles.ts'
import { mapRows } from '../evaluate/rows.ts'
import { failure } from '../failure.ts'
import { isAtomic, LONG, sqlTypeName } from '../types/sql-types.ts'
import { canCast } from './rules.ts'
import { converter, type Converter } from './scalar-cast.ts'
import { variantText, withoutTrailingZeros } from './to-text.ts'

const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`))
const NO_SQL_TYPE = ['null', 'time', 'timestamp_nanos', 'timestamp_ntz_nanos', 'uuid']

/** Casts the `live` rows of a variant column. The variant null gives null. */
export function castFromVariant(column: Column, to: DataType, live: Bitmap | null, lenient: boolean): Column {
  const { length } = column
  const { offsets, values } = column.children[1]
  const bytes = values as Uint8Array
  const view = viewOf(bytes)
  const present = live ? live.slice() : fullBitmap(length)
  for (let row = 0; row < length; row++) if (bytes[offsets[row]] === Tag.NULL) clearBit(present, row)
  const read = scalarReader(column)
  const cast = variantCaster(to, lenient)
  const castPrimitive = primitiveCaster(to)
  const castRow: ScalarReader = (row) => {
    const at = offsets[row]
    valueEnd(bytes, at, offsets[row + 1])
    const result = (bytes[at] & 3) < Basic.OBJECT ? castPrimitive(readPrimitive(bytes, view, at)) : undefined
    return result ?? cast(read(row) as VariantParts)
  }
  if (to.kind === 'string') return toStrings(column.children[1], present, castRow)
  if (to.kind !== 'double' && !isIntegral(to)) return fromScalars(to, mapRows(length, present, castRow))
  const numbers = new Float64Array(length)
  for (let row = 0; row < length; row++) {
    if (!getBit(present, row)) continue
    const number = numberAt(view, offsets[row], valueEnd(bytes, offsets[row], offsets[row + 1]))
    const result = to.kind !== 'double' ? Math.trunc(number) : Number.isNaN(number) ? castRow(row) : number
    if (result === null) clearBit(present, row)
    else numbers[row] = result as number
  }
  return to.kind === 'double' ? floatingColumn(to, numbers, present) : fromDoubles(to, numbers, present, castRow)
}

/** A number as the nearest double, where that takes no more than a division; otherwise NaN. */
function numberAt(view: DataView, at: number, end: number): number {
  switch (view.getUint8(at)) {
    case Tag.INT8:
      return view.getInt8(at + 1)
    case Tag.INT16:
      return view.getInt16(at + 1, true)
    case Tag.INT32:
      return view.getInt32(at + 1, true)
    case Tag.INT64:
      return safeLong(view, end - 8)
    case Tag.DOUBLE:
      return view.getFloat64(at + 1, true)
    case Tag.DECIMAL4:
      return view.getInt32(at + 2, true) / POWERS_OF_TEN[view.getUint8(at + 1)]
    case Tag.DECIMAL8: {
      // With at most 15 digits, no fraction rounds to a whole number.
      const unscaled = safeLong(view, end - 8)
      return Math.abs(unscaled) < 1e15 ? unscaled / POWERS_OF_TEN[view.getUint8(at + 1)] : NaN
    }
    default:
      return NaN
  }
}

function safeLong(view: DataView, at: number): number {
  const value = view.getInt32(at + 4, true) * 2 ** 32 + view.getUint32(at, true)
  return Number.isSafeInteger(value) ? value : NaN
}

function toStrings({ length, offsets: from, values }: Column, present: Bitmap, castRow: ScalarReader): Column {
  const bytes = values as Uint8Array
  const text = new ByteBuffer(bytes.length)
  const offsets = new Int32Array(length + 1)
  for (let row = 0; row < length; offsets[++row] = text.length) {
    if (!getBit(present, row)) continue
    const at = from[row]
    if (isString(bytes[at])) text.copy(bytes, contentStart(bytes, at), valueEnd(bytes, at, from[row + 1]))
    else {
      const made = encodeUtf8(castRow(row) as string)
      text.copy(made, 0, made.length)
    }
  }
  return makeColumn({ kind: 'string' }, length, { validity: present, values: text.finish(), offsets })
}

/** Casts as from the SQL type of the value. Undefined where that fails. */
function primitiveCaster(to: DataType): (primitive: VariantPrimitive) => Scalar | undefined {
  const converters = new Map<string | number, Converter | undefined>()
  return (given) => {
    if (NO_SQL_TYPE.includes(given.kind) || !isAtomic(to)) return undefined
    const primitive = given.kind === 'decimal' ? { ...given, ...withoutTrailingZeros(given) } : given
    const key = primitive.kind === 'decimal' ? primitive.scale : primitive.kind
    if (!converters.has(key)) {
      const from = sqlTypeOf(primitive)
      converters.set(key, canCast(from, to) ? converter(from, to) : undefined)
    }
    const isSmall = primitive.kind === 'byte' || primitive.kind === 'short' || primitive.kind === 'integer'
    return converters.get(key)?.(isSmall ? BigInt(primitive.value) : primitive.value) ?? undefined
  }
}

function sqlTypeOf(primitive: VariantPrimitive): DataType {
  if (primitive.kind === 'decimal') return { kind: 'decimal', precision: MAX_PRECISION, scale: primitive.scale }
  const type = { kind: primitive.kind } as DataType
  return isIntegral(type) ? LONG : type
}

/** A variant as a tree, whose parts can each be a variant again. */
type Tree = { primitive: VariantPrimitive; bytes: Uint8Array } | Tree[] | Map<string, Tree>

/** A lenient cast gives null for just the parts that fail. */
function variantCaster(type: DataType, lenient: boolean): (parts: VariantParts) => Scalar {
  const compile = (to: DataType): ((tree: Tree) => Scalar) => {
    if (to.kind === 'variant') return partsOf
    const convert = converterOf(to)
    return (tree) => {
      if ('primitive' in tree && tree.primitive.kind === 'null') return null
      const result = convert(tree)
      if (result === undefined && !lenient) throw castFailure(partsOf(tree), to)
      return result ?? null
    }
  }
  const converterOf = (to: DataType): ((tree: Tree) => Scalar | undefined) => {
    if (to.kind === 'array') {
      const element = compile(to.elementType)
      return (tree) => (Array.isArray(tree) ? tree.map(element) : undefined)
    }
    if (to.kind === 'map') {
      const value = compile(to.valueType)
      return (tree) => (tree instanceof Map ? Array.from(tree, ([key, member]) => [key, value(member)]) : undefined)
    }
    if (to.kind === 'struct') {
      const members = to.fields.map(({ name, type: inner }) => ({ name, cast: compile(inner) }))
      return (tree) =>
        tree instanceof Map
          ? members.map(({ name, cast }) => (tree.has(name) ? cast(tree.get(name) as Tree) : null))
          : undefined
    }
    const castPrimitive = primitiveCaster(to)
    return (tree) => {
      const result = 'primitive' in tree ? castPrimitive(tree.primitive) : undefined
      if (result !== undefined || to.kind !== 'string') return result
      const json = variantText(partsOf(tree))
      return 'primitive' in tree ? json.slice(1, -1) : json
    }
  }
  const cast = compile(type)
  return (parts) =>
    type.kind === 'string' && (parts[1][0] & 3) >= Basic.OBJECT ? variantText(parts) : cast(treeOf(parts))
}

function treeOf(parts: VariantParts): Tree {
  return foldVariant<Tree>(parts, {
    primitive: (primitive, encoded) => ({ primitive, bytes: encoded() }),
    array: (items) => items,
    object: (members) => new Map(members),
  })
}

function partsOf(tree: Tree): VariantParts {
  const toValue = (part: Tree): unknown => {
    if (Array.isArray(part)) return part.map(toValue)
    if (part instanceof Map) return new Map(Array.from(part, ([key, member]) => [key, toValue(member)]))
    return new Variant(Uint8Array.of(1, 0, 0), part.bytes)
  }
  const { metadata, value } = Variant.from(toValue(tree))
  return [metadata, value]
}

function castFailure(parts: VariantParts, to: DataType): DeltaError {
  const text = variantText(parts)
  const message = `The VARIANT ${quote(text)} cannot be cast to ${sqlTypeName(to)}; try_variant_get gives null instead`
  return failure('INVALID_VARIANT_CAST', message, text.slice(0, 100))
}
