import { isNumeric } from '@siltlake/core/internal'
import { type Bound, callOf, childrenOf, type Expr } from '@siltlake/expr/internal'
import type { Item, Labelled, Pivot } from '../syntax/ast.ts'
import { argumentsOf } from '../syntax/calls.ts'
import { queryCall } from '../syntax/duck-forms.ts'
import type { Analysis } from './analysis.ts'
import { bindValue, checkPlace, inOrder, resolveExpr } from './expression.ts'
import { applied, asExpr, converted, invalidQuery, type Plan, refOf, visible } from './plan.ts'
import { innerScope, type Scope } from './scope.ts'
import { selectFrom } from './select.ts'

/** The rows that one column of the result sums up. */
interface Cell {
  readonly name: string
  readonly test: Bound
}

/** A grouped query, in which each aggregate is repeated with a filter for each cell. */
export async function planPivot(pivot: Pivot, from: Plan, outer: Scope): Promise<Plan> {
  const { analysis } = outer
  const scope = innerScope(outer, from.columns)
  const keys = await inOrder(pivot.keys, (key) => bindValue(key, scope))
  for (const key of keys) checkPlace('FOR', key, scope)
  const aggregates = await inOrder(pivot.aggregates, ({ expr }) => resolveExpr(expr, scope))
  for (const { bound, label } of aggregates) {
    checkPlace('PIVOT', bound, scope, ['window', 'generator'])
    if (!analysis.contains(bound, 'aggregate'))
      throw invalidQuery(`PIVOT takes aggregates, and ${label} is none`, 'AGGREGATE_EXPRESSION_REQUIRED_FOR_PIVOT')
  }
  const used = new Set([...keys, ...aggregates.map(({ bound }) => bound)].flatMap((expr) => columnIds(expr, analysis)))
  const groups: Item[] =
    pivot.groupBy?.map((expr) => ({ expr })) ??
    visible(from.columns)
      .filter(({ id }) => !used.has(id))
      .map((column) => ({ expr: asExpr(refOf(column)), aliases: [column.name] }))
  // Spark gives null for a cell without rows, even for a count, unless an aggregate has some other type.
  const isSparse =
    !pivot.isQuery && aggregates.every(({ bound: { type } }) => isNumeric(type) || type.kind === 'boolean')
  const items = [...groups]
  for (const { name, test } of await inOrder(pivot.cells, (cell) => bindCell(cell, keys, scope))) {
    const inCell = { ...scope, aggregateFilter: test }
    for (const [at, { expr, label }] of pivot.aggregates.entries()) {
      const value = await bindValue(isSparse ? unlessEmpty(expr) : expr, inCell)
      const isNamed = aggregates.length > 1 || (pivot.isQuery && label !== undefined)
      items.push({ expr: asExpr(value), aliases: [isNamed ? `${name}_${label ?? aggregates[at].label}` : name] })
    }
  }
  return selectFrom(from, { kind: 'select', items, groupBy: { keys: groups.map(({ expr }) => expr) } }, {}, outer)
}

function unlessEmpty(aggregate: Expr): Expr {
  const zero: Expr = { kind: 'literal', type: { kind: 'integer' }, value: 0 }
  return callOf('case', callOf('>', queryCall('count'), zero), aggregate, {
    kind: 'literal',
    type: { kind: 'void' },
    value: null,
  })
}

function columnIds(expr: Bound, analysis: Analysis): string[] {
  const opaque = analysis.opaqueOf(expr)
  if (expr.op === 'column' && !opaque) return [expr.path[0]]
  return (opaque?.args ?? childrenOf(expr)).flatMap((child) => columnIds(child, analysis))
}

async function bindCell({ expr, label }: Labelled, keys: readonly Bound[], scope: Scope): Promise<Cell> {
  const written = keys.length > 1 ? (argumentsOf(expr, 'struct') ?? [expr]) : [expr]
  const values = await inOrder(written, (value) => bindValue(value, scope))
  if (values.length !== keys.length || values.some(({ op }) => op !== 'literal'))
    throw invalidQuery('Each value of PIVOT must be a constant for each column after FOR', 'NON_LITERAL_PIVOT_VALUES')
  const tests = keys.map((key, at) => callOf('<=>', asExpr(key), asExpr(converted(values[at], key.type))))
  const text = converted(keys.length > 1 ? applied('struct', ...values) : values[0], { kind: 'string' })
  return {
    name: label ?? ((text.op === 'literal' ? text.value : null) as string | null) ?? 'null',
    test: await bindValue(tests.length > 1 ? callOf('and', ...tests) : tests[0], scope),
  }
}
