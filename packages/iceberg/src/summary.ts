// https://iceberg.apache.org/spec/#optional-snapshot-summary-fields
import { Content, liveCount, type Manifest } from './manifest-format.ts'
import type { Draft } from './table-metadata.ts'

function sum(manifests: readonly Manifest[], content: number, of: (manifest: Manifest) => number | bigint): number {
  return manifests.reduce((total, manifest) => total + (manifest.content === content ? Number(of(manifest)) : 0), 0)
}

export function countDataFiles(manifests: readonly Manifest[]): number {
  return sum(manifests, Content.DATA, liveCount)
}

/** `changesRows` is undefined for a snapshot that lists the table anew. */
export function summaryOf(
  { snapshotId, parent }: Draft,
  manifests: readonly Manifest[],
  sizeInBytes: number,
  changesRows: boolean | undefined,
): Record<string, string> {
  const own = manifests.filter(({ added_snapshot_id }) => added_snapshot_id === BigInt(snapshotId))
  const liveRows = (manifest: Manifest): bigint => manifest.added_rows_count + manifest.existing_rows_count
  const counts = {
    'added-data-files': sum(own, Content.DATA, (each) => each.added_files_count),
    'deleted-data-files': sum(own, Content.DATA, (each) => each.deleted_files_count),
    'added-records': sum(own, Content.DATA, (each) => each.added_rows_count),
    'deleted-records': sum(own, Content.DATA, (each) => each.deleted_rows_count),
    'added-delete-files': sum(own, Content.DELETES, (each) => each.added_files_count),
    'removed-delete-files': sum(own, Content.DELETES, (each) => each.deleted_files_count),
    'total-data-files': countDataFiles(manifests),
    'total-delete-files': sum(manifests, Content.DELETES, liveCount),
    'total-records': sum(manifests, Content.DATA, liveRows),
    'total-position-deletes': sum(manifests, Content.DELETES, liveRows),
    'total-equality-deletes': 0,
    'total-files-size': sizeInBytes,
  }

  function operation(): string {
    if (changesRows === false) return 'replace'
    if ((changesRows === undefined && parent) || counts['removed-delete-files'] > 0) return 'overwrite'
    if (counts['deleted-data-files'] + counts['added-delete-files'] === 0) return 'append'
    return counts['added-data-files'] > 0 ? 'overwrite' : 'delete'
  }
  const texts = Object.entries(counts).map(([key, count]) => [key, String(count)] as const)
  return { operation: operation(), ...Object.fromEntries(texts) }
}
