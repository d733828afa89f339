// What a statement asks to do, as whoever decides is told it.
import type { Params } from '@siltlake/expr'
import type { CatalogState, ObjectEntry, SchemaEntry, ViewEntry } from './workspace/entries.ts'

/**
 * - `use`: make a schema the current one, or list what it holds.
 * - `describe`: learn that something exists, or its definition, or a setting's value.
 * - `read`: rows of any version, the change feed or the history; the source of a clone.
 * - `modify`: change rows or files (INSERT to MERGE, OPTIMIZE, VACUUM, RESTORE), or a setting.
 * - `create`: add a schema to the catalog, a table or view to a schema, or a table at a path.
 * - `own`: alter, rename, replace or drop.
 */
export type Action = 'use' | 'describe' | 'read' | 'modify' | 'create' | 'own'

export type Securable =
  | { readonly kind: 'catalog' }
  | { readonly kind: 'schema'; readonly entry: SchemaEntry }
  | { readonly kind: 'object'; readonly entry: ObjectEntry }
  /** An absolute path or a URL. */
  | { readonly kind: 'path'; readonly location: string }
  /** By its canonical key. */
  | { readonly kind: 'setting'; readonly key: string }

export interface Access {
  readonly action: Action
  readonly on: Securable
  /** The stored view whose text names it. */
  readonly through?: ViewEntry
}

/** Decides what a session may do. The gate asks it before anything is read or changed. */
export interface Guard {
  /** Throws to refuse. */
  readonly check: (access: Access, catalog: CatalogState) => Promise<void> | void
  /** Whether a listing, or a hint at a misspelt name, may show this. */
  shows(on: Securable, catalog: CatalogState): boolean
  /** The owner of what the session creates. */
  readonly user?: string
  /** Queries reach nothing but tables: no file function and no setting of DuckDB. */
  readonly restricted?: boolean
  /** Functions without arguments, such as `current_user`. */
  readonly constants?: Params
}

export const ALLOW_ALL: Guard = { check() {}, shows: () => true }
