import { type Batch, loadArrow, type StructType } from '@siltlake/core/internal'
import type { RecordBatch } from 'apache-arrow'
import type { InputFile } from './input.ts'
import { openFiles } from './open.ts'
import type { ReadFilesOptions } from './options.ts'

/** The rows of some files, as Arrow batches. Each iteration reads the files again. */
export interface FileData extends AsyncIterable<RecordBatch> {
  /** The columns of all the files together. Every one is nullable. */
  readonly schema: StructType
}

/** The key under which Siltlake's packages hand each other rows without making Arrow objects. */
export const BATCHES = Symbol.for('siltlake.batches')

export interface BatchSource {
  [BATCHES](): Promise<{ schema: StructType; batches: AsyncIterable<Batch> }>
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
    [BATCHES]: () => Promise.resolve({ schema: opened.schema, batches: opened.batches() }),
    async *[Symbol.asyncIterator]() {
      const { batchToArrow } = await loadArrow()
      for await (const batch of opened.batches()) yield batchToArrow(batch)
    },
  }
  return data
}
