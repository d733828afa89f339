import {
  civilFromDays,
  daysFromCivil,
  daysInMonth,
  decimalType,
  floorDiv,
  type DataType,
  quote,
} from '@siltlake/core/internal'
import { ANY_TIMESTAMP, coerceArgument, convert } from '../bind/coerce.ts'
import { literal } from '../bound.ts'
import { failure, mismatch } from '../failure.ts'
import {
  addInterval,
  addMonths,
  checkedDays,
  checkedMicros,
  DAY_NAMES,
  daysOf,
  midnight,
  timeOfDay,
  weekdayOf,
} from '../time/calendar-math.ts'
import { UNIT_SIZES } from '../time/interval.ts'
import { validDays } from '../time/parse-time.ts'
import { fromLocal, requireZone, toLocal } from '../time/zones.ts'
import {
  BOOLEAN,
  DATE,
  DAY,
  DOUBLE,
  HOUR,
  INTEGER,
  intervalType,
  LONG,
  MINUTE,
  MONTH,
  SECOND,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  YEAR,
} from '../types/sql-types.ts'
import { type FunctionDefinition, type Functions, lenientForm, rewrite, simple } from './definition.ts'
import { checkedInterval } from './time-arithmetic.ts'

const MONTHS_IN = new Map(Object.entries({ YEAR: 12, YYYY: 12, YY: 12, QUARTER: 3, MONTH: 1, MON: 1, MM: 1 }))
const MICROS_IN = new Map(
  Object.entries({
    WEEK: midnight(7),
    DAY: midnight(1),
    DD: midnight(1),
    DAYOFYEAR: midnight(1),
    HOUR: UNIT_SIZES[HOUR],
    MINUTE: UNIT_SIZES[MINUTE],
    SECOND: UNIT_SIZES[SECOND],
    MILLISECOND: 1000n,
    MICROSECOND: 1n,
  }),
)
const SECONDS = decimalType(18, 6)

function truncateDate(days: number, level: string): number | null {
  const unit = level.toUpperCase()
  if (unit === 'WEEK') return checkedDays(days - weekdayOf(days))
  const months = MONTHS_IN.get(unit)
  const { year, month } = civilFromDays(days)
  return months ? checkedDays(daysFromCivil(year, month - ((month - 1) % months), 1)) : null
}

function truncateTime(level: string, micros: bigint): bigint | null {
  const days = truncateDate(daysOf(micros), level)
  if (days !== null) return checkedMicros(midnight(days))
  const size = MICROS_IN.get(level.toUpperCase())
  return size ? checkedMicros(floorDiv(micros, size) * size) : null
}

function unitSize(unit: string): bigint {
  const size = MICROS_IN.get(unit.toUpperCase())
  if (!size) throw failure('INVALID_PARAMETER_VALUE', `${quote(unit)} is not a unit of time`, unit)
  return size
}

function addUnits(unit: string, count: bigint, micros: bigint): bigint {
  const months = MONTHS_IN.get(unit.toUpperCase())
  return addInterval(micros, months ? [months * Number(count), 0, 0n] : [0, 0, count * unitSize(unit)])
}

/** The whole units from one time to another. */
function unitsBetween(unit: string, start: bigint, end: bigint): bigint {
  const months = MONTHS_IN.get(unit.toUpperCase())
  if (!months) return (end - start) / unitSize(unit)
  // On a scale where every month has 32 days, whole months are a plain division.
  const stretched = (micros: bigint): bigint => {
    const { year, month, day } = civilFromDays(daysOf(micros))
    return midnight((year * 12 + month) * 32 + day) + BigInt(timeOfDay(micros))
  }
  return (stretched(end) - stretched(start)) / midnight(32 * months)
}

function monthsBetween(end: bigint, start: bigint, rounded = true): number {
  const [a, b] = [civilFromDays(daysOf(end)), civilFromDays(daysOf(start))]
  const months = (a.year - b.year) * 12 + a.month - b.month
  if (a.day === b.day || [a, b].every(({ year, month, day }) => day === daysInMonth(year, month))) return months
  const seconds = (a.day - b.day) * 86_400 + Math.floor(timeOfDay(end) / 1e6) - Math.floor(timeOfDay(start) / 1e6)
  const exact = months + seconds / (31 * 86_400)
  return rounded ? Math.round(exact * 1e8) / 1e8 : exact
}

function nextDay(days: number, name: string): number {
  const word = name.toLowerCase()
  const wanted = DAY_NAMES.findIndex((day) => [2, 3, 9].some((length) => day.slice(0, length).toLowerCase() === word))
  if (wanted < 0) throw failure('ILLEGAL_DAY_OF_WEEK', `${quote(name)} is not a day of the week`, name)
  return checkedDays(days + 7 - ((weekdayOf(days) - wanted + 7) % 7))
}

function outOfBounds(text: string, what: string): never {
  throw failure('DATETIME_FIELD_OUT_OF_BOUNDS', `There is no ${what} ${text}`, text)
}

function makeDate(year: number, month: number, day: number): number {
  return validDays(year, month, day) ?? outOfBounds(`${year}-${month}-${day}`, 'date')
}

function makeTimestamp(gives: DataType): FunctionDefinition {
  const takes = [INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, SECONDS, ...(gives === TIMESTAMP ? [STRING] : [])]
  return simple(
    takes,
    gives,
    (year: number, month: number, day: number, hour: number, minute: number, micros: bigint, zone: string = 'Z') => {
      if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0n || micros > UNIT_SIZES[MINUTE]) {
        outOfBounds(`${hour}:${minute}:${Number(micros) / 1e6}`, 'time')
      }
      return checkedMicros(
        fromLocal(midnight(makeDate(year, month, day)) + clockMicros(hour, minute, micros), requireZone(zone)),
      )
    },
    6,
  )
}

function clockMicros(hours = 0, minutes = 0, micros = 0n): bigint {
  return BigInt(hours * 60 + minutes) * UNIT_SIZES[MINUTE] + micros
}

function dayShift(sign: number): FunctionDefinition {
  const shift = simple([DATE, INTEGER], DATE, (days: number, count: number) => checkedDays(days + sign * count))
  return {
    ...shift,
    bind(args, site) {
      if (/^(?:byte|short|integer|string|void)$/.test(args[1].type.kind)) return shift.bind(args, site)
      throw mismatch(`The days of ${site.name} must be an int; cast them`)
    },
    ascending: ({ args }) => args[1].op === 'literal',
  }
}

const [CALENDAR, YEAR_MONTH, DAY_TIME] = [
  intervalType(YEAR, SECOND),
  intervalType(YEAR, MONTH),
  intervalType(DAY, SECOND),
]

export const DATES: Functions = {
  'current_timestamp, now': rewrite(0, 0, (_, { now }) => literal(TIMESTAMP, now)),
  localtimestamp: rewrite(0, 0, (_, { now }) => literal(TIMESTAMP_NTZ, now)),
  'current_date, curdate': rewrite(0, 0, (_, { now }) => literal(DATE, daysOf(now))),
  current_timezone: rewrite(0, 0, () => literal(STRING, 'UTC')),
  'date_add, dateadd': dayShift(1),
  date_sub: dayShift(-1),
  'datediff, date_diff': simple([DATE, DATE], INTEGER, (end: number, start: number) => (end - start) | 0),
  add_months: simple([DATE, INTEGER], DATE, addMonths),
  months_between: simple([TIMESTAMP, TIMESTAMP, BOOLEAN], DOUBLE, monthsBetween, 2),
  last_day: simple([DATE], DATE, (days: number) => {
    const { year, month, day } = civilFromDays(days)
    return checkedDays(days + daysInMonth(year, month) - day)
  }),
  next_day: simple([DATE, STRING], DATE, nextDay),
  trunc: {
    ...simple([DATE, STRING], DATE, truncateDate),
    ascending: ({ args: [, level] }) => level.op === 'literal' && truncateDate(0, level.value as string) !== null,
  },
  date_trunc: {
    ...simple([STRING, TIMESTAMP], TIMESTAMP, truncateTime),
    ascending: ({ args: [level] }) => level.op === 'literal' && truncateTime(level.value as string, 0n) !== null,
  },
  timestampadd: simple([STRING, LONG, ANY_TIMESTAMP], (args) => args[2].type, addUnits),
  timestampdiff: simple([STRING, TIMESTAMP, TIMESTAMP], LONG, unitsBetween),
  make_date: simple([INTEGER, INTEGER, INTEGER], DATE, makeDate),
  'make_timestamp, make_timestamp_ltz': makeTimestamp(TIMESTAMP),
  make_timestamp_ntz: makeTimestamp(TIMESTAMP_NTZ),
  'try_make_timestamp, try_make_timestamp_ltz': lenientForm('make_timestamp', 6, 7),
  try_make_timestamp_ntz: lenientForm('make_timestamp_ntz', 6),
  make_ym_interval: simple(
    [INTEGER, INTEGER],
    YEAR_MONTH,
    (years: number = 0, months: number = 0) => checkedInterval(BigInt(years * 12 + months), YEAR_MONTH),
    0,
  ),
  make_dt_interval: simple(
    [INTEGER, INTEGER, INTEGER, SECONDS],
    DAY_TIME,
    (days: number = 0, ...clock: [number?, number?, bigint?]) =>
      checkedInterval(midnight(days) + clockMicros(...clock), DAY_TIME),
    0,
  ),
  make_interval: simple(
    [INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, SECONDS],
    CALENDAR,
    (
      years: number = 0,
      months: number = 0,
      weeks: number = 0,
      days: number = 0,
      ...clock: [number?, number?, bigint?]
    ) => [
      checkedInterval(BigInt(years * 12 + months), YEAR_MONTH)[0],
      checkedDays(weeks * 7 + days),
      checkedMicros(clockMicros(...clock)),
    ],
    0,
  ),
  from_utc_timestamp: simple([TIMESTAMP, STRING], TIMESTAMP, (micros: bigint, zone: string) =>
    checkedMicros(toLocal(micros, requireZone(zone))),
  ),
  to_utc_timestamp: simple([TIMESTAMP, STRING], TIMESTAMP, (micros: bigint, zone: string) =>
    checkedMicros(fromLocal(micros, requireZone(zone))),
  ),
  convert_timezone: rewrite(2, 3, (args, site) => {
    const [from, to, time] = args.length === 3 ? args : [literal(STRING, 'UTC'), ...args]
    const instant = site.call('to_utc_timestamp', coerceArgument(site.name, args.length - 1, time, TIMESTAMP_NTZ), from)
    return convert(site.call('from_utc_timestamp', instant, to), TIMESTAMP_NTZ)
  }),
}
