import {
  type Batch,
  BATCHES,
  type BatchSource,
  checkNames,
  type Flatten,
  type JsonForm,
  loadArrow,
  type Row,
  rowReader,
  type StructType,
  type ValueStyle,
} from '@siltlake/core/internal'
import type { Snapshot, TableRef } from '@siltlake/log'
import type { RecordBatch, Table } from 'apache-arrow'
import type { ScanOptions, ScanPlan } from './options.ts'
import { openScan, type TableScan } from './table-scan.ts'

/**
 * The rows of one version of a table, which is chosen at first use. Iterating gives Arrow batches. Their buffers are
 * exact, but Arrow's own `get()` is not: it rounds timestamps and drops a decimal's scale. For values, use `rows`.
 */
export interface Scan<Output = Row> extends AsyncIterable<RecordBatch> {
  /** Streams the rows as objects. */
  rows(): AsyncIterable<Output>
  toArray(): Promise<Output[]>
  /** All the rows as one Arrow table. */
  toArrow(): Promise<Table>
  /** The number of rows, from the log alone where that is exact. */
  count(): Promise<number>
  schema(): Promise<StructType>
  /** What would be read and what skipped. Reads footers, but no rows. */
  explain(): Promise<ScanPlan>
}

/** The row that a scan gives for some `columns` and `values`. */
export type ScanRow<Output, Columns, Style> = (
  Columns extends readonly (infer Name extends keyof Output)[]
    ? string extends keyof Output
      ? Output
      : Flatten<Pick<Output, Name>>
    : [Columns] extends [undefined]
      ? Output
      : Row
) extends infer Selected
  ? Style extends 'json'
    ? JsonForm<Selected>
    : Selected
  : never

/** Reads a table, or a snapshot of one. Nothing is read until the result is used. */
export function scan<
  Output = Row,
  const Columns extends readonly (keyof Output & string)[] | string | undefined = undefined,
  Style extends ValueStyle = 'exact',
>(
  table: TableRef<Output> | Snapshot<Output>,
  options?: Omit<ScanOptions<never, Style>, 'columns'> & { readonly columns?: Columns },
): Scan<ScanRow<Output, Columns, Style>>
export function scan(table: TableRef | Snapshot<unknown>, options: ScanOptions = {}): Scan<unknown> {
  let opened: Promise<TableScan> | undefined
  const open = (): Promise<TableScan> =>
    (opened ??= openScan(table, options).catch((error: unknown) => {
      opened = undefined
      throw error
    }))

  async function* rowBatches(): AsyncGenerator<{ length: number; read: (index: number) => Row }> {
    const { schema, batches } = await open()
    // An object has room for one value of each name.
    checkNames(schema)
    for await (const batch of batches) yield { length: batch.length, read: rowReader(batch, options.values) }
  }

  const result: Scan & BatchSource = {
    async *[Symbol.asyncIterator]() {
      const [{ batches }, arrow] = await Promise.all([open(), loadArrow()])
      for await (const batch of batches) yield arrow.batchToArrow(batch)
    },
    async *rows() {
      for await (const { length, read } of rowBatches()) for (let index = 0; index < length; index++) yield read(index)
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
    explain: async () => (await open()).explain(),
    [BATCHES]: open,
  }
  return result
}
