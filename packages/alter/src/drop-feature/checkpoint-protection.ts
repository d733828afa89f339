// https://github.com/delta-io/delta/blob/master/protocol_rfcs/checkpoint-protection.md
import { getProperty } from '@siltlake/config/internal'
import {
  checkpoint,
  cleanUpLog,
  completeCheckpoints,
  listLog,
  supports,
  type TableSnapshot,
  walkLog,
} from '@siltlake/log/internal'
import type { Removal, Run } from './removal.ts'

export const PROTECTION = 'checkpointProtection'
export const PROTECTED_BEFORE = 'delta.requireCheckpointProtectionBeforeVersion'
const WAIT = 'delta.dropFeatureTruncateHistory.retentionDuration'
/** Spark falls back on two older checkpoints if it cannot read one, and must never get past these. */
const BARRIER_CHECKPOINTS = 3

/** Checkpoints the cleaned table, so that no reader of a later version replays a commit that used the feature. */
export async function writeBarrier(run: Run): Promise<void> {
  for (let i = 0; i < BARRIER_CHECKPOINTS; i++) {
    await run.commit(await run.begin(), { operation: 'Empty Commit', exactTotals: true })
    await checkpoint(run.table, run.options)
  }
}

/** Writes the checkpoint that follows the drop of the run's feature, if that is all that is left. Says whether it was. */
export async function finishProtection(run: Run, snapshot: TableSnapshot): Promise<boolean> {
  const dropped = protectedBefore(snapshot)
  const newest = snapshot.segment.checkpoint?.version
  if (newest === undefined || newest >= dropped || supports(snapshot.protocol, run.feature)) return false
  if (!supports((await run.table.at(newest, run.options.signal)).protocol, run.feature)) return false
  await checkpoint(run.table, run.options)
  return true
}

export function protectionRemoval(run: Run, truncateHistory: boolean): Removal {
  const inUse = (snapshot: TableSnapshot): Promise<boolean> => hasProtectedHistory(snapshot, run.options.signal)
  return {
    async cleanUp() {
      const snapshot = await run.latest()
      if (!(await inUse(snapshot))) return
      const history = `the history before version ${protectedBefore(snapshot)}`
      if (!truncateHistory) run.refuse(`${history} must be deleted first; to allow that, set truncateHistory`)
      if (!getProperty(run.table.session, snapshot.properties, 'delta.enableExpiredLogCleanup'))
        run.refuse(`${history} must be deleted first, and delta.enableExpiredLogCleanup is false`)
      await truncate(run, snapshot)
    },
    inUse,
    properties: [PROTECTED_BEFORE],
  }
}

/** Deletes the protected history and no more, once no transaction that began in it can still be running. */
async function truncate(run: Run, snapshot: TableSnapshot): Promise<void> {
  const { root, session } = run.table
  const { signal } = run.options
  const from = protectedBefore(snapshot)
  const base = completeCheckpoints(await listLog(root, { from, signal })).at(0)
  const { version } = base ?? (await checkpoint(run.table, run.options))
  const wait = getProperty(session, snapshot.properties, WAIT)
  await cleanUpLog(await run.latest(), signal, { version, time: Date.now() - wait })
  if (await hasProtectedHistory(snapshot, signal)) {
    const age = `${Number((wait / 3_600_000).toFixed(2))} hours old (${WAIT})`
    run.refuse(`the history before version ${version} can be deleted only once that version is ${age}; try again then`)
  }
}

function protectedBefore({ table, protocol, properties }: TableSnapshot): number {
  return supports(protocol, PROTECTION) ? (getProperty(table.session, properties, PROTECTED_BEFORE) ?? 0) : 0
}

async function hasProtectedHistory(snapshot: TableSnapshot, signal?: AbortSignal): Promise<boolean> {
  for await (const { kind } of walkLog(snapshot.table.root, { to: protectedBefore(snapshot) - 1, signal })) {
    if (kind === 'commit' || kind === 'checkpoint') return true
  }
  return false
}
