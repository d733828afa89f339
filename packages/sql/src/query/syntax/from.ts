import {
  callOf,
  checkNesting,
  type Expr,
  parseExpression,
  readExpression,
  readValue,
  textOf,
} from '@siltlake/expr/internal'
import { unsupported } from '../analyze/plan.ts'
import type { From, JoinType, TableFunction, TableName } from './ast.ts'
import type { QueryCursor } from './cursor.ts'
import { readQuery, readValues } from './query.ts'
import { readReshaping } from './reshape.ts'

const JOINS: readonly (readonly [string[], JoinType])[] = [
  [[], 'INNER'],
  [['INNER'], 'INNER'],
  [['CROSS'], 'INNER'],
  ...(['LEFT', 'RIGHT', 'FULL'] as const).flatMap((type) =>
    [[type], [type, 'OUTER']].map((words): [string[], JoinType] => [words, type]),
  ),
  ...(['SEMI', 'ANTI'] as const).flatMap((type) =>
    [[type], ['LEFT', type]].map((words): [string[], JoinType] => [words, type]),
  ),
]

export function readFrom(cursor: QueryCursor): From {
  let left = readJoins(cursor)
  for (let depth = 0; ; checkNesting(++depth)) {
    if (cursor.accept(',')) left = { kind: 'join', type: 'INNER', left, right: readJoins(cursor) }
    else if (cursor.accept('LATERAL', 'VIEW'))
      left = { kind: 'join', type: 'INNER', left, right: readLateralView(cursor) }
    else return left
  }
}

function readLateralView(cursor: QueryCursor): From {
  const suffix = cursor.accept('OUTER') ? '_outer' : ''
  const call = readTableFunction(cursor)
  const name = cursor.sees('AS') ? '' : cursor.name()
  const columns = cursor.accept('AS') || cursor.seesAlias() ? cursor.list(() => cursor.name()) : undefined
  return { kind: 'alias', of: { ...call, name: call.name.replace(suffix, '') + suffix }, name, columns }
}

function readJoins(cursor: QueryCursor): From {
  let left = readRelation(cursor)
  for (let depth = 0; ; checkNesting(++depth)) {
    const reshaped = readReshaping(cursor, left)
    if (reshaped) {
      left = readAliased(cursor, reshaped)
      continue
    }
    if (cursor.sees('POSITIONAL')) throw unsupported('POSITIONAL JOIN')
    const natural = cursor.accept('NATURAL')
    const asOf = !natural && cursor.accept('ASOF')
    const type = JOINS.find(([words]) => cursor.accept(...words, 'JOIN'))?.[1]
    if (!type && (natural || asOf)) throw cursor.unexpected('JOIN')
    if (!type) return left
    const join = { kind: 'join', type, asOf, left, right: readRelation(cursor) } as const
    if (natural) left = { ...join, using: 'natural' }
    else if (cursor.accept('ON')) left = { ...join, on: readExpression(cursor) }
    else left = !cursor.sees('USING', 'SAMPLE') && cursor.accept('USING') ? { ...join, using: cursor.names() } : join
  }
}

export function readRelation(cursor: QueryCursor): From {
  const lateral = cursor.accept('LATERAL')
  const mentioned = cursor.mentions.length
  const source = readSource(cursor, lateral)
  if (cursor.sees('WITH', '(')) throw unsupported('A table with options, as in WITH (...),')
  const mention = source.kind === 'table' ? cursor.mentions.at(mentioned) : undefined
  const relation = readAliased(cursor, readSample(cursor, source))
  if (mention) mention.aliased = relation.kind === 'alias'
  return readSample(cursor, relation)
}

function readSource(cursor: QueryCursor, lateral: boolean): From {
  if (cursor.sees('(') && cursor.seesQuery(1))
    return { kind: 'subquery', query: cursor.parenthesised(() => readQuery(cursor)), lateral }
  if (cursor.sees('(')) return cursor.parenthesised(() => readFrom(cursor))
  if (cursor.sees('VALUES')) return { kind: 'subquery', query: { body: readValues(cursor) }, lateral }
  return cursor.peek(1).key === '(' ? readTableFunction(cursor) : readTableName(cursor)
}

export function readAliased(cursor: QueryCursor, of: From): From {
  if (!cursor.accept('AS') && !cursor.seesAlias() && !cursor.seesDoubleQuotes()) return of
  const name = cursor.seesDoubleQuotes() ? cursor.next().text : cursor.name()
  return { kind: 'alias', of, name, columns: cursor.sees('(') ? cursor.names() : undefined }
}

/** DuckDB's `USING SAMPLE 10` or `USING SAMPLE 10%`, which ends a SELECT and samples its FROM. */
export function readUsingSample(cursor: QueryCursor, of: From): From {
  if (!cursor.accept('USING', 'SAMPLE')) return of
  if (cursor.peek().kind !== 'number') throw cursor.unexpected('a number')
  const amount = parseExpression(cursor.next().text)
  const unit = cursor.acceptOneOf('%', 'PERCENT', 'ROWS') ?? 'ROWS'
  return { kind: 'sample', of, amount, unit: unit === 'ROWS' ? 'RANDOM ROWS' : 'PERCENT' }
}

function readSample(cursor: QueryCursor, of: From): From {
  if (!cursor.accept('TABLESAMPLE')) return of
  const sample = cursor.parenthesised((): From => {
    if (cursor.sees('BUCKET')) throw unsupported('TABLESAMPLE with buckets')
    const amount = readValue(cursor)
    if (cursor.accept('ROWS')) return { kind: 'sample', of, amount, unit: 'ROWS' }
    cursor.expect('PERCENT')
    return { kind: 'sample', of, amount, unit: 'PERCENT' }
  })
  if (cursor.sees('REPEATABLE', '(')) throw unsupported('TABLESAMPLE with a seed')
  return sample
}

function readTableFunction(cursor: QueryCursor): TableFunction {
  const name = cursor.name().toLowerCase()
  const args: Expr[] = []
  const named: [string, Expr][] = []
  const readOne = (): unknown => {
    if (cursor.peek().kind !== 'word' || !['=', '=>'].includes(cursor.peek(1).key))
      return args.push(readExpression(cursor))
    const key = cursor.name()
    cursor.next()
    return named.push([key, readExpression(cursor)])
  }
  if (!cursor.accept('(', ')')) cursor.parenthesised(() => cursor.list(readOne))
  return { kind: 'function', name, args, named }
}

function readTableName(cursor: QueryCursor): TableName {
  const { start } = cursor.peek()
  let parts: string[] = []
  if (!cursor.seesAlias() && !cursor.seesDoubleQuotes() && cursor.peek(1).key !== '.')
    throw cursor.unexpected("a table's name")
  const { length } = cursor.source(() => (parts = cursor.seesName() ? cursor.path() : [cursor.next().text]))
  if (parts.length > 1 || !cursor.cteNames.includes(parts[0].toLowerCase()))
    cursor.mentions.push({ parts, start, end: start + length, aliased: false })
  return { kind: 'table', parts, ...readTimeTravel(cursor) }
}

function readTimeTravel(cursor: QueryCursor): Pick<TableName, 'version' | 'timestamp'> {
  const sees = (...words: string[]): boolean =>
    words.some((word) => cursor.accept(word, 'AS', 'OF') || cursor.accept('FOR', word, 'AS', 'OF'))
  if (sees('VERSION', 'SYSTEM_VERSION')) return { version: readValue(cursor) }
  if (sees('TIMESTAMP', 'SYSTEM_TIME')) return { timestamp: readValue(cursor) }
  const key = ['VERSION', 'TIMESTAMP'].find((word) => cursor.accept('AT', '(', word, '=>'))
  if (key) {
    const value = readValue(cursor)
    cursor.expect(')')
    return key === 'VERSION' ? { version: value } : { timestamp: value }
  }
  if (!cursor.accept('@')) return {}
  if (!/^(?:v\d+|\d{17})$/i.test(cursor.peek().text)) throw cursor.unexpected('a version (v3) or yyyyMMddHHmmssSSS')
  return travelTo(cursor.next().text)
}

/** What follows an `@`. */
export function travelTo(text: string): Pick<TableName, 'version' | 'timestamp'> {
  if (/^v/i.test(text)) return { version: textOf(text.slice(1)) }
  return { timestamp: callOf('timestamp', textOf(text.replace(/(....)(..)(..)(..)(..)(..)/, '$1-$2-$3 $4:$5:$6.'))) }
}
