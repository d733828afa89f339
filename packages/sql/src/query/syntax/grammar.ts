// What a query's expressions have beyond those of a row: subqueries, aggregates, windows, markers and DuckDB's spellings.
import { arrayType, type DataType, type SimpleKind } from '@siltlake/core/internal'
import {
  callOf,
  checkNesting,
  display,
  type Expr,
  functionNames,
  type Grammar,
  readCastType,
  readExpression,
  textOf,
} from '@siltlake/expr/internal'
import type { Query, Subquery } from './ast.ts'
import { readQueryCall } from './calls.ts'
import type { QueryCursor } from './cursor.ts'
import { readQuery } from './query.ts'

const ROW_FUNCTIONS = new Set([...functionNames(), 'case', 'timediff'])

/** The names of types in DuckDB and PostgreSQL that Spark lacks. */
const TYPE_NAMES = Object.entries({
  string: 'TEXT, VARCHAR',
  binary: 'BLOB, BYTEA',
  boolean: 'BOOL',
  short: 'INT2',
  integer: 'INT4',
  long: 'INT8',
  float: 'FLOAT4',
  double: 'FLOAT8, DOUBLE PRECISION',
  timestamp: 'TIMESTAMPTZ, TIMESTAMP WITH TIME ZONE',
}).flatMap(([kind, names]) => names.split(', ').map((name) => ({ words: name.split(' '), kind: kind as SimpleKind })))

export function queryGrammar(cursor: QueryCursor): Grammar {
  return {
    primary: () => readMarker(cursor) ?? readSubquery(cursor) ?? readCollection(cursor) ?? readCall(cursor),
    suffix: (_, of) => (cursor.accept('::') ? { kind: 'cast', of, type: readType(cursor), lenient: false } : undefined),
    predicate: (_, value) => readIn(cursor, value),
    operator: () => (cursor.sees('/', '/') ? { name: 'div', like: '/', tokens: 2 } : undefined),
  }
}

/** The name under which a marker's value is among the parameters. */
export function markerName(marker: string | number): string {
  return typeof marker === 'number' ? `$${marker}` : marker
}

function readMarker(cursor: QueryCursor): Expr | undefined {
  let marker: string | number
  if (cursor.accept('?')) marker = ++cursor.questionMarks
  else if (cursor.accept('$')) marker = Number(cursor.integer())
  else if (cursor.accept(':')) marker = cursor.name()
  else return undefined
  cursor.parameters.add(marker)
  return { kind: 'param', name: markerName(marker) }
}

function foreign(label: string, node: Subquery): Expr {
  return { kind: 'foreign', label, node }
}

function readInner(cursor: QueryCursor): Query {
  return cursor.parenthesised(() => readQuery(cursor))
}

function readSubquery(cursor: QueryCursor): Expr | undefined {
  if (cursor.sees('(') && cursor.seesQuery(1))
    return foreign('scalarsubquery()', { form: 'scalar', query: readInner(cursor) })
  if (!cursor.sees('EXISTS', '(') || !cursor.seesQuery(2)) return undefined
  cursor.next()
  return foreign('exists()', { form: 'exists', query: readInner(cursor) })
}

function readIn(cursor: QueryCursor, value: Expr): Expr | undefined {
  const words = cursor.sees('NOT') ? ['NOT', 'IN'] : ['IN']
  if (!cursor.sees(...words, '(') || !cursor.seesQuery(words.length + 1)) return undefined
  cursor.expect(...words)
  const test = foreign(`(${display(value)} IN (listquery()))`, { form: 'in', value, query: readInner(cursor) })
  return words.length > 1 ? callOf('not', test) : test
}

/** `[1, 2]`, `ARRAY[1, 2]` and `{'a': 1}`. */
function readCollection(cursor: QueryCursor): Expr | undefined {
  if (cursor.accept('[') || cursor.accept('ARRAY', '[')) {
    const args = cursor.sees(']') ? [] : cursor.list(readExpression)
    cursor.expect(']')
    return { kind: 'call', name: 'array', args }
  }
  if (!cursor.accept('{')) return undefined
  const members = cursor.list(() => {
    const name = cursor.seesName() ? cursor.name() : cursor.string()
    cursor.expect(':')
    return [textOf(name), readExpression(cursor)]
  })
  cursor.expect('}')
  return { kind: 'call', name: 'named_struct', args: members.flat() }
}

function readCall(cursor: QueryCursor): Expr | undefined {
  if (!cursor.seesName() || cursor.peek(1).key !== '(') return undefined
  const word = cursor.acceptOneOf('CAST', 'TRY_CAST')
  if (!word) return ROW_FUNCTIONS.has(cursor.peek().text.toLowerCase()) ? undefined : readQueryCall(cursor)
  return cursor.parenthesised(() => {
    const of = readExpression(cursor)
    cursor.expect('AS')
    return { kind: 'cast', of, type: readType(cursor), lenient: word === 'TRY_CAST' }
  })
}

function readType(cursor: QueryCursor): DataType {
  const other = cursor.peek(1).key === '(' ? undefined : TYPE_NAMES.find(({ words }) => cursor.accept(...words))
  let type = other ? ({ kind: other.kind } as DataType) : readCastType(cursor)
  for (let depth = 0; cursor.accept('[', ']'); checkNesting(++depth)) type = arrayType(type)
  return type
}
