import { type DataType, isIntegral, sameName, someType } from '@siltlake/core/internal'
import {
  allOf,
  type Bound,
  checkOrderable,
  childrenOf,
  type Expr,
  type NamedExpr,
  outputName,
  sqlTypeName,
} from '@siltlake/expr/internal'
import type { SortKey } from '../emit/sorting.ts'
import type { Item, Query, QueryCall, QueryExpr, Select } from '../syntax/ast.ts'
import { argumentsOf } from '../syntax/calls.ts'
import { type Block, blockPlan, type Groups } from './block.ts'
import { resolveArguments } from './calls.ts'
import { expandColumns } from './columns.ts'
import { bindCondition, bindValue, checkPlace, inOrder, resolveExpr } from './expression.ts'
import { planFrom } from './from.ts'
import { generatorColumns, isGenerator } from './generators.ts'
import { idsIn, invalidQuery, type Plan, unsupported } from './plan.ts'
import { expandStar, innerScope, type Scope, unknownColumn } from './scope.ts'
import { withTimeWindow } from './time-window.ts'

/** The clauses that follow a query's body. */
export type Tail = Pick<Query, 'orderBy' | 'limit' | 'offset'>

export async function planSelect(select: Select, tail: Tail, outer: Scope): Promise<Plan> {
  const from = select.from && (await planFrom(select.from, outer))
  const [rows, scope] = (from && (await withTimeWindow(from, select, outer))) ?? [from, outer]
  return selectFrom(rows, select, tail, scope)
}

export async function selectFrom(from: Plan | undefined, select: Select, tail: Tail, outer: Scope): Promise<Plan> {
  const { analysis } = outer
  const groupKeys = typeof select.groupBy === 'object' ? select.groupBy.keys : undefined
  const input = {
    ...innerScope(outer, from?.columns),
    windows: select.windows,
    groupKeys,
    timeWindow: outer.timeWindow,
  }
  const where = select.where && (await bindWhere(select.where, input))
  if (where) checkPlace('WHERE', where, input)
  const outputs: NamedExpr[] = []
  const scope = { ...input, aliases: outputs }
  for (const item of select.items)
    for (const output of await bindItem(item, { ...scope, repeatsAliases: true })) outputs.push(output)
  if (select.items.filter(({ expr }) => generatorCall(expr)).length > 1)
    throw unsupported('More than one generator in a select list (use LATERAL VIEW)')
  const grouped = select.groupBy && (await bindGroups(select.groupBy, outputs, scope))
  const after = { ...scope, prefersAliases: true }
  const having = select.having && (await bindCondition('HAVING', select.having, havingScope(after, grouped)))
  const qualify = select.qualify && (await bindCondition('QUALIFY', select.qualify, scope))
  const distinctOn = select.distinctOn && (await inOrder(select.distinctOn, (key) => bindKey(key, outputs, after)))
  const orderBy = await bindOrder(tail, outputs, after)
  const results = [...outputs, ...orderBy].map(({ expr }) => expr).concat(having ?? [], qualify ?? [], distinctOn ?? [])
  const aggregates = having !== undefined || results.some((expr) => analysis.contains(expr, 'aggregate'))
  const has = (kind: 'generator' | 'window'): boolean => results.some((expr) => analysis.contains(expr, kind))
  // Spark has the window see the generated rows, and DuckDB the rows before.
  if (has('generator') && has('window')) throw unsupported('A generator beside a window function (use LATERAL VIEW)')
  const groups = grouped ?? (aggregates ? { keys: [] } : undefined)
  if (groups) for (const expr of results) checkGrouped(expr, groups, scope)
  if (select.distinct) for (const { expr } of outputs) checkComparable('DISTINCT', expr.type)
  const metadataOf = (expr: Bound): Plan['columns'][number]['metadata'] =>
    expr.op === 'column' && expr.path.length === 1
      ? from?.columns.find(({ id }) => id === expr.path[0])?.metadata
      : undefined
  const items = outputs.map(({ name, expr }) => ({
    column: analysis.column({ name, type: expr.type, metadata: metadataOf(expr) }),
    expr,
  }))
  const [limit, offset] = [await bindCount('LIMIT', tail.limit, outer), await bindCount('OFFSET', tail.offset, outer)]
  const block: Block = { items, from, where, groups, having, qualify, distinctOn, orderBy, limit, offset }
  return blockPlan({ ...block, distinct: select.distinct })
}

/** Two VARIANTs with one value may have other bytes. */
export function checkComparable(what: string, type: DataType): void {
  if (someType(type, ({ kind }) => kind === 'variant'))
    throw invalidQuery(`${what} cannot compare values of type ${sqlTypeName(type)}`, 'DATATYPE_MISMATCH')
}

/** A condition with COLUMNS must hold for each of them. */
async function bindWhere(where: Expr, scope: Scope): Promise<Bound> {
  const parts = await inOrder(argumentsOf(where, 'and') ?? [where], (part) => expandColumns(part, scope))
  if (parts.every((part) => !part)) return bindCondition('WHERE', where, scope)
  const tests = (argumentsOf(where, 'and') ?? [where]).flatMap((part, at) => parts[at]?.map(({ expr }) => expr) ?? part)
  return allOf(await inOrder(tests, (test) => bindCondition('WHERE', test, scope)))
}

async function bindItem({ expr, aliases, replacements = [], renames = [] }: Item, scope: Scope): Promise<NamedExpr[]> {
  if (expr.kind === 'star') {
    const columns = expandStar(scope, expr.parts, expr.except)
    for (const [replacement] of await inOrder(replacements, (item) => bindItem(item, scope))) {
      columns[positionOf(replacement.name, columns)] = replacement
    }
    const names = new Map(renames.map(([from, to]) => [positionOf(from, columns), to]))
    return columns.map((column, at) => ({ ...column, name: names.get(at) ?? column.name }))
  }
  const columns = await bindColumns(expr, scope)
  if (aliases && aliases.length !== columns.length)
    throw invalidQuery(`${aliases.length} names were given for ${columns.length} columns`, 'UDTF_ALIAS_NUMBER_MISMATCH')
  return columns.map((column, at) => ({ ...column, name: aliases?.[at] ?? column.name }))
}

function positionOf(wanted: string, columns: readonly NamedExpr[]): number {
  const at = columns.findIndex(({ name }) => sameName(name, wanted))
  if (at < 0) throw unknownColumn([wanted], columns)
  return at
}

function generatorCall(expr: Expr): QueryCall | undefined {
  const node = expr.kind === 'foreign' ? (expr.node as QueryExpr) : undefined
  return node?.form === 'call' && isGenerator(node.name) ? node : undefined
}

async function bindColumns(expr: Expr, scope: Scope): Promise<NamedExpr[]> {
  const expanded = await expandColumns(expr, scope)
  if (expanded) return inOrder(expanded, async (each) => ({ ...each, expr: await bindValue(each.expr, scope) }))
  const node = generatorCall(expr)
  if (node) {
    const args = (await resolveArguments(node, scope)).map(({ bound }) => bound)
    return generatorColumns(node.name, args, scope)
  }
  const { bound, label } = await resolveExpr(expr, scope)
  // Columns, their casts and variant paths are named from the text; the rest without the tables of their columns.
  const core = expr.kind === 'cast' ? expr.of : expr
  const isNamed = core.kind === 'name' ? bound.op !== 'literal' : core.kind === 'call' && core.name === ':'
  return [{ name: isNamed ? outputName(core.kind === 'name' ? core : expr) : label, expr: bound }]
}

/** A whole number stands for the select list's item at that position. */
async function bindKey(key: Expr, outputs: readonly NamedExpr[], scope: Scope): Promise<Bound> {
  if (key.kind !== 'literal' || key.type.kind !== 'integer') return bindValue(key, scope)
  const output = outputs[(key.value as number) - 1]
  if (output) return output.expr
  throw invalidQuery(
    `There is no position ${key.value as number} in a select list of ${outputs.length}`,
    'POSITION_OUT_OF_RANGE',
  )
}

async function bindGroups(
  groupBy: NonNullable<Select['groupBy']>,
  outputs: readonly NamedExpr[],
  scope: Scope,
): Promise<Groups> {
  const { analysis } = scope
  const isKey = (expr: Bound): boolean =>
    idsIn(expr).size > 0 && !analysis.contains(expr, 'aggregate') && !analysis.contains(expr, 'window')
  const keys =
    groupBy === 'all'
      ? outputs.map(({ expr }) => expr).filter(isKey)
      : await inOrder(groupBy.keys, (key) => bindKey(key, outputs, scope))
  for (const key of keys) {
    checkPlace('GROUP BY', key, scope)
    checkComparable('GROUP BY', key.type)
    analysis.groupKeys.add(analysis.keyOf(key))
  }
  return { keys, sets: groupBy === 'all' ? undefined : groupBy.sets }
}

/** In HAVING a grouped column wins over an alias of its name, and an alias over any other column. */
function havingScope(scope: Scope, groups: Groups | undefined): Scope {
  const ids = new Set(groups?.keys.flatMap((key) => (key.op === 'column' ? [key.path[0]] : [])))
  const grouped = scope.columns.filter(({ id }) => ids.has(id))
  return {
    ...scope,
    aliases: scope.aliases?.filter(({ name }) => !grouped.some((column) => sameName(column.name, name))),
  }
}

function checkGrouped(expr: Bound, groups: Groups, scope: Scope): void {
  const { analysis, columns } = scope
  const opaque = analysis.opaqueOf(expr)
  const covers = (key: Bound): boolean =>
    key.op === 'column' && expr.op === 'column'
      ? key.path.every((part, at) => part === expr.path[at])
      : analysis.keyOf(key) === analysis.keyOf(expr)
  if (opaque?.kind === 'aggregate' || groups.keys.some(covers)) return
  const column = expr.op === 'column' && columns.find(({ id }) => id === expr.path[0])
  if (column)
    throw invalidQuery(`${column.name} must be in GROUP BY or inside an aggregate function`, 'MISSING_AGGREGATION')
  for (const child of opaque?.args ?? childrenOf(expr)) checkGrouped(child, groups, scope)
}

async function bindOrder({ orderBy = [] }: Tail, outputs: readonly NamedExpr[], scope: Scope): Promise<SortKey[]> {
  const [{ expr: first } = { expr: undefined }] = orderBy
  const isAll =
    orderBy.length === 1 &&
    first?.kind === 'name' &&
    sameName(first.parts.join('.'), 'all') &&
    ![...outputs, ...scope.columns].some(({ name }) => sameName(name, 'all'))
  const keys = isAll
    ? outputs.map(({ expr }) => ({ ...orderBy[0], expr }))
    : await inOrder(orderBy, async (order) => ({ ...order, expr: await bindKey(order.expr, outputs, scope) }))
  for (const { expr } of keys) checkOrderable('ORDER BY', expr.type)
  return keys.filter(({ expr }) => expr.op !== 'literal')
}

export async function bindCount(clause: string, expr: Expr | undefined, scope: Scope): Promise<bigint | undefined> {
  if (!expr) return undefined
  const bound = await bindValue(expr, scope, { kind: 'long' })
  const value = bound.op === 'literal' && isIntegral(bound.type) ? (bound.value as number | bigint | null) : -1
  if (value === null && scope.analysis.markerTypes) return undefined
  if (value !== null && value >= 0) return BigInt(value)
  throw invalidQuery(`${clause} takes a constant whole number that is not negative`, 'INVALID_LIMIT_LIKE_EXPRESSION')
}
