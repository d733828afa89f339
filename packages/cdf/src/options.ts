import type { Timestamp, ValueStyle } from '@siltlake/core'
import type { ScanOptions } from '@siltlake/scan'

/** One end of a range of commits: a version, or a time. Text is ISO 8601, and UTC if it has no zone. */
export type FeedBound = number | bigint | Timestamp | Date | string

/** `columns` and `where` may name the three feed columns as well as the table's. */
export interface ChangesOptions<
  Columns extends readonly string[] | string = readonly string[] | string,
  Style extends ValueStyle = ValueStyle,
> extends Omit<ScanOptions<Columns, Style>, 'version' | 'timestamp'> {
  /** The first version, or the first one committed at or after a time. */
  readonly from: FeedBound
  /** The last version, or the last one committed at or before a time. The newest by default. */
  readonly to?: FeedBound
}
