import { civilFromDays, decimalType, quote } from '@siltlake/core/internal'
import { ANY_TIMESTAMP, constantOf } from '../bind/coerce.ts'
import { type Bound, call, literal } from '../bound.ts'
import { mismatch } from '../failure.ts'
import { DAY_NAMES, dayOfYear, MONTH_NAMES, thursdayOf, timeOfDay, weekdayOf } from '../time/calendar-math.ts'
import { amountOf, UNIT_SIZES } from '../time/interval.ts'
import {
  BYTE,
  DATE,
  DAY,
  DOUBLE,
  INTEGER,
  type Interval,
  INTERVAL_UNITS,
  intervalKind,
  SECOND,
  sqlTypeName,
  STRING,
  unitsOf,
  YEAR,
} from '../types/sql-types.ts'
import { type CallSite, type FunctionDefinition, type Functions, simple } from './definition.ts'

const SECONDS = decimalType(8, 6)

/** The function for each field of `extract`, then the field's other spellings. */
const FIELDS = [
  'year y years yr yrs',
  'extract:yearofweek',
  'quarter qtr',
  'month mon mons months',
  'weekofyear week w weeks',
  'day d days',
  'dayofweek dow',
  'extract:dayofweek_iso dow_iso',
  'dayofyear doy',
  'hour h hours hr hrs',
  'minute m min mins minutes',
  'extract:second s sec seconds secs',
].map((line) => line.split(' '))

function ofDate(compute: (days: number) => number): FunctionDefinition {
  return simple([DATE], INTEGER, compute)
}

function ofTime(size: number, count: number): FunctionDefinition {
  return simple([ANY_TIMESTAMP], INTEGER, (micros: bigint) => Math.floor(timeOfDay(micros) / size) % count)
}

function bindExtract([field, source]: readonly Bound[], site: CallSite): Bound {
  const text = constantOf(site.name, 'field', field)
  if (typeof text !== 'string') return literal(DOUBLE, null)
  const word = text.toLowerCase()
  const name = FIELDS.find((spellings) => spellings.includes(word) || spellings[0] === `extract:${word}`)?.[0]
  const units = unitsOf(source.type)
  if (name && !units) return site.call(name, source)
  const unit = INTERVAL_UNITS.findIndex((known) => known.toLowerCase() === name?.replace('extract:', ''))
  if (units && unit >= units.from && unit <= units.to) {
    const isSmall = unit !== YEAR && unit !== DAY
    return call(site.name, [literal(INTEGER, unit), source], unit === SECOND ? SECONDS : isSmall ? BYTE : INTEGER)
  }
  throw mismatch(`${quote(text)} is not a field of ${sqlTypeName(source.type)}`, 'INVALID_EXTRACT_FIELD')
}

export const TIME_FIELDS: Functions = {
  year: { ...ofDate((days) => civilFromDays(days).year), ascending: () => true },
  quarter: ofDate((days) => Math.ceil(civilFromDays(days).month / 3)),
  month: ofDate((days) => civilFromDays(days).month),
  'day, dayofmonth': ofDate((days) => civilFromDays(days).day),
  dayofyear: ofDate(dayOfYear),
  dayofweek: ofDate((days) => weekdayOf(days + 1) + 1),
  weekday: ofDate(weekdayOf),
  weekofyear: ofDate((days) => Math.ceil(dayOfYear(thursdayOf(days)) / 7)),
  dayname: simple([DATE], STRING, (days: number) => DAY_NAMES[weekdayOf(days)].slice(0, 3)),
  monthname: simple([DATE], STRING, (days: number) => MONTH_NAMES[civilFromDays(days).month - 1].slice(0, 3)),
  hour: ofTime(3.6e9, 24),
  minute: ofTime(6e7, 60),
  second: ofTime(1e6, 60),
  'extract:yearofweek': ofDate((days) => civilFromDays(thursdayOf(days)).year),
  'extract:dayofweek_iso': ofDate((days) => weekdayOf(days) + 1),
  'extract:second': simple([ANY_TIMESTAMP], SECONDS, (micros: bigint) => BigInt(timeOfDay(micros) % 6e7)),
  'extract, date_part, datepart': {
    arity: [2, 2],
    bind: bindExtract,
    scalar:
      ({ args }) =>
      (unit: number, interval: Interval) => {
        const isCalendar = intervalKind(args[1].type) === 'calendar'
        if (isCalendar && unit === DAY) return interval[1]
        const amount = !isCalendar ? amountOf(interval) : unit < DAY ? BigInt(interval[0]) : interval[2]
        const rest = unit === YEAR || unit === DAY ? amount : amount % UNIT_SIZES[unit - 1]
        return unit === SECOND ? rest : Number(rest / UNIT_SIZES[unit])
      },
  },
}
