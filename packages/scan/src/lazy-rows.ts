import {
  type Batch,
  BATCHES,
  type BatchSource,
  checkNames,
  isRecord,
  loadArrow,
  type Row,
  rowReader,
  type StructType,
  throwIfAborted,
} from '@siltlake/core/internal'
import type { RecordBatch, Table } from 'apache-arrow'
import type { ScanOptions } from './options.ts'

/**
 * Rows that are read when they are used. Iterating gives Arrow batches. Their buffers are exact, but Arrow's own
 * `get()` is not: it rounds timestamps and drops a decimal's scale. For values, use `rows`.
 */
export interface LazyRows<Output = Row> extends AsyncIterable<RecordBatch> {
  /** Streams the rows as objects. */
  rows(): AsyncIterable<Output>
  toArray(): Promise<Output[]>
  /** All the rows as one Arrow table. */
  toArrow(): Promise<Table>
  count(): Promise<number>
  schema(): Promise<StructType>
}

export interface OpenRows {
  readonly schema: StructType
  /** Each use reads from the start. */
  readonly batches: AsyncIterable<Batch>
  count(): Promise<number>
}

/** Remembers a success, and tries again after a failure. */
export function openOnce<Opened>(open: () => Promise<Opened>): () => Promise<Opened> {
  let opened: Promise<Opened> | undefined
  return () =>
    (opened ??= open().catch((error: unknown) => {
      opened = undefined
      throw error
    }))
}

/** Options as they are now: they are used later, when a caller in a loop may have changed them. */
export function copyOptions<Options extends ScanOptions | undefined>(options: Options): Options {
  if (!isRecord(options)) return options
  const { params } = options
  return { ...options, params: isRecord(params) ? { ...params } : params }
}

export function lazyRows(open: () => Promise<OpenRows>, options: ScanOptions | undefined): LazyRows & BatchSource {
  const { values, signal } = options ?? {}

  async function* rowBatches(): AsyncGenerator<{ length: number; read: (index: number) => Row }> {
    const { schema, batches } = await open()
    // An object has room for one value of each name.
    checkNames(schema)
    for await (const batch of batches) yield { length: batch.length, read: rowReader(batch, values) }
  }

  return {
    async *[Symbol.asyncIterator]() {
      const [{ batches }, arrow] = await Promise.all([open(), loadArrow()])
      for await (const batch of batches) yield arrow.batchToArrow(batch)
    },
    async *rows() {
      for await (const { length, read } of rowBatches()) {
        for (let index = 0; index < length; index++) {
          // A slow consumer could spend minutes in one batch.
          throwIfAborted(signal)
          yield read(index)
        }
      }
    },
    async toArray() {
      const rows: Row[] = []
      for await (const { length, read } of rowBatches())
        for (let index = 0; index < length; index++) rows.push(read(index))
      return rows
    },
    async toArrow() {
      const [{ schema, batches }, arrow] = await Promise.all([open(), loadArrow()])
      const all: Batch[] = []
      for await (const batch of batches) all.push(batch)
      return arrow.tableToArrow(schema, all)
    },
    count: async () => (await open()).count(),
    schema: async () => (await open()).schema,
    [BATCHES]: open,
  }
}
