import type { Flatten, Row, Timestamp, ValueStyle } from '@siltlake/core/internal'
import type { Snapshot, TableRef } from '@siltlake/log'
import type { LazyRows, ScanRow } from '@siltlake/scan'
import { copyOptions, lazyRows, openOnce } from '@siltlake/scan/internal'
import { openChanges } from './feed.ts'
import type { ChangesOptions } from './options.ts'

/** What happened to a row. An update gives two rows: the one before, and the one after. */
export type ChangeType = 'insert' | 'delete' | 'update_preimage' | 'update_postimage'

/** The columns that the feed gives after the table's own. */
export interface ChangeColumns {
  _change_type: ChangeType
  _commit_version: bigint
  _commit_timestamp: Timestamp
}

/**
 * The rows that a range of commits changed, in commit order. Nothing is read until the result is used. A range that
 * was not recorded, or whose files are gone, fails before the first row.
 */
export function changes<
  Output = Row,
  const Columns extends readonly (keyof (Output & ChangeColumns) & string)[] | string | undefined = undefined,
  Style extends ValueStyle = 'exact',
>(
  table: TableRef<Output> | Snapshot<Output>,
  options: Omit<ChangesOptions<never, Style>, 'columns'> & { readonly columns?: Columns },
): LazyRows<ScanRow<Flatten<Output & ChangeColumns>, Columns, Style>>
export function changes(table: TableRef | Snapshot<unknown>, given?: Partial<ChangesOptions>): LazyRows<unknown> {
  const options = copyOptions(given)
  return lazyRows(
    openOnce(() => openChanges(table, options)),
    options,
  )
}
