// Comparisons with ANY, SOME or ALL of a subquery or an array.
import type { Scalar } from '@siltlake/core/internal'
import { type Bound, callOf, display, type Expr, literal } from '@siltlake/expr/internal'
import { COMPARISONS, type QueryExpr } from '../syntax/ast.ts'
import { queryCall } from '../syntax/duck-forms.ts'
import { asExpr, invalidQuery } from './plan.ts'
import type { Scope } from './scope.ts'
import { bindSubquery } from './subqueries.ts'

const ITEM = '#item'

/** The same comparison without its quantifier, or undefined if it has none. `bindList` binds the quantified array. */
export async function withoutQuantifier(
  { name, args: [value, right] }: Expr & { kind: 'call' },
  scope: Scope,
  bindList: (list: Expr, value: Expr) => Promise<Bound>,
): Promise<Expr | undefined> {
  const node = COMPARISONS.has(name) && right?.kind === 'foreign' ? (right.node as QueryExpr | undefined) : undefined
  if (node?.form === 'quantified') {
    const operator = `${name} ${node.all ? 'ALL' : 'ANY'}`
    const bound = await bindSubquery({ form: 'in', value, query: node.query, operator }, scope)
    return asExpr(bound, `(${display(value)} ${operator} (listquery()))`)
  }
  if (node?.form !== 'call' || !/^(?:any|some|all)$/.test(node.name)) return undefined
  if (node.args.length !== 1 || node.over || node.filter) return undefined
  const list = await bindList(node.args[0], value)
  const written = asExpr(list, display(node.args[0]))
  const { type } = list
  // Of a boolean, these are Spark's aggregates.
  if (type.kind === 'boolean' && node.name !== 'all') return callOf(name, value, queryCall('bool_or', written))
  if (type.kind !== 'array')
    throw invalidQuery(`${node.name.toUpperCase()} takes a subquery or an array`, 'DATATYPE_MISMATCH')
  const items = name === '=' && node.name !== 'all' && list.op === 'literal' ? (list.value as Scalar[] | null) : null
  // IN can rule out files.
  if (items?.length)
    return {
      kind: 'call',
      name: 'in',
      args: [value, ...items.map((item) => asExpr(literal(type.elementType, item), '?'))],
    }
  const test: Expr = { kind: 'lambda', variables: [ITEM], of: callOf(name, value, { kind: 'name', parts: [ITEM] }) }
  return callOf(node.name === 'all' ? 'forall' : 'exists', written, test)
}
