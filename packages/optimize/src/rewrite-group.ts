import type { AddFile } from '@siltlake/log'
import { explainMissingFile, type TableTransaction } from '@siltlake/log/internal'
import { rowGroupSize } from '@siltlake/parquet-io/internal'
import {
  isSmallFile,
  type OpenFile,
  openFiles,
  planQuery,
  readOpenFiles,
  readSmallFiles,
  rowTrackingFields,
} from '@siltlake/scan/internal'
import { DataWriter } from '@siltlake/write/internal'
import { writeOrdered } from './order/write-ordered.ts'
import { type Group, totalSize, type Work } from './plan.ts'

/** A row group with this many rows or bytes gains nothing from being merged with others. */
const SPLICE_ROWS = 100_000
const SPLICE_BYTES = 32 * 2 ** 20
/** Fewer small files than this are read as the others are. */
const MANY_FILES = 32
/** Files that were planned to become one may grow by this factor before they become two. */
const GROWTH = 1.25
/** Ordered rows are cut into files by their keys, so the writer's own limit is only for rows of very uneven size. */
const ORDERED_SLACK = 4 / 3

/** Writes the live rows of a group to new files of the transaction. `advance` is told the input bytes that are done. */
export async function rewriteGroup(
  txn: TableTransaction,
  work: Work,
  { files, marks }: Group,
  advance: (bytes: number) => void,
): Promise<AddFile[]> {
  const { bytes } = work.targetSize
  const ordered = work.columns.length > 0
  const capped = !ordered && totalSize(files) > bytes
  const writer = new DataWriter(txn, {
    targetBytes: bytes * (ordered ? ORDERED_SLACK : capped ? 1 : GROWTH),
    capped,
    dataChange: false,
    extraFields: rowTrackingFields(txn.layout),
  })
  try {
    if (ordered) await writeOrdered(txn, work, files, writer, advance)
    else await copyRows(txn, work, files, writer, advance)
    const added = await writer.finish()
    return marks ? added.map((file) => ({ ...file, ...marks, tags: { ...file.tags, ...marks.tags } })) : added
  } catch (error) {
    throw explainMissingFile(error, txn.table.root, txn.requireSnapshot().version)
  } finally {
    await writer.close()
  }
}

async function copyRows(
  txn: TableTransaction,
  { reencode }: Work,
  files: readonly AddFile[],
  writer: DataWriter,
  advance: (bytes: number) => void,
): Promise<void> {
  const snapshot = txn.requireSnapshot()
  const query = planQuery(txn.layout, { rowIds: true })
  const options = { signal: txn.options.signal }

  const small = files.filter(isSmallFile)
  const hasMany = small.length >= MANY_FILES
  const others = hasMany ? files.filter((file) => !isSmallFile(file)) : files
  if (hasMany) {
    for await (const batch of readSmallFiles(snapshot, query, small, { ...options, onRead: advance }))
      await writer.write(batch)
  }

  // This runs only while the loop below waits for rows, so calls to the writer never overlap.
  async function* unspliced(): AsyncGenerator<OpenFile<AddFile>> {
    for await (const source of openFiles(snapshot, query, others, options)) {
      const rowGroups: OpenFile['rowGroups'][number][] = []
      for (const group of source.rowGroups) {
        const worthIt = !reencode && group.live === null && isLarge(source, group.index)
        if (!worthIt || !(await writer.splice(source.file, source.parquet, group.index))) rowGroups.push(group)
      }
      yield { ...source, rowGroups }
      advance(source.file.size)
    }
  }
  for await (const { batch } of readOpenFiles(snapshot, query, unspliced(), options)) await writer.write(batch)
}

function isLarge({ file, parquet, plan }: OpenFile, index: number): boolean {
  if (parquet.rowGroups[index].numRows >= SPLICE_ROWS) return true
  return file.size >= SPLICE_BYTES && rowGroupSize(parquet, plan, index).fetched >= SPLICE_BYTES
}
