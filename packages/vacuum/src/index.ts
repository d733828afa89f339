/**
 * Deletes the files that no retained version of a table needs.
 * @module @siltlake/vacuum
 */
export type { VacuumMetrics, VacuumOptions, VacuumPlan, VacuumResult, VacuumRetention } from './types.ts'
export { vacuum } from './vacuum.ts'
