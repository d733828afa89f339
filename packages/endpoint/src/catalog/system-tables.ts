import { type Batch, getOwn } from '@siltlake/core/internal'
import { CATALOG_NAMES, type Relation, type StatementContext, type TableReference } from '@siltlake/sql/internal'
import { INFORMATION_SCHEMA } from './information-schema.ts'
import { Listing } from './listing.ts'
import { PG_CATALOG } from './pg-catalog.ts'
import type { SystemTable } from './table.ts'

const listings = new WeakMap<StatementContext, Listing>()

/** As in PostgreSQL, a bare name is looked for in `pg_catalog` first. */
function find(parts: readonly string[]): SystemTable | undefined {
  const [name, schema = 'pg_catalog', catalog = CATALOG_NAMES[0]] = parts.map((part) => part.toLowerCase()).reverse()
  if (parts.length > 3 || !CATALOG_NAMES.includes(catalog)) return undefined
  if (schema === 'pg_catalog') return getOwn(PG_CATALOG, name)
  return schema === 'information_schema' ? getOwn(INFORMATION_SCHEMA, name) : undefined
}

export function isSystemTable(parts: readonly string[]): boolean {
  return find(parts) !== undefined
}

export function systemTable(
  { parts, version, timestamp, changes }: TableReference,
  { context, database }: { readonly context: StatementContext; readonly database: string },
): Relation | undefined {
  const found = (version ?? timestamp ?? changes) === undefined ? find(parts) : undefined
  if (!found) return undefined
  const listing = listings.get(context) ?? new Listing(context, database)
  listings.set(context, listing)
  const batches = {
    async *[Symbol.asyncIterator](): AsyncGenerator<Batch> {
      const batch = await found.read(listing)
      if (batch.length > 0) yield batch
    },
  }
  return { kind: 'rows', schema: found.schema, batches }
}
