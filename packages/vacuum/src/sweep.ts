import { mapAll } from '@siltlake/compute/internal'
import { type OperationOptions, throwIfAborted } from '@siltlake/core/internal'
import type { FolderRemoval, Store } from '@siltlake/storage'
import { CALLS_AT_ONCE } from './candidates.ts'
import type { LateCommits } from './late-commits.ts'
import type { PreparedVacuum } from './plan.ts'
import { orphanCutoff } from './retention.ts'
import type { VacuumMetrics } from './types.ts'

export type Tally = { -readonly [Name in keyof VacuumMetrics]: number }

/** How many files go between two looks at the log. */
const BATCH_FILES = 1000

/** Deletes a plan's files, then the empty folders. `tally` says how far it came, even if it fails. */
export async function sweep(
  { plan, snapshot, folders }: PreparedVacuum,
  late: LateCommits,
  tally: Tally,
  { signal, onProgress }: OperationOptions,
): Promise<void> {
  const { root } = snapshot.table
  const store: Store & Partial<FolderRemoval> = root.store
  const total = plan.files.length
  for (let start = 0; start < total; start += BATCH_FILES) {
    await late.catchUp(signal)
    const batch = plan.files.slice(start, start + BATCH_FILES).filter(({ path }) => !late.mayNeed(path))
    await mapAll(batch, CALLS_AT_ONCE, async ({ path, size }) => {
      throwIfAborted(signal)
      await store.delete(root.child(path), { signal })
      tally.numDeletedFiles++
      tally.sizeOfDeletedData += size
    })
    onProgress?.({ phase: 'delete', unit: 'files', done: Math.min(total, start + BATCH_FILES), total })
  }
  for (const { path, wasEmpty } of folders) {
    const unchangedSince = wasEmpty ? orphanCutoff(plan.retention) : undefined
    if (await store.deleteFolder?.(root.child(path), { signal, unchangedSince })) tally.numDeletedDirectories++
  }
}
