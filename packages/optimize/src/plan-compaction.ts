import { getSetting } from '@siltlake/config/internal'
import type { AddFile } from '@siltlake/log'
import { numRecords, type TableSnapshot } from '@siltlake/log/internal'
import { byPartition, deletedShare, type Group, oldestFirst, packInOrder, totalSize } from './plan.ts'

export interface CompactionLimits {
  /** Files under this size are worth merging. */
  readonly smallBytes: number
  /** The largest file to make. */
  readonly mostBytes: number
}

/** A file with more of its rows deleted than this is worth merging, whatever its size. */
const MOST_DELETED_SHARE = 0.05

/** The files of each partition that can become fewer. */
export function planCompaction(
  { layout, table }: TableSnapshot,
  files: readonly AddFile[],
  { smallBytes, mostBytes }: CompactionLimits,
): Group[] {
  const mostRows = getSetting(table.session, 'spark.sql.files.maxRecordsPerFile')
  const batchBytes = getSetting(table.session, 'spark.databricks.delta.optimize.batchSize')
  const weigh = (file: AddFile): number =>
    Math.max(file.size, mostRows && ((numRecords(file) ?? 0) / mostRows) * mostBytes)
  const candidates = files.filter((file) => file.size < smallBytes || deletedShare(file) > MOST_DELETED_SHARE)
  return byPartition(layout, candidates).flatMap((partition) => {
    const smallestFirst = partition.toSorted((a, b) => a.size - b.size)
    const bins = packInOrder(smallestFirst, mostBytes, weigh).filter((bin) => bin.length > 1)
    // Small files shrink when they are merged, so bins are written as one stream that is cut by its real size.
    return packInOrder(bins, batchBytes, totalSize).map((run) => ({ files: oldestFirst(run.flat()) }))
  })
}
