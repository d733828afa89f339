// Expressions in DuckDB's dialect that Spark's lacks.
import { callOf, type Expr, parseExpression, readExpression, readValue, textOf } from '@siltlake/expr/internal'
import type { Columns, QueryCall } from './ast.ts'
import type { QueryCursor } from './cursor.ts'

const INTERVAL_UNIT = /^(?:YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND|MILLISECOND|MICROSECOND)S?$/

export function queryCall(name: string, ...args: Expr[]): Expr {
  return { kind: 'foreign', label: name, node: { form: 'call', name, args } satisfies QueryCall }
}

export function readDuckPrimary(cursor: QueryCursor): Expr | undefined {
  if (cursor.accept('[') || cursor.accept('ARRAY', '[')) return readList(cursor)
  if (cursor.accept('{')) return readMembers(cursor, 'named_struct', () => textOf(readKey(cursor)))
  if (cursor.accept('MAP', '{')) return readMembers(cursor, 'map', () => readOperand(cursor))
  if (cursor.sees('COLUMNS', '(')) return readColumns(cursor)
  if (cursor.sees('INTERVAL', '(')) return readInterval(cursor)
  if (!cursor.sees('LAMBDA') || !cursor.seesName(1) || cursor.peek(2).key !== ':') return undefined
  cursor.next()
  const variables = [cursor.name()]
  cursor.next()
  return { kind: 'lambda', variables, of: readExpression(cursor) }
}

export function readDuckSuffix(cursor: QueryCursor, of: Expr): Expr | undefined {
  if (cursor.accept('AT', 'TIME', 'ZONE')) return queryCall('timezone', readOperand(cursor), of)
  if (cursor.accept('->>')) return queryCall('json_extract_string', of, readOperand(cursor))
  if (cursor.accept('->')) return queryCall('json_extract', of, readOperand(cursor))
  return seesSlice(cursor) ? readSlice(cursor, of) : undefined
}

export function readDuckPredicate(cursor: QueryCursor, value: Expr): Expr | undefined {
  const not = cursor.sees('NOT') ? ['NOT'] : []
  let test: Expr
  if (cursor.accept(...not, 'SIMILAR', 'TO')) test = queryCall('regexp_full_match', value, readValue(cursor))
  else if (cursor.accept(...not, 'IN', '[')) test = callOf('=', value, queryCall('any', readList(cursor)))
  else return undefined
  return not.length > 0 ? callOf('not', test) : test
}

/** The names after `* EXCLUDE`. */
export function readExcluded(cursor: QueryCursor): string[] {
  return !cursor.accept('EXCLUDE') ? [] : cursor.sees('(') ? cursor.names() : [cursor.name()]
}

/** One that takes no suffix, so that a chain of them groups from the left. */
function readOperand(cursor: QueryCursor): Expr {
  if (cursor.peek().kind === 'string') return textOf(cursor.string())
  if (cursor.peek().kind === 'number') return parseExpression(cursor.next().text)
  return cursor.seesName() ? { kind: 'name', parts: cursor.path() } : cursor.parenthesised(() => readExpression(cursor))
}

/** `1, 2]` or `x + 1 FOR x IN list IF x > 0]`. */
function readList(cursor: QueryCursor): Expr {
  const args = cursor.sees(']') ? [] : cursor.list(readExpression)
  let list: Expr = { kind: 'call', name: 'array', args }
  if (args.length === 1 && cursor.accept('FOR')) {
    const variables = [cursor.name()]
    cursor.expect('IN')
    list = readExpression(cursor)
    if (cursor.accept('IF')) list = callOf('filter', list, { kind: 'lambda', variables, of: readExpression(cursor) })
    list = callOf('transform', list, { kind: 'lambda', variables, of: args[0] })
  }
  cursor.expect(']')
  return list
}

function readKey(cursor: QueryCursor): string {
  return cursor.seesName() ? cursor.name() : cursor.string()
}

function readMembers(cursor: QueryCursor, name: string, key: () => Expr): Expr {
  const members = cursor.list(() => {
    const first = key()
    cursor.expect(':')
    return [first, readExpression(cursor)]
  })
  cursor.expect('}')
  return { kind: 'call', name, args: members.flat() }
}

function readColumns(cursor: QueryCursor): Expr {
  cursor.next()
  const pick = cursor.parenthesised((): Expr => {
    const expr = readExpression(cursor)
    return expr.kind === 'star' ? { ...expr, except: [...expr.except, ...readExcluded(cursor)] } : expr
  })
  return { kind: 'foreign', label: 'COLUMNS', node: { form: 'columns', pick } satisfies Columns }
}

function readInterval(cursor: QueryCursor): Expr {
  cursor.next()
  const count = cursor.parenthesised(() => readExpression(cursor))
  if (!INTERVAL_UNIT.test(cursor.peek().key)) throw cursor.unexpected('a unit such as DAY')
  return callOf('*', parseExpression(`INTERVAL 1 ${cursor.next().key}`), callOf('bigint', count))
}

/** Only constant bounds, since `[a:b]` is a path into a VARIANT and `[:a]` a parameter. */
function seesSlice(cursor: QueryCursor): boolean {
  if (!cursor.sees('[')) return false
  const shape = Array.from({ length: 7 }, (_, at) =>
    cursor.peek(at).kind === 'number' ? '0' : cursor.peek(at).key || '?',
  )
  return /^\[(?:-?0)?:(?:-?0)?]/.test(shape.join(''))
}

function readSlice(cursor: QueryCursor, of: Expr): Expr {
  const readBound = (end: string, absent: bigint): Expr => {
    const value = cursor.sees(end) ? absent : cursor.integer()
    cursor.expect(end)
    return parseExpression(`${value}L`)
  }
  cursor.next()
  return queryCall('array_slice', of, readBound(':', 1n), readBound(']', -1n))
}
