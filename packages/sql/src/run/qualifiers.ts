// SQL may put a table's alias, or any end of its full name, before a column. The table operations take less.
import { DeltaError, findField, formatPath, sameName, type StructType } from '@siltlake/core/internal'
import type { Expr } from '@siltlake/expr/internal'
import type { Name, RowChange, Target } from '../syntax/statements.ts'
import { type Edit, expressionText, type Fragment, quoteName } from '../syntax/text.ts'

export function aliasOf({ name, alias }: Target): string {
  return alias ?? name[name.length - 1]
}

/** The target for a FROM clause, with its schema, so that no CTE is taken for it. */
export function targetText(target: Target, currentSchema: string): string {
  const { name } = target
  return `${quoteName(...(name.length === 1 ? [currentSchema] : []), ...name)} AS ${quoteName(aliasOf(target))}`
}

/** How many parts at the start of a path name the table. */
function qualifierLength(path: Name, target: Target, schema: StructType | undefined): number {
  const isColumn = (name: string | undefined): boolean =>
    name !== undefined && (!schema || findField(schema, name) !== undefined)
  const names = target.alias === undefined ? target.name : [target.alias]
  const fits = (length: number): boolean =>
    length <= names.length &&
    isColumn(path[length]) &&
    names.slice(-length).every((name, at) => sameName(name, path[at]))
  return [3, 2, 1].find(fits) ?? 0
}

/** The name of the column to assign, as the table operations take it. */
export function assignedKey(path: Name, target: Target, schema: StructType | undefined): string {
  const bare = path.slice(qualifierLength(path, target, schema))
  // An unquoted `a.b` would mean the column of that very name, if there is one.
  return bare.length === 1 && schema && findField(schema, bare[0]) ? bare[0] : quoteName(...bare)
}

/** Edits that take away the qualifier from each column's name, but for the last `kept` parts of it. */
export function qualifierEdits(fragment: Fragment, target: Target, schema: StructType | undefined, kept = 0): Edit[] {
  return fragment.names.flatMap((tokens) => {
    const path = tokens.map(({ text }) => text)
    const length = qualifierLength(path, target, schema) - kept
    if (length <= 0 || hasVariable(fragment.expr, path[0])) return []
    return [{ start: tokens[0].start, end: tokens[length].start, text: '' }]
  })
}

/** An expression over one table's bare columns. */
export function plainExpression(fragment: Fragment, target: Target, schema: StructType): string {
  if (fragment.subqueries.length > 0)
    throw new DeltaError('UNSUPPORTED_FEATURE', 'A subquery can stand in DELETE, UPDATE and MERGE, but not here')
  return expressionText(fragment, qualifierEdits(fragment, target, schema))
}

export function newValues(
  statement: RowChange,
  schema: StructType,
  text: (value: Fragment) => string,
): Record<string, string> {
  return assignments(statement.set.map(({ column, value }) => [assignedKey(column, statement, schema), text(value)]))
}

export function assignments(pairs: readonly (readonly [key: string, sql: string])[]): Record<string, string> {
  const repeated = pairs.find(([key], at) => pairs.findIndex(([other]) => sameName(key, other)) < at)
  if (!repeated) return Object.fromEntries(pairs)
  const column = repeated[0].startsWith('`') ? repeated[0] : formatPath([repeated[0]])
  throw new DeltaError('INVALID_ARGUMENT', `${column} is assigned more than once`, { column })
}

function hasVariable(expr: Expr, name: string): boolean {
  if (expr.kind === 'lambda' && expr.variables.some((variable) => sameName(variable, name))) return true
  return expr.kind === 'call'
    ? expr.args.some((arg) => hasVariable(arg, name))
    : 'of' in expr && hasVariable(expr.of, name)
}
