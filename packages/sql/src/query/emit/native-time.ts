import type { Scalar } from '@siltlake/core/internal'
import { castSql, fromMicros } from '../duck/types.ts'
import type { Native } from './native.ts'

/** One of `expr`'s intervals as DuckDB's. */
export function intervalSql(interval: Scalar): string {
  const [months, days, micros] = interval as [number, number, bigint]
  return `(to_months(${months}) + to_days(${days}) + to_microseconds(${micros}))`
}

const dateField: Native = ({ name, args, type }, out) => castSql(`${name}(${out.list(args)})`, type)

const timeField: Native = ({ name, args, type }, out) =>
  castSql(`${name}(make_timestamp(epoch_us(${out.list(args)})))`, type)

const UNITS = /^(?:year|quarter|month|week|day|hour|minute|second)$/i

const truncation: Native = ({ args: [unit, time], type }, out) => {
  if (unit.op !== 'literal' || !UNITS.test(unit.value as string)) return undefined
  return fromMicros(`epoch_us(date_trunc(${out.emit(unit)}, make_timestamp(epoch_us(${out.emit(time)}))))`, type)
}

function dayShift(operator: string): Native {
  return ({ args: [date, days] }, out) => `(${out.emit(date)} ${operator} ${out.emit(days)})`
}

export const TIMES: Readonly<Record<string, Native>> = {
  ...Object.fromEntries(
    ['year', 'quarter', 'month', 'day', 'dayofmonth', 'dayofyear'].map((name) => [name, dateField]),
  ),
  ...Object.fromEntries(['hour', 'minute', 'second'].map((name) => [name, timeField])),
  date_trunc: truncation,
  date_add: dayShift('+'),
  date_sub: dayShift('-'),
}
