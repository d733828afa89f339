import { isRecord } from '@siltlake/core/internal'
import { joinPath, type Place } from '@siltlake/storage/internal'
import { type CatalogState, EMPTY_CATALOG } from './entries.ts'
import { Versions } from './versions.ts'

export const CATALOG_FOLDER = '_catalog'

/** The names of a workspace's schemas, tables and views, and who may do what with them. */
export class Catalog extends Versions<CatalogState> {
  constructor({ store, path }: Place) {
    const kind = { name: 'catalog', empty: EMPTY_CATALOG, kept: 100, isValid: isCatalog }
    super({ store, path: joinPath(path, CATALOG_FOLDER) }, kind)
  }
}

function isCatalog(value: unknown): value is CatalogState {
  if (!isRecord(value) || !Array.isArray(value.schemas) || !Array.isArray(value.objects)) return false
  const has = (entry: unknown, ...keys: string[]): boolean =>
    isRecord(entry) && keys.every((key) => typeof entry[key] === 'string')
  const isObject = (entry: Record<string, unknown>): boolean =>
    has(entry, 'id', 'schema', 'name') && has(entry, entry.kind === 'view' ? 'text' : 'location')
  return value.schemas.every((entry) => has(entry, 'id', 'name')) && value.objects.every(isObject)
}
