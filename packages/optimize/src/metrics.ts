import type { AddFile } from '@siltlake/log'
import { totalSize } from './plan.ts'

/** What was rewritten, with Spark's names. The sizes are of the new files, and 0 when there are none. */
export interface OptimizeMetrics {
  readonly numAddedFiles: number
  readonly numRemovedFiles: number
  readonly numAddedBytes: number
  readonly numRemovedBytes: number
  readonly numDeletionVectorsRemoved: number
  readonly minFileSize: number
  readonly p25FileSize: number
  readonly p50FileSize: number
  readonly p75FileSize: number
  readonly maxFileSize: number
}

export function metricsOf(added: readonly AddFile[], removed: readonly AddFile[]): OptimizeMetrics {
  const sizes = Float64Array.from(added, ({ size }) => size).sort()
  const quantile = (share: number): number => sizes[Math.min(sizes.length - 1, Math.floor(share * sizes.length))] ?? 0
  return {
    numAddedFiles: added.length,
    numRemovedFiles: removed.length,
    numAddedBytes: totalSize(added),
    numRemovedBytes: totalSize(removed),
    numDeletionVectorsRemoved: removed.filter(({ deletionVector }) => deletionVector).length,
    minFileSize: quantile(0),
    p25FileSize: quantile(0.25),
    p50FileSize: quantile(0.5),
    p75FileSize: quantile(0.75),
    maxFileSize: quantile(1),
  }
}
