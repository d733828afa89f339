import { callOf, type Expr, textOf } from './ast.ts'
import type { TokenCursor } from './cursor.ts'
import { readCastType } from './data-type.ts'

/** The parsers for what stands between a call's parentheses. */
export interface ArgumentReaders {
  /** Stops before IN, IS and the like. */
  value(): Expr
  expression(): Expr
  /** An expression, which may have an alias, or a lambda. */
  argument(): Expr
}

const UNIT = /^(?:YEAR|QUARTER|MONTH|WEEK|DAY|DAYOFYEAR|HOUR|MINUTE|SECOND|MILLISECOND|MICROSECOND)$/
const TAKES_UNIT = new Map([
  ...['timestampadd', 'dateadd', 'date_add'].map((name) => [name, 'timestampadd'] as const),
  ...['timestampdiff', 'datediff', 'date_diff', 'timediff'].map((name) => [name, 'timestampdiff'] as const),
])

/** Keywords that may stand for the commas of a call, in order. */
const SEPARATORS = new Map([
  ['substring', ['FROM', 'FOR']],
  ['substr', ['FROM', 'FOR']],
  ['overlay', ['PLACING', 'FROM', 'FOR']],
  ['position', ['IN']],
])

/** Reads a call's arguments, up to its closing parenthesis, in the forms that SQL gives some functions. */
export function readKeywordArguments(cursor: TokenCursor, name: string, read: ArgumentReaders): Expr {
  if (name === 'cast' || name === 'try_cast') {
    const of = read.expression()
    cursor.expect('AS')
    return { kind: 'cast', of, type: readCastType(cursor), lenient: name === 'try_cast' }
  }
  if (name === 'extract' && cursor.peek(1).key === 'FROM') {
    const field = textOf(cursor.next().text)
    cursor.next()
    return callOf(name, field, read.value())
  }
  if (name === 'trim') return readTrim(cursor, read)
  const args = [name === 'position' ? read.value() : read.argument()]
  for (const keyword of SEPARATORS.get(name) ?? []) if (cursor.accept(keyword)) args.push(read.value())
  while (cursor.accept(',')) args.push(read.argument())
  const [first, ...rest] = args
  const withUnit = args.length === 3 && first.kind === 'name' ? TAKES_UNIT.get(name) : undefined
  const unit = first.kind === 'name' ? first.parts.join('.').toUpperCase() : ''
  if (withUnit && !UNIT.test(unit)) throw cursor.error(`${name} takes a unit such as DAY first, not ${unit}`)
  return withUnit ? callOf(withUnit, textOf(unit), ...rest) : { kind: 'call', name, args }
}

function readTrim(cursor: TokenCursor, read: ArgumentReaders): Expr {
  const side = cursor.peek(1).key === ')' ? undefined : cursor.acceptOneOf('BOTH', 'LEADING', 'TRAILING')
  const name = side === 'LEADING' ? 'ltrim' : side === 'TRAILING' ? 'rtrim' : 'trim'
  if (cursor.accept('FROM')) return callOf(name, read.value())
  const first = read.expression()
  if (side) cursor.expect('FROM')
  return side || cursor.acceptOneOf('FROM', ',') ? callOf(name, first, read.value()) : callOf(name, first)
}
