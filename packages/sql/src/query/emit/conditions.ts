import { argsOf, type Bound, childrenOf, conjuncts } from '@siltlake/expr/internal'
import { idsIn } from '../analyze/plan.ts'
import type { Emitter } from './emitter.ts'
import { isWidening } from './native-numbers.ts'

const NEVER_FAILS = new Set([
  ...'= != < <= > >= <=> in and or not isnull case coalesce startswith endswith contains length lower upper year month day'.split(
    ' ',
  ),
  'is true',
])

export function mayFail(expr: Bound): boolean {
  if (expr.op !== 'call') return childrenOf(expr).some(mayFail)
  const isSafe =
    expr.lenient || NEVER_FAILS.has(expr.name) || (expr.name === 'cast' && isWidening(expr.args[0].type, expr.type))
  return !isSafe || expr.args.some(mayFail)
}

/** A filter. DuckDB orders its parts as it likes, so one that may fail repeats the earlier ones that could guard it. */
export function conditionSql(condition: Bound, out: Emitter): string {
  const parts = conjuncts(condition).map((expr) => ({ expr, ids: idsIn(expr) }))
  const sql = parts.map(({ expr, ids }, at) => {
    // A join needs its equalities bare.
    const joins = argsOf(expr, '=')?.every((side) => idsIn(side).size > 0)
    if (joins || !mayFail(expr)) return out.emit(expr)
    const guards = parts
      .slice(Math.max(0, at - 32), at)
      .filter((earlier) => out.analysis.canPrune(earlier.expr) && [...earlier.ids].some((id) => ids.has(id)))
    if (guards.length === 0) return out.emit(expr)
    return `CASE ${guards.map((guard) => `WHEN ${out.emit(guard.expr)} IS NOT TRUE THEN false`).join(' ')} ELSE ${out.emit(expr)} END`
  })
  return sql.join(' AND ') || 'true'
}
