import { DeltaError, hasCode } from '@siltlake/core/internal'
import type { TableRoot } from '../table-root.ts'

export const ICEBERG_FOLDER = 'metadata'

/** Whether a folder has the metadata files of an Iceberg table, whoever wrote them. */
export async function hasIcebergMetadata(root: TableRoot, signal?: AbortSignal): Promise<boolean> {
  try {
    for await (const { path } of root.store.list(root.child(ICEBERG_FOLDER), { signal })) {
      if (/\.metadata\.json(\.gz)?$/.test(path)) return true
    }
  } catch (error) {
    // A web server lists nothing, and `metadata` may be a file.
    if (!hasCode(error, 'UNSUPPORTED_STORE') && !hasCode(error, 'STORAGE_FAILED')) throw error
  }
  return false
}

export function foreignIcebergTable({ location }: TableRoot): DeltaError {
  const message = `${location} is an Iceberg table with no Delta log. Siltlake keeps Iceberg metadata for Delta tables, and cannot read or write one that another engine made`
  return new DeltaError('UNSUPPORTED_FEATURE', message, { table: location, feature: 'iceberg' })
}
