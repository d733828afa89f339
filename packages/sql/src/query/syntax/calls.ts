import { type Expr, readArgument, readExpression, readValue } from '@siltlake/expr/internal'
import type { FrameBound, Order, QueryCall, Window } from './ast.ts'
import type { QueryCursor } from './cursor.ts'

const WINDOW_CLAUSES = ['PARTITION', 'DISTRIBUTE', 'ORDER', 'SORT', 'ROWS', 'RANGE', 'GROUPS']
const EXCLUSIONS = ['CURRENT ROW', 'GROUP', 'TIES', 'NO OTHERS']

export function argumentsOf(expr: Expr, name: string): readonly Expr[] | undefined {
  return expr.kind === 'call' && expr.name === name ? expr.args : undefined
}

/** As in Spark, nulls are the least values. */
export function readOrders(cursor: QueryCursor): Order[] {
  return cursor.list(() => {
    const expr = readExpression(cursor)
    const descending = cursor.acceptOneOf('ASC', 'DESC') === 'DESC'
    const nullsFirst = cursor.accept('NULLS', 'FIRST') || (!cursor.accept('NULLS', 'LAST') && !descending)
    return { expr, descending, nullsFirst }
  })
}

/** Reads a call with all that an aggregate or a window function may have. */
export function readQueryCall(cursor: QueryCursor): Expr {
  const name = cursor.name().toLowerCase()
  const readNulls = (): boolean => !cursor.accept('RESPECT', 'NULLS') && cursor.accept('IGNORE', 'NULLS')
  const readOrderBy = (): Order[] | undefined => (cursor.accept('ORDER', 'BY') ? readOrders(cursor) : undefined)
  const inside = cursor.parenthesised(() => ({
    distinct: cursor.acceptOneOf('DISTINCT', 'ALL') === 'DISTINCT',
    args: cursor.sees(')') ? [] : cursor.list(readArgument),
    orderBy: readOrderBy(),
    ignoreNulls: readNulls(),
  }))
  const orderBy = cursor.accept('WITHIN', 'GROUP') ? cursor.parenthesised(readOrderBy) : inside.orderBy
  const filter = cursor.sees('FILTER', '(') ? readFilter(cursor) : undefined
  const ignoreNulls = readNulls() || inside.ignoreNulls
  let over: Window | undefined
  const overText = cursor.accept('OVER') ? cursor.source(() => (over = readWindow(cursor))) : undefined
  const node: QueryCall = { form: 'call', name, ...inside, orderBy, filter, ignoreNulls, over, overText }
  return { kind: 'foreign', node, label: name }
}

function readFilter(cursor: QueryCursor): Expr {
  cursor.next()
  return cursor.parenthesised(() => (cursor.accept('WHERE'), readExpression(cursor)))
}

export function readWindow(cursor: QueryCursor): Window {
  if (!cursor.sees('(')) return { base: cursor.name() }
  return cursor.parenthesised(() => ({
    base: cursor.seesName() && !WINDOW_CLAUSES.includes(cursor.peek().key) ? cursor.name() : undefined,
    partitionBy:
      cursor.accept('PARTITION', 'BY') || cursor.accept('DISTRIBUTE', 'BY') ? cursor.list(readExpression) : undefined,
    orderBy: cursor.accept('ORDER', 'BY') || cursor.accept('SORT', 'BY') ? readOrders(cursor) : undefined,
    frame: readFrame(cursor),
  }))
}

function readFrame(cursor: QueryCursor): Window['frame'] {
  const unit = cursor.acceptOneOf('ROWS', 'RANGE', 'GROUPS')
  if (!unit) return undefined
  const hasEnd = cursor.accept('BETWEEN')
  const from = readBound(cursor)
  if (hasEnd) cursor.expect('AND')
  const to = hasEnd ? readBound(cursor) : { words: 'CURRENT ROW' }
  return { unit, from, to, exclude: EXCLUSIONS.find((words) => cursor.accept('EXCLUDE', ...words.split(' '))) }
}

function readBound(cursor: QueryCursor): FrameBound {
  if (cursor.accept('CURRENT', 'ROW')) return { words: 'CURRENT ROW' }
  const offset = cursor.accept('UNBOUNDED') ? undefined : readValue(cursor)
  const direction = cursor.acceptOneOf('PRECEDING', 'FOLLOWING')
  if (!direction) throw cursor.unexpected('PRECEDING or FOLLOWING')
  return offset ? { words: direction, offset } : { words: `UNBOUNDED ${direction}` }
}
