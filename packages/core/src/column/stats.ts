import type { Scalar } from './scalar.ts'

/**
 * What is known of one column over some rows, such as a file's or a row group's. Absent means unknown. Bounds hold for
 * every non-null value in `compareScalars` order, so where NaN may be present there is no `max` but NaN. They need not
 * be values that occur.
 */
export interface ColumnStats {
  readonly min?: Scalar
  readonly max?: Scalar
  /** Whether any row may be null. */
  readonly mayHaveNulls: boolean
  /** Whether any row may be other than null. */
  readonly mayHaveValues: boolean
}

export const UNKNOWN_STATS: ColumnStats = { mayHaveNulls: true, mayHaveValues: true }
