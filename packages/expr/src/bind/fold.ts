import { type Batch, DeltaError, getScalar, structType } from '@siltlake/core/internal'
import { type Bound, type Call, childrenOf, literal } from '../bound.ts'
import { evaluate } from '../evaluate/evaluate.ts'
import { unlessFailing } from '../failure.ts'
import { requireFunction } from '../functions/registry.ts'
import { MAX_OPERATIONS } from '../limits.ts'

const ONE_ROW: Batch = { schema: structType([]), length: 1, columns: [] }

/** The number of operations in each call that has been folded. */
const sizes = new WeakMap<Bound, number>()

/** Whether the expression reads no column and no variable from outside itself, and always gives one value. */
function isConstant(expr: Bound, variables: readonly number[]): boolean {
  if (expr.op === 'column' || (expr.op === 'call' && requireFunction(expr.name).volatile)) return false
  if (expr.op === 'variable') return variables.includes(expr.id)
  const inScope = expr.op === 'lambda' ? [...variables, ...expr.variables.map(({ id }) => id)] : variables
  return childrenOf(expr).every((child) => isConstant(child, inScope))
}

function computed(node: Call): Bound {
  return literal(node.type, getScalar(evaluate(node, ONE_ROW), 0))
}

/** Replaces constant parts with their values. One that fails stays, as no row may ever reach it. */
export function fold(expr: Bound): Bound {
  if (expr.op === 'lambda') return { ...expr, body: fold(expr.body) }
  if (expr.op !== 'call' || sizes.has(expr)) return expr
  const node = { ...expr, args: expr.args.map(fold) }
  const size = node.args.reduce((sum, arg) => sum + (sizes.get(arg.op === 'lambda' ? arg.body : arg) ?? 1), 1)
  if (size > MAX_OPERATIONS) {
    throw new DeltaError('LIMIT_EXCEEDED', `An expression has at most ${MAX_OPERATIONS} operations`)
  }
  sizes.set(node, size)
  return (isConstant(node, []) && unlessFailing(() => computed(node))) || node
}

/** Throws now, as Spark does, for a constant that every row would reach and that fails. */
export function checkConstants(expr: Bound): void {
  if (expr.op !== 'call') return
  if (isConstant(expr, [])) computed(expr)
  for (const arg of requireFunction(expr.name).conditional ? expr.args.slice(0, 1) : expr.args) checkConstants(arg)
}
