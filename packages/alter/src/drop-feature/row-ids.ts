import {
  type AddFile,
  assignsRowIds,
  ROW_ID_COLUMN_KEY,
  ROW_TRACKING_DOMAIN,
  ROW_VERSION_COLUMN_KEY,
} from '@siltlake/log/internal'
import { FILES_PER_COMMIT, isLostRace, MOST_LOSSES } from '../row-tracking.ts'
import type { Removal, Run } from './removal.ts'

const SUSPENDED = { 'delta.enableRowTracking': 'false', 'delta.rowTrackingSuspended': 'true' }

export function rowTrackingRemoval(run: Run): Removal {
  return {
    async cleanUp() {
      await run.turnOff(SUSPENDED)
      await removeRowIds(run)
    },
    inUse: ({ protocol, properties }) => assignsRowIds(protocol, properties),
    inFile: hasRowIds,
    properties: [...Object.keys(SUSPENDED), ROW_ID_COLUMN_KEY, ROW_VERSION_COLUMN_KEY],
    ownsDomain: (domain) => domain === ROW_TRACKING_DOMAIN,
  }
}

function hasRowIds({ baseRowId, defaultRowCommitVersion }: AddFile): boolean {
  return baseRowId !== undefined || defaultRowCommitVersion !== undefined
}

/** Adds each file again without its ids. No data is rewritten, and other writers can go on meanwhile. */
async function removeRowIds(run: Run): Promise<void> {
  const { signal, onProgress } = run.options
  for (let batchId = 0, done = 0, losses = 0; ;) {
    const txn = await run.begin()
    const snapshot = txn.requireSnapshot()
    if (assignsRowIds(snapshot.protocol, snapshot.properties)) throw run.cameBack(snapshot.version)
    const actions: AddFile[] = []
    for await (const file of snapshot.files({ signal })) {
      if (!hasRowIds(file)) continue
      const plain = { ...file, baseRowId: undefined, defaultRowCommitVersion: undefined, dataChange: false }
      if (actions.push(plain) === FILES_PER_COMMIT) break
    }
    if (actions.length === 0) return
    try {
      await run.commit(txn, { operation: 'ROW TRACKING UNBACKFILL', parameters: { batchId }, actions })
      onProgress?.({ phase: 'unbackfill', unit: 'files', done: (done += actions.length) })
      batchId++
      losses = 0
    } catch (error) {
      if (!isLostRace(error) || ++losses > MOST_LOSSES) throw error
    }
  }
}
