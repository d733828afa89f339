// How Delta's types lie in DuckDB. A VARIANT is its two binaries, so that no value passes through DuckDB's own VARIANT.
import type { LogicalType } from '@duckdb/node-bindings'
import { arrayType, type DataType, decimalType, DeltaError, field, mapType, structType } from '@siltlake/core/internal'
import { duck } from './bindings.ts'

const BOOLEAN: DataType = { kind: 'boolean' }
const VARIANT_PARTS = structType(['metadata', 'value'].map((name) => field(name, { kind: 'binary' })))

const SIMPLE = {
  boolean: 'BOOLEAN',
  byte: 'TINYINT',
  short: 'SMALLINT',
  integer: 'INTEGER',
  long: 'BIGINT',
  float: 'FLOAT',
  double: 'DOUBLE',
  string: 'VARCHAR',
  binary: 'BLOB',
  date: 'DATE',
  timestamp: 'TIMESTAMPTZ',
  timestamp_ntz: 'TIMESTAMP',
} as const

type Simple = keyof typeof SIMPLE

/** The Delta types that hold DuckDB's other types exactly. */
const HOLDERS: Readonly<Record<string, DataType>> = {
  UTINYINT: { kind: 'short' },
  USMALLINT: { kind: 'integer' },
  UINTEGER: { kind: 'long' },
  UBIGINT: decimalType(20, 0),
  HUGEINT: decimalType(38, 0),
  UHUGEINT: decimalType(38, 0),
  TIMESTAMP_TZ: { kind: 'timestamp' },
  TIMESTAMP_S: { kind: 'timestamp_ntz' },
  TIMESTAMP_MS: { kind: 'timestamp_ntz' },
  SQLNULL: { kind: 'void' },
  ...Object.fromEntries(
    'UUID ENUM TIME TIME_NS TIME_TZ BIT BIGNUM INTERVAL TIMESTAMP_NS TIMESTAMP_TZ_NS'
      .split(' ')
      .map((name) => [name, { kind: 'string' }]),
  ),
  ...Object.fromEntries(Object.entries(SIMPLE).map(([kind, name]) => [name, { kind } as DataType])),
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`
}

/** The type without what DuckDB or Parquet lack: VARIANT, void, empty structs, and blank or repeated field names. */
export function plainType(type: DataType): DataType {
  switch (type.kind) {
    case 'void':
      return BOOLEAN
    case 'variant':
      return VARIANT_PARTS
    case 'array':
      return arrayType(plainType(type.elementType))
    case 'map':
      return mapType(plainType(type.keyType), plainType(type.valueType))
    case 'struct': {
      const names = new Set(type.fields.map(({ name }) => name.toLowerCase()))
      const usable = names.size === type.fields.length && [...names].every((name) => name && !name.includes('\0'))
      const fields = type.fields.map((f, index) => field(usable ? f.name : `f${index}`, plainType(f.type)))
      return structType(fields.length > 0 ? fields : [field('empty', BOOLEAN)])
    }
    default:
      return type
  }
}

/** The names that a struct's fields have in DuckDB. */
export function memberNames(type: DataType): string[] {
  const plain = plainType(type)
  return plain.kind === 'struct' ? plain.fields.map(({ name }) => name) : []
}

export function typeSql(type: DataType): string {
  const plain = plainType(type)
  switch (plain.kind) {
    case 'decimal':
      return `DECIMAL(${plain.precision},${plain.scale})`
    case 'array':
      return `${typeSql(plain.elementType)}[]`
    case 'map':
      return `MAP(${typeSql(plain.keyType)}, ${typeSql(plain.valueType)})`
    case 'struct':
      return `STRUCT(${plain.fields.map((f) => `${quoteName(f.name)} ${typeSql(f.type)}`).join(', ')})`
    default:
      return SIMPLE[plain.kind as Simple]
  }
}

export function castSql(sql: string, type: DataType): string {
  return `CAST(${sql} AS ${typeSql(type)})`
}

/** Between the two kinds of timestamp, in UTC and without DuckDB's slow calendar. */
export function fromMicros(micros: string, type: DataType): string {
  return `${type.kind === 'timestamp' ? 'make_timestamptz' : 'make_timestamp'}(${micros})`
}

export function logicalType(type: DataType): LogicalType {
  const plain = plainType(type)
  switch (plain.kind) {
    case 'decimal':
      return duck.create_decimal_type(plain.precision, plain.scale)
    case 'array':
      return duck.create_list_type(logicalType(plain.elementType))
    case 'map':
      return duck.create_map_type(logicalType(plain.keyType), logicalType(plain.valueType))
    case 'struct':
      return duck.create_struct_type(
        plain.fields.map((f) => logicalType(f.type)),
        memberNames(plain),
      )
    case 'timestamp':
      return duck.create_logical_type(duck.Type.TIMESTAMP_TZ)
    default:
      return duck.create_logical_type(duck.Type[SIMPLE[plain.kind as Exclude<Simple, 'timestamp'>]])
  }
}

/** The type to which a value that DuckDB makes can be cast without loss. */
export function deltaType(type: LogicalType): DataType {
  const name = duck.Type[duck.get_type_id(type)]
  switch (name) {
    case 'DECIMAL':
      return decimalType(duck.decimal_width(type), duck.decimal_scale(type))
    case 'LIST':
      return arrayType(deltaType(duck.list_type_child_type(type)))
    case 'ARRAY':
      return arrayType(deltaType(duck.array_type_child_type(type)))
    case 'MAP':
      return mapType(deltaType(duck.map_type_key_type(type)), deltaType(duck.map_type_value_type(type)))
    case 'STRUCT':
      return structType(
        Array.from({ length: duck.struct_type_child_count(type) }, (_, at) =>
          field(
            duck.struct_type_child_name(type, at) || `col${at + 1}`,
            deltaType(duck.struct_type_child_type(type, at)),
          ),
        ),
      )
  }
  if (HOLDERS[name]) return HOLDERS[name]
  throw new DeltaError('UNSUPPORTED_TYPE', `DuckDB's type ${name} has no exact form among Delta's types`)
}

/** The bytes of one decimal in a vector. */
export function decimalWidth(precision: number): number {
  return precision <= 4 ? 2 : precision <= 9 ? 4 : precision <= 18 ? 8 : 16
}
