// SET, RESET and USE.
import { acceptBeforeName, readName, readNameOrPath } from './clauses.ts'
import type { Parser } from './parser.ts'
import type { Statement } from './statements.ts'

export function readSet(parser: Parser): Statement {
  if (parser.atEnd) return { kind: 'SET' }
  if (parser.accept('-', 'V')) return { kind: 'SET', verbose: true }
  if (parser.accept('TIME', 'ZONE') || (parser.peek(1).key !== '=' && parser.accept('TIMEZONE')))
    return { kind: 'SET', key: 'spark.sql.session.timeZone', value: parser.accept('LOCAL') ? 'UTC' : readRest(parser) }
  if (parser.seesName(1) && parser.accept('CATALOG')) return { kind: 'USE CATALOG', name: readName(parser) }
  const key = readSettingKey(parser)
  if (parser.atEnd) return { kind: 'SET', key }
  parser.expect('=')
  return { kind: 'SET', key, value: readRest(parser) }
}

export function readReset(parser: Parser): Statement {
  return parser.atEnd || parser.accept('ALL') ? { kind: 'RESET' } : { kind: 'RESET', key: readSettingKey(parser) }
}

/** Keys may hold digits and dashes anywhere, so a key is whatever stands together. */
function readSettingKey(parser: Parser): string {
  if (!parser.seesName() && !parser.seesString) throw parser.unexpected("a setting's key")
  let last = parser.next()
  let key = last.text
  while (!parser.atEnd && !parser.sees('=') && parser.peek().start === last.end) key += (last = parser.next()).text
  return key
}

/** The rest of the statement as typed, or the text of one quoted value. */
function readRest(parser: Parser): string {
  if (parser.atEnd) return ''
  const isQuoted = ['string', 'quoted'].includes(parser.peek().kind) && parser.peek(1).kind === 'end'
  if (isQuoted && !parser.markers.length) return parser.next().text
  return parser.source(() => {
    while (!parser.atEnd) parser.next()
  })
}

export function readUse(parser: Parser): Statement {
  const what = acceptBeforeName(parser, 'CATALOG', 'SCHEMA', 'DATABASE', 'NAMESPACE')
  if (what === 'CATALOG') return { kind: 'USE CATALOG', name: readNameOrPath(parser).slice(-1) }
  return { kind: 'USE', name: readName(parser) }
}
