import { type DataType, isNumeric, isTimestamp, pow10, type Scalar, type ScaledNumber } from '@siltlake/core/internal'
import { convert, unify } from '../bind/coerce.ts'
import { type Bound, call, type Call } from '../bound.ts'
import { failure } from '../failure.ts'
import { addInterval, checkedDays, daysOf, midnight } from '../time/calendar-math.ts'
import { amountOf, intervalOf } from '../time/interval.ts'
import { divideRounding, magnitude, scaledOf } from '../types/numeric.ts'
import {
  DATE,
  DAY,
  DOUBLE,
  INTEGER,
  type Interval,
  intervalKind,
  intervalType,
  isDatetime,
  MONTH,
  SECOND,
  sqlTypeName,
  TIMESTAMP,
  unitsOf,
  YEAR,
} from '../types/sql-types.ts'
import { type CallSite, firstType, type FunctionDefinition, type Functions, type ScalarFunction } from './definition.ts'

function isDayCount(type: DataType): boolean {
  return type.kind === 'byte' || type.kind === 'short' || type.kind === 'integer'
}

/** Binds an operator that has a date, a timestamp or an interval on either side; undefined when there is none such. */
export function bindTimeArithmetic(operator: string, left: Bound, right: Bound, site: CallSite): Bound | undefined {
  const [a, b] = [left.type, right.type]
  if (operator === '*' || operator === '/') {
    const [interval, number] = operator === '*' && intervalKind(b) ? [right, left] : [left, right]
    const kind = intervalKind(interval.type)
    if (
      !kind ||
      kind === 'calendar' ||
      !(isNumeric(number.type) || number.type.kind === 'string' || number.type.kind === 'void')
    )
      return undefined
    const type = kind === 'year-month' ? intervalType(YEAR, MONTH) : intervalType(DAY, SECOND)
    return call(`interval ${operator}`, [interval, isNumeric(number.type) ? number : convert(number, DOUBLE)], type)
  }
  if (operator !== '+' && operator !== '-') return undefined
  if (operator === '+' && !isDatetime(a) && (isDatetime(b) || b.kind === 'string'))
    return bindTimeArithmetic(operator, right, left, site)
  if (intervalKind(b)) {
    const amount = operator === '-' ? site.call('interval negation', right) : right
    if (isDatetime(a) || a.kind === 'string') return bindShift(left, amount)
    if (a.kind !== 'void' && intervalKind(a) !== intervalKind(b)) return undefined
  }
  if (intervalKind(a) || intervalKind(b)) {
    const args = unify(`'${operator}'`, [
      left,
      operator === '-' && intervalKind(b) ? site.call('interval negation', right) : right,
    ])
    return call('interval +', args, args[0].type)
  }
  if (a.kind === 'date' && isDayCount(b)) {
    return call(operator === '+' ? 'date_add' : 'date_sub', [left, convert(right, INTEGER)], DATE)
  }
  if (operator === '+')
    return b.kind === 'void' ? bindShift(left, convert(right, intervalType(DAY, SECOND))) : undefined
  if (![a, b].every((type) => isDatetime(type) || type.kind === 'string' || type.kind === 'void')) return undefined
  const args = unify("'-'", [left, right])
  return call('time -', args, intervalType(DAY, isTimestamp(args[0].type) ? SECOND : DAY))
}

function bindShift(start: Bound, amount: Bound): Bound {
  const staysDate =
    start.type.kind === 'date' && (intervalKind(amount.type) !== 'day-time' || unitsOf(amount.type)?.to === DAY)
  const moment = staysDate || isTimestamp(start.type) ? start : convert(start, TIMESTAMP)
  return convert(call('time +', [moment, amount], moment.type), start.type.kind === 'string' ? start.type : moment.type)
}

export function checkedInterval(amount: bigint, type: DataType): Interval {
  const interval = intervalOf(amount, type)
  if (interval) return interval
  throw failure('INTERVAL_ARITHMETIC_OVERFLOW', `The amount ${amount} overflows ${sqlTypeName(type)}`, String(amount))
}

function scaling(divides: boolean): (node: Call) => ScalarFunction {
  return ({ args, type }) =>
    (interval: Interval, value: Scalar) => {
      const number: ScaledNumber | undefined = scaledOf(value, args[1].type)
      if (!number) throw failure('INTERVAL_ARITHMETIC_OVERFLOW', `An interval cannot be scaled by ${value as number}`)
      if (divides && number.unscaled === 0n)
        throw failure('INTERVAL_DIVIDED_BY_ZERO', 'Division of an interval by zero')
      const [times, over] = divides ? [pow10(number.scale), number.unscaled] : [number.unscaled, pow10(number.scale)]
      return checkedInterval(divideRounding(amountOf(interval) * times, over), type)
    }
}

/** An operation that only `bindTimeArithmetic` and other functions ask for, with arguments of the right types. */
function operation(scalar: (node: Call) => ScalarFunction): FunctionDefinition {
  return { arity: [1, 2], bind: (args, { name }) => call(name, args, firstType(args)), scalar }
}

export const TIME_ARITHMETIC: Functions = {
  'time +': {
    ...operation(({ type }) => {
      if (type.kind !== 'date') return addInterval
      return (days: number, interval: Interval) => {
        if (interval[2] % midnight(1) === 0n) return checkedDays(daysOf(addInterval(midnight(days), interval)))
        throw failure(
          'INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION',
          'Only whole days can be added to a date; cast it to a timestamp',
        )
      }
    }),
    // Adding months is not in order: 30 January at noon and 31 January at dawn both land on the last of February.
    ascending: ({ args: [start, amount] }) => start.op !== 'literal' && intervalKind(amount.type) === 'day-time',
  },
  'time -': operation(
    ({ type }) =>
      (a: number | bigint, b: number | bigint) =>
        checkedInterval(typeof a === 'number' ? midnight(a - Number(b)) : a - BigInt(b), type),
  ),
  'interval +': operation(
    ({ type }) =>
      (a: Interval, b: Interval) =>
        intervalKind(type) === 'calendar'
          ? [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
          : checkedInterval(amountOf(a) + amountOf(b), type),
  ),
  'interval negation': operation(
    ({ type }) =>
      (a: Interval) =>
        intervalKind(type) === 'calendar' ? [0 - a[0], 0 - a[1], -a[2]] : checkedInterval(-amountOf(a), type),
  ),
  'interval abs': operation(
    ({ type }) =>
      (a: Interval) =>
        checkedInterval(magnitude(amountOf(a)), type),
  ),
  'interval *': operation(scaling(false)),
  'interval /': operation(scaling(true)),
}
