import { fromScalars } from '../column/build.ts'
import type { Batch } from '../column/column.ts'
import type { Scalar } from '../column/scalar.ts'
import { DeltaError } from '../errors.ts'
import { isRecord } from '../records.ts'
import { fieldIndex, formatPath, formatType } from '../schema/inspect.ts'
import type { ArrayType, DataType, MapType, StructType } from '../schema/types.ts'
import { didYouMean, quote } from '../text.ts'
import { hasTag } from '../values/brand.ts'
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

/** A value for a message. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return quote(value)
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'an invalid Date' : value.toISOString()
  if (Array.isArray(value)) return 'an array'
  if (value instanceof Uint8Array) return 'binary data'
  if (value instanceof Map) return 'a Map'
  if (typeof value === 'function') return 'a function'
  if (hasTag(value, 'Row')) return 'a row taken out of Arrow data'
  return isRecord(value) ? 'an object' : String(value).slice(0, 100)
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
  return type.kind === 'map' ? mapConverter(type, path) : exactConverter(type)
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

/** Arrays, and typed arrays other than bytes, such as a Float32Array of embeddings. */
export function isList(value: unknown): value is Iterable<unknown> {
  return (
    Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof Uint8Array || value instanceof DataView))
  )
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
