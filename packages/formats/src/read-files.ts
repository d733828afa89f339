import { BATCHES, type BatchSource, loadArrow, type StructType, type Warning } from '@siltlake/core/internal'
import type { RecordBatch } from 'apache-arrow'
import type { InputFile } from './input.ts'
import { openFiles } from './open.ts'
import type { ReadFilesOptions } from './options.ts'

/** The rows of some files, as Arrow batches. Each iteration reads the files again. */
export interface FileData extends AsyncIterable<RecordBatch> {
  /** The columns of all the files together. Every one is nullable. */
  readonly schema: StructType
  /** Names each empty file, an assumed encoding, and each CSV column that looks like numbers or dates but is text. */
  readonly warnings: readonly Warning[]
}

/**
 * Opens CSV, JSON, JSON Lines, Parquet or Arrow files as one stream of batches. Types are judged on every row, and a
 * file that could be read in two ways is an error that names the option which settles it.
 *
 * @param files Local paths (in Node), or any files that can be read by range.
 * @example
 * ```ts
 * await write('./sales', await readFiles(['january.csv', 'february.csv.gz']))
 * ```
 */
export async function readFiles(
  files: readonly (InputFile | string)[],
  options: ReadFilesOptions = {},
): Promise<FileData> {
  const opened = await openFiles(files, options)
  const data: FileData & BatchSource = {
    schema: opened.schema,
    warnings: opened.warnings,
    [BATCHES]: () => Promise.resolve({ schema: opened.schema, batches: opened.batches() }),
    async *[Symbol.asyncIterator]() {
      const { batchToArrow } = await loadArrow()
      for await (const batch of opened.batches()) yield batchToArrow(batch)
    },
  }
  return data
}
