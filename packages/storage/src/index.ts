/**
 * The stores that tables are kept in.
 * @module @siltlake/storage
 */
export { localStore } from '#platform'
export { memoryStore } from './memory-store.ts'
export type { CallOptions, FileInfo, FolderInfo, FolderRemoval, ListOptions, ReadOptions, Store } from './store.ts'
