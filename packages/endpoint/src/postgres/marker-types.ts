// Most clients send parameters without types, and count on the server to know them from where they stand.
import { type DataType, findField, sameName, type StructType } from '@siltlake/core/internal'
import type { Expr } from '@siltlake/expr/internal'
import type { Assignment, Insert, Merge, RowChange, StatementContext } from '@siltlake/sql/internal'

type Types = Map<number, DataType>
/** Is shown an expression, and the type that its place asks for. */
type Visitor = (expr: Expr, wanted: DataType) => void

/** The operators whose operands have one type. */
const UNIFORM = new Set('= != < <= > >= <=> in between + - coalesce nullif least greatest'.split(' '))

/** By the markers' numbers. A marker that nothing gives a type is left out. */
export async function markerTypes(context: StatementContext): Promise<Types> {
  const { statement } = context.parsed
  const types: Types = new Map()
  const ask = async (query: Parameters<StatementContext['describeQuery']>[0]): Promise<void> => {
    for (const { name, type } of (await context.describeQuery(query)).parameters)
      if (type) types.set(Number(name), type)
  }
  if (statement.kind === 'SELECT') await ask(statement.query)
  else if (statement.kind === 'INSERT' && !statement.query.rows) await ask(statement.query.text)
  else if (statement.kind === 'CREATE TABLE' && statement.query) await ask(statement.query.text)
  else
    await visitPlaces(context, (expr, wanted) => {
      if (expr.kind === 'param' && !types.has(Number(expr.name))) types.set(Number(expr.name), wanted)
    })
  return types
}

/** Visits what has a type by its place in INSERT ... VALUES, UPDATE, DELETE or MERGE. */
export async function visitPlaces({ gate, parsed: { statement } }: StatementContext, visitor: Visitor): Promise<void> {
  const columns = async (name: readonly string[]): Promise<StructType> =>
    (await gate.pin(await gate.table(name, 'modify'))).schema
  if (statement.kind === 'INSERT' && statement.query.rows) typeValues(statement, await columns(statement.name), visitor)
  else if (statement.kind === 'UPDATE' || statement.kind === 'DELETE' || statement.kind === 'MERGE')
    typeChange(statement, await columns(statement.name), visitor)
}

function typeValues({ query, columns, partition }: Insert, schema: StructType, visitor: Visitor): void {
  if (columns === 'by name' || partition.length > 0) return
  const fields = columns?.map((name) => findField(schema, name)) ?? schema.fields
  for (const row of query.rows ?? []) row.forEach((cell, at) => visit(cell, fields[at]?.type, () => undefined, visitor))
}

function typeChange(statement: RowChange | Merge, schema: StructType, visitor: Visitor): void {
  const own = statement.alias ?? statement.name[statement.name.length - 1]
  const typeOf = (parts: readonly string[]): DataType | undefined =>
    typeAt(schema, parts.length > 1 && sameName(parts[0], own) ? parts.slice(1) : parts)
  const clauses =
    statement.kind === 'MERGE'
      ? [{ where: statement.on, values: [] }, ...statement.clauses]
      : [{ ...statement, values: statement.set }]
  for (const { where, values } of clauses) {
    if (where) visit(where.expr, { kind: 'boolean' }, typeOf, visitor)
    const assignments: readonly Assignment[] = 'allBut' in values ? [] : values
    for (const { column, value } of assignments) visit(value.expr, typeOf(column), typeOf, visitor)
  }
}

function typeAt(type: DataType | undefined, [first, ...rest]: readonly string[]): DataType | undefined {
  if (first === undefined) return type
  return type?.kind === 'struct' ? typeAt(findField(type, first)?.type, rest) : undefined
}

function visit(
  expr: Expr,
  wanted: DataType | undefined,
  typeOf: (parts: readonly string[]) => DataType | undefined,
  visitor: Visitor,
): void {
  if (wanted) visitor(expr, wanted)
  // A cast of text to a variant makes a string, and does not parse it.
  if (expr.kind === 'cast') visit(expr.of, expr.type.kind === 'variant' ? undefined : expr.type, typeOf, visitor)
  if (expr.kind !== 'call') return
  const named = UNIFORM.has(expr.name) ? expr.args.find((arg) => arg.kind === 'name') : undefined
  const shared = named && typeOf(named.parts)
  // What is added to a date is not a date.
  const isOffset = /^[-+]$/.test(expr.name) && /^(?:date|timestamp)/.test(shared?.kind ?? '')
  for (const arg of expr.args) visit(arg, isOffset ? undefined : shared, typeOf, visitor)
}
