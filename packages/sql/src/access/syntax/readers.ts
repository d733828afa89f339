import { readCount } from '../../syntax/clauses.ts'
import type { Parser } from '../../syntax/parser.ts'
import { readGrant, readShowGrants } from './grants.ts'
import {
  readAlterGroup,
  readAlterService,
  readAlterUser,
  readCreatePrincipal,
  readDropPrincipal,
  readShowPrincipals,
  readShowSecrets,
} from './principals.ts'
import type { AccessStatement } from './statements.ts'

export const ACCESS_READERS: Readonly<Record<string, (parser: Parser) => AccessStatement>> = {
  'CREATE USER': (parser) => readCreatePrincipal(parser, 'user'),
  'CREATE GROUP': (parser) => readCreatePrincipal(parser, 'group'),
  'CREATE SERVICE PRINCIPAL': (parser) => readCreatePrincipal(parser, 'service principal'),
  'ALTER USER': readAlterUser,
  'ALTER GROUP': readAlterGroup,
  'ALTER SERVICE PRINCIPAL': readAlterService,
  'DROP USER': (parser) => readDropPrincipal(parser, 'user'),
  'DROP GROUP': (parser) => readDropPrincipal(parser, 'group'),
  'DROP SERVICE PRINCIPAL': (parser) => readDropPrincipal(parser, 'service principal'),
  'SHOW USERS': (parser) => readShowPrincipals(parser, 'user'),
  'SHOW GROUPS': (parser) => readShowPrincipals(parser, 'group'),
  'SHOW SERVICE PRINCIPALS': (parser) => readShowPrincipals(parser, 'service principal'),
  'SHOW SECRETS': readShowSecrets,
  GRANT: (parser) => readGrant(parser, 'GRANT'),
  DENY: (parser) => readGrant(parser, 'DENY'),
  REVOKE: (parser) => readGrant(parser, 'REVOKE'),
  'SHOW GRANTS': readShowGrants,
  'SHOW GRANT': readShowGrants,
  'SHOW AUDIT LOG': (parser) => ({
    kind: 'SHOW AUDIT LOG',
    limit: parser.accept('LIMIT') ? readCount(parser) : undefined,
  }),
}
