import { throwIfAborted } from '@siltlake/core/internal'
import { type Query, STAR } from '../syntax/ast.ts'
import { planWith } from './ctes.ts'
import type { Plan } from './plan.ts'
import type { Scope } from './scope.ts'
import { planSelect, selectFrom } from './select.ts'
import { planSetOperation } from './set-operations.ts'
import { planValues } from './values.ts'

export async function planQuery(query: Query, scope: Scope): Promise<Plan> {
  throwIfAborted(scope.analysis.signal)
  const { body, ctes, orderBy, limit, offset } = query
  if (ctes) return planWith(query, scope)
  if (body.kind === 'select') return planSelect(body, query, scope)
  const plan = await (body.kind === 'nested'
    ? planQuery(body.query, scope)
    : body.kind === 'set'
      ? planSetOperation(body, scope)
      : planValues(body, scope))
  return orderBy || limit || offset ? selectFrom(plan, { kind: 'select', items: [STAR] }, query, scope) : plan
}
