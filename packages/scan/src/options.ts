import type { ValueStyle } from '@siltlake/core'
import type { Params } from '@siltlake/expr'
import type { VersionOptions } from '@siltlake/log'

export interface ScanOptions<
  Columns extends readonly string[] | string = readonly string[] | string,
  Style extends ValueStyle = ValueStyle,
> extends VersionOptions {
  /** The names of the columns to read, or one string that is a SQL select list, such as `id, amount * 2 AS twice`. */
  readonly columns?: Columns
  /** A SQL predicate. Only rows for which it is true are read. */
  readonly where?: string
  /** Values for the `:name` markers in `where` and `columns`. */
  readonly params?: Params
  readonly limit?: number
  /** How `rows` and `toArray` give values; `exact` by default. */
  readonly values?: Style
}

/** What a scan with no limit would read. */
export interface ScanPlan {
  readonly version: number
  readonly columns: readonly string[]
  /** Of the version's files, those that partition values and statistics do not rule out. */
  readonly files: { readonly total: number; readonly read: number }
  /** Of the row groups in those files, the ones that their statistics do not rule out. */
  readonly rowGroups: { readonly total: number; readonly read: number }
  readonly bytesToRead: number
  /** Where files are read through the disk cache: the stored bytes of the wanted columns that it has, and lacks. */
  readonly cache?: { readonly hitBytes: number; readonly missBytes: number }
}
