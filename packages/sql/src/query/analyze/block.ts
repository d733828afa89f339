// One SELECT of the generated SQL.
import { type Bound, conjuncts } from '@siltlake/expr/internal'
import { conditionSql } from '../emit/conditions.ts'
import type { Emitter } from '../emit/emitter.ts'
import { type SortKey, sortSql } from '../emit/sorting.ts'
import { selectList } from '../tables/staging.ts'
import type { Analysis } from './analysis.ts'
import { type Hints, type Plan, type PlanColumn, refOf, restated } from './plan.ts'

export interface Item {
  readonly column: PlanColumn
  readonly expr: Bound
}

export interface Groups {
  readonly keys: readonly Bound[]
  /** Positions in `keys`. Absent for the one set of all keys. */
  readonly sets?: readonly (readonly number[])[]
}

export interface Block {
  readonly items: readonly Item[]
  readonly from?: Plan
  readonly where?: Bound
  readonly groups?: Groups
  readonly having?: Bound
  readonly qualify?: Bound
  readonly distinct?: boolean
  readonly distinctOn?: readonly Bound[]
  readonly orderBy?: readonly SortKey[]
  readonly limit?: bigint
  readonly offset?: bigint
}

export function blockPlan(block: Block): Plan {
  return { columns: block.items.map(({ column }) => column), sql: (out, hints) => blockSql(block, out, hints) }
}

/** The same rows under new ids. */
export function copyItems(columns: readonly PlanColumn[], analysis: Analysis): Item[] {
  return columns.map((column) => ({ column: analysis.column(column), expr: refOf(column) }))
}

function blockSql(block: Block, out: Emitter, hints: Hints): string {
  const { items, from, where, groups, having, qualify, distinct, distinctOn, orderBy = [], limit, offset } = block
  const { analysis } = out
  // A key that is also an item is named, so that one such as `rand()` has one value.
  const named = new Map<Bound, string>()
  for (const { expr } of orderBy) {
    const item = items.find((candidate) => analysis.keyOf(candidate.expr) === analysis.keyOf(expr))
    if (item) named.set(expr, out.emit(refOf(item.column)))
  }
  const list = items
    .filter(({ column, expr }) => distinct || out.used.has(column.id) || analysis.contains(expr, 'generator'))
    .map(({ column, expr }) => `${out.emit(expr)} AS ${column.id}`)
  const head = distinctOn ? `DISTINCT ON (${out.list(distinctOn)}) ` : distinct ? 'DISTINCT ' : ''
  // In Spark, grouping sets of no rows have no grand total.
  const groupTests = [...(having ? [conditionSql(having, out)] : []), ...(groups?.sets ? ['count(*) > 0'] : [])]
  const clauses = [
    where && ` WHERE ${conditionSql(where, out)}`,
    groups && ` GROUP BY ${groupsSql(groups, out)}`,
    groupTests.length > 0 ? ` HAVING ${groupTests.join(' AND ')}` : '',
    qualify && ` QUALIFY ${conditionSql(qualify, out)}`,
    sortSql(orderBy, (expr) => named.get(expr) ?? out.emit(expr)),
    limit === undefined ? '' : ` LIMIT ${limit}`,
    offset === undefined ? '' : ` OFFSET ${offset}`,
  ].join('')
  const source = from ? ` FROM ${from.sql(out, hintsBelow(block, hints, analysis))}` : ''
  return `(SELECT ${head}${selectList(list)}${source}${clauses})`
}

function groupsSql({ keys, sets }: Groups, out: Emitter): string {
  if (!sets) return out.list(keys) || '()'
  return `GROUPING SETS (${sets.map((set) => `(${out.list(set.map((at) => keys[at]))})`).join(', ')})`
}

/** A filter passes down only where dropping a row early changes no other row. */
function hintsBelow(block: Block, hints: Hints, analysis: Analysis): Hints {
  const { items, where, groups, having, qualify, distinct, distinctOn, orderBy = [], limit, offset } = block
  const computed = [...items, ...orderBy].map(({ expr }) => expr)
  const mixesRows = qualify || distinctOn || groups?.sets || computed.some((expr) => analysis.contains(expr, 'window'))
  const isCut = limit !== undefined || offset !== undefined
  const definitions = new Map(items.map(({ column, expr }) => [column.id, expr]))
  const filters = [
    ...(where ? conjuncts(where) : []),
    ...(having && !groups?.sets && groups?.keys.length ? conjuncts(having) : []),
    ...(mixesRows || isCut ? [] : restated(hints.filters, definitions)),
  ].filter((filter) => analysis.canPrune(filter))
  const isPlain = !where && !groups && !distinct && !mixesRows && orderBy.length === 0
  if (!isPlain || computed.some((expr) => analysis.contains(expr, 'generator'))) return { filters }
  const wanted = limit === undefined ? hints.limit : Number(limit)
  return { filters, limit: wanted === undefined ? undefined : wanted + Number(offset ?? 0) }
}
