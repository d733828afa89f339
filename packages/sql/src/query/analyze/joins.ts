import { isFloating, isNested, sameName } from '@siltlake/core/internal'
import { allOf, argsOf, type Bound, conjuncts } from '@siltlake/expr/internal'
import { conditionSql } from '../emit/conditions.ts'
import type { Join, JoinType } from '../syntax/ast.ts'
import { blockPlan, type Item } from './block.ts'
import { bindCondition, checkPlace } from './expression.ts'
import { planFrom } from './from.ts'
import {
  applied,
  invalidQuery,
  NO_HINTS,
  type Plan,
  type PlanColumn,
  refOf,
  restated,
  unsupported,
  visible,
} from './plan.ts'
import { innerScope, type Scope, unknownColumn } from './scope.ts'

/** Which filters may drop rows of the left and of the right side: those from above, and those of the join itself. */
const PRUNING: Readonly<Record<JoinType, readonly [left: string, right: string]>> = {
  INNER: ['above own', 'above own'],
  LEFT: ['above', 'own'],
  RIGHT: ['own', 'above'],
  FULL: ['', ''],
  SEMI: ['above own', 'own'],
  ANTI: ['above', 'own'],
}

export async function planJoin(join: Join, scope: Scope): Promise<Plan> {
  const left = await planFrom(join.left, scope)
  const right = await planFrom(join.right, scope, innerScope(scope, left.columns))
  if (join.using) return planUsing(join, left, right, scope)
  const on = join.on && (await bindCondition('ON', join.on, innerScope(scope, [...left.columns, ...right.columns])))
  if (on) checkPlace('ON', on, scope)
  return joined(join, left, right, on ?? allOf([]))
}

function joined({ type, asOf }: Join, left: Plan, right: Plan, on: Bound): Plan {
  if (asOf) return joinedAsOf(type, left, right, on)
  return {
    columns: type === 'SEMI' || type === 'ANTI' ? left.columns : [...left.columns, ...right.columns],
    sql(out, hints) {
      const condition = conditionSql(on, out)
      const own = conjuncts(on).filter((filter) => out.analysis.canPrune(filter))
      const [toLeft, toRight] = PRUNING[type].map((allowed) => {
        const filters = [...(allowed.includes('above') ? hints.filters : []), ...(allowed.includes('own') ? own : [])]
        return { filters: type === 'INNER' ? [...filters, ...implied(filters)] : filters }
      })
      // The right side may use columns of the left.
      const second = right.sql(out, toRight)
      return `(${left.sql(out, toLeft)} ${type} JOIN ${second} ON ${condition})`
    },
  }
}

/** Leaving out a right row would make another the nearest, so no filter reaches that side. */
function joinedAsOf(type: JoinType, left: Plan, right: Plan, on: Bound): Plan {
  if (type !== 'INNER' && type !== 'LEFT') throw unsupported(`ASOF ${type} JOIN`)
  return {
    columns: [...left.columns, ...right.columns],
    sql(out, { filters }) {
      const tests = conjuncts(on).map((test) => out.emit(test))
      const second = right.sql(out, NO_HINTS)
      return `(${left.sql(out, { filters })} ASOF ${type} JOIN ${second} ON ${tests.join(' AND ')})`
    },
  }
}

/** From `a = b` and a filter on `a` alone, the same filter on `b`. */
function implied(filters: readonly Bound[]): Bound[] {
  const found = filters.flatMap((filter) => {
    const [a, b] = argsOf(filter, '=') ?? []
    if (a?.op !== 'column' || b.op !== 'column' || a.path.length + b.path.length > 2) return []
    if (isFloating(a.type) || isNested(a.type)) return []
    return [new Map([[a.path[0], b]]), new Map([[b.path[0], a]])].flatMap((same) => restated(filters, same))
  })
  // Each join of a long chain would otherwise multiply them.
  return filters.length + found.length > 200 ? [] : found
}

/** The keys come first and once; each side's own stays in reach through its table's name. */
function planUsing(join: Join, left: Plan, right: Plan, { analysis }: Scope): Plan {
  const { type, using, asOf } = join
  const shared = visible(left.columns).filter((a) => visible(right.columns).some((b) => sameName(a.name, b.name)))
  const names = typeof using === 'object' ? using : shared.map(({ name }) => name)
  const pairs = names.map((name) => [keyColumn(left, name), keyColumn(right, name)] as const)
  const tests = pairs.map(([a, b], at) => applied(asOf && at === pairs.length - 1 ? '>=' : '=', refOf(a), refOf(b)))
  const from = joined(join, left, right, allOf(tests))
  const keys = pairs.map(([a, b]): Item => {
    const expr = type === 'FULL' ? applied('coalesce', refOf(a), refOf(b)) : refOf(type === 'RIGHT' ? b : a)
    return { column: analysis.column({ name: a.name, type: expr.type }), expr }
  })
  const rest = from.columns.map((column) => ({
    column: { ...column, id: analysis.column(column).id, hidden: column.hidden || pairs.flat().includes(column) },
    expr: refOf(column),
  }))
  return blockPlan({ from, items: [...keys, ...rest] })
}

function keyColumn({ columns }: Plan, name: string): PlanColumn {
  const found = visible(columns).filter((column) => sameName(column.name, name))
  if (found.length === 0) throw unknownColumn([name], columns)
  if (found.length > 1) throw invalidQuery(`A side of the join has two columns named ${name}`, 'AMBIGUOUS_REFERENCE')
  return found[0]
}
