import { type Bitmap, bitmapBytes, countBits, setBit, stringifyJson } from '@siltlake/core/internal'
import type { Bound } from '@siltlake/expr/internal'
import {
  type AddFile,
  fileFilter,
  isPartitionOnly,
  matchingPartitions,
  numRecords,
  parseStats,
  type TableTransaction,
} from '@siltlake/log/internal'
import { openParquet } from '@siltlake/parquet-io/internal'
import { planQuery, readFiles } from '@siltlake/scan/internal'

/** Rows to take out of one file. */
export interface FileEdit {
  readonly file: AddFile
  /** Absent when they are all its rows, which the log alone has shown. */
  readonly rows?: {
    /** How many the file has, deleted ones included. */
    readonly total: number
    /** Those that its deletion vector has deleted already. */
    readonly deleted: Bitmap | null
    /** The live ones to take out. */
    readonly hit: Bitmap
  }
}

/**
 * The files that hold rows for which a predicate is true, and which rows. Reads only the predicate's columns. Looks
 * `among` some files, or else in the transaction's snapshot.
 */
export async function findRows(
  txn: TableTransaction,
  predicate: Bound | undefined,
  among?: readonly AddFile[],
): Promise<FileEdit[]> {
  const { layout } = txn.requireSnapshot()
  const files = among ? fileFilter(layout, predicate)(among) : await txn.readFiles(predicate)
  if (!predicate || isPartitionOnly(layout, predicate)) {
    // Pruning keeps a partition on which the predicate fails, which must not pass for a match.
    if (predicate) matchingPartitions(layout, predicate, files)
    return files.map((file) => ({ file }))
  }
  const edits = new Map<AddFile, Required<FileEdit>>()
  const query = planQuery(layout, { select: [], predicate })
  for await (const { source, positions = [] } of readFiles(txn.requireSnapshot(), query, files, {
    signal: txn.options.signal,
    positions: true,
  })) {
    const { file, deleted, parquet } = source
    const edit = edits.get(file) ?? {
      file,
      rows: { total: parquet.numRows, deleted, hit: new Uint8Array(bitmapBytes(parquet.numRows)) },
    }
    for (const position of positions) setBit(edit.rows.hit, position)
    edits.set(file, edit)
  }
  return [...edits.values()]
}

/** Whether an edit leaves any row in its file. */
export function isPartial(edit: FileEdit): edit is Required<FileEdit> {
  const { rows, file } = edit
  return rows !== undefined && countBits(rows.hit, rows.total) + (file.deletionVector?.cardinality ?? 0) < rows.total
}

/** How many rows an edit takes out. */
export async function countHits({ table, options }: TableTransaction, { file, rows }: FileEdit): Promise<number> {
  if (rows) return countBits(rows.hit, rows.total)
  const total =
    numRecords(file) ??
    (await openParquet(table.root.source(table.root.resolve(file.path), file.size), options)).numRows
  return total - (file.deletionVector?.cardinality ?? 0)
}

export function union(a: Bitmap, b: Bitmap | null): Bitmap {
  return b ? a.map((byte, index) => byte | b[index]) : a
}

/** A file's statistics once rows are masked: the bounds still hold, but may no longer be values that occur. */
export function looseStats({ stats }: AddFile, rows: number): string {
  const { numRecords: _, ...bounds } = parseStats(stats, true) ?? {}
  return stringifyJson({ numRecords: rows, ...bounds, tightBounds: false })
}
