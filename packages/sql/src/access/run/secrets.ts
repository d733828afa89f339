import { schema, structType, types } from '@siltlake/core/internal'
import type { StatementContext } from '../../run/context.ts'
import { type Handler, listing, records } from '../../run/outcome.ts'
import { requirePrincipal } from '../principals.ts'
import { credentialsOf, isLive, Vault } from '../vault.ts'
import { audited, requireAdmin, timeOf } from './audited.ts'

const { boolean, string, timestamp } = types
const NEW_SECRET = schema({ client_id: string, secret_id: string, secret: string, expires_at: timestamp })

export const alterService: Handler<'ALTER SERVICE PRINCIPAL'> = {
  describe: ({ change }) => Promise.resolve({ schema: change.kind === 'add' ? NEW_SECRET : structType([]) }),
  async run({ principal: name, change }, context) {
    const principal = await serviceId(name, context)
    const vault = new Vault(context.state.workspace)
    if (change.kind === 'drop') {
      await (change.id === undefined ? vault.forget(principal) : vault.dropSecret(principal, change.id))
      return audited(context, `${name}: drop ${change.id === undefined ? 'all secrets' : `secret ${change.id}`}`)
    }
    const { id, secret, expiresAt } = await vault.addSecret(principal, change.lifetimeMillis, change.graceMillis)
    return {
      ...(await audited(context, `${name}: ${change.graceMillis === undefined ? 'add' : 'rotate to'} secret ${id}`)),
      ...records(NEW_SECRET, [{ client_id: name, secret_id: id, secret, expires_at: timeOf(expiresAt) }]),
    }
  },
}

export const showSecrets: Handler<'SHOW SECRETS'> = listing(
  schema({ secret_id: string, created_at: timestamp, expires_at: timestamp, expired: boolean }),
  async ({ principal: name }, context) => {
    const principal = await serviceId(name, context)
    return credentialsOf(await new Vault(context.state.workspace).read(context.signal), principal).map((each) => ({
      secret_id: each.id,
      created_at: timeOf(each.createdAt),
      expires_at: each.expiresAt && timeOf(each.expiresAt),
      expired: !isLive(each),
    }))
  },
)

async function serviceId(name: string, context: StatementContext): Promise<string> {
  await requireAdmin(context, "manage a service principal's secrets")
  return requirePrincipal(await context.gate.catalog(), name, 'service principal').id
}
