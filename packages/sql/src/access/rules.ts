// What a principal may do, as a function of the catalog alone.
import { formatPath, quote } from '@siltlake/core/internal'
import type { Access, Action, Securable } from '../access.ts'
import {
  type CatalogState,
  displayName,
  findSchema,
  type ObjectEntry,
  type SchemaEntry,
  type ViewEntry,
} from '../workspace/entries.ts'
import { accessOf, ADMINS, findPrincipal, type Principal, type Privilege, rolesOf } from './principals.ts'
import { isOpenSetting, isVisibleSetting } from './safety.ts'

/** A securable and what it inherits from, as far as grants go. */
type Lineage = readonly Pick<SchemaEntry, 'owner' | 'grants'>[]

const PATHS = 'Only an admin can use paths; name a table of the catalog'

export class Rights {
  readonly isAdmin: boolean
  readonly #catalog: CatalogState
  readonly #name: string
  readonly #ids: ReadonlySet<string>
  readonly #names: ReadonlySet<string | undefined>

  constructor(catalog: CatalogState, principal: Principal) {
    // A group that owns a view acts for its members, who are all in `users`.
    const roles = rolesOf(catalog, { ...principal, kind: 'user' })
    this.#catalog = catalog
    this.#name = quote(principal.name)
    this.#ids = new Set(roles.keys())
    this.#names = new Set(Array.from(roles.values(), ({ name }) => name))
    this.isAdmin = roles.has(ADMINS)
  }

  /** Why not, or undefined if it is allowed. */
  refusal({ action, on, through }: Access): string | undefined {
    if (through) return this.#throughView({ action, on }, through)
    if (on.kind === 'path') return this.isAdmin ? undefined : PATHS
    if (this.isAdmin) return undefined
    switch (on.kind) {
      case 'catalog':
        return this.#onCatalog(action)
      case 'schema':
        return this.#onSchema(action, findSchema(this.#catalog, on.entry.name) ?? on.entry)
      case 'object':
        return this.#onObject(action, this.#catalog.objects.find(({ id }) => id === on.entry.id) ?? on.entry)
      case 'setting':
        if (action === 'describe')
          return isVisibleSetting(on.key) ? undefined : `Only an admin can see ${quote(on.key)}`
        return isOpenSetting(on.key) ? undefined : `Only an admin can change ${quote(on.key)}`
      case 'principal':
        return this.#names.has(on.name) ? undefined : `Only an admin can ${on.task}`
      case 'administration':
        return `Only an admin can ${on.task}`
    }
  }

  shows(on: Securable): boolean {
    if (this.isAdmin) return true
    const refusal =
      on.kind === 'object' ? this.#onObject('describe', on.entry) : this.refusal({ action: 'describe', on })
    return refusal === undefined
  }

  /**
   * A view passes on what its owner could grant anyway, and no more: a right to read is not a right to share. Nor does
   * it reach what its owner cannot, or its text could put a reader's rights to use. One with no owner was made by
   * someone who has the files.
   */
  #throughView(access: Access, view: ViewEntry): string | undefined {
    const { action, on } = access
    const principal = findPrincipal(this.#catalog, view.owner)
    const owner = principal && new Rights(this.#catalog, principal)
    const closed = owner?.refusal(access)
    if (closed) return `${closed} (as the owner of the view ${displayName(view)})`
    const isShared = owner ? !owner.refusal({ action: 'own', on }) : view.owner === undefined
    return isShared && action === 'read' && on.kind === 'object' ? undefined : this.refusal(access)
  }

  #onCatalog(action: Action): string | undefined {
    if (action === 'use' || action === 'describe') return undefined
    if (action !== 'create') return 'Only an admin can see or change the grants on the catalog'
    return this.#lacks('CREATE', [accessOf(this.#catalog)], 'the catalog')
  }

  #onSchema(action: Action, entry: SchemaEntry): string | undefined {
    const [lineage, what] = [[entry, accessOf(this.#catalog)], `the schema ${formatPath([entry.name])}`]
    const closed = this.#lacks('USAGE', lineage, what)
    if (closed || action === 'use' || action === 'describe') return closed
    if (action === 'create') return this.#lacks('CREATE', lineage, what)
    return this.#owns(lineage) ? undefined : `${this.#name} does not own ${what}`
  }

  #onObject(action: Action, entry: ObjectEntry): string | undefined {
    const schema = findSchema(this.#catalog, entry.schema) ?? { id: '', name: entry.schema }
    const closed = this.#onSchema('use', schema)
    if (closed) return closed
    const [lineage, what] = [[entry, schema, accessOf(this.#catalog)], displayName(entry)]
    if (action === 'read') return this.#lacks('SELECT', lineage, what)
    if (action === 'modify') return this.#lacks('MODIFY', lineage, what)
    if (action === 'describe') {
      const isWriter = entry.kind === 'table' && !this.#lacks('MODIFY', lineage, what)
      return isWriter ? undefined : this.#lacks('SELECT', lineage, what)
    }
    // New text in a view would run with its owner's rights, so to own its schema is not enough.
    return this.#owns(action === 'redefine' ? [entry] : lineage) ? undefined : `${this.#name} does not own ${what}`
  }

  #owns(lineage: Lineage): boolean {
    return lineage.some(({ owner }) => this.#names.has(owner))
  }

  #lacks(privilege: Privilege, lineage: Lineage, what: string): string | undefined {
    if (this.#owns(lineage)) return undefined
    const held = lineage
      .flatMap(({ grants = [] }) => grants)
      .filter((grant) => grant.privilege === privilege && this.#ids.has(grant.principal))
    if (held.some(({ denied }) => denied)) return `${this.#name} is denied ${privilege} on ${what}`
    return held.length > 0 ? undefined : `${this.#name} lacks ${privilege} on ${what}`
  }
}
