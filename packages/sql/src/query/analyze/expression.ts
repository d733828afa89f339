// `expr` binds every expression. This file first replaces what only a query knows with parts that are already bound.
import { arrayType, type DataType, getOwn, sameName } from '@siltlake/core/internal'
import {
  bindPart,
  type Bound,
  callOf,
  checkNesting,
  display,
  type Expr,
  literal,
  paramLiteral,
  sqlTypeName,
  unitsOf,
} from '@siltlake/expr/internal'
import type { QueryExpr } from '../syntax/ast.ts'
import { queryCall } from '../syntax/duck-forms.ts'
import { bindCall } from './calls.ts'
import { asExpr, converted, invalidQuery, unsupported } from './plan.ts'
import { withoutQuantifier } from './quantified.ts'
import { constantOf, expandStar, findName, type Resolved, type Scope, unknownColumn } from './scope.ts'
import { bindSubquery } from './subqueries.ts'

/** Functions that SQL calls without parentheses, unless a column has the name. */
const BARE_FUNCTIONS = /^current_(?:date|timestamp)$/i
/** Functions whose arguments have one type, so that one shows the type of a marker. */
const ALIKE = new Set('= != < <= > >= <=> + - * / % in between like ilike rlike concat coalesce and or'.split(' '))

/** DuckDB's functions that take a lambda, by the names that `expr` has for them. */
const LAMBDA_FUNCTIONS: ReadonlyMap<string, string> = new Map([
  ...['list_transform', 'list_apply', 'array_transform'].map((name) => [name, 'transform'] as const),
  ...['list_filter', 'array_filter'].map((name) => [name, 'filter'] as const),
])

export async function resolveExpr(expr: Expr, scope: Scope, wanted?: DataType): Promise<Resolved> {
  const prepared = await prepare(typed(expr, wanted, scope), scope, [], 0)
  return { bound: bindPrepared(prepared, scope), label: display(prepared) }
}

export async function bindValue(expr: Expr, scope: Scope, wanted?: DataType): Promise<Bound> {
  return bindPrepared(await prepare(typed(expr, wanted, scope), scope, [], 0), scope)
}

export async function bindCondition(clause: string, expr: Expr, scope: Scope): Promise<Bound> {
  const bound = await bindValue(expr, scope, { kind: 'boolean' })
  if (bound.type.kind === 'boolean' || bound.type.kind === 'void') return converted(bound, { kind: 'boolean' })
  throw invalidQuery(
    `${clause} needs a boolean, not ${sqlTypeName(bound.type)}`,
    'DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN',
  )
}

/** Refuses the kinds of value that a clause cannot hold. */
export function checkPlace(
  clause: string,
  expr: Bound,
  scope: Scope,
  kinds = ['aggregate', 'window', 'generator'],
): void {
  const found = (['aggregate', 'window', 'generator'] as const).find(
    (kind) => kinds.includes(kind) && scope.analysis.contains(expr, kind),
  )
  if (found) throw invalidQuery(`${clause} cannot contain ${found} functions`, 'UNSUPPORTED_EXPR_FOR_OPERATOR')
}

/** One after another, so that the first mistake in the text is the one reported. */
export async function inOrder<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  for (const item of items) results.push(await work(item))
  return results
}

function bindPrepared(expr: Expr, { analysis, params }: Scope): Bound {
  return bindPart(expr, analysis.charColumns, { params, now: analysis.now })
}

function isOpenMarker(expr: Expr, { analysis, params }: Scope): expr is Expr & { kind: 'param' } {
  return expr.kind === 'param' && analysis.markerTypes !== undefined && getOwn(params, expr.name) === undefined
}

/** Notes the type that its place gives a marker without a value. */
function typed(expr: Expr, type: DataType | undefined, scope: Scope): Expr {
  const types = scope.analysis.markerTypes
  if (isOpenMarker(expr, scope) && type && type.kind !== 'void' && !types?.has(expr.name)) types?.set(expr.name, type)
  return expr
}

async function prepare(expr: Expr, scope: Scope, variables: readonly string[], depth: number): Promise<Expr> {
  checkNesting(depth)
  const inner = (child: Expr, bound = variables): Promise<Expr> => prepare(child, scope, bound, depth + 1)
  switch (expr.kind) {
    case 'literal':
    case 'star':
      return expr
    case 'param':
      if (!isOpenMarker(expr, scope)) return expr
      return asExpr(literal(scope.analysis.markerTypes?.get(expr.name) ?? { kind: 'void' }, null), display(expr))
    case 'name':
      return variables.some((name) => sameName(name, expr.parts[0])) ? expr : prepareName(expr, scope)
    case 'lambda':
      return { ...expr, of: await inner(expr.of, [...variables, ...expr.variables]) }
    case 'cast':
      return { ...expr, of: await inner(typed(expr.of, expr.type, scope)) }
    case 'field':
    case 'alias':
      return { ...expr, of: await inner(expr.of) }
    case 'call': {
      const plain =
        (await withoutQuantifier(expr, scope, (list, value) => bindList(list, value, scope))) ??
        (variables.length === 0 ? await overloaded(expr, scope) : undefined)
      if (plain) return inner(plain)
      if (variables.length === 0) await typeMarkers(expr, scope, inner)
      return {
        ...expr,
        args: (await inOrder(expr.args, (arg) => prepareArgument(arg, scope, inner))).flat(),
      }
    }
    case 'foreign': {
      if (expr.bound) return expr
      const node = expr.node as QueryExpr
      if (node.form === 'columns' || node.form === 'quantified') throw unsupported(`${expr.label} in this place`)
      if (node.form !== 'call') return asExpr(await bindSubquery(node, scope), expr.label)
      const name = LAMBDA_FUNCTIONS.get(node.name)
      // A second variable would be an index, which the two count differently.
      if (name && node.args.every((arg) => arg.kind !== 'lambda' || arg.variables.length === 1))
        return inner({ kind: 'call', name, args: node.args })
      const { bound, label } = await bindCall(node, scope)
      return asExpr(bound, label)
    }
  }
}

async function bindList(list: Expr, value: Expr, scope: Scope): Promise<Bound> {
  const wanted = isOpenMarker(list, scope) ? arrayType((await bindValue(value, scope)).type) : undefined
  return bindValue(list, scope, wanted)
}

/** A call that Spark has no such arguments for, with the meaning that DuckDB gives it. */
async function overloaded({ name, args }: Expr & { kind: 'call' }, scope: Scope): Promise<Expr | undefined> {
  if (args.length === 3 && /^(?:date_?diff|date_sub)$/.test(name)) return queryCall(name, ...args)
  const last = args.at(-1)
  if (name === 'date_add' && args.length === 2 && last?.kind === 'literal' && unitsOf(last.type))
    return callOf('+', ...args)
  if (args.length !== 1 || last?.kind !== 'name' || !/^len(?:gth)?$/.test(name)) return undefined
  return (await bindValue(last, scope)).type.kind === 'array' ? callOf('array_size', last) : undefined
}

function prepareName(expr: Expr & { kind: 'name' }, scope: Scope): Expr {
  const found = findName(scope, expr.parts)
  if (found) return { kind: 'foreign', ...found, name: expr.parts.at(-1) }
  const name = expr.parts.length === 1 ? expr.parts[0].toLowerCase() : ''
  if (BARE_FUNCTIONS.test(name)) return { kind: 'call', name, args: [] }
  const constant = constantOf(name, scope)
  if (constant !== undefined) return asExpr(paramLiteral(name, constant), `${name}()`)
  throw unknownColumn(expr.parts, scope.columns)
}

async function prepareArgument(arg: Expr, scope: Scope, inner: (child: Expr) => Promise<Expr>): Promise<Expr[]> {
  if (arg.kind !== 'star') return [await inner(arg)]
  const columns = expandStar(scope, arg.parts, arg.except)
  return columns.map(({ name, expr }) => ({ kind: 'foreign', label: name, name, bound: expr }))
}

async function typeMarkers(
  { name, args }: Expr & { kind: 'call' },
  scope: Scope,
  inner: (child: Expr) => Promise<Expr>,
): Promise<void> {
  if (!ALIKE.has(name) || !args.some((arg) => isOpenMarker(arg, scope))) return
  const other = args.find((arg) => !isOpenMarker(arg, scope) && arg.kind !== 'star')
  const type = other && bindPrepared(await inner(other), scope).type
  const isShift = (name === '+' || name === '-') && /^(?:date|timestamp)/.test(type?.kind ?? '')
  if (!isShift) for (const arg of args) typed(arg, type, scope)
}
