// Who there is. They are kept in the catalog, so that one write changes a principal and its grants together.
import { DeltaError, formatPath, quote } from '@siltlake/core/internal'
import type { CatalogState } from '../workspace/entries.ts'

export type PrincipalKind = 'user' | 'group' | 'service principal'

export interface Principal {
  /** Grants and credentials name this, so a new principal with an old name has neither. */
  readonly id: string
  /** In lower case. The three kinds share one set of names. */
  readonly name: string
  readonly kind: PrincipalKind
  /** The ids of the groups that it is directly in. */
  readonly groups: readonly string[]
}

export type Privilege = 'USAGE' | 'SELECT' | 'MODIFY' | 'CREATE'

export interface Grant {
  readonly principal: string
  readonly privilege: Privilege
  readonly denied?: true
}

export interface AccessState {
  readonly formatVersion: number
  readonly principals: readonly Principal[]
  /** Those on the catalog itself. A schema, a table or a view holds its own. */
  readonly grants: readonly Grant[]
  /** A server has made the first admin. */
  readonly hasStarted?: true
}

export const ADMINS = 'admins'
/** Every user and service principal is in it. */
export const EVERYONE = 'users'
export const BUILT_IN_GROUPS: readonly string[] = [ADMINS, EVERYONE]

const FORMAT_VERSION = 1
const VALID_NAME = /^[^\p{C}\s`:]{1,128}$/u
const NO_ACCESS: AccessState = {
  formatVersion: FORMAT_VERSION,
  principals: BUILT_IN_GROUPS.map((name) => ({ id: name, name, kind: 'group', groups: [] })),
  grants: [],
}

export function accessOf({ access = NO_ACCESS }: CatalogState): AccessState {
  if (access?.formatVersion > FORMAT_VERSION)
    throw new DeltaError('UNSUPPORTED_FEATURE', "The workspace's principals and grants need a newer Siltlake")
  if (access?.formatVersion === FORMAT_VERSION && Array.isArray(access.principals)) return access
  throw new DeltaError('CORRUPT_FILE', "The principals in the workspace's catalog are damaged")
}

export function withAccess(catalog: CatalogState, change: Partial<AccessState>): CatalogState {
  return { ...catalog, access: { ...accessOf(catalog), ...change } }
}

export function principalName(text: string): string {
  return text.toLowerCase().normalize('NFC')
}

export function findPrincipal(catalog: CatalogState, name: string | undefined): Principal | undefined {
  return accessOf(catalog).principals.find((each) => each.name === name)
}

export function requirePrincipal(catalog: CatalogState, name: string, kind?: PrincipalKind): Principal {
  const found = findPrincipal(catalog, name)
  if (found && found.kind === (kind ?? found.kind)) return found
  const other = found ? `; that is a ${found.kind}` : ''
  throw new DeltaError('PRINCIPAL_NOT_FOUND', `There is no ${kind ?? 'principal'} ${quote(name)}${other}`)
}

export function newPrincipal(kind: PrincipalKind, name: string): Principal {
  if (VALID_NAME.test(name)) return { id: crypto.randomUUID(), name, kind, groups: [] }
  const rule = "a principal's name has 1 to 128 characters, and no space, colon, backtick or control character"
  throw new DeltaError('INVALID_ARGUMENT', `${quote(name)} cannot be a name: ${rule}`)
}

export function withPrincipal(catalog: CatalogState, principal: Principal): CatalogState {
  const other = findPrincipal(catalog, principal.name)
  if (other) throw new DeltaError('PRINCIPAL_EXISTS', `The ${other.kind} ${quote(other.name)} exists already`)
  return withAccess(catalog, { principals: [...accessOf(catalog).principals, principal] })
}

/** The catalog without the principal, its grants and its members' places in it. */
export function withoutPrincipal(catalog: CatalogState, { id, name, kind }: Principal): CatalogState {
  if (BUILT_IN_GROUPS.includes(id)) throw new DeltaError('INVALID_ARGUMENT', `The group ${name} cannot be dropped`)
  const owned = [...catalog.schemas, ...catalog.objects].find(({ owner }) => owner === name)
  if (owned) {
    const what = formatPath('schema' in owned ? [owned.schema, owned.name] : [owned.name])
    const message = `The ${kind} ${quote(name)} owns ${what}; first give that away with ALTER ... OWNER TO, or drop it`
    throw new DeltaError('INVALID_ARGUMENT', message)
  }
  const cleared = <Holder extends { readonly grants?: readonly Grant[] }>(holder: Holder): Holder =>
    holder.grants ? { ...holder, grants: holder.grants.filter(({ principal }) => principal !== id) } : holder
  const access = cleared(accessOf(catalog))
  const principals = access.principals
    .filter((each) => each.id !== id)
    .map((each) => ({ ...each, groups: each.groups.filter((group) => group !== id) }))
  const [schemas, objects] = [catalog.schemas.map(cleared), catalog.objects.map(cleared)]
  return keepingAnAdmin(catalog, { ...catalog, schemas, objects, access: { ...access, principals } })
}

export function withMembership(
  catalog: CatalogState,
  group: Principal,
  member: Principal,
  isIn: boolean,
): CatalogState {
  if (group.id === EVERYONE || BUILT_IN_GROUPS.includes(member.id)) {
    const rule = group.id === EVERYONE ? `Everyone is in the group ${EVERYONE}` : `${member.name} cannot be in a group`
    throw new DeltaError('INVALID_ARGUMENT', rule)
  }
  if (isIn && rolesOf(catalog, group).has(member.id)) {
    const message = `${quote(member.name)} cannot be in ${quote(group.name)}: a group would then be in itself`
    throw new DeltaError('INVALID_ARGUMENT', message)
  }
  if (member.groups.includes(group.id) === isIn) return catalog
  const groups = isIn ? [...member.groups, group.id] : member.groups.filter((id) => id !== group.id)
  const principals = accessOf(catalog).principals.map((each) => (each.id === member.id ? { ...each, groups } : each))
  return keepingAnAdmin(catalog, withAccess(catalog, { principals }))
}

/** By id, the principal and every group that it is in, however deep. */
export function rolesOf(catalog: CatalogState, principal: Principal): ReadonlyMap<string, Principal> {
  const all = byId(accessOf(catalog))
  const roles = new Map([[principal.id, principal]])
  for (const { kind, groups } of roles.values()) {
    for (const id of kind === 'group' ? groups : [...groups, EVERYONE]) {
      const group = all.get(id)
      if (group) roles.set(id, group)
    }
  }
  return roles
}

export function principalById(catalog: CatalogState, id: string): Principal | undefined {
  return byId(accessOf(catalog)).get(id)
}

export function hasAdmin(catalog: CatalogState): boolean {
  return accessOf(catalog).principals.some((each) => each.kind !== 'group' && rolesOf(catalog, each).has(ADMINS))
}

function keepingAnAdmin(before: CatalogState, after: CatalogState): CatalogState {
  if (hasAdmin(after) || !hasAdmin(before)) return after
  throw new DeltaError('INVALID_ARGUMENT', `That would leave no admin; first add another to the group ${ADMINS}`)
}

const indexes = new WeakMap<AccessState, Map<string, Principal>>()

function byId(access: AccessState): ReadonlyMap<string, Principal> {
  const index = indexes.get(access) ?? new Map(access.principals.map((each) => [each.id, each]))
  indexes.set(access, index)
  return index
}
