// Functions that give several rows. Each column is one array, and DuckDB unnests them side by side.
import { arrayType, type DataType } from '@siltlake/core/internal'
import { type Bound, literal, type NamedExpr, sqlTypeName } from '@siltlake/expr/internal'
import { applied, invalidQuery, member } from './plan.ts'
import type { Scope } from './scope.ts'

const GENERATORS = /^(?:(?:explode|posexplode|inline)(?:_outer)?|unnest)$/
const INTEGER: DataType = { kind: 'integer' }

export function isGenerator(name: string): boolean {
  return GENERATORS.test(name)
}

export function generatorColumns(name: string, args: readonly Bound[], { analysis }: Scope): NamedExpr[] {
  const columns = args.length === 1 ? arraysOf(name, args[0]) : undefined
  if (!columns) {
    const wanted = name.startsWith('inline') ? 'one array of structs' : 'one array or map'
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
  if (!name.startsWith('pos')) return values
  return [
    { name: 'pos', expr: unnested(columns[0].expr, INTEGER, (sql) => `range(len(${sql}))::INTEGER[]`) },
    ...values,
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
