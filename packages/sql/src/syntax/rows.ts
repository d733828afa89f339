// INSERT, UPDATE, DELETE, MERGE and TRUNCATE.
import { acceptBeforeName, readName, readPartition, readTimeTravel } from './clauses.ts'
import { readAlias, readFragment, readQuery, readRows } from './fragment.ts'
import type { Parser } from './parser.ts'
import type { Assignment, Insert, MergeClause, MergeSource, Query, Statement, Target } from './statements.ts'
import type { Fragment } from './text.ts'

export function readInsert(parser: Parser): Statement {
  const evolves = parser.accept('WITH', 'SCHEMA', 'EVOLUTION')
  const overwrite = parser.accept('OVERWRITE')
  if (!overwrite) parser.expect('INTO')
  acceptBeforeName(parser, 'TABLE')
  const name = readName(parser)
  const before = readInsertColumns(parser)
  const partition = readPartition(parser)
  const columns = before ?? readInsertColumns(parser)
  const mayReplace = !overwrite && partition.length === 0
  const replaceWhere = mayReplace && parser.accept('REPLACE', 'WHERE') ? readFragment(parser) : undefined
  const replaceUsing =
    mayReplace && !replaceWhere && parser.accept('REPLACE', 'USING') ? parser.group(() => parser.name()) : undefined
  const query = readQuery(parser)
  return { kind: 'INSERT', name, overwrite, evolves, partition, columns, replaceWhere, replaceUsing, query }
}

function readInsertColumns(parser: Parser): Insert['columns'] {
  if (parser.accept('BY', 'NAME')) return 'by name'
  const isList = parser.sees('(') && (!parser.seesQuery() || [',', ')'].includes(parser.peek(2).key))
  return isList ? parser.group(() => parser.name()) : undefined
}

export function readUpdate(parser: Parser): Statement {
  const target = readTarget(parser, 'SET')
  parser.expect('SET')
  return { kind: 'UPDATE', ...target, set: readAssignments(parser), where: readWhere(parser) }
}

export function readDelete(parser: Parser): Statement {
  parser.expect('FROM')
  return { kind: 'DELETE', ...readTarget(parser, 'WHERE'), set: [], where: readWhere(parser) }
}

export function readTruncate(parser: Parser): Statement {
  acceptBeforeName(parser, 'TABLE')
  return { kind: 'TRUNCATE', name: readName(parser), partition: readPartition(parser) }
}

export function readWhere(parser: Parser): Fragment | undefined {
  return parser.accept('WHERE') ? readFragment(parser) : undefined
}

function readTarget(parser: Parser, next: string): Target {
  const name = readName(parser)
  if (parser.accept('AS') || (parser.seesName() && !parser.sees(next) && !isLoneWord(parser)))
    return { name, alias: parser.name() }
  return { name }
}

/** An alias that nothing uses is more likely a slip, as in `DELETE FROM t WHER`, than a wish to delete every row. */
function isLoneWord(parser: Parser): boolean {
  return parser.peek(1).kind === 'end' && parser.peek().key.startsWith('WH')
}

function readAssignments(parser: Parser): Assignment[] {
  return parser.list(() => {
    const column = parser.path()
    parser.expect('=')
    return { column, value: readFragment(parser) }
  })
}

export function readMerge(parser: Parser): Statement {
  const evolves = parser.accept('WITH', 'SCHEMA', 'EVOLUTION')
  parser.expect('INTO')
  const target = readTarget(parser, 'USING')
  parser.expect('USING')
  const source = readSource(parser)
  parser.expect('ON')
  const on = readFragment(parser)
  const clauses = [readClause(parser)]
  while (parser.sees('WHEN')) clauses.push(readClause(parser))
  return { kind: 'MERGE', ...target, evolves, source, on, clauses }
}

function readSource(parser: Parser): MergeSource {
  let source: Omit<MergeSource, 'text'> = {}
  const text = parser.span(() => (source = readRelation(parser)))
  return { ...source, text, ...readAlias(parser, ['ON']) }
}

function readRelation(parser: Parser): Omit<MergeSource, 'text'> {
  if (parser.sees('VALUES')) {
    let rows: Query['rows']
    const text = parser.span(() => (parser.next(), (rows = readRows(parser))))
    return { query: { text, rows } }
  }
  if (parser.accept('(')) {
    const query = readQuery(parser)
    parser.expect(')')
    return { query }
  }
  const name = readName(parser)
  if (!parser.accept('(')) return { name, ...readTimeTravel(parser) }
  parser.skip()
  parser.expect(')')
  return {}
}

function readClause(parser: Parser): MergeClause {
  parser.expect('WHEN')
  const isMatched = !parser.accept('NOT')
  parser.expect('MATCHED')
  const bySource = !isMatched && !parser.accept('BY', 'TARGET') && parser.accept('BY', 'SOURCE')
  const list = isMatched ? 'whenMatched' : bySource ? 'whenNotMatchedBySource' : 'whenNotMatched'
  const where = parser.accept('AND') ? readFragment(parser) : undefined
  parser.expect('THEN')
  if (list === 'whenNotMatched') {
    parser.expect('INSERT')
    return { list, where, action: 'insert', values: readStar(parser) ?? readInserted(parser) }
  }
  if (parser.accept('DELETE')) return { list, where, action: 'delete', values: [] }
  if (!parser.accept('UPDATE')) throw parser.unexpected('UPDATE or DELETE')
  parser.expect('SET')
  return {
    list,
    where,
    action: 'update',
    values: (isMatched ? readStar(parser) : undefined) ?? readAssignments(parser),
  }
}

function readStar(parser: Parser): MergeClause['values'] | undefined {
  if (!parser.accept('*')) return undefined
  return { allBut: parser.accept('EXCEPT') ? parser.group(() => parser.name()) : [] }
}

function readInserted(parser: Parser): Assignment[] {
  const columns = parser.group(() => parser.path())
  const token = parser.peek()
  parser.expect('VALUES')
  const values = parser.group(() => readFragment(parser))
  if (values.length === columns.length) return columns.map((column, at) => ({ column, value: values[at] }))
  throw parser.error(`there are ${values.length} values for ${columns.length} columns`, token)
}
