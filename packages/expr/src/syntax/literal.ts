import { type DataType, MAX_PRECISION, parseScaled, quote, type Scalar } from '@siltlake/core/internal'
import { fromHex } from '../cast/hex.ts'
import {
  intervalFromRange,
  intervalFromText,
  intervalFromUnits,
  type TypedInterval,
  unitIndex,
} from '../time/interval.ts'
import { dateFromText, namedTime, timestampFromText } from '../time/parse-time.ts'
import { decimalHolding, fitsIntegral } from '../types/numeric.ts'
import {
  BINARY,
  BOOLEAN,
  BYTE,
  DATE,
  DOUBLE,
  FLOAT,
  INTEGER,
  isDatetime,
  LONG,
  SHORT,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  VOID,
} from '../types/sql-types.ts'
import type { Expr } from './ast.ts'
import type { TokenCursor } from './cursor.ts'

const WHOLE_TYPES: Readonly<Record<string, DataType[]>> = { '': [INTEGER, LONG], L: [LONG], S: [SHORT], Y: [BYTE] }

const TYPED = new Map<string, [DataType, (text: string) => Scalar | undefined]>([
  ['X', [BINARY, fromHex]],
  ['DATE', [DATE, dateFromText]],
  ['TIMESTAMP', [TIMESTAMP, (text) => timestampFromText(text, 'apply')]],
  ['TIMESTAMP_LTZ', [TIMESTAMP, (text) => timestampFromText(text, 'apply')]],
  ['TIMESTAMP_NTZ', [TIMESTAMP_NTZ, (text) => timestampFromText(text, 'ignore')]],
])

function literalOf(type: DataType, value: Scalar): Expr {
  return { kind: 'literal', type, value }
}

/** Reads a literal, if one comes next. */
export function readLiteral(cursor: TokenCursor): Expr | undefined {
  const token = cursor.peek()
  const following = cursor.peek(1)
  if (token.kind === 'string') return literalOf(STRING, cursor.string())
  if (token.kind === 'number' || (token.key === '-' && following.kind === 'number')) return readNumber(cursor)
  if (cursor.accept('NULL')) return literalOf(VOID, null)
  if (cursor.acceptOneOf('TRUE', 'FALSE')) return literalOf(BOOLEAN, token.key === 'TRUE')
  if (token.key === 'INTERVAL' && (following.kind === 'string' || seesAmount(cursor, 1))) {
    cursor.next()
    const interval = readInterval(cursor)
    if (interval) return literalOf(interval.type, interval.value)
    throw cursor.error('this is not a valid interval of either years and months, or days to seconds', token)
  }
  const typed = following.kind === 'string' ? TYPED.get(token.key) : undefined
  if (!typed) return undefined
  cursor.next()
  const text = cursor.string()
  if (isDatetime(typed[0]) && namedTime(text, 0n) !== undefined)
    return { kind: 'cast', of: literalOf(STRING, text), type: typed[0], lenient: false }
  const value = typed[1](text)
  if (value !== undefined) return literalOf(typed[0], value)
  throw cursor.error(`${quote(text)} is not a valid ${typed[0].kind}`, token, 'INVALID_TYPED_LITERAL')
}

function readNumber(cursor: TokenCursor): Expr {
  const first = cursor.peek()
  const written = (cursor.accept('-') ? '-' : '') + cursor.next().text
  const suffix = /(?:BD|[DFLSY])?$/.exec(written.toUpperCase())?.[0] ?? ''
  const text = written.slice(0, written.length - suffix.length)
  if (suffix === 'D' || suffix === 'F' || (suffix === '' && /e/i.test(text))) {
    const value = suffix === 'F' ? Math.fround(Number(text)) : Number(text)
    if (Number.isFinite(value)) return literalOf(suffix === 'F' ? FLOAT : DOUBLE, value)
  } else {
    const number = parseScaled(text)
    const types = text.includes('.') ? [] : (WHOLE_TYPES[suffix] ?? [])
    const whole = number && types.find((type) => fitsIntegral(number.unscaled, type))
    if (whole) return literalOf(whole, whole === LONG ? number.unscaled : Number(number.unscaled))
    const type = number && (suffix === '' || suffix === 'BD') ? decimalHolding(number) : undefined
    if (number && type && type.precision <= MAX_PRECISION) return literalOf(type, number.unscaled)
  }
  throw cursor.error(
    `the number ${quote(written)} is out of range for its type`,
    first,
    'INVALID_NUMERIC_LITERAL_RANGE',
  )
}

/** Whether an amount and its unit come next, as in `-3 DAYS`. */
function seesAmount(cursor: TokenCursor, ahead: number): boolean {
  if (cursor.peek(ahead).key === '-' || cursor.peek(ahead).key === '+') ahead++
  const { kind } = cursor.peek(ahead)
  return (kind === 'number' || kind === 'string') && unitIndex(cursor.peek(ahead + 1).key) !== undefined
}

function readInterval(cursor: TokenCursor): TypedInterval | undefined {
  if (!seesAmount(cursor, 0)) return intervalFromText(cursor.string())
  const amounts: [string, string][] = []
  while (seesAmount(cursor, 0)) {
    const negated = cursor.acceptOneOf('-', '+') === '-'
    const text = cursor.next().text.trim()
    const amount = !negated ? text : text.startsWith('-') ? text.slice(1) : `-${text.replace(/^\+/, '')}`
    const unit = cursor.next().key
    if (amounts.length === 0 && cursor.accept('TO')) return intervalFromRange(amount, unit, cursor.name())
    amounts.push([amount, unit])
  }
  return intervalFromUnits(amounts)
}
