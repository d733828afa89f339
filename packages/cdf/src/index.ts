/**
 * Reads the change data feed: the rows that each commit inserted, updated and deleted.
 * @module @siltlake/cdf
 */
export { type ChangeColumns, changes, type ChangeType } from './changes.ts'
export type { ChangesOptions, FeedBound } from './options.ts'
