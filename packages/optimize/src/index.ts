/**
 * Compaction, Z-order, liquid clustering, auto compaction and REORG. None changes a table's rows.
 * @module @siltlake/optimize
 */
export { autoCompact } from './auto-compact.ts'
export type { OptimizeMetrics } from './metrics.ts'
export { optimize, type OptimizeOptions } from './optimize.ts'
export type { OptimizePlan, PlannedGroup } from './plan.ts'
export { reorg, type ReorgOptions } from './reorg.ts'
export type { RewriteOptions, OptimizeResult } from './run-job.ts'
