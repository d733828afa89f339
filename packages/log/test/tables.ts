import type { ConfigValues } from '@siltlake/config'
import { parseSchema } from '@siltlake/expr/internal'
import {
  type AddFile,
  beginTransaction,
  type ChangeOptions,
  type ChangeResult,
  type Commit,
  type DeltaTable,
  deltaTable,
  type MetadataChange,
  removalOf,
  type Snapshot,
  type TableOptions,
  type TableRef,
} from '@siltlake/log'
import { memoryStore } from '@siltlake/storage'
import { collect, HandLog, watchStore, type WatchedStore } from '@siltlake/testkit'

export interface Definition extends TableOptions {
  readonly columns?: string
  readonly partitionColumns?: string[]
  readonly properties?: ConfigValues
}

/** An add of a file that is never read, so need not exist. */
export function file(path: string, members: Partial<AddFile> = {}): AddFile {
  return { kind: 'add', path, partitionValues: {}, size: 10, modificationTime: 1, dataChange: true, ...members }
}

/** A file whose ids run from `min` to `max`. */
export function fileOfIds(path: string, min: number, max: number, members: Partial<AddFile> = {}): AddFile {
  const stats = { numRecords: max - min + 1, minValues: { id: min }, maxValues: { id: max }, nullCount: { id: 0 } }
  return file(path, { stats: JSON.stringify(stats), ...members })
}

export async function commit(
  table: TableRef,
  actions: Commit['actions'],
  options?: ChangeOptions,
): Promise<ChangeResult> {
  return (await beginTransaction(table, options)).commit({ operation: 'WRITE', actions })
}

export async function define(table: TableRef, change: MetadataChange): Promise<ChangeResult> {
  const txn = await beginTransaction(table)
  txn.updateMetadata(change)
  return txn.commit({ operation: 'DEFINE' })
}

/** Commits one file a version, named after that version. */
export async function appendUpTo(table: DeltaTable, last: number): Promise<void> {
  for (let next = (await table.snapshot()).version + 1; next <= last; next++) await commit(table, [file(`f${next}`)])
}

export function removal(path: string, deletionTimestamp = Date.now()): ReturnType<typeof removalOf> {
  return { ...removalOf(file(path)), deletionTimestamp }
}

async function create(location: string, definition: Definition): Promise<DeltaTable> {
  const { columns = 'id long', partitionColumns, properties, ...options } = definition
  const table = deltaTable(location, options)
  await define(table, { schema: parseSchema(columns), partitionColumns, properties })
  return table
}

/** An empty table at version 0, on disk. */
export async function localTable(definition: Definition = {}): Promise<{ table: DeltaTable; log: HandLog }> {
  const log = new HandLog()
  return { table: await create(log.folder, definition), log }
}

/** An empty table at version 0, in memory. `open` gives another handle on it. */
export async function watchedTable(
  definition: Definition = {},
): Promise<{ table: DeltaTable; store: WatchedStore; open: (options?: TableOptions) => DeltaTable }> {
  const store = watchStore(memoryStore())
  const table = await create('t', { ...definition, storage: store })
  return { table, store, open: (options) => deltaTable('t', { storage: store, ...options }) }
}

/** A location is opened afresh. */
export async function liveFiles(source: string | DeltaTable | Snapshot, where?: string): Promise<AddFile[]> {
  const table = typeof source === 'string' ? deltaTable(source) : source
  return collect(('snapshot' in table ? await table.snapshot() : table).files({ where }))
}

export async function livePaths(source: string | DeltaTable | Snapshot, where?: string): Promise<string[]> {
  return (await liveFiles(source, where)).map(({ path }) => path).sort()
}

export function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index)
}
