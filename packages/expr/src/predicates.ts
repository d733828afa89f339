import { argsOf, type Bound, call, literal, strictCall } from './bound.ts'
import { BOOLEAN } from './types/sql-types.ts'

function chain(name: 'and' | 'or', exprs: readonly Bound[]): Bound {
  const neutral = name === 'and'
  const args = exprs
    .flatMap((expr) => argsOf(expr, name) ?? expr)
    .filter((arg) => arg.op !== 'literal' || arg.value !== neutral)
  if (args.some((arg) => arg.op === 'literal' && arg.value === !neutral)) return literal(BOOLEAN, !neutral)
  return args.length > 1 ? strictCall(name, args, BOOLEAN) : (args[0] ?? literal(BOOLEAN, neutral))
}

/** `and` for a list that may be too long to spread. */
export function allOf(exprs: readonly Bound[]): Bound {
  return chain('and', exprs)
}

export function anyOf(exprs: readonly Bound[]): Bound {
  return chain('or', exprs)
}

/** True when given nothing. */
export function and(...exprs: Bound[]): Bound {
  return allOf(exprs)
}

/** False when given nothing. */
export function or(...exprs: Bound[]): Bound {
  return anyOf(exprs)
}

export function not(expr: Bound): Bound {
  if (expr.op === 'literal') return literal(BOOLEAN, expr.value === null ? null : !expr.value)
  return argsOf(expr, 'not')?.[0] ?? strictCall('not', [expr], BOOLEAN)
}

/** False where the predicate is null. */
export function isTrue(expr: Bound): Bound {
  if (expr.op === 'literal') return literal(BOOLEAN, expr.value === true)
  return call('is true', [expr], BOOLEAN, false)
}

/** The predicates whose AND is this one; none for TRUE. */
export function conjuncts(expr: Bound): Bound[] {
  return expr.op === 'literal' && expr.value === true ? [] : [...(argsOf(expr, 'and') ?? [expr])]
}
