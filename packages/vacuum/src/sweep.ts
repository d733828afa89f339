import { mapAll } from '@siltlake/compute/internal'
import type { OperationOptions } from '@siltlake/core/internal'
import type { BulkDeletion, FolderRemoval, Store } from '@siltlake/storage'
import { deleteFiles } from '@siltlake/storage/internal'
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
  const store: Store & Partial<BulkDeletion & FolderRemoval> = root.store
  const total = plan.files.length
  for (let start = 0; start < total; start += BATCH_FILES) {
    await late.catchUp(signal)
    const batch = plan.files.slice(start, start + BATCH_FILES).filter(({ path }) => !late.mayNeed(path))
    await mapAll(store.deleteMany ? [batch] : batch.map((file) => [file]), CALLS_AT_ONCE, async (files) => {
      await deleteFiles(
        store,
        files.map(({ path }) => root.child(path)),
        signal,
      )
      tally.numDeletedFiles += files.length
      for (const { size } of files) tally.sizeOfDeletedData += size
    })
    onProgress?.({ phase: 'delete', unit: 'files', done: Math.min(total, start + BATCH_FILES), total })
  }
  for (const { path, wasEmpty } of folders) {
    const unchangedSince = wasEmpty ? orphanCutoff(plan.retention) : undefined
    if (await store.deleteFolder?.(root.child(path), { signal, unchangedSince })) tally.numDeletedDirectories++
  }
}
