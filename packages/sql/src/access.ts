// What a statement asks to do, as whoever decides is told it.
import type { CatalogState, ObjectEntry, SchemaEntry, ViewEntry } from './workspace/entries.ts'

/**
 * - `use`: make a schema the current one, or list what it holds.
 * - `describe`: learn that something exists, or its definition, or a setting's value.
 * - `read`: rows of any version, the change feed or the history; the source of a clone.
 * - `modify`: change rows or files (INSERT to MERGE, OPTIMIZE, VACUUM, RESTORE), or a setting.
 * - `create`: add a schema to the catalog, a table or view to a schema, or a table at a path.
 * - `own`: alter, rename, replace or drop, and grant.
 * - `redefine`: give a view a new query.
 */
export type Action = 'use' | 'describe' | 'read' | 'modify' | 'create' | 'own' | 'redefine'

export type Securable =
  | { readonly kind: 'catalog' }
  | { readonly kind: 'schema'; readonly entry: SchemaEntry }
  | { readonly kind: 'object'; readonly entry: ObjectEntry }
  /** An absolute path or a URL. */
  | { readonly kind: 'path'; readonly location: string }
  /** By its canonical key. */
  | { readonly kind: 'setting'; readonly key: string }
  /** What only that principal, its members and admins may do. A `task` is words that follow "can". */
  | { readonly kind: 'principal'; readonly name: string; readonly task: string }
  | { readonly kind: 'administration'; readonly task: string }

export interface Access {
  readonly action: Action
  readonly on: Securable
  /** The stored view whose text names it. */
  readonly through?: ViewEntry
}

/** Decides what a session may do. The gate asks it before anything is read or changed. */
export interface Guard {
  /** Called before each statement. Throws if the login has ended. */
  readonly admit?: (catalog: CatalogState) => Promise<void>
  /** Throws to refuse. */
  readonly check: (access: Access, catalog: CatalogState) => Promise<void> | void
  /** Whether a listing, or a hint at a misspelt name, may show this. */
  shows(on: Securable, catalog: CatalogState): boolean
  /** Whether an access that was allowed rests on the rights of its view's owner. */
  readonly borrows?: (access: Access, catalog: CatalogState) => boolean
  /** The owner of what the session creates, and the author of its commits. */
  readonly user?: string
  /** Whether queries reach nothing but tables, and the places of files are kept from the user. */
  readonly restricts?: (catalog: CatalogState) => boolean
}

export const ALLOW_ALL: Guard = { check() {}, shows: () => true }
