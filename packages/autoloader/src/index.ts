/**
 * Loads the files of a folder into a table, each exactly once.
 * @module @siltlake/autoloader
 */
export { loadFiles, watchFiles } from './load.ts'
export type { LoadMetrics, LoadFilesOptions, WatchFilesOptions } from './options.ts'
