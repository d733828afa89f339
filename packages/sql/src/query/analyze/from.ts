import { hasCode, sameName } from '@siltlake/core/internal'
import { literal } from '@siltlake/expr/internal'
import type { From, TableName } from '../syntax/ast.ts'
import { travelTo } from '../syntax/from.ts'
import { blockPlan, copyItems } from './block.ts'
import { bindValue } from './expression.ts'
import { planJoin } from './joins.ts'
import { planPivot } from './pivot.ts'
import { applied, type Plan, renamed } from './plan.ts'
import { planQuery } from './query.ts'
import type { Scope } from './scope.ts'
import { bindCount } from './select.ts'
import { planTableFunction } from './table-functions.ts'
import { planTableName } from './tables.ts'
import { planUnpivot } from './unpivot.ts'

/** `lateral` also has the relations to the left, which only LATERAL and table functions see. */
export async function planFrom(from: From, scope: Scope, lateral = scope): Promise<Plan> {
  switch (from.kind) {
    case 'table':
      return planTableName(from, scope).catch((error: unknown) => planOlderPath(from, error, scope))
    case 'function':
      return planTableFunction(from, lateral)
    case 'subquery':
      return planQuery(from.query, from.lateral ? lateral : scope)
    case 'join':
      return planJoin(from, scope)
    case 'alias':
      return renamed(await planFrom(from.of, scope, lateral), [from.name], from.columns)
    case 'pivot':
      return planPivot(from, await planFrom(from.of, scope, lateral), scope)
    case 'unpivot':
      return planUnpivot(from, await planFrom(from.of, scope, lateral), scope)
    case 'sample':
      return planSample(await planFrom(from.of, scope, lateral), from, scope)
  }
}

/** delta.`path@v3` is a version of the table at `path`, unless a table has that whole path. */
function planOlderPath({ parts, version, timestamp }: TableName, error: unknown, scope: Scope): Promise<Plan> {
  const isPath = parts.length === 2 && sameName(parts[0], 'delta') && !version && !timestamp
  const match = isPath && hasCode(error, 'TABLE_NOT_FOUND') && /@(v\d+|\d{17})$/i.exec(parts[1])
  if (!match) throw error
  return planTableName(
    { kind: 'table', parts: ['delta', parts[1].slice(0, match.index)], ...travelTo(match[1]) },
    scope,
  )
}

async function planSample(from: Plan, { amount, unit }: From & { kind: 'sample' }, scope: Scope): Promise<Plan> {
  const items = copyItems(from.columns, scope.analysis).map(({ column, expr }, at) => ({
    column: { ...from.columns[at], id: column.id },
    expr,
  }))
  const orderBy = unit === 'RANDOM ROWS' ? [{ expr: applied('rand'), descending: false, nullsFirst: true }] : []
  if (unit !== 'PERCENT') return blockPlan({ from, items, orderBy, limit: await bindCount('A sample', amount, scope) })
  const draw = applied('*', applied('rand'), literal({ kind: 'double' }, 100))
  return blockPlan({ from, items, where: applied('<', draw, await bindValue(amount, scope)) })
}
