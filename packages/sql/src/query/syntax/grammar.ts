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
} from '@siltlake/expr/internal'
import { COMPARISONS, type Quantified, type Query, type Subquery } from './ast.ts'
import { readQueryCall } from './calls.ts'
import type { QueryCursor } from './cursor.ts'
import { readDuckPredicate, readDuckPrimary, readDuckSuffix } from './duck-forms.ts'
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
    primary: () => readMarker(cursor) ?? readSubquery(cursor) ?? readDuckPrimary(cursor) ?? readCall(cursor),
    suffix: (_, of) =>
      cursor.accept('::') ? { kind: 'cast', of, type: readType(cursor), lenient: false } : readDuckSuffix(cursor, of),
    predicate: (_, value) => readIn(cursor, value) ?? readDuckPredicate(cursor, value),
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

function foreign(label: string, node: Subquery | Quantified): Expr {
  return { kind: 'foreign', label, node }
}

function readInner(cursor: QueryCursor): Query {
  return cursor.parenthesised(() => readQuery(cursor))
}

function readSubquery(cursor: QueryCursor): Expr | undefined {
  if (cursor.sees('(') && cursor.seesQuery(1))
    return foreign('scalarsubquery()', { form: 'scalar', query: readInner(cursor) })
  const { key } = cursor.peek()
  const quantifies = /^(?:ANY|SOME|ALL)$/.test(key) && COMPARISONS.has(cursor.peek(-1).key)
  if ((key !== 'EXISTS' && !quantifies) || cursor.peek(1).key !== '(' || !cursor.seesQuery(2)) return undefined
  cursor.next()
  const query = readInner(cursor)
  return quantifies
    ? foreign(key, { form: 'quantified', all: key === 'ALL', query })
    : foreign('exists()', { form: 'exists', query })
}

function readIn(cursor: QueryCursor, value: Expr): Expr | undefined {
  const words = cursor.sees('NOT') ? ['NOT', 'IN'] : ['IN']
  if (!cursor.sees(...words, '(') || !cursor.seesQuery(words.length + 1)) return undefined
  cursor.expect(...words)
  const test = foreign(`(${display(value)} IN (listquery()))`, { form: 'in', value, query: readInner(cursor) })
  return words.length > 1 ? callOf('not', test) : test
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
