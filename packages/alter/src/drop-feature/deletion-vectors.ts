import { deletionVectorPath, encodeLogPath, expiryCutoff, type RemoveFile } from '@siltlake/log/internal'
import { reorg } from '@siltlake/optimize'
import type { Removal, Run } from './removal.ts'

export function deletionVectorRemoval(run: Run): Removal {
  return {
    async cleanUp() {
      await run.turnOff({}, ['delta.enableDeletionVectors'])
      run.noteRewrite(await reorg(run.table, run.options))
      await keepVectorFiles(run)
    },
    inFile: ({ deletionVector }) => deletionVector !== undefined,
  }
}

/**
 * Once the feature is gone, an engine that knows no deletion vectors may run VACUUM, and would take their files for
 * litter. A tombstone of its own keeps each one for as long as the versions that need it are retained.
 */
async function keepVectorFiles(run: Run): Promise<void> {
  const txn = await run.begin()
  const snapshot = txn.requireSnapshot()
  const { root } = run.table
  const inside = root.child('')
  const cutoff = expiryCutoff(snapshot, 'delta.deletedFileRetentionDuration')
  const neededAt = new Map<string, number>()
  const keptAt = new Map<string, number>()
  for await (const page of snapshot.fileActionPages(run.options.signal)) {
    for (const action of page) {
      if (action.kind !== 'remove') continue
      const { deletionVector, deletionTimestamp: time = 0 } = action
      if (time <= cutoff) continue
      if (action.path.endsWith('.bin')) keptAt.set(root.pathKey(action.path), time)
      const path = deletionVector && deletionVectorPath(root, deletionVector)
      if (!path?.startsWith(inside)) continue
      const key = path.slice(inside.length)
      neededAt.set(key, Math.max(time, neededAt.get(key) ?? 0))
    }
  }
  const actions = [...neededAt]
    .filter(([key, time]) => (keptAt.get(key) ?? -Infinity) < time)
    .map(([key, time]): RemoveFile => ({
      kind: 'remove',
      path: encodeLogPath(key),
      deletionTimestamp: Math.max(time, Date.now()),
      dataChange: false,
    }))
  if (actions.length > 0) await run.commit(txn, { operation: 'Deletion Vector Tombstones', actions })
}
