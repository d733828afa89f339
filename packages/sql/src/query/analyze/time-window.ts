// `window(time, duration[, slide[, start]])`, which puts each row in the spans of time that hold it.
import { parseInterval } from '@siltlake/config/internal'
import { type DataType, isTimestamp } from '@siltlake/core/internal'
import { type Bound, checkNesting, type Expr, literal, sqlTypeName } from '@siltlake/expr/internal'
import type { QueryExpr, Select } from '../syntax/ast.ts'
import { blockPlan, copyItems } from './block.ts'
import { bindValue, checkPlace, inOrder } from './expression.ts'
import { generatorColumns } from './generators.ts'
import { applied, converted, invalidQuery, type Plan, refOf, unsupported } from './plan.ts'
import { innerScope, type Scope } from './scope.ts'

const LONG: DataType = { kind: 'long' }
const MOST_OVERLAPS = 1000n

/** If the SELECT has such a call: its rows with the window added, and a scope in which `window` names that. */
export async function withTimeWindow(from: Plan, select: Select, outer: Scope): Promise<[Plan, Scope] | undefined> {
  const keys = typeof select.groupBy === 'object' ? select.groupBy.keys : []
  const calls = [...keys, ...select.items.map(({ expr }) => expr)].flatMap((expr) => windowCalls(expr))
  if (calls.length === 0) return undefined
  const { analysis } = outer
  const scope = innerScope(outer, from.columns)
  const lists = await inOrder(calls, (args) => inOrder(args, (arg) => bindValue(arg, scope)))
  if (new Set(lists.map((args) => args.map((arg) => analysis.keyOf(arg)).join())).size > 1)
    throw unsupported('More than one time window in a SELECT')
  const [given, ...lengths] = lists[0]
  if (lengths.length < 1 || lengths.length > 3)
    throw invalidQuery('window takes a time, a duration, and optionally a slide and a start', 'WRONG_NUM_ARGS')
  checkPlace('window', given, scope)
  if (!/^(?:string|date|timestamp)/.test(given.type.kind))
    throw invalidQuery(`window takes a time, not ${sqlTypeName(given.type)}`, 'DATATYPE_MISMATCH')
  const time = isTimestamp(given.type) ? given : converted(given, { kind: 'timestamp' })
  const expr = windowOf(time, lengths.map(microsOf), scope)
  const column = analysis.column({ name: 'window', type: expr.type })
  const copies = copyItems(from.columns, analysis)
  const rows = blockPlan({ from, items: [...copies, { column, expr }], where: applied('isnotnull', given) })
  const columns = from.columns.map((each, at) => ({ ...each, id: copies[at].column.id }))
  return [
    { ...rows, columns },
    { ...innerScope(outer, [column]), timeWindow: refOf(column) },
  ]
}

function windowCalls(expr: Expr, depth = 0): (readonly Expr[])[] {
  checkNesting(depth)
  const node = expr.kind === 'foreign' ? (expr.node as QueryExpr | undefined) : undefined
  if (node?.form === 'call' && node.name === 'window') return [node.args]
  const children = node?.form === 'call' ? node.args : expr.kind === 'call' ? expr.args : 'of' in expr ? [expr.of] : []
  return children.flatMap((child) => windowCalls(child, depth + 1))
}

function microsOf(length: Bound): bigint {
  const text = length.op === 'literal' && typeof length.value === 'string' ? length.value.trim() : ''
  try {
    return BigInt(Math.round(parseInterval(text.replace(/^-/, '')) * 1000)) * (text.startsWith('-') ? -1n : 1n)
  } catch {
    throw invalidQuery("The lengths of a window are strings from '1 microsecond' to weeks", 'CANNOT_PARSE_INTERVAL')
  }
}

function windowOf(time: Bound, [duration, slide = duration, offset = 0n]: bigint[], scope: Scope): Bound {
  if (!(slide > 0n && slide <= duration && offset < slide && -offset < slide)) {
    const message = "A window's slide must be above zero, at most its duration, and more than its start"
    throw invalidQuery(message, 'DATATYPE_MISMATCH')
  }
  const overlaps = (duration + slide - 1n) / slide
  if (overlaps > MOST_OVERLAPS) throw unsupported(`A window that is more than ${MOST_OVERLAPS} times its slide`)
  const micros = applied('unix_micros', converted(time, { kind: 'timestamp' }))
  const sinceLast = applied('pmod', applied('-', micros, literal(LONG, offset)), literal(LONG, slide))
  const timeAt = (shift: Bound): Bound => converted(applied('timestamp_micros', applied('+', micros, shift)), time.type)
  const startingBefore = (gap: Bound): Bound =>
    applied(
      'named_struct',
      literal({ kind: 'string' }, 'start'),
      timeAt(applied('negative', gap)),
      literal({ kind: 'string' }, 'end'),
      timeAt(applied('-', literal(LONG, duration), gap)),
    )
  if (overlaps === 1n) return startingBefore(sinceLast)
  const gaps = applied('sequence', sinceLast, literal(LONG, duration - 1n), literal(LONG, slide))
  return startingBefore(generatorColumns('explode', [gaps], scope)[0].expr)
}
