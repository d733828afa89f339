import { childTypes, type DataType, isIntegral, isNumeric, someType } from '@siltlake/core/internal'
import { isExact } from '../types/numeric.ts'
import { intervalKind, isAtomic, isDatetime } from '../types/sql-types.ts'

type Rule = (from: DataType, to: DataType) => boolean

/** Nested types convert member by member, by position. */
function membersAllow(rule: Rule, from: DataType, to: DataType): boolean {
  if (from.kind !== to.kind || isAtomic(from) || isAtomic(to)) return false
  const [sources, targets] = [childTypes(from), childTypes(to)]
  return sources.length === targets.length && sources.every((source, index) => rule(source, targets[index]))
}

/** Whether Spark's ANSI store assignment, which also governs the arguments of functions, allows the conversion. */
export function canAssign(from: DataType, to: DataType): boolean {
  if (from.kind === 'void') return true
  if (!isAtomic(from) || !isAtomic(to)) return membersAllow(canAssign, from, to)
  if (from.kind === to.kind) return intervalKind(from) === intervalKind(to)
  if (to.kind === 'string') return from.kind !== 'variant'
  return (isNumeric(from) && isNumeric(to)) || (isDatetime(from) && isDatetime(to))
}

/** Whether Spark allows the CAST in ANSI mode. */
export function canCast(from: DataType, to: DataType): boolean {
  if (canAssign(from, to)) return true
  if (to.kind === 'string') return true
  if (to.kind === 'variant') return fitsVariant(from, false)
  if (from.kind === 'variant') return fitsVariant(to, true) && !someType(to, ({ kind }) => kind === 'void')
  if (!isAtomic(from) || !isAtomic(to)) return membersAllow(canCast, from, to)
  if (from.kind === 'string') return to.kind !== 'void'
  const [number, other] = isNumeric(from) ? [from, to] : [to, from]
  if (!isNumeric(number)) return false
  if (intervalKind(other)) return intervalKind(other) !== 'calendar' && isExact(number)
  return other.kind === 'boolean' || other.kind === 'timestamp'
}

/** Whether a variant has a form for every value of the type. A cast makes no objects, as they lose the order of fields. */
export function fitsVariant(type: DataType, objects: boolean): boolean {
  return !someType(type, (inner) => {
    if (inner.kind === 'map') return !objects || inner.keyType.kind !== 'string'
    return intervalKind(inner) !== undefined || (inner.kind === 'struct' && !objects)
  })
}

/** Whether the cast never puts two values in the opposite order. */
export function keepsOrder(from: DataType, to: DataType): boolean {
  if (isDatetime(from)) return isDatetime(to) || isIntegral(to)
  // NaN, the greatest double, is null as a decimal.
  return isNumeric(from) && isNumeric(to) && (isExact(from) || to.kind !== 'decimal')
}
