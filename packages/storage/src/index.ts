/**
 * The stores that tables are kept in. Those of the clouds are in `@siltlake/storage/s3`, `/azure` and `/gcs`.
 * @module @siltlake/storage
 */
export { localStore } from '#platform'
export { folderStore } from './browser/folder-store.ts'
export type { BrowserFile, BrowserFolder } from './browser/folders.ts'
export { httpStore, type HttpStoreOptions } from './http-store.ts'
export { memoryStore } from './memory-store.ts'
export type { RequestOptions } from './remote/requests.ts'
export type {
  BulkDeletion,
  CallOptions,
  CloudStore,
  FileInfo,
  FolderInfo,
  FolderRemoval,
  ListOptions,
  ReadOptions,
  RemoteAccess,
  ServerCopy,
  Store,
} from './store.ts'
