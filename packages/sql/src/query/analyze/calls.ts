// Calls of aggregates, window functions, generators and DuckDB's own functions.
import { type DataType, getOwn, isIntegral } from '@siltlake/core/internal'
import { type Bound, checkOrderable, display, literal, paramLiteral, unitsOf } from '@siltlake/expr/internal'
import { castSql } from '../duck/types.ts'
import type { Emitter } from '../emit/emitter.ts'
import { intervalSql } from '../emit/native-time.ts'
import { sortable, type SortKey, sortSql } from '../emit/sorting.ts'
import type { FrameBound, Order, QueryCall, Window } from '../syntax/ast.ts'
import { AGGREGATES, type AggregateSite, WINDOW_FUNCTIONS } from './aggregates.ts'
import { bindDuckFunction } from './duck-functions.ts'
import { bindCondition, bindValue, checkPlace, inOrder, resolveExpr } from './expression.ts'
import { generatorColumns, isGenerator } from './generators.ts'
import { applied, invalidQuery, unsupported } from './plan.ts'
import { constantOf, expandStar, type Resolved, type Scope } from './scope.ts'

/** A clause of a call: its SQL, and the expressions in it. */
interface Clause {
  readonly args: readonly Bound[]
  sql(emit: (expr: Bound) => string): string
}

export async function bindCall(call: QueryCall, outer: Scope): Promise<Resolved> {
  const { name, distinct, over } = call
  const constant = call.args.length === 0 ? constantOf(name, outer) : undefined
  if (constant !== undefined) return { bound: paramLiteral(name, constant), label: `${name}()` }
  if (name === 'window' && outer.timeWindow) return { bound: outer.timeWindow, label: name }
  if (name === 'window') throw unsupported('window(...) outside the select list and GROUP BY of a FROM')
  if (name === 'identifier') throw unsupported('IDENTIFIER of anything but strings and :name parameters')
  const definition = getOwn(AGGREGATES, name) ?? getOwn(WINDOW_FUNCTIONS, name)
  const scope = definition && !over ? { ...outer, prefersAliases: false } : outer
  const resolved = await resolveArguments(call, scope)
  const args =
    name === 'grouping_id' && resolved.length === 0 ? await groupKeys(scope) : resolved.map(({ bound }) => bound)
  const filter = call.filter && ` FILTER (WHERE ${display(call.filter)})`
  const list = `${distinct ? 'DISTINCT ' : ''}${resolved.map(({ label }) => label).join(', ')}`
  const orders = call.orderBy?.map(({ expr, descending }) => `${display(expr)}${descending ? ' DESC' : ''}`)
  const within = orders ? ` WITHIN GROUP (ORDER BY ${orders.join(', ')})` : ''
  const label = `${name}(${list})${within}${filter ?? ''}${over ? ` OVER ${call.overText}` : ''}`
  if (isGenerator(name)) {
    const columns = generatorColumns(name, args, scope)
    if (columns.length > 1) throw unsupported(`${name} with several columns inside an expression`)
    return { bound: columns[0].expr, label: columns[0].name }
  }
  const site = await siteOf(call, scope)
  if (!definition) return { bound: await bindDuckFunction(call, args, site, scope), label }
  if (!over && !getOwn(AGGREGATES, name))
    throw invalidQuery(`${name} needs an OVER clause`, 'WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE')
  const [least, most, bind] = definition
  if (args.length < least || args.length > most)
    throw invalidQuery(`${name} does not take ${args.length} arguments`, 'WRONG_NUM_ARGS')
  for (const arg of args) checkPlace(name, arg, scope, over ? ['window', 'generator'] : undefined)
  return { bound: bind(args, site), label }
}

export async function resolveArguments({ name, args, distinct }: QueryCall, scope: Scope): Promise<Resolved[]> {
  const lists = await inOrder(args, async (arg): Promise<Resolved[]> => {
    if (arg.kind !== 'star') return [await resolveExpr(arg, scope)]
    if (name === 'count' && !distinct && arg.parts.length === 0)
      return [{ bound: literal({ kind: 'integer' }, 1), label: '1' }]
    return expandStar(scope, arg.parts, arg.except).map((column) => ({ bound: column.expr, label: column.name }))
  })
  return lists.flat()
}

async function groupKeys(scope: Scope): Promise<Bound[]> {
  const keys = await inOrder(scope.groupKeys ?? [], (key) => bindValue(key, { ...scope, groupKeys: undefined }))
  return [...new Map(keys.map((key) => [scope.analysis.keyOf(key), key])).values()]
}

function bindSort(orders: readonly Order[], scope: Scope): Promise<SortKey[]> {
  return inOrder(orders, async (order) => {
    const expr = await bindValue(order.expr, scope)
    checkOrderable('ORDER BY', expr.type)
    return { ...order, expr }
  })
}

async function siteOf(call: QueryCall, scope: Scope): Promise<AggregateSite> {
  const orderBy = await bindSort(call.orderBy ?? [], scope)
  const filter = call.filter && (await bindCondition('FILTER', call.filter, scope))
  const window = call.over && (await bindWindow(call.over, scope))
  const compute: AggregateSite['compute'] = (name, args, type, options = {}) => {
    const inCell = options.kind === 'scalar' ? undefined : scope.aggregateFilter
    const conditions = [inCell, filter, options.where].filter((condition) => condition !== undefined)
    const where = conditions.length > 0 ? [applied('and', ...conditions)] : []
    const order = options.unordered ? [] : orderBy
    const argSql = (sql: string, at: number): string => (at === options.sortsBy ? sortable(sql, args[at].type) : sql)
    const render = (emit: (expr: Bound) => string): string =>
      `${name}(${call.distinct || options.distinct ? 'DISTINCT ' : ''}${args.map(emit).map(argSql).join(', ')}${sortSql(order, emit)}` +
      `${options.skipsNulls ? ' IGNORE NULLS' : ''})${where.map((test) => ` FILTER (WHERE ${emit(test)})`).join('')}` +
      (window?.sql(emit) ?? '')
    const opaque = {
      kind: window ? 'window' : (options.kind ?? 'aggregate'),
      args: [...args, ...order.map(({ expr }) => expr), ...where, ...(window?.args ?? [])],
      sql: (out: Emitter) =>
        castSql(
          render((expr) => out.emit(expr)),
          type,
        ),
    } as const
    return scope.analysis.define(type, opaque, options.volatile ? undefined : render(() => '?'))
  }
  return {
    name: call.name,
    orderBy,
    compute,
    derive: (type, args, sql) =>
      scope.analysis.define(type, { kind: 'scalar', args, sql: (out) => sql(...args.map((arg) => out.emit(arg))) }),
    isWindow: window !== undefined,
    isDistinct: call.distinct === true,
    ignoreNulls: call.ignoreNulls === true,
  }
}

async function bindWindow(written: Window, scope: Scope): Promise<Clause> {
  const { partitionBy = [], orderBy = [], frame } = completed(written, scope)
  const partition = await inOrder(partitionBy, (expr) => bindValue(expr, scope))
  const sort = await bindSort(orderBy, scope)
  const [from, to] = await inOrder(frame ? [frame.from, frame.to] : [], (bound) => frameSql(bound, scope))
  return {
    args: [...partition, ...sort.map(({ expr }) => expr)],
    sql: (emit) =>
      ` OVER (${partition.length > 0 ? `PARTITION BY ${partition.map(emit).join(', ')}` : ''}${sortSql(sort, emit)}` +
      `${frame ? ` ${frame.unit} BETWEEN ${from} AND ${to}` : ''}${frame?.exclude ? ` EXCLUDE ${frame.exclude}` : ''})`,
  }
}

function completed(window: Window, { windows }: Scope): Window {
  for (let steps = 0; window.base !== undefined; steps++) {
    const base = windows?.get(window.base.toLowerCase())
    if (!base || steps > (windows?.size ?? 0))
      throw invalidQuery(`There is no window ${window.base}`, 'MISSING_WINDOW_SPECIFICATION')
    const { partitionBy = base.partitionBy, orderBy = base.orderBy, frame = base.frame } = window
    window = { base: base.base, partitionBy, orderBy, frame }
  }
  return window
}

async function frameSql({ words, offset }: FrameBound, scope: Scope): Promise<string> {
  if (!offset) return words
  const bound = await bindValue(offset, scope, { kind: 'long' })
  const amount = bound.op === 'literal' && bound.value !== null ? amountSql(bound.type, bound) : undefined
  if (amount === undefined)
    throw invalidQuery('The bound of a window must be a constant number or interval', 'INVALID_SQL_SYNTAX')
  return `${amount} ${words}`
}

function amountSql(type: DataType, bound: Bound & { op: 'literal' }): string | undefined {
  if (unitsOf(type)) return intervalSql(bound.value)
  if (type.kind === 'decimal') return (applied('string', bound) as typeof bound).value as string
  return isIntegral(type) || Number.isFinite(bound.value) ? (bound.value as number).toString() : undefined
}
