import { DeltaError } from '../errors.ts'
import { isRecord } from '../records.ts'
import { findField, formatPath } from '../schema/inspect.ts'
import {
  arrayType,
  checkDepth,
  type DataType,
  decimalType,
  field,
  mapType,
  MAX_PRECISION,
  type SimpleKind,
  structType,
  type StructType,
} from '../schema/types.ts'
import { Decimal } from '../values/decimal.ts'
import { describeValue, isList } from '../values/describe.ts'
import { PlainDate } from '../values/plain-date.ts'
import { Timestamp } from '../values/timestamp.ts'
import { Variant } from '../values/variant.ts'
import { memberNames, requireRow } from './from-values.ts'

type Path = readonly string[]
type Kind = DataType['kind']

/**
 * The columns that some rows have, in the order in which they first appear. A column that `known` has keeps that type
 * and spelling; any other gets the type of its values, which is `void` when they are all null.
 */
export function inferSchema(rows: readonly unknown[], known?: StructType): StructType {
  return inferStruct(Array.from(rows, requireRow), known, [])
}

function inferStruct(
  records: readonly Record<string, unknown>[],
  known: StructType | undefined,
  path: Path,
): StructType {
  const columns = new Map<string, { name: string; values: unknown[] }>()
  const bySpelling = new Map<string, unknown[]>()
  for (const record of records) {
    for (const name of memberNames(record, known)) {
      let values = bySpelling.get(name)
      if (!values) {
        const column = columns.get(name.toLowerCase()) ?? { name, values: [] }
        columns.set(name.toLowerCase(), column)
        bySpelling.set(name, (values = column.values))
      }
      if (record[name] !== undefined) values.push(record[name])
    }
  }
  const fields = [...columns.values()].flatMap(({ name, values }) => {
    const existing = known && findField(known, name)
    if (known && values.length === 0) return []
    return [field(existing?.name ?? name, inferType(values, existing?.type, [...path, name]))]
  })
  return structType(fields)
}

/** The type that holds these values: `known`, where given, extended by any struct fields that it lacks. */
export function inferType(all: readonly unknown[], known: DataType | undefined, path: Path): DataType {
  checkDepth(path.length)
  const values = all.filter((value) => value !== null && value !== undefined)
  if (known?.kind === 'void') known = undefined
  if (known && values.length === 0) return known
  const kind = known?.kind ?? commonKind(values, path)
  switch (kind) {
    case 'struct':
      return inferStruct(values.filter(isRecord), known as StructType | undefined, path)
    case 'array': {
      // Each container once, or one that holds itself twice would double at every level.
      const elements = [...new Set(values)].filter(isList).flatMap((list) => [...list])
      return arrayType(
        inferType(elements, known?.kind === 'array' ? known.elementType : undefined, [...path, 'element']),
      )
    }
    case 'map': {
      const entries = [...new Set(values)].flatMap((map): unknown[][] =>
        map instanceof Map ? [...map] : isRecord(map) ? Object.entries(map) : Array.isArray(map) ? map : [],
      )
      const given = known?.kind === 'map' ? known : undefined
      const side = (index: number, type: DataType | undefined, step: string): DataType =>
        inferType(
          entries.map((entry) => entry?.[index]),
          type,
          [...path, step],
        )
      return mapType(side(0, given?.keyType, 'key'), side(1, given?.valueType, 'value'))
    }
    case 'decimal':
      return known ?? holdingDecimal(values as Decimal[])
    default:
      return known ?? ({ kind } as DataType)
  }
}

function commonKind(values: readonly unknown[], path: Path): Kind {
  let common: Kind = 'void'
  for (const value of values) {
    const kind = kindOf(value)
    if (kind !== undefined && (common === 'void' || common === kind)) common = kind
    else {
      const column = formatPath(path)
      const fault = kind
        ? `mixes ${common} and ${kind} values; declare its type in a schema`
        : `holds ${describeValue(value)}, which has no Delta type`
      throw new DeltaError('INVALID_VALUE', `The column ${column} ${fault}`, { column, value: describeValue(value) })
    }
  }
  return common
}

const PRIMITIVE_KINDS: Partial<Record<string, SimpleKind>> = {
  number: 'double',
  bigint: 'long',
  string: 'string',
  boolean: 'boolean',
}

function kindOf(value: unknown): Kind | undefined {
  if (typeof value !== 'object') return PRIMITIVE_KINDS[typeof value]
  if (value instanceof Date) return 'timestamp'
  if (value instanceof Uint8Array) return 'binary'
  if (value instanceof Map) return 'map'
  if (value instanceof Timestamp) return value.utc ? 'timestamp' : 'timestamp_ntz'
  if (value instanceof PlainDate) return 'date'
  if (value instanceof Decimal) return 'decimal'
  if (value instanceof Variant) return 'variant'
  return isList(value) ? 'array' : isRecord(value) ? 'struct' : undefined
}

/** The widest precision, so that later and larger values of the same scale fit too. */
function holdingDecimal(values: readonly Decimal[]): DataType {
  const scale = values.reduce((most, value) => Math.max(most, value.scale), 0)
  return decimalType(MAX_PRECISION, Math.min(scale, MAX_PRECISION))
}
