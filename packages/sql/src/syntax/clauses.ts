// Clauses that several statements share.
import { type Field, quote, setOwn } from '@siltlake/core/internal'
import { readColumnDefinition } from '@siltlake/expr/internal'
import { readFragment } from './fragment.ts'
import type { Parser } from './parser.ts'
import type { ColumnPath, Name, PartitionValue, Properties, TimeTravel } from './statements.ts'

export function readName(parser: Parser): Name {
  if (!parser.seesName()) throw parser.unexpected('a name')
  if (parser.sees('IDENTIFIER', '(') && (parser.peek(2).kind === 'string' || parser.peek(2).key === ':'))
    throw parser.unsupported('IDENTIFIER takes strings, and :name parameters that are given strings, joined by ||')
  return parser.path()
}

/** Delta's own statements also take a path in quotes. */
export function readNameOrPath(parser: Parser): Name {
  return parser.seesString ? ['delta', parser.string()] : readName(parser)
}

/** Passes a word that is optional before a name, unless it is the name. */
export function acceptBeforeName(parser: Parser, ...keys: string[]): string | undefined {
  return parser.seesName(1) || parser.peek(1).kind === 'string' ? parser.acceptOneOf(...keys) : undefined
}

export function readIfExists(parser: Parser): boolean {
  return parser.accept('IF', 'EXISTS')
}

export function readCount(parser: Parser): number {
  const token = parser.peek()
  const count = Number(parser.integer())
  if (count >= 0 && Number.isSafeInteger(count)) return count
  throw parser.error('expected a whole number, 0 or more', token)
}

export function readKey(parser: Parser): string {
  return parser.seesString ? parser.string() : parser.path().join('.')
}

export function readProperties(parser: Parser): Properties {
  const properties: Record<string, string> = {}
  parser.group(() => {
    const token = parser.peek()
    const key = readKey(parser)
    if (Object.hasOwn(properties, key)) throw parser.error(`${quote(key)} is given twice`, token)
    parser.accept('=')
    setOwn(properties, key, readPropertyValue(parser))
  })
  return properties
}

function readPropertyValue(parser: Parser): string {
  if (parser.seesString) return parser.string()
  if (parser.sees('TRUE') || parser.sees('FALSE')) return parser.next().key.toLowerCase()
  const sign = parser.accept('-') ? '-' : ''
  if (parser.peek().kind === 'number') return sign + parser.next().text
  throw parser.unexpected('a value in quotes')
}

export function readComment(parser: Parser): string | null {
  return parser.accept('NULL') ? null : parser.string()
}

export function readColumns(parser: Parser): Field[] {
  return parser.group(() => readColumnDefinition(parser, parser.name()))
}

/** With or without parentheses. */
export function readList<T>(parser: Parser, read: () => T): T[] {
  return parser.sees('(') ? parser.group(read) : parser.list(read)
}

/** What follows CLUSTER BY. */
export function readClustering(parser: Parser): ColumnPath[] {
  if (parser.sees('AUTO')) throw parser.unsupported('CLUSTER BY AUTO is not supported; name the columns')
  return parser.accept('NONE') ? [] : parser.group(() => parser.path())
}

export function readPartition(parser: Parser): PartitionValue[] {
  if (!parser.accept('PARTITION')) return []
  return parser.group(() => ({ column: parser.name(), value: parser.accept('=') ? readFragment(parser) : undefined }))
}

export function readTimeTravel(parser: Parser): TimeTravel {
  if (parser.accept('@')) return readAtSuffix(parser)
  const ahead = Number(parser.sees('FOR'))
  if (parser.peek(ahead + 1).key !== 'AS' || parser.peek(ahead + 2).key !== 'OF') return {}
  parser.accept('FOR')
  const word = parser.acceptOneOf('VERSION', 'SYSTEM_VERSION', 'TIMESTAMP', 'SYSTEM_TIME')
  if (!word) throw parser.unexpected('VERSION or TIMESTAMP')
  parser.expect('AS', 'OF')
  return word.endsWith('VERSION') ? { version: readFragment(parser) } : { timestamp: readFragment(parser) }
}

function readAtSuffix(parser: Parser): TimeTravel {
  const { text } = parser.peek()
  const time = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{3})$/
  if (!/^v\d+$/i.test(text) && !time.test(text)) throw parser.unexpected('a version such as v3, or yyyyMMddHHmmssSSS')
  parser.next()
  return time.test(text)
    ? { timestamp: text.replace(time, '$1-$2-$3T$4:$5:$6.$7') }
    : { version: Number(text.slice(1)) }
}

/** Passes a primary, foreign or unique key of a table, which Delta does not enforce. */
export function acceptKey(parser: Parser): boolean {
  const isKey = parser.sees('PRIMARY', 'KEY') || parser.sees('FOREIGN', 'KEY') || parser.sees('UNIQUE', '(')
  if (isKey) parser.skip(',')
  return isKey
}

/** The text of `CHECK (...)`. */
export function readCheck(parser: Parser): string {
  parser.expect('CHECK', '(')
  const sql = parser.source(() => readFragment(parser))
  parser.expect(')')
  parser.accept('ENFORCED')
  return sql
}
