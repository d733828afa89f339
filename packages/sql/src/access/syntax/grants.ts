// GRANT, DENY, REVOKE, SHOW GRANTS and OWNER TO.
import { acceptBeforeName, readName } from '../../syntax/clauses.ts'
import type { Parser } from '../../syntax/parser.ts'
import type { Name } from '../../syntax/statements.ts'
import { checkCatalogName } from '../../workspace/entries.ts'
import type { Privilege } from '../principals.ts'
import { readPrincipal } from './principals.ts'
import type { AccessStatement, SecurableName } from './statements.ts'

export function readGrant(parser: Parser, kind: 'GRANT' | 'DENY' | 'REVOKE'): AccessStatement {
  const isAll = parser.accept('ALL', 'PRIVILEGES') || parser.accept('ALL')
  const privileges = isAll ? 'all' : parser.list(() => readPrivilege(parser))
  parser.expect('ON')
  const on = readSecurable(parser)
  parser.expect(kind === 'REVOKE' ? 'FROM' : 'TO')
  const principals = parser.list(() => readPrincipal(parser))
  if (parser.sees('WITH', 'GRANT'))
    throw parser.unsupported('There is no WITH GRANT OPTION; to let several grant, make their group the owner')
  return { kind, privileges, on, principals }
}

export function readShowGrants(parser: Parser): AccessStatement {
  const isNamed = (parser.seesName(1) && parser.acceptOneOf('TO', 'FOR')) || !(parser.atEnd || parser.sees('ON'))
  const principal = isNamed ? readPrincipal(parser) : undefined
  return { kind: 'SHOW GRANTS', principal, on: parser.accept('ON') ? readSecurable(parser) : undefined }
}

/** What may follow ALTER, the word `what` and a name. */
export function acceptOwner(parser: Parser, what: string, name: Name): AccessStatement | undefined {
  if (!parser.accept('OWNER', 'TO') && !parser.accept('SET', 'OWNER', 'TO')) return undefined
  return { kind: 'ALTER OWNER', on: securableOf(what, name), principal: readPrincipal(parser) }
}

function readPrivilege(parser: Parser): Privilege {
  if (parser.accept('USE', 'SCHEMA')) return 'USAGE'
  const word = parser.acceptOneOf('USAGE', 'SELECT', 'MODIFY', 'CREATE')
  if (word) return word as Privilege
  throw parser.unexpected('USAGE, SELECT, MODIFY, CREATE or ALL PRIVILEGES')
}

function readSecurable(parser: Parser): SecurableName {
  if (parser.sees('ANY', 'FILE')) throw parser.unsupported('ANY FILE cannot be granted; only an admin uses paths')
  const isLast = (ahead: number): boolean => !parser.seesName(ahead) || ['TO', 'FROM'].includes(parser.peek(ahead).key)
  if (parser.peek(1).key !== '.' && parser.accept('CATALOG')) {
    if (!isLast(0)) checkCatalogName([parser.name()])
    return { what: 'catalog' }
  }
  const what = isLast(1) ? undefined : acceptBeforeName(parser, 'TABLE', 'VIEW', 'SCHEMA', 'DATABASE', 'NAMESPACE')
  return securableOf(what ?? 'TABLE', readName(parser))
}

function securableOf(what: string, name: Name): SecurableName {
  return { what: what === 'TABLE' ? 'table' : what === 'VIEW' ? 'view' : 'schema', name }
}
