/**
 * Reads Delta tables as Arrow batches or rows.
 * @module @siltlake/scan
 */
export type { LazyRows } from './lazy-rows.ts'
export type { ScanOptions, ScanPlan } from './options.ts'
export { type Scan, scan, type ScanRow } from './scan.ts'
