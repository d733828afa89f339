// CREATE, ALTER, DROP and SHOW of users, groups and service principals.
import { DeltaError, hasCode, optionsOf } from '@siltlake/core/internal'
import type { Token } from '@siltlake/expr/internal'
import { readCount, readIfExists } from '../../syntax/clauses.ts'
import type { Parser } from '../../syntax/parser.ts'
import { type PrincipalKind, principalName } from '../principals.ts'
import type { AccessStatement, Member, Password, SecretChange } from './statements.ts'

const DAY = 86_400_000
const UNITS: Readonly<Record<string, number>> = { SECOND: 1000, MINUTE: 60_000, HOUR: 3_600_000, DAY }
const DEFAULT_LIFETIME = 90 * DAY
const MOST_DAYS = 730

export function readPrincipal(parser: Parser): string {
  return principalName(parser.name())
}

export function readCreatePrincipal(parser: Parser, what: PrincipalKind): AccessStatement {
  const head = { what, ifNotExists: parser.accept('IF', 'NOT', 'EXISTS'), principal: readPrincipal(parser) }
  if (what === 'service principal') return { kind: 'CREATE SERVICE PRINCIPAL', ...head }
  if (what === 'group')
    return { kind: 'CREATE GROUP', ...head, members: parser.accept('WITH') ? readMembers(parser) : [] }
  return { kind: 'CREATE USER', ...head, password: parser.atEnd ? undefined : (readPassword(parser) ?? undefined) }
}

export function readDropPrincipal(parser: Parser, what: PrincipalKind): AccessStatement {
  const kind = `DROP ${what.toUpperCase() as Uppercase<PrincipalKind>}` as const
  return { kind, what, ifExists: readIfExists(parser), principal: readPrincipal(parser) }
}

export function readShowPrincipals(parser: Parser, what: PrincipalKind): AccessStatement {
  const kind = `SHOW ${what.toUpperCase() as Uppercase<PrincipalKind>}S` as const
  const member =
    what === 'group' && parser.accept('WITH') ? { kind: readKind(parser), name: readPrincipal(parser) } : undefined
  return { kind, what, member, pattern: parser.accept('LIKE') || parser.seesString ? parser.string() : undefined }
}

export function readAlterUser(parser: Parser): AccessStatement {
  return { kind: 'ALTER USER', principal: readPrincipal(parser), password: readPassword(parser) }
}

export function readAlterGroup(parser: Parser): AccessStatement {
  const principal = readPrincipal(parser)
  const verb = parser.acceptOneOf('ADD', 'REMOVE', 'DROP')
  if (!verb) throw parser.unexpected('ADD or REMOVE')
  return { kind: 'ALTER GROUP', principal, adds: verb === 'ADD', members: readMembers(parser) }
}

export function readAlterService(parser: Parser): AccessStatement {
  return { kind: 'ALTER SERVICE PRINCIPAL', principal: readPrincipal(parser), change: readSecretChange(parser) }
}

export function readShowSecrets(parser: Parser): AccessStatement {
  parser.expect('FOR')
  parser.accept('SERVICE', 'PRINCIPAL')
  return { kind: 'SHOW SECRETS', principal: readPrincipal(parser) }
}

/** A syntax error quotes the token that it stops at, which in these statements could be a password. */
export function withoutFoundText(error: unknown, tokens: readonly Token[]): unknown {
  const isSensitive = tokens.some(
    ({ key }, at) => key === 'PASSWORD' || (at === 1 && (key === 'USER' || key === 'SERVICE')),
  )
  if (!isSensitive || !hasCode(error, 'SYNTAX_ERROR')) return error
  return new DeltaError(error.code, error.message.replace(/, but found .*/s, ''), optionsOf(error))
}

function readPassword(parser: Parser): Password | null {
  parser.acceptOneOf('WITH', 'SET')
  parser.expect('PASSWORD')
  if (parser.accept('NULL')) return null
  return parser.accept(':') ? { marker: parser.name() } : { text: parser.string() }
}

function readKind(parser: Parser): PrincipalKind {
  if (parser.accept('SERVICE', 'PRINCIPAL')) return 'service principal'
  const word = parser.acceptOneOf('USER', 'GROUP')
  if (word) return word === 'USER' ? 'user' : 'group'
  throw parser.unexpected('USER, GROUP or SERVICE PRINCIPAL')
}

function readMembers(parser: Parser): Member[] {
  const lists: Member[][] = []
  do {
    const kind = readKind(parser)
    lists.push(parser.list(() => ({ kind, name: readPrincipal(parser) })))
  } while (!parser.atEnd)
  return lists.flat()
}

function readSecretChange(parser: Parser): SecretChange {
  if (parser.accept('DROP', 'ALL', 'SECRETS')) return { kind: 'drop' }
  const verb = parser.acceptOneOf('ADD', 'ROTATE', 'DROP')
  if (!verb) throw parser.unexpected('ADD, ROTATE or DROP')
  parser.expect('SECRET')
  if (verb === 'DROP') return { kind: 'drop', id: parser.string() }
  const lifetimeMillis = parser.accept('EXPIRES', 'IN') ? readDuration(parser) : DEFAULT_LIFETIME
  if (verb === 'ADD') return { kind: 'add', lifetimeMillis }
  return { kind: 'add', lifetimeMillis, graceMillis: parser.accept('GRACE') ? readDuration(parser) : 0 }
}

function readDuration(parser: Parser): number {
  const token = parser.peek()
  const count = readCount(parser)
  const unit = parser.acceptOneOf(...Object.keys(UNITS).flatMap((word) => [word, `${word}S`]))
  if (!unit) throw parser.unexpected('SECONDS, MINUTES, HOURS or DAYS')
  const millis = count * UNITS[unit.replace(/S$/, '')]
  if (millis > 0 && millis <= MOST_DAYS * DAY) return millis
  throw parser.error(`the time must be from 1 second to ${MOST_DAYS} days`, token)
}
