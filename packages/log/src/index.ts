/**
 * Table handles, snapshots, transactions, checkpoints and history.
 * @module @siltlake/log
 */
export type {
  Action,
  AddFile,
  AppTransaction,
  ChangeFile,
  CheckpointMetadata,
  CommitInfo,
  DeletionVector,
  DomainMetadata,
  FileAction,
  Metadata,
  PartitionValues,
  Protocol,
  RemoveFile,
  Sidecar,
  StringMap,
} from './actions/actions.ts'
export { removalOf } from './actions/actions.ts'
export { checkpoint, type CheckpointResult } from './checkpoint/checkpoint.ts'
export { compactLog, type CompactLogOptions } from './checkpoint/compact-log.ts'
export { describeTable, type TableDetail } from './describe.ts'
export { type CacheOptions, cacheStatus, type CacheStatus, clearCache } from './disk-cache.ts'
export type { TargetFileSize } from './files/target-size.ts'
export { history, type HistoryEntry, type HistoryOptions } from './history/history.ts'
export type { MetadataChange } from './metadata/change-metadata.ts'
export type { OrderingColumns } from './metadata/clustering.ts'
export type { FilesOptions, Snapshot } from './snapshot.ts'
export { type DeltaTable, deltaTable, type TableOptions, type TableRef, type VersionOptions } from './table.ts'
export { beginTransaction, type Transaction } from './transaction/begin-transaction.ts'
export type { ChangeOptions, ChangeResult, Commit } from './transaction/transaction.ts'
export type { CommitEvent, Hook } from './transaction/upkeep.ts'
