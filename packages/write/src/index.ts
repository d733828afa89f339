/**
 * Writes rows and Arrow data to Delta tables.
 * @module @siltlake/write
 */
export type { WriteMetrics, WriteOptions } from './options.ts'
export type { WriteData } from './rows/input.ts'
export { write } from './write.ts'
