import { Decimal, PlainDate, Timestamp, Variant } from 'siltlake'

/** A value as Spark SQL. A `number` is a DOUBLE, which an INSERT or a CAST narrows to the column's type. */
export function literal(value: unknown): string {
  if (value === null) return 'NULL'
  if (typeof value === 'boolean') return String(value)
  if (typeof value === 'bigint') return `${value}L`
  if (typeof value === 'number') return `double('${Object.is(value, -0) ? '-0.0' : value}')`
  if (typeof value === 'string') return /^[\w ]*$/.test(value) ? `'${value}'` : `string(${literal(Buffer.from(value))})`
  if (value instanceof Uint8Array) return `X'${Buffer.from(value).toString('hex')}'`
  if (value instanceof Decimal) return `${value.toString()}BD`
  if (value instanceof PlainDate) return `DATE'${value.toString()}'`
  if (value instanceof Timestamp) return `${value.utc ? 'TIMESTAMP' : 'TIMESTAMP_NTZ'}'${value.toString()}'`
  if (value instanceof Variant) throw new Error('A VARIANT has no literal; insert parse_json(...) with spark.sql')
  if (Array.isArray(value)) return `array(${literals(value)})`
  if (value instanceof Map) return `map(${literals([...value].flat())})`
  return `named_struct(${literals(Object.entries(value as object).flat())})`
}

export function literals(values: readonly unknown[]): string {
  return values.map(literal).join(', ')
}

export function identifiers(names: readonly string[]): string {
  return names.map((name) => `\`${name.replaceAll('`', '``')}\``).join(', ')
}
