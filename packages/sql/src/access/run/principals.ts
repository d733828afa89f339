import { compareScalars, DeltaError, getOwn, hasCode, schema, types } from '@siltlake/core/internal'
import { TypedValue } from '@siltlake/expr/internal'
import type { StatementContext } from '../../run/context.ts'
import { type Handler, listing } from '../../run/outcome.ts'
import { matches } from '../../run/show.ts'
import type { CatalogState } from '../../workspace/entries.ts'
import {
  accessOf,
  findPrincipal,
  newPrincipal,
  requirePrincipal,
  rolesOf,
  withMembership,
  withoutPrincipal,
  withPrincipal,
} from '../principals.ts'
import { checkPassword } from '../scram.ts'
import type { Member, Password } from '../syntax/statements.ts'
import { Vault } from '../vault.ts'
import { audited, requireAdmin } from './audited.ts'

export const createPrincipal: Handler<'CREATE USER' | 'CREATE GROUP' | 'CREATE SERVICE PRINCIPAL'> = {
  async run({ what, principal: name, ifNotExists, password, members = [] }, context) {
    const { gate, state } = context
    await requireAdmin(context, `create a ${what}`)
    const principal = newPrincipal(what, name)
    const create = (catalog: CatalogState): CatalogState | undefined =>
      ifNotExists && findPrincipal(catalog, name)?.kind === what
        ? undefined
        : withMembers(withPrincipal(catalog, principal), name, members, true)
    if (!create(await gate.catalog())) return {}
    // The verifier comes first, under an id that nothing names yet, so no user is ever half made.
    const vault = new Vault(state.workspace)
    if (password) await vault.setPassword(principal.id, textOf(password, context))
    let isNamed = false
    try {
      isNamed = await gate.change(create)
    } catch (error) {
      isNamed = hasCode(error, 'COMMIT_UNKNOWN')
      throw error
    } finally {
      if (password && !isNamed) await vault.forget(principal.id).catch(() => {})
    }
    return isNamed ? audited(context, members.length > 0 ? `${name} with ${listed(members)}` : name) : {}
  },
}

export const dropPrincipal: Handler<'DROP USER' | 'DROP GROUP' | 'DROP SERVICE PRINCIPAL'> = {
  async run({ what, principal: name, ifExists }, context) {
    await requireAdmin(context, `drop a ${what}`)
    let id = ''
    const isDropped = await context.gate.change((catalog) => {
      if (ifExists && !findPrincipal(catalog, name)) return undefined
      const principal = requirePrincipal(catalog, name, what)
      id = principal.id
      return withoutPrincipal(catalog, principal)
    })
    if (!isDropped) return {}
    // A verifier that stays behind lets nobody in.
    await new Vault(context.state.workspace).forget(id).catch(() => {})
    return audited(context, name)
  },
}

export const alterUser: Handler<'ALTER USER'> = {
  async run({ principal: name, password }, context) {
    const { gate, state } = context
    await gate.allow({ action: 'modify', on: { kind: 'principal', name, task: "change another's password" } })
    const { id } = requirePrincipal(await gate.catalog(), name, 'user')
    const vault = new Vault(state.workspace)
    await (password ? vault.setPassword(id, textOf(password, context)) : vault.forget(id))
    return audited(context, `${name}: ${password ? 'a new' : 'no'} password`)
  },
}

export const alterGroup: Handler<'ALTER GROUP'> = {
  async run({ principal: name, adds, members }, context) {
    await requireAdmin(context, 'change a group')
    const isChanged = await context.gate.change((catalog) => {
      const next = withMembers(catalog, name, members, adds)
      return next === catalog ? undefined : next
    })
    return isChanged ? audited(context, `${name}: ${adds ? 'add' : 'remove'} ${listed(members)}`) : {}
  },
}

export const showPrincipals: Handler<'SHOW USERS' | 'SHOW GROUPS' | 'SHOW SERVICE PRINCIPALS'> = listing(
  schema({ name: types.string, groups: types.array(types.string) }),
  async ({ what, member, pattern }, { gate, state }) => {
    const catalog = await gate.catalog()
    const task = "see another's groups"
    if (member) await gate.allow({ action: 'describe', on: { kind: 'principal', name: member.name, task } })
    const { principals } = accessOf(catalog)
    const among = member ? rolesOf(catalog, requirePrincipal(catalog, member.name, member.kind)).values() : principals
    return [...among]
      .filter(({ kind, name }) => kind === what && name !== member?.name && matches(name, pattern))
      .filter(({ name }) => state.guard.shows({ kind: 'principal', name, task }, catalog))
      .sort((a, b) => compareScalars(a.name, b.name))
      .map(({ name, groups }) => ({
        name,
        groups: principals.flatMap((each) => (groups.includes(each.id) ? [each.name] : [])).sort(),
      }))
  },
)

function withMembers(catalog: CatalogState, name: string, members: readonly Member[], isIn: boolean): CatalogState {
  return members.reduce(
    (next, member) =>
      withMembership(
        next,
        requirePrincipal(next, name, 'group'),
        requirePrincipal(next, member.name, member.kind),
        isIn,
      ),
    catalog,
  )
}

function listed(members: readonly Member[]): string {
  return members.map(({ kind, name }) => `${kind} ${name}`).join(', ')
}

function textOf(password: Password, { params }: StatementContext): string {
  const given = 'text' in password ? password.text : getOwn(params, password.marker)
  if (given === undefined) throw new DeltaError('INVALID_ARGUMENT', "No value was given for the password's parameter")
  const text = given instanceof TypedValue ? given.value : given
  checkPassword(text)
  return text
}
