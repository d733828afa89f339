import type { Handler } from '../../run/outcome.ts'
import type { AccessStatement } from '../syntax/statements.ts'
import { showAudit } from './audited.ts'
import { alterOwner, changeGrants, showGrants } from './grants.ts'
import { alterGroup, alterUser, createPrincipal, dropPrincipal, showPrincipals } from './principals.ts'
import { alterService, showSecrets } from './secrets.ts'

export const ACCESS_HANDLERS: { readonly [Kind in AccessStatement['kind']]: Handler<Kind> } = {
  'CREATE USER': createPrincipal,
  'CREATE GROUP': createPrincipal,
  'CREATE SERVICE PRINCIPAL': createPrincipal,
  'ALTER USER': alterUser,
  'ALTER GROUP': alterGroup,
  'ALTER SERVICE PRINCIPAL': alterService,
  'DROP USER': dropPrincipal,
  'DROP GROUP': dropPrincipal,
  'DROP SERVICE PRINCIPAL': dropPrincipal,
  'SHOW USERS': showPrincipals,
  'SHOW GROUPS': showPrincipals,
  'SHOW SERVICE PRINCIPALS': showPrincipals,
  'SHOW SECRETS': showSecrets,
  GRANT: changeGrants,
  DENY: changeGrants,
  REVOKE: changeGrants,
  'ALTER OWNER': alterOwner,
  'SHOW GRANTS': showGrants,
  'SHOW AUDIT LOG': showAudit,
}
