import { canonicalKey } from '@siltlake/config/internal'
import { DeltaError, formatPath, quote } from '@siltlake/core/internal'
import type { TableHandle, TableSnapshot } from '@siltlake/log/internal'
import { displayPlace, type Place, resolveLocation, withoutSecrets } from '@siltlake/storage/internal'
import type { Access, Action, Securable } from './access.ts'
import { Discretion } from './access/discretion.ts'
import type { SessionState } from './state.ts'
import type { Name } from './syntax/statements.ts'
import {
  type CatalogState,
  displayName,
  findObject,
  findSchema,
  type ObjectEntry,
  type ObjectName,
  objectName,
  objectNotFound,
  requireSchema,
  type SchemaEntry,
  schemaName,
  type TableEntry,
  type ViewEntry,
} from './workspace/entries.ts'
import type { Change } from './workspace/versions.ts'

/** A table that is named by its path has no entry. */
export interface FoundTable {
  readonly kind: 'table'
  readonly table: TableHandle
  readonly entry?: TableEntry
}

export type Found = FoundTable | { readonly kind: 'view'; readonly entry: ViewEntry }

/** What can stand before a path, as `delta` does in delta.`/data/t`. */
export const PATH_FORMATS = ['delta', 'parquet', 'csv', 'json'] as const

/** One statement's only way to tables, views, schemas, paths and settings. It sees one version of the catalog. */
export class Gate {
  /** How often a view has led to something that the user could not read without it. */
  borrowings = 0
  readonly #state: SessionState
  readonly #signal: AbortSignal
  readonly #pinned = new Map<string, Promise<TableSnapshot>>()
  readonly #allowed: Access[] = []
  #catalog: Promise<CatalogState> | undefined

  constructor(state: SessionState, signal: AbortSignal) {
    this.#state = state
    this.#signal = signal
  }

  catalog(): Promise<CatalogState> {
    return (this.#catalog ??= this.#state.workspace.catalog.read(this.#signal))
  }

  async allow(access: Access): Promise<void> {
    const [{ guard }, catalog] = [this.#state, await this.catalog()]
    await guard.check(access, catalog)
    if (access.through && guard.borrows?.(access, catalog)) this.borrowings++
    this.#allowed.push(access)
  }

  /** Changes the catalog. If that has moved on, all that the statement was allowed is decided again first. */
  async change(change: Change<CatalogState>): Promise<boolean> {
    return this.#state.workspace.catalog.update(async (catalog) => {
      await this.#decideAgain(catalog)
      return change(catalog)
    }, this.#signal)
  }

  /** Throws if the login has ended since, or anything that the statement was allowed no longer is. */
  async confirm(signal: AbortSignal): Promise<void> {
    const catalog = await this.#state.workspace.catalog.read(signal)
    await this.#state.guard.admit?.(catalog)
    await this.#decideAgain(catalog)
  }

  async #decideAgain(catalog: CatalogState): Promise<void> {
    if (catalog === (await this.catalog())) return
    for (const access of this.#allowed) await this.#state.guard.check(access, catalog)
  }

  async isRestricted(): Promise<boolean> {
    return this.#state.guard.restricts?.(await this.catalog()) ?? false
  }

  /** For a result. Undefined for a user who may not know it. */
  async shownLocation(table: TableHandle): Promise<string | undefined> {
    return (await this.isRestricted()) ? undefined : table.location
  }

  /** Undefined for a user who may know where files are. */
  async discretion(): Promise<Discretion | undefined> {
    if (!(await this.isRestricted())) return undefined
    const { guard, workspace } = this.#state
    const catalog = await this.catalog()
    return new Discretion(workspace, catalog, (entry) => guard.shows({ kind: 'object', entry }, catalog))
  }

  async setting(key: string, action: Action): Promise<void> {
    // If the session started with no value, any that it has is the user's own.
    if (action === 'describe' && this.#state.initialConfig.get(key) === undefined) return
    await this.allow({ action, on: { kind: 'setting', key: canonicalKey(key) } })
  }

  async path(location: string, action: Action, through?: ViewEntry): Promise<Place> {
    const place = resolveLocation(location)
    if (/^https?:/i.test(location) && withoutSecrets(location) !== location) {
      const message = `The location ${quote(withoutSecrets(location))} came with a password or a query, which SQL does not take: its text is kept in views and commits. Use scan() or silt read`
      throw new DeltaError('INVALID_ARGUMENT', message)
    }
    await this.allow({ action, on: { kind: 'path', location: displayPlace(place) }, through })
    return place
  }

  async schema(name: Name, action: Action): Promise<SchemaEntry> {
    const hints = (await this.visibleSchemas()).map((entry) => entry.name)
    const entry = requireSchema(await this.catalog(), schemaName(name), hints)
    await this.allow({ action, on: { kind: 'schema', entry } })
    return entry
  }

  /** The format and the path, if the name is such as delta.`/data/t`. A schema of the format's name takes plain words. */
  async asPath(name: Name): Promise<{ format: (typeof PATH_FORMATS)[number]; location: string } | undefined> {
    const format = PATH_FORMATS.find((known) => name.length === 2 && known === name[0].toLowerCase())
    if (!format || (!/[./\\]/.test(name[1]) && findSchema(await this.catalog(), format))) return undefined
    return { format, location: name[1] }
  }

  qualify(name: Name, through?: ViewEntry): ObjectName {
    return objectName(name, through?.currentSchema ?? this.#state.currentSchema)
  }

  /** Undefined for a name that the catalog lacks. A table at a path need not exist. */
  async lookUp(name: Name, action: Action, view?: ViewEntry): Promise<Found | undefined> {
    const through = view?.schema ? view : undefined
    const path = await this.asPath(name)
    if (path && path.format !== 'delta') {
      const message = `${formatPath(name)} is not a Delta table; ${path.format} files can only be queried`
      throw new DeltaError('INVALID_ARGUMENT', message)
    }
    if (path) return { kind: 'table', table: this.#state.handle(await this.path(path.location, action, through)) }
    const temporary = name.length === 1 && !through && this.#state.temporaryViews.get(name[0].toLowerCase())
    if (temporary) return { kind: 'view', entry: temporary }
    const [catalog, wanted] = [await this.catalog(), this.qualify(name, view)]
    const entry = findObject(catalog, wanted)
    if (!entry) {
      // Whoever cannot use a schema must not learn which names it has.
      const schema = findSchema(catalog, wanted.schema)
      if (schema) await this.allow({ action: 'use', on: { kind: 'schema', entry: schema } })
      return undefined
    }
    await this.allow({ action, on: { kind: 'object', entry }, through })
    if (entry.kind === 'view') return { kind: 'view', entry }
    return { kind: 'table', table: this.#state.handle(this.#state.workspace.placeOf(entry)), entry }
  }

  async find(name: Name, action: Action, through?: ViewEntry): Promise<Found> {
    const found = await this.lookUp(name, action, through)
    if (found) return found
    const wanted = this.qualify(name, through)
    const hints = (await this.visibleObjects(wanted.schema)).map((entry) => entry.name)
    throw objectNotFound(wanted, hints)
  }

  async findTable(name: Name, action: Action): Promise<FoundTable> {
    const found = await this.find(name, action)
    if (found.kind === 'table') return found
    throw wrongKind(found.entry, 'table')
  }

  async table(name: Name, action: Action): Promise<TableHandle> {
    return (await this.findTable(name, action)).table
  }

  /** The newest version when the statement first asked. */
  pin(table: TableHandle): Promise<TableSnapshot> {
    const snapshot = this.#pinned.get(table.location) ?? table.snapshot({ signal: this.#signal })
    this.#pinned.set(table.location, snapshot)
    return snapshot
  }

  /** The version of a table that the statement has read, if it has. */
  async pinned(table: TableHandle): Promise<TableSnapshot | undefined> {
    return this.#pinned.get(table.location)
  }

  async visibleSchemas(): Promise<SchemaEntry[]> {
    return this.#visible((await this.catalog()).schemas, (entry) => ({ kind: 'schema', entry }))
  }

  async visibleObjects(schema?: string): Promise<ObjectEntry[]> {
    const objects = (await this.catalog()).objects.filter((entry) => entry.schema === (schema ?? entry.schema))
    return this.#visible(objects, (entry) => ({ kind: 'object', entry }))
  }

  visibleSettings<Setting extends { readonly key: string }>(settings: readonly Setting[]): Promise<Setting[]> {
    return this.#visible(settings, ({ key }) => ({ kind: 'setting', key }))
  }

  async #visible<Item>(items: readonly Item[], securable: (item: Item) => Securable): Promise<Item[]> {
    const catalog = await this.catalog()
    return items.filter((item) => this.#state.guard.shows(securable(item), catalog))
  }
}

export function wrongKind(entry: ObjectEntry, wanted: ObjectEntry['kind']): DeltaError {
  const table = displayName(entry)
  return new DeltaError('INVALID_ARGUMENT', `${quote(table)} is a ${entry.kind}, not a ${wanted}`, { table })
}
