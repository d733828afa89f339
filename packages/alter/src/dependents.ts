import { DeltaError, FIELD_KEYS, formatPath, quote, type StructType } from '@siltlake/core/internal'
import { bind, type Bound } from '@siltlake/expr/internal'
import { constraintsOf, type TableLayout } from '@siltlake/log/internal'
import { startsWith } from './column-path.ts'

/** Functions whose result does not depend on what is inside their argument. */
const SHALLOW = new Set(['isnull', 'size', 'cardinality', 'array_size'])

/**
 * Refuses a change to a column that a constraint or a generated column uses: the rows that exist were checked or
 * computed under the old meaning. Only the rules that `remaining` still has count.
 */
export function checkUnused(layout: TableLayout, path: readonly string[], verb: string, remaining?: StructType): void {
  checkRules(layout, remaining ?? layout.schema, path, verb, (expr) => uses(expr, path, false))
}

/** The same for a struct as one value, whose fields may still be used by name. */
export function checkUnusedWhole(layout: TableLayout, path: readonly string[], verb: string): void {
  const unnamedField = [...path, '']
  checkRules(layout, layout.schema, path, verb, (expr) => uses(expr, unnamedField, false))
}

function checkRules(
  { schema, properties }: TableLayout,
  remaining: StructType,
  path: readonly string[],
  verb: string,
  isAffected: (expr: Bound) => boolean,
): void {
  const column = formatPath(path)
  const isUsedBy = (sql: string): boolean => isAffected(bind(sql, schema))
  for (const { name, sql } of constraintsOf({ schema: remaining, properties })) {
    if (!isUsedBy(sql)) continue
    const message = `Cannot ${verb} ${column}: the constraint ${quote(name)} uses it, in ${quote(sql)}. Drop the constraint first`
    throw new DeltaError('INVALID_SCHEMA', message, { column, constraint: name })
  }
  for (const { name, metadata } of remaining.fields) {
    const sql = metadata[FIELD_KEYS.generatedAs]
    if (typeof sql !== 'string' || !isUsedBy(sql)) continue
    const message = `Cannot ${verb} ${column}: the generated column ${quote(name)} uses it, in ${quote(sql)}`
    throw new DeltaError('INVALID_SCHEMA', message, { column })
  }
}

function uses(expr: Bound, path: readonly string[], shallow: boolean): boolean {
  if (expr.op === 'lambda') return uses(expr.body, path, false)
  const read = pathOf(expr)
  if (read && (startsWith(read, path) || (!shallow && startsWith(path, read)))) return true
  if (expr.op !== 'call') return false
  if (!read) return expr.args.some((arg) => uses(arg, path, SHALLOW.has(expr.name)))
  const [of, index] = expr.args
  const readsKeys = of.type.kind === 'map' && startsWith(path, [...read.slice(0, -1), 'key'])
  return readsKeys || uses(of, path, true) || uses(index, path, false)
}

/** The part of the schema that an expression picks out, if that is all it does. */
function pathOf(expr: Bound): readonly string[] | undefined {
  if (expr.op === 'column') return expr.path
  if (expr.op !== 'call' || (expr.name !== '.' && expr.name !== '[]')) return undefined
  const [of, member] = expr.args
  const parent = pathOf(of)
  if (!parent) return undefined
  if (of.type.kind === 'map') return [...parent, 'value']
  const inside = of.type.kind === 'array' ? [...parent, 'element'] : parent
  return expr.name === '.' && member.op === 'literal' ? [...inside, member.value as string] : inside
}
