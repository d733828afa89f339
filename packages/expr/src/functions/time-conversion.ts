import {
  type DataType,
  floorDiv,
  MICROS_PER_SECOND,
  quote,
  rescaleExactly,
  type Scalar,
  type ScaledNumber,
} from '@siltlake/core/internal'
import { cast, coerceArgument, convert, NUMERIC } from '../bind/coerce.ts'
import { type Bound, call, literal } from '../bound.ts'
import { showValue } from '../cast/to-text.ts'
import { failure } from '../failure.ts'
import { checkedMicros } from '../time/calendar-math.ts'
import { timeFormatter, timeParser } from '../time/patterns.ts'
import { isExact, scaledOf } from '../types/numeric.ts'
import { DATE, INTEGER, isDatetime, LONG, STRING, TIMESTAMP, TIMESTAMP_NTZ } from '../types/sql-types.ts'
import { type FunctionDefinition, type Functions, rewrite, signature, simple } from './definition.ts'
import { rememberLast } from './remember.ts'

const DEFAULT_PATTERN = literal(STRING, 'yyyy-MM-dd HH:mm:ss')

/** A cast, or with a pattern a parse. */
function bindParse(name: string, [value, pattern]: readonly Bound[], type: DataType): Bound {
  const lenient = name.startsWith('try_')
  if (!pattern || isDatetime(value.type))
    return cast(type === DATE && !isDatetime(value.type) ? cast(value, STRING) : value, type, lenient)
  const args = [value, pattern].map((arg, index) => coerceArgument(name, index, arg, STRING))
  const parse = call(lenient ? 'try_to_timestamp' : 'to_timestamp', args, type === DATE ? TIMESTAMP : type)
  return convert(parse, type)
}

function parsing(type: DataType): FunctionDefinition {
  return {
    arity: [1, 2],
    bind: (args, { name }) => bindParse(name, args, type),
    scalar(node) {
      const parser = rememberLast((pattern) => timeParser(pattern, node.type.kind === 'timestamp'))
      return (text: string, pattern: string) => {
        const micros = parser(pattern)(text)
        if (micros !== undefined || node.name.startsWith('try_')) return micros ?? null
        throw failure(
          'CANNOT_PARSE_TIMESTAMP',
          `${quote(text)} is not a valid time in the pattern ${quote(pattern)}; try_to_timestamp gives null instead`,
          text,
        )
      }
    },
  }
}

function sinceEpoch(size: bigint): FunctionDefinition {
  return { ...simple([TIMESTAMP], LONG, (micros: bigint) => floorDiv(micros, size)), ascending: () => true }
}

function fromEpoch(size: bigint): FunctionDefinition {
  return { ...simple([LONG], TIMESTAMP, (count: bigint) => checkedMicros(count * size)), ascending: () => true }
}

function fromSeconds(seconds: Scalar, type: DataType): bigint | null {
  if (!isExact(type))
    return Number.isFinite(seconds)
      ? checkedMicros(BigInt(Math.trunc(Math.max(-1e19, Math.min(1e19, Number(seconds) * 1e6)))))
      : null
  const micros = rescaleExactly(scaledOf(seconds, type) as ScaledNumber, 6)
  if (micros !== undefined) return checkedMicros(micros)
  const text = showValue(seconds, type)
  throw failure('ARITHMETIC_OVERFLOW', `${text} seconds has digits below the microsecond; round it first`, text)
}

export const TIME_CONVERSION: Functions = {
  'to_date, try_to_date': parsing(DATE),
  'to_timestamp, to_timestamp_ltz, try_to_timestamp': parsing(TIMESTAMP),
  to_timestamp_ntz: parsing(TIMESTAMP_NTZ),
  date_format: {
    ...signature({ takes: [TIMESTAMP, STRING], gives: STRING }),
    scalar() {
      const formatter = rememberLast(timeFormatter)
      return (micros: bigint, pattern: string) => formatter(pattern)(micros)
    },
  },
  from_unixtime: rewrite(1, 2, ([seconds, pattern = DEFAULT_PATTERN], site) =>
    site.call('date_format', site.call('timestamp_seconds', coerceArgument(site.name, 0, seconds, LONG)), pattern),
  ),
  'unix_timestamp, to_unix_timestamp': {
    arity: [0, 2],
    bind: ([value, pattern = DEFAULT_PATTERN], { name, now }) =>
      call(name, [bindParse(name, [value ?? literal(TIMESTAMP, now), pattern], TIMESTAMP)], LONG),
    // Unlike unix_seconds, this rounds toward 1970.
    scalar: () => (micros: bigint) => micros / MICROS_PER_SECOND,
    ascending: () => true,
  },
  unix_seconds: sinceEpoch(MICROS_PER_SECOND),
  unix_millis: sinceEpoch(1000n),
  unix_micros: sinceEpoch(1n),
  unix_date: simple([DATE], INTEGER, (days: number) => days),
  date_from_unix_date: simple([INTEGER], DATE, (days: number) => days),
  timestamp_seconds: {
    ...signature({ takes: [NUMERIC], gives: TIMESTAMP }),
    scalar:
      ({ args }) =>
      (seconds: Scalar) =>
        fromSeconds(seconds, args[0].type),
  },
  timestamp_millis: fromEpoch(1000n),
  timestamp_micros: fromEpoch(1n),
}
