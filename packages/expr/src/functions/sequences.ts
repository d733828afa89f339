import { arrayType, type DataType, isIntegral, type Scalar } from '@siltlake/core/internal'
import { unify } from '../bind/coerce.ts'
import { call } from '../bound.ts'
import { failure, mismatch } from '../failure.ts'
import { checkValueSize } from '../limits.ts'
import { addInterval, daysOf, midnight } from '../time/calendar-math.ts'
import { exactScalar } from '../types/numeric.ts'
import { type Interval, intervalKind, isDatetime } from '../types/sql-types.ts'
import type { Functions } from './definition.ts'

type Point = number | bigint

/** About how many steps lead from `start` to `stop`, once they are known to lead there. */
function countSteps(start: bigint, stop: bigint, step: bigint): number {
  if (start === stop) return 0
  if (step === 0n || step > 0n !== stop > start) {
    throw failure(
      'ILLEGAL_SEQUENCE_BOUNDARIES',
      `A sequence from ${start} never reaches ${stop} by ${step}`,
      String(step),
    )
  }
  const count = Number((stop - start) / step)
  checkValueSize('sequence', count + 1)
  return count
}

function numbers(type: DataType, start: bigint, stop: bigint, step = stop < start ? -1n : 1n): Scalar[] {
  return Array.from(
    { length: countSteps(start, stop, step) + 1 },
    (_, at) => exactScalar(start + BigInt(at) * step, type) as Scalar,
  )
}

function times(
  start: bigint,
  stop: bigint,
  [months, days, micros]: Interval = [0, stop < start ? -1 : 1, 0n],
): bigint[] {
  // With the shortest month, the count is never too low.
  const most = countSteps(start, stop, midnight(months * 28 + days) + micros)
  const points: bigint[] = []
  for (let at = 0; at <= most; at++) {
    const point = addInterval(start, [months * at, days * at, micros * BigInt(at)])
    if (stop < start ? point < stop : point > stop) break
    points.push(point)
  }
  return points
}

export const SEQUENCES: Functions = {
  sequence: {
    arity: [2, 3],
    bind(given, { name }) {
      const steps = given.slice(2).filter((step) => intervalKind(step.type))
      const args = [...unify(name, given.slice(0, given.length - steps.length)), ...steps]
      const { type } = args[0]
      if (isIntegral(type) ? steps.length === 0 : isDatetime(type) && args.length === steps.length + 2)
        return call(name, args, arrayType(type))
      throw mismatch('sequence takes whole numbers, or two dates or timestamps and an interval')
    },
    scalar({ args: [{ type }] }) {
      if (isIntegral(type))
        return (start: Point, stop: Point, step?: Point) =>
          numbers(type, BigInt(start), BigInt(stop), step === undefined ? step : BigInt(step))
      return type.kind === 'date'
        ? (start: number, stop: number, step?: Interval) => times(midnight(start), midnight(stop), step).map(daysOf)
        : times
    },
  },
}
