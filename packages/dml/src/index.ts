/**
 * DELETE, UPDATE and MERGE.
 * @module @siltlake/dml
 */
export { type DeleteOptions, deleteRows, update, type UpdateOptions } from './delete-update.ts'
export { merge, type MergeRow } from './merge/merge.ts'
export type { MatchedClause, MergeOptions, NotMatchedBySourceClause, NotMatchedClause } from './merge/options.ts'
export { upsert, type UpsertOptions } from './merge/upsert.ts'
export type { DeleteMetrics, MergeMetrics, RewriteMetrics, UpdateMetrics } from './metrics.ts'
export type { Assignments, RowChangeOptions } from './options.ts'
