import {
  type BucketRows,
  chooseSplitters,
  countBelow,
  defineTask,
  externalSort,
  mapOrdered,
  memoryLimit,
  poolSize,
  runTask,
  sortKeys,
} from '@siltlake/compute/internal'
import { type Batch, batchBytes, sliceBatch, type StructType } from '@siltlake/core/internal'
import { columnRef } from '@siltlake/expr/internal'
import type { AddFile } from '@siltlake/log'
import type { TableTransaction } from '@siltlake/log/internal'
import { rowGroupSize } from '@siltlake/parquet-io/internal'
import { type FileBatch, openFiles, planQuery, type Query, readFiles } from '@siltlake/scan/internal'
import type { DataWriter } from '@siltlake/write/internal'
import { liveSize, totalSize, type Work } from '../plan.ts'
import { curveKeys, fitCurve } from './curve.ts'
import { fileCut } from './file-cuts.ts'
import { type KeyInput, run, withKeyField } from './key-task.ts'
import { sampleRows } from './sample.ts'

const SAMPLE_ROWS = { least: 2 ** 15, perFile: 128, most: 2 ** 20 }
/** Rows are dealt this many bytes at a time, so that each bucket gets more than a sliver. */
const WINDOW_BYTES = 16 * 2 ** 20
/** Less than this is dealt faster than it reaches a worker. */
const INLINE_BYTES = 2 ** 20
/** Equal keys cannot be cut by key, so a file also ends at this multiple of the target. */
const MOST_OF_TARGET = 1.25
/** Sorting changes how well rows compress, so a file's end is chosen only once this part of it is written. */
const TRIAL_OF_TARGET = 0.1

interface Sizing {
  /** Sorted keys that stand for all the rows. */
  readonly sample: Int32Array
  readonly rows: number
  readonly inputBytes: number
  readonly targetBytes: number
}

const keyTask = defineTask(run, import.meta.url, './key-task.js')

/** Writes the rows of some files along a curve: one pass samples the columns, and a second sorts the rows. */
export async function writeOrdered(
  txn: TableTransaction,
  { mode, columns, targetSize }: Work,
  files: readonly AddFile[],
  writer: DataWriter,
  advance: (bytes: number) => void,
): Promise<void> {
  const { layout } = txn
  const { signal } = txn.options
  const read = (query: Query): AsyncGenerator<Batch> =>
    batchesOf(readFiles(txn.requireSnapshot(), query, files, { signal }))
  const paths = columns.map(({ path }) => path)
  const wanted = Math.max(1, Math.round(liveSize(files) / targetSize.bytes))
  const select = paths.map((path, index) => ({ name: String(index), expr: columnRef(layout.schema, path) }))
  const sampleSize = Math.min(SAMPLE_ROWS.most, Math.max(SAMPLE_ROWS.least, wanted * SAMPLE_ROWS.perFile))
  const { sample, rows } = await sampleRows(read(planQuery(layout, { select })), sampleSize)
  if (!sample) return advance(totalSize(files))

  const curve = fitCurve(sample.columns, mode === 'cluster')
  const keys = curveKeys(curve, sample.columns).sort()
  const query = planQuery(layout, { rowIds: true })
  const splitters = chooseSplitters(keys, totalSize(files) * (await expansionOf(txn, query, files[0])))
  // Each row is counted as it is read and as it is written.
  const bytesPerRow = totalSize(files) / rows / 2
  const onRows = (count: number): void => advance(count * bytesPerRow)
  const scattered = scatterRows(read(query), { paths, curve, splitters }, onRows, signal)
  const sorted = externalSort(withKeyField(query.outputSchema), scattered, signal)
  const sizing = { sample: keys, rows, inputBytes: liveSize(files), targetBytes: targetSize.bytes }
  await writeFiles(sorted, query.outputSchema, sizing, writer, onRows)
}

async function* batchesOf(results: AsyncIterable<FileBatch>): AsyncGenerator<Batch> {
  for await (const { batch } of results) yield batch
}

/** How many bytes in memory a byte of a file becomes. */
async function expansionOf(txn: TableTransaction, query: Query, file: AddFile): Promise<number> {
  let decoded = 0
  for await (const { parquet, plan } of openFiles(txn.requireSnapshot(), query, [file], {
    signal: txn.options.signal,
  })) {
    for (const index of parquet.rowGroups.keys()) decoded += rowGroupSize(parquet, plan, index).decoded
  }
  return Math.max(1, decoded / file.size)
}

function scatterRows(
  batches: AsyncIterable<Batch>,
  shared: Omit<KeyInput, 'parts'>,
  onRows: (count: number) => void,
  signal?: AbortSignal,
): AsyncIterable<BucketRows[]> {
  async function* windows(): AsyncGenerator<{ parts: Batch[]; bytes: number }> {
    let window = { parts: [] as Batch[], bytes: 0 }
    for await (const batch of batches) {
      window.parts.push(batch)
      window.bytes += batchBytes(batch)
      onRows(batch.length)
      if (window.bytes < Math.min(WINDOW_BYTES, memoryLimit() / 32)) continue
      yield window
      window = { parts: [], bytes: 0 }
    }
    if (window.parts.length > 0) yield window
  }
  return mapOrdered(
    windows(),
    ({ parts, bytes }) =>
      runTask(keyTask, { ...shared, parts }, { inline: bytes < INLINE_BYTES, move: [parts], signal }),
    { concurrency: poolSize() + 1, weigh: ({ bytes }) => bytes },
  )
}

async function writeFiles(
  sorted: AsyncIterable<Batch>,
  schema: StructType,
  { sample, rows, inputBytes, targetBytes }: Sizing,
  writer: DataWriter,
  onRows: (count: number) => void,
): Promise<void> {
  let targetRows = (targetBytes / inputBytes) * rows
  let file: { readonly first: number; rows: number; cut?: number } | undefined
  for await (const batch of sorted) {
    const keys = sortKeys([batch])
    const data = { schema, length: batch.length, columns: batch.columns.slice(0, -1) }
    for (let start = 0; start < data.length;) {
      file ??= { first: keys[start], rows: 0 }
      const room = Math.ceil(targetRows * (file.cut === undefined ? TRIAL_OF_TARGET : MOST_OF_TARGET)) - file.rows
      const cutAt = file.cut === undefined || file.cut === Infinity ? data.length : countBelow(keys, file.cut)
      const end = Math.max(start, Math.min(start + room, cutAt))
      await writer.write(sliceBatch(data, start, end))
      file.rows += end - start
      start = end
      if (end === data.length) break
      if (file.cut === undefined) {
        const bytesPerRow = await writer.bytesPerRow()
        if (bytesPerRow) targetRows = targetBytes / bytesPerRow
        file.cut = fileCut(sample, file.first, (targetRows / rows) * sample.length)
      } else {
        await writer.cut()
        file = undefined
      }
    }
    onRows(data.length)
  }
}
