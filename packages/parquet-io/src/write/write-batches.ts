import { defineTask, mapOrdered, poolSize, runTask } from '@siltlake/compute/internal'
import {
  type Batch,
  batchBytes,
  concatBatches,
  sliceBatch,
  type StructType,
  throwIfAborted,
} from '@siltlake/core/internal'
import { type Compression, loadCompressor } from '../codecs/index.ts'
import type { EncodedRowGroup } from './encode-row-group.ts'
import { run } from './encode-task.ts'
import { ParquetLayout } from './layout.ts'

/** How a Parquet file is written. */
export interface WriteParquetOptions {
  /** `snappy` by default. */
  readonly compression?: Compression
  /** The most rows in a row group; 262,144 by default. */
  readonly rowGroupRows?: number
  /** About the most bytes that a row group's rows take in memory; 32 MiB by default. */
  readonly rowGroupBytes?: number
  /** Text to store in the footer. */
  readonly keyValues?: Readonly<Record<string, string>>
  /** Cancels the write with an `ABORTED` error. */
  readonly signal?: AbortSignal
}

type Batches = Iterable<Batch> | AsyncIterable<Batch>

/** The slices that make one row group. */
interface Rows {
  readonly parts: Batch[]
  length: number
  bytes: number
}

const ROW_GROUP_ROWS = 256 << 10
const ROW_GROUP_BYTES = 32 << 20
/** Less than this is encoded before a worker could start. */
const INLINE_BYTES = 8 << 20

const encodeTask = defineTask(run, import.meta.url, './encode-task.js')

/** The bytes of one file, in order. No chunk is used again. `schema` holds for every batch, whatever its own says. */
export async function* writeBatches(
  schema: StructType,
  batches: Batches,
  options: WriteParquetOptions = {},
): AsyncGenerator<Uint8Array, void, undefined> {
  const { compression = 'snappy', signal } = options
  const layout = new ParquetLayout(schema, options)
  let total = 0
  const encode = async ({ parts, bytes }: Rows): Promise<EncodedRowGroup> => {
    total += bytes
    const batch = { ...concatBatches(parts), schema }
    // A lone part still lies in the caller's buffers.
    return runTask(encodeTask, { batch, compression }, { inline: total < INLINE_BYTES, move: parts.length > 1, signal })
  }
  // An unknown codec fails before the first byte, and also when there are no rows.
  await loadCompressor(compression)
  throwIfAborted(signal)
  yield layout.header()
  const pipeline = { concurrency: poolSize() + 1, weigh: (rows: Rows) => 2 * rows.bytes }
  for await (const group of mapOrdered(regroup(batches, options), encode, pipeline)) {
    throwIfAborted(signal)
    yield* layout.add(group)
  }
  yield layout.footer()
}

async function* regroup(batches: Batches, options: WriteParquetOptions): AsyncGenerator<Rows, void, undefined> {
  const { rowGroupRows = ROW_GROUP_ROWS, rowGroupBytes = ROW_GROUP_BYTES, signal } = options
  let rows: Rows = { parts: [], length: 0, bytes: 0 }
  for await (const batch of batches) {
    throwIfAborted(signal)
    const rowBytes = batchBytes(batch) / batch.length
    for (let start = 0; start < batch.length;) {
      const room = Math.min(rowGroupRows - rows.length, Math.ceil((rowGroupBytes - rows.bytes) / rowBytes))
      const part = sliceBatch(batch, start, Math.min(batch.length, start + room))
      start += part.length
      rows.parts.push(part)
      rows.length += part.length
      rows.bytes += batchBytes(part)
      if (part.length < room && rows.bytes < rowGroupBytes) continue
      yield rows
      rows = { parts: [], length: 0, bytes: 0 }
    }
  }
  if (rows.length > 0) yield rows
}
