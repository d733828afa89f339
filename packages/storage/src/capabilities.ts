import { throwIfAborted } from '@siltlake/core/internal'
import { eachAtOnce } from './each-at-once.ts'
import type { BulkDeletion, RemoteAccess, Store } from './store.ts'

const DELETES_AT_ONCE = 16
const REMOTE_FACTOR = 8

/** Undefined for a store that is not across a network. */
export function remoteOf(store: Store): RemoteAccess['remote'] | undefined {
  return (store as Partial<RemoteAccess>).remote
}

/** How many calls to have in flight, where `onDisk` would do for a disk: enough to hide the wait for each answer. */
export function callsAtOnce(store: Store, onDisk: number): number {
  return Math.max(onDisk, Math.min(onDisk * REMOTE_FACTOR, remoteOf(store)?.concurrency ?? 0))
}

export function isS3(store: Store): boolean {
  return /^s3[an]?:/i.test(store.url)
}

/** Deletes files in bulk where the store can, and otherwise several at a time. */
export async function deleteFiles(
  store: Store & Partial<BulkDeletion>,
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<void> {
  throwIfAborted(signal)
  if (store.deleteMany) return store.deleteMany(paths, { signal })
  await eachAtOnce(paths, DELETES_AT_ONCE, (path) => store.delete(path, { signal }))
}
