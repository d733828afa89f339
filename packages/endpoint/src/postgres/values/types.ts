import { type DataType, decimalType, isNested, type SimpleKind } from '@siltlake/core/internal'

/** A row of `pg_type`. */
export interface PgType {
  readonly oid: number
  readonly name: string
  /** As `format_type` gives it. */
  readonly sqlName: string
  /** -1 if it varies. */
  readonly length: number
  readonly category: string
  readonly arrayOid: number
  /** What a parameter of this type becomes. */
  readonly delta: DataType
}

/** For the elements of an array. A decimal on its own has the digits that it needs. */
export const ANY_DECIMAL: DataType = decimalType(38, 18)

const ROWS: readonly (readonly [number, string, string, number, string, number, SimpleKind | 'decimal'])[] = [
  [16, 'bool', 'boolean', 1, 'B', 1000, 'boolean'],
  [17, 'bytea', 'bytea', -1, 'U', 1001, 'binary'],
  [21, 'int2', 'smallint', 2, 'N', 1005, 'short'],
  [23, 'int4', 'integer', 4, 'N', 1007, 'integer'],
  [20, 'int8', 'bigint', 8, 'N', 1016, 'long'],
  [700, 'float4', 'real', 4, 'N', 1021, 'float'],
  [701, 'float8', 'double precision', 8, 'N', 1022, 'double'],
  [1700, 'numeric', 'numeric', -1, 'N', 1231, 'decimal'],
  [25, 'text', 'text', -1, 'S', 1009, 'string'],
  [1082, 'date', 'date', 4, 'D', 1182, 'date'],
  [1114, 'timestamp', 'timestamp without time zone', 8, 'D', 1115, 'timestamp_ntz'],
  [1184, 'timestamptz', 'timestamp with time zone', 8, 'D', 1185, 'timestamp'],
  [3802, 'jsonb', 'jsonb', -1, 'U', 3807, 'variant'],
  [114, 'json', 'json', -1, 'U', 199, 'variant'],
  [19, 'name', 'name', 64, 'S', 1003, 'string'],
  [26, 'oid', 'oid', 4, 'N', 1028, 'long'],
  [1042, 'bpchar', 'character', -1, 'S', 1014, 'string'],
  [1043, 'varchar', 'character varying', -1, 'S', 1015, 'string'],
  [2950, 'uuid', 'uuid', 16, 'U', 2951, 'string'],
]

export const PG_TYPES: readonly PgType[] = ROWS.map(([oid, name, sqlName, length, category, arrayOid, kind]) => ({
  oid,
  name,
  sqlName,
  length,
  category,
  arrayOid,
  delta: kind === 'decimal' ? ANY_DECIMAL : { kind },
}))

export function typeNamed(name: string): PgType | undefined {
  return PG_TYPES.find((type) => type.name === name || type.sqlName === name)
}

/** The type that a column is sent as. */
export function resultType(type: DataType): PgType {
  if (type.kind !== 'variant' && isNested(type)) return typeNamed('json') as PgType
  const kind = type.kind === 'byte' ? 'short' : type.kind === 'void' ? 'string' : type.kind
  return PG_TYPES.find(({ delta }) => delta.kind === kind) as PgType
}

export function typeModifier(type: DataType): number {
  return type.kind === 'decimal' ? ((type.precision << 16) | type.scale) + 4 : -1
}
