import { type DataType, field, formatPath, isTimestamp, type StructType } from '@siltlake/core/internal'

export const VOID: DataType = { kind: 'void' }
export const BOOLEAN: DataType = { kind: 'boolean' }
export const BYTE: DataType = { kind: 'byte' }
export const SHORT: DataType = { kind: 'short' }
export const INTEGER: DataType = { kind: 'integer' }
export const LONG: DataType = { kind: 'long' }
export const FLOAT: DataType = { kind: 'float' }
export const DOUBLE: DataType = { kind: 'double' }
export const STRING: DataType = { kind: 'string' }
export const BINARY: DataType = { kind: 'binary' }
export const DATE: DataType = { kind: 'date' }
export const TIMESTAMP: DataType = { kind: 'timestamp' }
export const TIMESTAMP_NTZ: DataType = { kind: 'timestamp_ntz' }

export const INTERVAL_UNITS = ['YEAR', 'MONTH', 'DAY', 'HOUR', 'MINUTE', 'SECOND'] as const
export const [YEAR, MONTH, DAY, HOUR, MINUTE, SECOND] = [0, 1, 2, 3, 4, 5]

/** The largest and smallest unit, as positions in `INTERVAL_UNITS`. YEAR to SECOND is Spark's calendar interval. */
export interface IntervalUnits {
  readonly from: number
  readonly to: number
}

/** A year-month interval has only months, and a day-time interval only microseconds. */
export type Interval = readonly [months: number, days: number, micros: bigint]

const INTERVAL_FIELDS = [field('months', INTEGER), field('days', INTEGER), field('micros', LONG)]

/** Delta has no intervals. Inside an expression one is a marked struct, which every column kernel can carry. */
export function intervalType(from: number, to: number): DataType {
  const type: StructType & { units: IntervalUnits } = { kind: 'struct', fields: INTERVAL_FIELDS, units: { from, to } }
  return type
}

export function unitsOf(type: DataType): IntervalUnits | undefined {
  return (type as { units?: IntervalUnits }).units
}

export function intervalKind(type: DataType): 'year-month' | 'day-time' | 'calendar' | undefined {
  const units = unitsOf(type)
  return units && (units.to <= MONTH ? 'year-month' : units.from >= DAY ? 'day-time' : 'calendar')
}

/** The type itself when it is a struct and no interval. */
export function asStruct(type: DataType): StructType | undefined {
  return type.kind === 'struct' && !unitsOf(type) ? type : undefined
}

export function isDatetime(type: DataType): boolean {
  return type.kind === 'date' || isTimestamp(type)
}

export function isAtomic(type: DataType): boolean {
  return type.kind !== 'array' && type.kind !== 'map' && !asStruct(type)
}

export function unitsText({ from, to }: IntervalUnits): string {
  return from === to ? INTERVAL_UNITS[from] : `${INTERVAL_UNITS[from]} TO ${INTERVAL_UNITS[to]}`
}

const SQL_NAMES: Readonly<Record<string, string>> = {
  byte: 'tinyint',
  short: 'smallint',
  integer: 'int',
  long: 'bigint',
}

/** The type as Spark spells it, such as `array<bigint>`. */
export function sqlTypeName(type: DataType): string {
  const units = unitsOf(type)
  if (units) return intervalKind(type) === 'calendar' ? 'interval' : `interval ${unitsText(units).toLowerCase()}`
  switch (type.kind) {
    case 'decimal':
      return `decimal(${type.precision},${type.scale})`
    case 'array':
      return `array<${sqlTypeName(type.elementType)}>`
    case 'map':
      return `map<${sqlTypeName(type.keyType)},${sqlTypeName(type.valueType)}>`
    case 'struct':
      return `struct<${type.fields.map((f) => `${/^\w+$/.test(f.name) ? f.name : formatPath([f.name])}:${sqlTypeName(f.type)}`).join(',')}>`
    default:
      return SQL_NAMES[type.kind] ?? type.kind
  }
}

/** Equal but for nullability and metadata. */
export function sameSqlType(a: DataType, b: DataType): boolean {
  return a === b || (a.kind === b.kind && sqlTypeName(a) === sqlTypeName(b))
}
