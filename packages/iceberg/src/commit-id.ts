import { commitName, JsonLogFile, ofKind, readCommitInfo, type TableSnapshot } from '@siltlake/log/internal'
import type { TableMetadata } from './table-metadata.ts'

/** In a snapshot's summary. */
export const COMMIT_ID_KEY = 'delta-commit-id'

/** What tells a commit from another of its version. Undefined if it has nothing of the kind, or has been cleaned up. */
export async function commitId(
  { table: { root, commits }, id }: TableSnapshot,
  version: number,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  const known = commits.recall(id, version)
  const file = known ? undefined : await root.store.stat(root.logFile(commitName(version)), { signal })
  const info = file
    ? await readCommitInfo(new JsonLogFile(root, file), signal)
    : ofKind(known ?? [], 'commitInfo').at(0)?.fields
  const mark = info?.txnId ?? info?.timestamp
  return typeof mark === 'string' || typeof mark === 'number' ? String(mark) : undefined
}

/** Whether the log has another commit at the version that the metadata shows, as after it was put back from a copy. */
export async function hasDiverged(
  metadata: TableMetadata,
  delta: TableSnapshot,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const shown = metadata.snapshots.at(-1)?.summary[COMMIT_ID_KEY]
  const logged = shown && (await commitId(delta, metadata['last-sequence-number'], signal))
  return logged !== undefined && logged !== shown
}
