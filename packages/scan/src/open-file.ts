import { type Bitmap, countBits, notBits, sliceBits } from '@siltlake/core/internal'
import { type AddFile, type CachedFile, openCached, readDeletionVector, type TableHandle } from '@siltlake/log/internal'
import { openParquet, type ParquetFile, type PlanOptions, planRead, type ReadPlan } from '@siltlake/parquet-io/internal'
import type { Query } from './query.ts'
import { rowGroupTest } from './row-group-test.ts'

/** What reading needs to know of a data file or a change file. */
export type DataFile = Pick<
  AddFile,
  'path' | 'size' | 'partitionValues' | 'deletionVector' | 'baseRowId' | 'defaultRowCommitVersion'
>

/** A file whose footer and deletion vector have been read. */
export interface OpenFile<File extends DataFile = DataFile> {
  readonly file: File
  readonly parquet: ParquetFile
  readonly plan: ReadPlan
  readonly planOptions: PlanOptions
  /** Set for a remote file whose reads go through the disk cache. */
  readonly cached: CachedFile | undefined
  /** A bit for each row of the file, set if it is deleted; null when none is. */
  readonly deleted: Bitmap | null
  /** The row groups that may hold a wanted row, each with the rows to read from it (null for all). */
  readonly rowGroups: readonly { readonly index: number; readonly live: Bitmap | null }[]
}

export interface OpenOptions<File> {
  readonly signal?: AbortSignal
  /** Chooses the rows of a file to read, by their positions in it, in place of those that are not deleted. */
  readonly rowsOf?: (file: File, rows: number, deleted: Bitmap | null) => Bitmap | null | Promise<Bitmap | null>
}

export function planOptionsOf({ layout }: Query): PlanOptions {
  return { matchBy: layout.mapping === 'id' ? 'id' : 'name', truncateNanos: true }
}

export function fileOpener<File extends DataFile>(
  table: Pick<TableHandle, 'root' | 'session'>,
  query: Query,
  { signal, rowsOf }: OpenOptions<File>,
): (file: File) => Promise<OpenFile<File>> {
  const { layout, fileSchema } = query
  const { root } = table
  const planOptions = planOptionsOf(query)
  const mayMatch = rowGroupTest(query)
  return async (file) => {
    const [path, { size }] = [root.resolve(file.path), file]
    const cached = await openCached(table, { path, size, scope: layout.metadata.id }, signal)
    const direct = root.source(path, size)
    const parquet = await openParquet(cached ? { ...direct, read: cached.read.bind(cached) } : direct, { signal })
    const { numRows } = parquet
    const plan = planRead(parquet, fileSchema, planOptions)
    const deleted = file.deletionVector ? await readDeletionVector(root, file.deletionVector, numRows, signal) : null
    const wanted = rowsOf ? await rowsOf(file, numRows, deleted) : deleted && notBits(deleted, numRows)
    const rowGroups = parquet.rowGroups.flatMap(({ firstRow, numRows: rows }, index) => {
      const live = wanted && sliceBits(wanted, firstRow, firstRow + rows)
      const count = live ? countBits(live, rows) : rows
      return count > 0 && mayMatch(file, parquet, plan, index) ? [{ index, live: count < rows ? live : null }] : []
    })
    return { file, parquet, plan, planOptions, cached, deleted, rowGroups }
  }
}
