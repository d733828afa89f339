import { compareScalars, DeltaError, schema, types } from '@siltlake/core/internal'
import type { StatementContext } from '../../run/context.ts'
import { type Handler, listing } from '../../run/outcome.ts'
import { type CatalogState, requireSchema } from '../../workspace/entries.ts'
import { accessOf, type Grant, principalById, type Privilege, requirePrincipal, rolesOf } from '../principals.ts'
import { audited } from './audited.ts'
import { findHolder, type Holder, holdingOf, labelOf, withHolding } from './holders.ts'

type Verb = 'GRANT' | 'DENY' | 'REVOKE'

const ALL: readonly Privilege[] = ['USAGE', 'SELECT', 'MODIFY', 'CREATE']
const APPLICABLE = { CATALOG: ALL, SCHEMA: ALL, TABLE: ['SELECT', 'MODIFY'], VIEW: ['SELECT'] } as const

export const changeGrants: Handler<Verb> = {
  async run({ kind, privileges: given, on, principals }, context) {
    const holder = await findHolder(on, 'own', context.gate)
    const privileges = applicable(given, holder)
    const isChanged = await context.gate.change((catalog) => {
      const { grants: before = [] } = holdingOf(catalog, holder)
      const named = [...new Set(principals)].flatMap((name) => {
        const { id } = requirePrincipal(catalog, name)
        return privileges.map((privilege) => ({ principal: id, privilege }))
      })
      const grants = applied(kind, before, named)
      return grants.length === before.length ? undefined : withHolding(catalog, holder, { grants })
    })
    const whom = `${kind === 'REVOKE' ? 'FROM' : 'TO'} ${principals.join(', ')}`
    return isChanged ? audited(context, `${privileges.join(', ')} ON ${titleOf(holder)} ${whom}`) : {}
  },
}

function applicable(given: readonly Privilege[] | 'all', holder: Holder): readonly Privilege[] {
  const { type } = labelOf(holder)
  const known: readonly Privilege[] = APPLICABLE[type]
  if (given === 'all') return known
  const odd = given.find((privilege) => !known.includes(privilege))
  if (!odd) return [...new Set(given)]
  throw new DeltaError('INVALID_ARGUMENT', `A ${type.toLowerCase()} has no ${odd}, only ${known.join(' and ')}`)
}

/** A grant does not lift a denial. REVOKE takes both away. */
function applied(verb: Verb, before: readonly Grant[], named: readonly Grant[]): Grant[] {
  const keyOf = ({ principal, privilege }: Grant): string => `${principal} ${privilege}`
  if (verb === 'REVOKE') {
    const revoked = new Set(named.map(keyOf))
    return before.filter((grant) => !revoked.has(keyOf(grant)))
  }
  const denied = verb === 'DENY' || undefined
  const held = new Set(before.filter((grant) => grant.denied === denied).map(keyOf))
  return [...before, ...named.filter((grant) => !held.has(keyOf(grant))).map((grant) => ({ ...grant, denied }))]
}

export const alterOwner: Handler<'ALTER OWNER'> = {
  async run({ on, principal: owner }, context) {
    const { gate } = context
    const holder = await findHolder(on, 'own', gate)
    // A view runs with its owner's rights, so to give one away would be to borrow them.
    const task = 'give a view to another principal, other than a group that the giver is in'
    if (labelOf(holder).type === 'VIEW')
      await gate.allow({ action: 'own', on: { kind: 'principal', name: owner, task } })
    const isChanged = await gate.change((catalog) => {
      requirePrincipal(catalog, owner)
      return holdingOf(catalog, holder).owner === owner ? undefined : withHolding(catalog, holder, { owner })
    })
    return isChanged ? audited(context, `${titleOf(holder)} TO ${owner}`) : {}
  },
}

export const showGrants: Handler<'SHOW GRANTS'> = listing(
  schema({ Principal: types.string, ActionType: types.string, ObjectType: types.string, ObjectKey: types.string }),
  async ({ principal: given, on }, context) => {
    const { gate, state } = context
    const catalog = await gate.catalog()
    const name = given ?? (!on && (await gate.isRestricted()) ? state.guard.user : undefined)
    const who = name === undefined ? undefined : ({ kind: 'principal', name, task: "see another's grants" } as const)
    if (who && !on) await gate.allow({ action: 'describe', on: who })
    const isOwn = who && state.guard.shows(who, catalog)
    const holders = on
      ? lineageOf(catalog, await findHolder(on, isOwn ? 'describe' : 'own', gate))
      : await visible(context)
    const roles =
      who && new Set(Array.from(rolesOf(catalog, requirePrincipal(catalog, who.name)).values(), (each) => each.name))
    return holders.flatMap((holder) => rowsOf(catalog, holder)).filter((row) => roles?.has(row.Principal) ?? true)
  },
)

async function visible({ gate }: StatementContext): Promise<Holder[]> {
  return [
    { kind: 'catalog' },
    ...(await gate.visibleSchemas()).map((entry) => ({ kind: 'schema', entry }) as const),
    ...(await gate.visibleObjects()).map((entry) => ({ kind: 'object', entry }) as const),
  ]
}

/** It, after all that it inherits from. */
function lineageOf(catalog: CatalogState, holder: Holder): Holder[] {
  if (holder.kind === 'catalog') return [holder]
  if (holder.kind === 'schema') return [{ kind: 'catalog' }, holder]
  return [{ kind: 'catalog' }, { kind: 'schema', entry: requireSchema(catalog, holder.entry.schema) }, holder]
}

function rowsOf(catalog: CatalogState, holder: Holder): Record<string, string>[] {
  const { owner, grants = [] } = holder.kind === 'catalog' ? { ...accessOf(catalog), owner: undefined } : holder.entry
  const { type, key } = labelOf(holder)
  const held = grants.map(({ principal, privilege, denied }) => [
    principalById(catalog, principal)?.name ?? principal,
    denied ? `DENIED_${privilege}` : privilege,
  ])
  return [...(owner === undefined ? [] : [[owner, 'OWN']]), ...held]
    .sort((a, b) => compareScalars(a.join(' '), b.join(' ')))
    .map(([name, action]) => ({ Principal: name, ActionType: action, ObjectType: type, ObjectKey: key }))
}

function titleOf(holder: Holder): string {
  const { type, key } = labelOf(holder)
  return `${type} ${key}`.trim()
}
