// DuckDB's COLUMNS(...), which repeats the expression around it for each column that it picks.
import { sameName } from '@siltlake/core/internal'
import { checkNesting, type Expr, literal, type NamedExpr } from '@siltlake/expr/internal'
import type { Columns, QueryExpr } from '../syntax/ast.ts'
import { bindValue, inOrder } from './expression.ts'
import { applied, asExpr, invalidQuery } from './plan.ts'
import { expandStar, type Scope, unknownColumn } from './scope.ts'

/** The expression once for each column, with that column's name. Undefined if it has no COLUMNS. */
export async function expandColumns(expr: Expr, scope: Scope): Promise<{ name: string; expr: Expr }[] | undefined> {
  const nodes: Columns[] = []
  replaced(expr, (node) => (nodes.push(node), expr))
  if (nodes.length === 0) return undefined
  const [columns, ...others] = await inOrder(nodes, ({ pick }) => picked(pick, scope))
  const keys = (list: readonly NamedExpr[]): string => list.map((each) => scope.analysis.keyOf(each.expr)).join()
  if (columns.length === 0) throw invalidQuery('COLUMNS picks no column', 'INVALID_USAGE_OF_STAR_OR_REGEX')
  if (others.some((other) => keys(other) !== keys(columns)))
    throw invalidQuery('Each COLUMNS of an expression must pick the same columns', 'INVALID_USAGE_OF_STAR_OR_REGEX')
  return columns.map(({ name, expr: column }) => ({ name, expr: replaced(expr, () => asExpr(column, name)) }))
}

async function picked(pick: Expr, scope: Scope): Promise<NamedExpr[]> {
  if (pick.kind === 'star') return expandStar(scope, pick.parts, pick.except)
  const all = expandStar(scope, [], [])
  const given = await bindValue(pick, scope)
  const value = given.op === 'literal' ? given.value : null
  if (typeof value === 'string') {
    return all.filter(({ name }) => {
      const matches = applied('rlike', literal(given.type, name), given)
      return matches.op === 'literal' && matches.value === true
    })
  }
  if (!Array.isArray(value) || !value.every((name): name is string => typeof name === 'string'))
    throw invalidQuery('COLUMNS takes *, a regular expression or a list of names', 'INVALID_USAGE_OF_STAR_OR_REGEX')
  const missing = value.find((wanted) => !all.some(({ name }) => sameName(name, wanted)))
  if (missing !== undefined) throw unknownColumn([missing], all)
  return all.filter(({ name }) => value.some((wanted) => sameName(name, wanted)))
}

function replaced(expr: Expr, by: (node: Columns) => Expr, depth = 0): Expr {
  checkNesting(depth)
  const inner = (child: Expr): Expr => replaced(child, by, depth + 1)
  if (expr.kind === 'call') return { ...expr, args: expr.args.map(inner) }
  if ('of' in expr) return { ...expr, of: inner(expr.of) }
  if (expr.kind !== 'foreign') return expr
  const node = expr.node as QueryExpr | undefined
  if (node?.form === 'columns') return by(node)
  return node?.form === 'call' ? { ...expr, node: { ...node, args: node.args.map(inner) } } : expr
}
