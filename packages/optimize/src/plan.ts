import { DeltaError, formatPath, getBit, getOwn } from '@siltlake/core/internal'
import { bindPredicate, type Params } from '@siltlake/expr/internal'
import type { AddFile, PartitionValues, TargetFileSize } from '@siltlake/log'
import {
  isPartitionOnly,
  matchingPartitions,
  numRecords,
  type OrderingColumn,
  partitionKey,
  type TableLayout,
  type TableSnapshot,
} from '@siltlake/log/internal'

/** What an operation rewrites, as plain data. A dry run gives the plan that a real run would start from. */
export interface OptimizePlan {
  /** The version that it was made from. */
  readonly version: number
  readonly mode: 'compact' | 'zorder' | 'cluster' | 'reorg'
  /** The columns that rows are ordered by. */
  readonly columns: readonly string[]
  /** The size that new files aim at, and why that size. */
  readonly targetSize: TargetFileSize
  /** Empty when there is nothing to do. */
  readonly groups: readonly PlannedGroup[]
}

/** Files of one partition that are rewritten together. */
export interface PlannedGroup {
  readonly partition: PartitionValues
  /** As in the log. */
  readonly paths: readonly string[]
  readonly bytes: number
}

export interface Group {
  readonly files: readonly AddFile[]
  /** What the new files get besides what their writer gives them. */
  readonly marks?: Pick<AddFile, 'tags' | 'clusteringProvider'>
}

/** A plan, with all that its execution needs. */
export interface Work {
  readonly mode: OptimizePlan['mode']
  readonly columns: readonly OrderingColumn[]
  readonly targetSize: TargetFileSize
  readonly groups: readonly Group[]
  /** Encode every row anew, even where bytes could be copied. */
  readonly reencode?: boolean
}

export interface Selection {
  /** A SQL predicate over partition columns. Other partitions are left alone. */
  readonly where?: string
  /** Values for the `:name` markers in `where`. */
  readonly params?: Params
}

export function describeWork({ version, layout }: TableSnapshot, work: Work): OptimizePlan {
  const groups = work.groups.map(({ files }) => ({
    partition: Object.fromEntries(
      layout.partitionFields.map((f) => [f.name, getOwn(files[0].partitionValues, layout.physicalName(f)) ?? null]),
    ),
    paths: files.map(({ path }) => path),
    bytes: totalSize(files),
  }))
  const { mode, columns, targetSize } = work
  return { version, mode, columns: columns.map(({ path }) => formatPath(path)), targetSize, groups }
}

/** The live files of the partitions that `where` selects, and the size of the whole table. */
export async function selectFiles(
  snapshot: TableSnapshot,
  { where, params, signal }: Selection & { readonly signal?: AbortSignal },
): Promise<{ files: AddFile[]; tableBytes: number }> {
  const { layout } = snapshot
  const predicate = where === undefined ? undefined : bindPredicate(where, layout.schema, { params })
  if (predicate && !isPartitionOnly(layout, predicate)) {
    const names = layout.partitionFields.map(({ name }) => formatPath([name])).join(', ')
    const allowed = names ? `the partition columns (${names})` : 'partition columns, and the table has none'
    throw new DeltaError('INVALID_ARGUMENT', `where selects whole partitions, so it can depend only on ${allowed}`)
  }
  const files: AddFile[] = []
  let tableBytes = 0
  for await (const page of snapshot.filePages(signal)) {
    const matches = predicate && matchingPartitions(layout, predicate, page)
    for (const [index, file] of page.entries()) if (!matches || getBit(matches, index)) files.push(file)
    tableBytes += totalSize(page)
  }
  return { files, tableBytes }
}

export function groupBy<Key>(files: readonly AddFile[], keyOf: (file: AddFile) => Key): Map<Key, AddFile[]> {
  const groups = new Map<Key, AddFile[]>()
  for (const file of files) {
    const key = keyOf(file)
    if (!groups.get(key)?.push(file)) groups.set(key, [file])
  }
  return groups
}

export function byPartition(layout: TableLayout, files: readonly AddFile[]): AddFile[][] {
  return [...groupBy(files, (file) => partitionKey(layout, file)).values()]
}

/** Cuts a list into runs whose sizes come to `most` at most; an item that is larger stands alone. */
export function packInOrder<Item>(items: readonly Item[], most: number, sizeOf: (item: Item) => number): Item[][] {
  const runs: Item[][] = []
  let size = Infinity
  for (const item of items) {
    const own = sizeOf(item)
    if (size + own > most) {
      runs.push([])
      size = 0
    }
    runs[runs.length - 1].push(item)
    size += own
  }
  return runs
}

/** Rows that arrived together stay together, which keeps the bounds of row groups narrow. */
export function oldestFirst(files: readonly AddFile[]): AddFile[] {
  return files.toSorted((a, b) => a.modificationTime - b.modificationTime || (a.path < b.path ? -1 : 1))
}

export function totalSize(files: readonly AddFile[]): number {
  return files.reduce((sum, { size }) => sum + size, 0)
}

/** The share of a file's rows that its deletion vector deletes; all of them if the log does not count its rows. */
export function deletedShare(file: AddFile): number {
  const deleted = file.deletionVector?.cardinality
  return deleted ? deleted / (numRecords(file) || deleted) : 0
}

/** About the bytes of the rows that are not deleted. */
export function liveSize(files: readonly AddFile[]): number {
  return files.reduce((sum, file) => sum + file.size * (1 - deletedShare(file)), 0)
}
