/**
 * The worker pool and the memory budget that all of Siltlake shares in one process.
 * @module @siltlake/compute
 */
export { memoryLimit, setMemoryLimit } from './memory.ts'
export { poolSize, setPoolSize } from './pool.ts'
