// Functions that give several rows. Each column is one array, and DuckDB unnests them side by side.
import { arrayType, type DataType, mapType } from '@siltlake/core/internal'
import { bindPart, type Bound, literal, type NamedExpr, sqlTypeName } from '@siltlake/expr/internal'
import { applied, asExpr, invalidQuery, member, NO_COLUMNS } from './plan.ts'
import type { Scope } from './scope.ts'

const GENERATORS = /^(?:(?:explode|posexplode|inline|variant_explode|stack|json_tuple)(?:_outer)?|unnest)$/
const INTEGER: DataType = { kind: 'integer' }
const STRING: DataType = { kind: 'string' }
const VARIANT: DataType = { kind: 'variant' }
const MOST_STACKED_ROWS = 10_000

const SPECIAL = new Map([
  ['stack', { takes: `a constant number of rows up to ${MOST_STACKED_ROWS}, then values`, arrays: stacked }],
  ['json_tuple', { takes: 'a string, then constant keys without quotes in them', arrays: jsonMembers }],
  ['variant_explode', { takes: 'one VARIANT', arrays: variantMembers }],
])

export function isGenerator(name: string): boolean {
  return GENERATORS.test(name)
}

export function generatorColumns(name: string, args: readonly Bound[], { analysis }: Scope): NamedExpr[] {
  const own = SPECIAL.get(name.replace(/_outer$/, ''))
  const columns = own ? own.arrays(args) : args.length === 1 ? arraysOf(name, args[0]) : undefined
  if (!columns) {
    const wanted = own?.takes ?? (name.startsWith('inline') ? 'one array of structs' : 'one array or map')
    const given = args.map(({ type }) => sqlTypeName(type)).join(', ') || 'nothing'
    throw invalidQuery(`${name} takes ${wanted}, not ${given}`, 'DATATYPE_MISMATCH')
  }
  const unnested = (array: Bound, type: DataType, list: (sql: string) => string): Bound =>
    analysis.define(type, {
      kind: 'generator',
      args: [array],
      sql(out) {
        const sql = out.emit(array)
        return `unnest(${name.endsWith('_outer') ? `CASE WHEN len(${sql}) > 0 THEN ${list(sql)} ELSE [NULL] END` : list(sql)})`
      },
    })
  const values = columns.map(({ name: label, expr }) => ({
    name: label,
    expr: unnested(expr, expr.type.kind === 'array' ? expr.type.elementType : expr.type, (sql) => sql),
  }))
  if (!/^(?:pos|variant)/.test(name)) return values
  const counted = columns[columns.length - 1].expr
  return [{ name: 'pos', expr: unnested(counted, INTEGER, (sql) => `range(len(${sql}))::INTEGER[]`) }, ...values]
}

function stacked([count, ...values]: readonly Bound[]): NamedExpr[] | undefined {
  const rows = count?.op === 'literal' && count.type.kind === 'integer' ? (count.value as number) : 0
  if (!(rows > 0 && rows <= MOST_STACKED_ROWS) || values.length === 0) return undefined
  const width = Math.ceil(values.length / rows)
  return Array.from({ length: width }, (_, column) => {
    const cells = Array.from(
      { length: rows },
      (__, row) => values[row * width + column] ?? literal({ kind: 'void' }, null),
    )
    return { name: `col${column}`, expr: applied('array', ...cells) }
  })
}

function jsonMembers([json, ...keys]: readonly Bound[]): NamedExpr[] | undefined {
  const names = keys.map((key) => (key.op === 'literal' && typeof key.value === 'string' ? key.value : ''))
  if (names.length === 0 || json.type.kind !== 'string' || !names.every((key) => /^[^'?*]+$/.test(key)))
    return undefined
  return names.map((key, at) => ({
    name: `c${at}`,
    expr: applied('array', applied('get_json_object', json, literal(STRING, `$['${key}']`))),
  }))
}

function variantMembers(args: readonly Bound[]): NamedExpr[] | undefined {
  if (args.length !== 1 || args[0].type.kind !== 'variant') return undefined
  const [members, items] = [mapType(STRING, VARIANT), arrayType(VARIANT)].map((type) =>
    bindPart({ kind: 'cast', of: asExpr(args[0]), type, lenient: true }, NO_COLUMNS),
  )
  return [
    { name: 'key', expr: applied('map_keys', members) },
    { name: 'value', expr: applied('coalesce', applied('map_values', members), items) },
  ]
}

function arraysOf(name: string, arg: Bound): NamedExpr[] | undefined {
  const { type } = arg
  if (name.startsWith('inline')) {
    if (type.kind !== 'array' || type.elementType.kind !== 'struct') return undefined
    return type.elementType.fields.map((field) => ({ name: field.name, expr: member(arg, field.name) }))
  }
  if (type.kind === 'map') return ['key', 'value'].map((part) => ({ name: part, expr: applied(`map_${part}s`, arg) }))
  const array = type.kind === 'void' ? literal(arrayType(type), null) : arg
  return array.type.kind === 'array' ? [{ name: name === 'unnest' ? name : 'col', expr: array }] : undefined
}
