import { openParquet, type ParquetFile } from '@siltlake/parquet-io/internal'
import type { AddFile } from '../actions/actions.ts'
import type { TableSnapshot } from '../snapshot.ts'
import { explainMissingFile } from '../table-root.ts'

/** The Parquet footer of one of a version's data files. */
export async function readFooter(
  { table: { root }, version }: TableSnapshot,
  { path, size }: AddFile,
  signal?: AbortSignal,
): Promise<ParquetFile> {
  try {
    return await openParquet(root.source(root.resolve(path), size), { signal })
  } catch (error) {
    throw explainMissingFile(error, root, version)
  }
}
