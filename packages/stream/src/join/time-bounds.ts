import { isIntegral, isTimestamp } from '@siltlake/core/internal'
import { argsOf, type Bound, conjuncts } from '@siltlake/expr/internal'
import type { Sides } from './bound-join.ts'

/** For each side, the most by which the other's event time can exceed its own in a match; undefined for no limit. */
export type Reach = Sides<bigint | undefined>

/** `left` times the left event time, plus `right` times the right one, plus `constant`. */
interface Sum {
  readonly left: number
  readonly right: number
  readonly constant: bigint
}

const MICROS_PER_DAY = 86_400_000_000n

/** Reads the limits off the comparisons in a condition that hold only the two event times and constants. */
export function reachIn(on: Bound, times: Sides<readonly string[]>): Reach {
  const reach: { left: bigint | undefined; right: bigint | undefined } = { left: undefined, right: undefined }
  for (const { left, right, constant } of conjuncts(on).flatMap((part) => notPositive(part, times))) {
    if (Math.abs(left) !== 1 || left + right !== 0) continue
    const side = left < 0 ? 'left' : 'right'
    const known = reach[side]
    if (known === undefined || -constant < known) reach[side] = -constant
  }
  return reach
}

/** Sums that are at most zero wherever a predicate holds. */
function notPositive(predicate: Bound, times: Sides<readonly string[]>): Sum[] {
  if (predicate.op !== 'call') return []
  const atMost = (small: Bound, large: Bound, gap: bigint): Sum[] => {
    const absolute = argsOf(small, 'abs')?.[0]
    const [low, high] = [sumOf(absolute ?? small, times), sumOf(large, times)]
    if (!low || !high) return []
    return (absolute ? [low, negated(low)] : [low]).map((sum) => plus(plus(sum, negated(high)), constantSum(gap)))
  }
  const [a, b] = predicate.args
  switch (predicate.name) {
    case '<':
      return atMost(a, b, 1n)
    case '<=':
      return atMost(a, b, 0n)
    case '>':
      return atMost(b, a, 1n)
    case '>=':
      return atMost(b, a, 0n)
    case '=':
      return [...atMost(a, b, 0n), ...atMost(b, a, 0n)]
    default:
      return []
  }
}

function sumOf(expr: Bound, times: Sides<readonly string[]>): Sum | undefined {
  if (expr.op === 'literal') return literalSum(expr)
  if (expr.op === 'column') {
    const is = (path: readonly string[]): number => Number(JSON.stringify(path) === JSON.stringify(expr.path))
    const [left, right] = [is(times.left), is(times.right)]
    return left + right === 1 ? { left, right, constant: 0n } : undefined
  }
  if (expr.op !== 'call' || expr.lenient) return undefined
  const [a, b] = expr.args.map((arg) => sumOf(arg, times))
  if (expr.name === 'cast') {
    const types = [expr.type, expr.args[0].type]
    return types.every(isIntegral) || types.every(isTimestamp) ? a : undefined
  }
  if (!a || !b) return undefined
  if (expr.name === '+' || expr.name === 'time +') return plus(a, b)
  return expr.name === '-' || expr.name === 'time -' ? plus(a, negated(b)) : undefined
}

/** Months differ in length, so an interval that has any gives no bound. */
function literalSum({ type, value }: Bound & { op: 'literal' }): Sum | undefined {
  if (value === null) return undefined
  if (isIntegral(type)) return constantSum(BigInt(value as number | bigint))
  if (!('units' in type)) return undefined
  const [months, days, micros] = value as unknown as [number, number, bigint]
  return months === 0 ? constantSum(BigInt(days) * MICROS_PER_DAY + micros) : undefined
}

function constantSum(constant: bigint): Sum {
  return { left: 0, right: 0, constant }
}

function plus(a: Sum, b: Sum): Sum {
  return { left: a.left + b.left, right: a.right + b.right, constant: a.constant + b.constant }
}

function negated({ left, right, constant }: Sum): Sum {
  return { left: -left, right: -right, constant: -constant }
}
