import { type Action, ofKind } from '@siltlake/log/internal'

/** What a change did to files, with Spark's names. All are 0 in a dry run. */
export interface RewriteMetrics {
  /** Unchanged rows that were written again, because their file was. */
  readonly numCopiedRows: number
  readonly numAddedFiles: number
  readonly numAddedBytes: number
  readonly numRemovedFiles: number
  readonly numRemovedBytes: number
  readonly numAddedChangeFiles: number
  /** A vector that replaces another counts as added, removed and updated. */
  readonly numDeletionVectorsAdded: number
  readonly numDeletionVectorsRemoved: number
  readonly numDeletionVectorsUpdated: number
}

/** What `deleteRows` did. */
export interface DeleteMetrics extends RewriteMetrics {
  readonly numDeletedRows: number
}

/** What `update` did. */
export interface UpdateMetrics extends RewriteMetrics {
  readonly numUpdatedRows: number
}

/** What `merge` or `upsert` did, with Spark's names. A dry run counts only source rows and changed rows. */
export interface MergeMetrics {
  readonly numSourceRows: number
  readonly numTargetRowsInserted: number
  readonly numTargetRowsUpdated: number
  readonly numTargetRowsDeleted: number
  readonly numTargetRowsMatchedUpdated: number
  readonly numTargetRowsMatchedDeleted: number
  readonly numTargetRowsNotMatchedBySourceUpdated: number
  readonly numTargetRowsNotMatchedBySourceDeleted: number
  readonly numTargetRowsCopied: number
  readonly numOutputRows: number
  readonly numTargetFilesAdded: number
  readonly numTargetBytesAdded: number
  readonly numTargetFilesRemoved: number
  readonly numTargetBytesRemoved: number
  readonly numTargetChangeFilesAdded: number
  readonly numTargetDeletionVectorsAdded: number
  readonly numTargetDeletionVectorsRemoved: number
  readonly numTargetDeletionVectorsUpdated: number
}

export function rewriteMetrics(actions: readonly Action[], numCopiedRows: number): RewriteMetrics {
  const [adds, removes] = [ofKind(actions, 'add'), ofKind(actions, 'remove')]
  const masked = new Set(adds.filter(({ deletionVector }) => deletionVector).map(({ path }) => path))
  const [added, removed] = [adds, removes].map((files) => files.filter(({ path }) => !masked.has(path)))
  const hadVectors = removes.filter(({ deletionVector }) => deletionVector)
  const bytesOf = (files: readonly { size?: number }[]): number => files.reduce((sum, { size = 0 }) => sum + size, 0)
  return {
    numCopiedRows,
    numAddedFiles: added.length,
    numAddedBytes: bytesOf(added),
    numRemovedFiles: removed.length,
    numRemovedBytes: bytesOf(removed),
    numAddedChangeFiles: ofKind(actions, 'cdc').length,
    numDeletionVectorsAdded: masked.size,
    numDeletionVectorsRemoved: hadVectors.length,
    numDeletionVectorsUpdated: hadVectors.filter(({ path }) => masked.has(path)).length,
  }
}

/** How many rows each kind of clause took. */
export interface MergeCounts {
  source: number
  readonly matched: { update: number; delete: number }
  readonly bySource: { update: number; delete: number }
  inserted: number
}

export function noCounts(): MergeCounts {
  return { source: 0, matched: { update: 0, delete: 0 }, bySource: { update: 0, delete: 0 }, inserted: 0 }
}

export function mergeMetrics(
  { source, matched, bySource, inserted }: MergeCounts,
  files: RewriteMetrics,
): MergeMetrics {
  const updated = matched.update + bySource.update
  return {
    numSourceRows: source,
    numTargetRowsInserted: inserted,
    numTargetRowsUpdated: updated,
    numTargetRowsDeleted: matched.delete + bySource.delete,
    numTargetRowsMatchedUpdated: matched.update,
    numTargetRowsMatchedDeleted: matched.delete,
    numTargetRowsNotMatchedBySourceUpdated: bySource.update,
    numTargetRowsNotMatchedBySourceDeleted: bySource.delete,
    numTargetRowsCopied: files.numCopiedRows,
    numOutputRows: files.numAddedFiles > 0 ? inserted + updated + files.numCopiedRows : 0,
    numTargetFilesAdded: files.numAddedFiles,
    numTargetBytesAdded: files.numAddedBytes,
    numTargetFilesRemoved: files.numRemovedFiles,
    numTargetBytesRemoved: files.numRemovedBytes,
    numTargetChangeFilesAdded: files.numAddedChangeFiles,
    numTargetDeletionVectorsAdded: files.numDeletionVectorsAdded,
    numTargetDeletionVectorsRemoved: files.numDeletionVectorsRemoved,
    numTargetDeletionVectorsUpdated: files.numDeletionVectorsUpdated,
  }
}
