import type { Flatten, JsonForm, Row, ValueStyle } from '@siltlake/core/internal'
import type { Snapshot, TableRef } from '@siltlake/log'
import { copyOptions, lazyRows, type LazyRows, openOnce } from './lazy-rows.ts'
import type { ScanOptions, ScanPlan } from './options.ts'
import { openScan } from './table-scan.ts'

/** The rows of one version of a table, which is chosen at first use. */
export interface Scan<Output = Row> extends LazyRows<Output> {
  /** The number of rows, from the log alone where that is exact. */
  count(): Promise<number>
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
export function scan(table: TableRef | Snapshot<unknown>, given?: ScanOptions): Scan<unknown> {
  const options = copyOptions(given)
  const open = openOnce(() => openScan(table, options))
  return { ...lazyRows(open, options), explain: async () => (await open()).explain() }
}
