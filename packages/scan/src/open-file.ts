import { type Bitmap, countBits, notBits, sliceBits } from '@siltlake/core/internal'
import { type AddFile, readDeletionVector, type TableRoot } from '@siltlake/log/internal'
import { openParquet, type ParquetFile, planRead, type ReadPlan } from '@siltlake/parquet-io/internal'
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

export function fileOpener<File extends DataFile>(
  root: TableRoot,
  query: Query,
  { signal, rowsOf }: OpenOptions<File>,
): (file: File) => Promise<OpenFile<File>> {
  const { layout, fileSchema } = query
  const mayMatch = rowGroupTest(query)
  return async (file) => {
    const parquet = await openParquet(root.source(root.resolve(file.path), file.size), { signal })
    const { numRows } = parquet
    const plan = planRead(parquet, fileSchema, {
      matchBy: layout.mapping === 'id' ? 'id' : 'name',
      truncateNanos: true,
    })
    const deleted = file.deletionVector ? await readDeletionVector(root, file.deletionVector, numRows, signal) : null
    const wanted = rowsOf ? await rowsOf(file, numRows, deleted) : deleted && notBits(deleted, numRows)
    const rowGroups = parquet.rowGroups.flatMap(({ firstRow, numRows: rows }, index) => {
      const live = wanted && sliceBits(wanted, firstRow, firstRow + rows)
      const count = live ? countBits(live, rows) : rows
      return count > 0 && mayMatch(file, parquet, plan, index) ? [{ index, live: count < rows ? live : null }] : []
    })
    return { file, parquet, plan, deleted, rowGroups }
  }
}
