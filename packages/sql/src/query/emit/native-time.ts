import type { Scalar } from '@siltlake/core/internal'
import { castSql } from '../duck/types.ts'
import type { Native } from './native.ts'

/** One of `expr`'s intervals as DuckDB's. */
export function intervalSql(interval: Scalar): string {
  const [months, days, micros] = interval as [number, number, bigint]
  return `(to_months(${months}) + to_days(${days}) + to_microseconds(${micros}))`
}

const dateField: Native = ({ name, args, type }, out) => castSql(`${name}(${out.list(args)})`, type)

const timeField: Native = ({ name, args, type }, out) =>
  castSql(`${name}(make_timestamp(epoch_us(${out.list(args)})))`, type)

export const TIMES: Readonly<Record<string, Native>> = {
  ...Object.fromEntries(
    ['year', 'quarter', 'month', 'day', 'dayofmonth', 'dayofyear'].map((name) => [name, dateField]),
  ),
  ...Object.fromEntries(['hour', 'minute', 'second'].map((name) => [name, timeField])),
}
