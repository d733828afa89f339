import type { TableSnapshot } from './snapshot.ts'
import { CommitQueue } from './transaction/commit-queue.ts'

/**
 * What a handle keeps of its table's log. A server gives one to all its sessions' handles of a location, so that their
 * commits take turns, and each log file is read once. Settings and the user's name stay with the handle.
 */
export class SharedLog {
  readonly commits: CommitQueue = new CommitQueue()
  /** The newest version seen, through whichever handle. */
  current: { readonly snapshot: TableSnapshot | undefined; readonly asOf: number } | undefined
}
