/**
 * Versions made from files that exist already: clones, RESTORE, revert and CONVERT.
 * @module @siltlake/clone
 */
export { clone, type CloneMetrics, type CloneOptions } from './clone/clone.ts'
export { convert, type ConvertMetrics, type ConvertOptions } from './convert/convert.ts'
export type { PlannedChange, PlannedFile, DryRunOptions, VersionPlan } from './plan.ts'
export { restore, type RestoreMetrics, type RestoreOptions } from './restore.ts'
export { revert, type RevertMetrics, type RevertOptions } from './revert/revert.ts'
