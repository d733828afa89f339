// The catalog, a schema, a table or a view, as something that holds grants.
import { DeltaError, formatPath } from '@siltlake/core/internal'
import type { Action } from '../../access.ts'
import { type Gate, wrongKind } from '../../gate.ts'
import {
  type CatalogState,
  displayName,
  type ObjectEntry,
  objectNotFound,
  requireSchema,
  type SchemaEntry,
} from '../../workspace/entries.ts'
import { accessOf, type Grant, withAccess } from '../principals.ts'
import type { SecurableName } from '../syntax/statements.ts'

export type Holder =
  | { readonly kind: 'catalog' }
  | { readonly kind: 'schema'; readonly entry: SchemaEntry }
  | { readonly kind: 'object'; readonly entry: ObjectEntry }

export interface Holding {
  readonly owner?: string
  readonly grants?: readonly Grant[]
}

export async function findHolder(on: SecurableName, action: Action, gate: Gate): Promise<Holder> {
  if (on.what === 'catalog') return (await gate.allow({ action, on: { kind: 'catalog' } }), { kind: 'catalog' })
  if (on.what === 'schema') return { kind: 'schema', entry: await gate.schema(on.name, action) }
  const entry = (await gate.asPath(on.name)) ? undefined : (await gate.find(on.name, action)).entry
  if (!entry?.schema) throw new DeltaError('INVALID_ARGUMENT', 'A path or a temporary view has no owner and no grants')
  if (on.what === 'view' && entry.kind !== 'view') throw wrongKind(entry, 'view')
  return { kind: 'object', entry }
}

export function labelOf(holder: Holder): { type: 'CATALOG' | 'SCHEMA' | 'TABLE' | 'VIEW'; key: string } {
  if (holder.kind === 'catalog') return { type: 'CATALOG', key: '' }
  if (holder.kind === 'schema') return { type: 'SCHEMA', key: formatPath([holder.entry.name]) }
  return { type: holder.entry.kind === 'view' ? 'VIEW' : 'TABLE', key: displayName(holder.entry) }
}

/** As it is in this version of the catalog, which must still have that very one. */
export function holdingOf(catalog: CatalogState, holder: Holder): Holding {
  if (holder.kind === 'catalog') return accessOf(catalog)
  const isSame = ({ id }: { id: string }): boolean => id === holder.entry.id
  if (holder.kind === 'schema')
    return requireSchema({ ...catalog, schemas: catalog.schemas.filter(isSame) }, holder.entry.name)
  const entry = catalog.objects.find(isSame)
  if (entry) return entry
  throw objectNotFound(holder.entry)
}

export function withHolding(catalog: CatalogState, holder: Holder, change: Holding): CatalogState {
  if (holder.kind === 'catalog') return withAccess(catalog, change)
  const current = holdingOf(catalog, holder)
  const changed = <Entry extends Holding>(entry: Entry): Entry => (entry === current ? { ...entry, ...change } : entry)
  return { ...catalog, schemas: catalog.schemas.map(changed), objects: catalog.objects.map(changed) }
}
