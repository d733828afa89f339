import { fromScalars } from '../column/build.ts'
import type { Batch } from '../column/column.ts'
import type { Scalar } from '../column/scalar.ts'
import { DeltaError, optionsOf } from '../errors.ts'
import { isRecord } from '../records.ts'
import { fieldIndex, formatPath, formatType } from '../schema/inspect.ts'
import type { ArrayType, DataType, MapType, StructType } from '../schema/types.ts'
import { didYouMean } from '../text.ts'
import { describeValue, isList } from '../values/describe.ts'
import { Variant } from '../values/variant.ts'
import { buildVariant } from '../variant/builder.ts'
import { writeVariantValue } from '../variant/from-value.ts'
import { exactConverter, type ExactConverter } from './exact-scalar.ts'

type Path = readonly string[]

/**
 * Turns JS values into scalars of a type, and refuses any that would lose something. `undefined` is null, and object
 * keys match fields ignoring case. Nullability is not checked.
 */
export function scalarMaker(type: DataType, path: Path = []): (value: unknown) => Scalar {
  const convert = converterFor(type, path)
  return (value) => {
    if (value === null || value === undefined) return null
    const scalar = convert(value)
    if (scalar === undefined) throw lossyValue(value, type, path)
    return scalar
  }
}

export function batchFromRows(schema: StructType, rows: readonly unknown[]): Batch {
  const convert = structConverter(schema, [])
  const scalars = Array.from(rows, (row) => convert(requireRow(row)) as Scalar)
  return { schema, length: rows.length, columns: fromScalars(schema, scalars).children }
}

export function requireRow(row: unknown): Record<string, unknown> {
  if (isRecord(row)) return row
  throw new DeltaError('INVALID_ARGUMENT', `A row must be an object of column values, not ${describeValue(row)}`)
}

/** An object's own keys, and the fields of `struct` that it inherits, as an instance does the getters of its class. */
export function memberNames(record: Record<string, unknown>, struct: StructType | undefined): string[] {
  const own = Object.keys(record)
  const parent = Object.getPrototypeOf(record) as object | null
  if (!struct || parent === null || parent === Object.prototype) return own
  const inherited = struct.fields.filter(
    ({ name }) =>
      name in parent &&
      !(name in Object.prototype) &&
      !Object.hasOwn(record, name) &&
      typeof record[name] !== 'function',
  )
  return [...own, ...inherited.map(({ name }) => name)]
}

export function lossyValue(value: unknown, type: DataType, path: Path): DeltaError {
  const [column, shown] = [formatPath(path), describeValue(value)]
  const rounded = typeof value === 'number' && Number.isInteger(value) && !Number.isSafeInteger(value)
  const advice =
    rounded && (type.kind === 'long' || type.kind === 'decimal') ? '; past 2^53, pass a bigint or a string' : ''
  const holder = path.length > 0 ? `The column ${column} is ${formatType(type)}, which` : `The type ${formatType(type)}`
  return new DeltaError('INVALID_VALUE', `${holder} cannot hold ${shown} without loss${advice}`, {
    column,
    value: shown,
  })
}

export function unknownColumn(struct: StructType, path: Path, name: string): DeltaError {
  const column = formatPath([...path, name])
  const hint = didYouMean(
    name,
    struct.fields.map((f) => f.name),
  )
  const message = `The data has a column ${column} that the schema lacks.${hint} To add it to a table, write with mergeSchema`
  return new DeltaError('SCHEMA_MISMATCH', message, { column })
}

function converterFor(type: DataType, path: Path): ExactConverter {
  if (type.kind === 'struct') return structConverter(type, path)
  if (type.kind === 'array') return arrayConverter(type, path)
  if (type.kind === 'variant') return variantConverter(path)
  return type.kind === 'map' ? mapConverter(type, path) : exactConverter(type)
}

function variantConverter(path: Path): ExactConverter {
  return (value) => {
    if (value instanceof Variant) return [value.metadata, value.value]
    try {
      return buildVariant((builder) => writeVariantValue(builder, value))
    } catch (error) {
      throw inVariantColumn(error, path)
    }
  }
}

/** An error of the variant codec, with the column that it was met in. */
export function inVariantColumn(error: unknown, path: Path): unknown {
  if (!(error instanceof DeltaError) || path.length === 0) return error
  const column = formatPath(path)
  return new DeltaError(error.code, `${error.message} (in the column ${column})`, { ...optionsOf(error), column })
}

function structConverter(type: StructType, path: Path): ExactConverter {
  const makers = type.fields.map((f) => scalarMaker(f.type, [...path, f.name]))
  const positions = new Map(type.fields.map((f, index) => [f.name, index]))
  return (value) => {
    if (!isRecord(value)) return undefined
    const members = new Array<Scalar>(makers.length).fill(null)
    for (const key of memberNames(value, type)) {
      if (value[key] === undefined) continue
      const index = positions.get(key) ?? fieldIndex(type, key)
      if (index < 0) throw unknownColumn(type, path, key)
      if (members[index] !== null) {
        const column = formatPath([...path, key])
        throw new DeltaError('SCHEMA_MISMATCH', `A row has the column ${column} twice; names ignore case`, { column })
      }
      members[index] = makers[index](value[key])
    }
    return members
  }
}

function arrayConverter(type: ArrayType, path: Path): ExactConverter {
  const element = scalarMaker(type.elementType, [...path, 'element'])
  return (value) => (isList(value) ? Array.from(value, element) : undefined)
}

function mapConverter(type: MapType, path: Path): ExactConverter {
  const [makeKey, makeValue] = [
    scalarMaker(type.keyType, [...path, 'key']),
    scalarMaker(type.valueType, [...path, 'value']),
  ]
  return (value) => {
    const entries = entriesOf(value)
    const seen = new Set<unknown>()
    return entries?.map(([given, item]) => {
      const key = makeKey(given)
      const identity = keyIdentity(key)
      if (key === null || seen.has(identity)) {
        const fault = key === null ? 'a null key' : `the key ${describeValue(given)} twice`
        throw new DeltaError('INVALID_VALUE', `The map ${formatPath(path)} has ${fault}`, { column: formatPath(path) })
      }
      seen.add(identity)
      return [key, makeValue(item)]
    })
  }
}

/** A value that a Set holds once for equal map keys. */
export function keyIdentity(key: Scalar): unknown {
  if (typeof key !== 'object' || key === null) return key
  return JSON.stringify(key, (_, part: unknown) =>
    typeof part === 'bigint' || typeof part === 'number' ? String(part) : part,
  )
}

function entriesOf(value: unknown): (readonly unknown[])[] | undefined {
  if (value instanceof Map) return [...value]
  if (Array.isArray(value)) return value.every((pair) => Array.isArray(pair) && pair.length === 2) ? value : undefined
  return isRecord(value) ? Object.entries(value) : undefined
}
