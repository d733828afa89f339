import { checkNesting, type Expr, readExpression, readValue } from '@siltlake/expr/internal'
import { type CommonTable, type Query, selectAll, type SetOperation, type Values } from './ast.ts'
import { argumentsOf, readOrders } from './calls.ts'
import type { QueryCursor } from './cursor.ts'
import { readAliased, readFrom, readRelation } from './from.ts'
import { readPivotQuery, readUnpivotQuery } from './reshape.ts'
import { readSelect } from './select.ts'

export function readQuery(cursor: QueryCursor): Query {
  const outerNames = cursor.cteNames.length
  const hasCtes = cursor.accept('WITH')
  const recursive = hasCtes && cursor.accept('RECURSIVE')
  const ctes = hasCtes ? cursor.list(() => readCommonTable(cursor, recursive)) : undefined
  const { body } = readOperations(cursor, ['UNION', 'EXCEPT', 'MINUS'], () =>
    readOperations(cursor, ['INTERSECT'], () => ({ body: readTerm(cursor) })),
  )
  const query = { ctes, recursive, body, ...readOrdering(cursor), ...readLimits(cursor) }
  cursor.cteNames.length = outerNames
  return query
}

function readCommonTable(cursor: QueryCursor, recursive: boolean): CommonTable {
  const name = cursor.seesDoubleQuotes() ? cursor.next().text : cursor.name()
  const columns = cursor.sees('(') && !cursor.seesQuery(1) ? cursor.names() : undefined
  cursor.accept('AS')
  if (!cursor.accept('NOT', 'MATERIALIZED')) cursor.accept('MATERIALIZED')
  if (recursive) cursor.cteNames.push(name.toLowerCase())
  const query = cursor.parenthesised(() => readQuery(cursor))
  cursor.cteNames.push(name.toLowerCase())
  return { name, columns, query }
}

/** A run of one operator is one operation, so that a long UNION ALL does not nest. */
function readOperations(cursor: QueryCursor, words: readonly string[], readOperand: () => Query): Query {
  let left = readOperand()
  let [operands, previous]: [Query[], string] = [[], '']
  for (let word, depth = 0; (word = cursor.acceptOneOf(...words));) {
    const operator = (word === 'MINUS' ? 'EXCEPT' : word) as SetOperation['operator']
    const all = cursor.acceptOneOf('ALL', 'DISTINCT') === 'ALL'
    const byName = cursor.accept('BY', 'NAME')
    const spelling = `${operator} ${all} ${byName}`
    if (spelling !== previous) {
      checkNesting(++depth)
      ;[operands, previous] = [[left], spelling]
      left = { body: { kind: 'set', operator, all, byName, operands } }
    }
    operands.push(readOperand())
  }
  return left
}

function readTerm(cursor: QueryCursor): Query['body'] {
  if (cursor.sees('(')) return { kind: 'nested', query: cursor.parenthesised(() => readQuery(cursor)) }
  if (cursor.accept('TABLE')) return selectAll(readFrom(cursor))
  if (cursor.accept('PIVOT')) return selectAll(readPivotQuery(cursor, readRelation(cursor)))
  if (cursor.accept('UNPIVOT')) return selectAll(readUnpivotQuery(cursor, readRelation(cursor)))
  if (cursor.sees('SELECT') || cursor.sees('FROM')) return readSelect(cursor)
  if (!cursor.sees('VALUES')) throw cursor.unexpected('SELECT, WITH, VALUES, TABLE or FROM')
  const values = readValues(cursor)
  const from = readAliased(cursor, { kind: 'subquery', query: { body: values }, lateral: false })
  return from.kind === 'alias' ? selectAll(from) : values
}

export function readValues(cursor: QueryCursor): Values {
  cursor.expect('VALUES')
  return { kind: 'values', rows: cursor.list(() => readRow(cursor)) }
}

function readRow(cursor: QueryCursor): readonly Expr[] {
  const row = readExpression(cursor)
  return argumentsOf(row, 'struct') ?? [row]
}

/** One process has one partition, so sorting within partitions sorts everything, and distributing does nothing. */
function readOrdering(cursor: QueryCursor): Pick<Query, 'orderBy'> {
  if (cursor.accept('DISTRIBUTE', 'BY')) cursor.list(readExpression)
  const sorts = ['ORDER', 'SORT', 'CLUSTER'].some((word) => cursor.accept(word, 'BY'))
  return sorts ? { orderBy: readOrders(cursor) } : {}
}

function readLimits(cursor: QueryCursor): Pick<Query, 'limit' | 'offset'> {
  const readLimit = (): Expr | undefined =>
    cursor.accept('LIMIT') && !cursor.accept('ALL') ? readValue(cursor) : undefined
  let limit = readLimit()
  const offset = cursor.accept('OFFSET') ? readValue(cursor) : undefined
  if (offset) cursor.acceptOneOf('ROW', 'ROWS')
  limit ??= readLimit()
  if (!limit && (cursor.accept('FETCH', 'FIRST') || cursor.accept('FETCH', 'NEXT'))) {
    limit = readValue(cursor)
    if (!cursor.accept('ROW', 'ONLY')) cursor.expect('ROWS', 'ONLY')
  }
  return { limit, offset }
}
