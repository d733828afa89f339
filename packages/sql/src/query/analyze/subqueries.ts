import { type DataType, isNested } from '@siltlake/core/internal'
import { type Bound, checkOrderable, commonType, comparableType } from '@siltlake/expr/internal'
import type { Emitter } from '../emit/emitter.ts'
import type { Subquery } from '../syntax/ast.ts'
import { bindValue, inOrder } from './expression.ts'
import { converted, invalidQuery, NO_HINTS, type Plan, refOf, unsupported } from './plan.ts'
import { planQuery } from './query.ts'
import { innerScope, type Scope } from './scope.ts'

const BOOLEAN: DataType = { kind: 'boolean' }

export async function bindSubquery(node: Subquery, scope: Scope): Promise<Bound> {
  const plan = await planQuery(node.query, innerScope(scope))
  const define = (type: DataType, args: readonly Bound[], sql: (out: Emitter) => string): Bound =>
    scope.analysis.define(type, { kind: 'subquery', args, sql })
  if (node.form === 'exists') return define(BOOLEAN, [], (out) => `EXISTS ${selectOf(out, plan, [])}`)
  const columns = plan.columns.map(refOf)
  if (node.form !== 'in') {
    checkWidth(1, plan)
    return define(columns[0].type, [], (out) => selectOf(out, plan, columns))
  }
  const isRow = columns.length > 1 && node.value.kind === 'call' && node.value.name === 'struct'
  const written = isRow && node.value.kind === 'call' ? node.value.args : [node.value]
  checkWidth(written.length, plan)
  const given = await inOrder(written.entries(), ([at, value]) => bindValue(value, scope, columns[at].type))
  const types = given.map(({ type }, at) => commonType('IN', [type, columns[at].type], comparableType))
  for (const type of types) checkOrderable('IN', type)
  const { operator = 'IN' } = node
  if (node.operator && !/^(?:= ANY|!= ALL)$/.test(operator) && (isRow || isNested(types[0])))
    throw unsupported(`${operator} of nested values`)
  const [values, candidates] = [given, columns].map((list) => list.map((expr, at) => converted(expr, types[at])))
  return define(BOOLEAN, values, (out) => `((${out.list(values)}) ${operator} ${selectOf(out, plan, candidates)})`)
}

function checkWidth(wanted: number, { columns }: Plan): void {
  if (columns.length === wanted) return
  const message = `The subquery must have ${wanted} column${wanted === 1 ? '' : 's'}, and has ${columns.length}`
  throw invalidQuery(message, 'INVALID_SUBQUERY_EXPRESSION')
}

function selectOf(out: Emitter, plan: Plan, items: readonly Bound[]): string {
  return `(SELECT ${out.list(items) || '1'} FROM ${plan.sql(out, NO_HINTS)})`
}
