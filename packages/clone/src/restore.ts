import { DeltaError } from '@siltlake/core/internal'
import {
  begin,
  fromMillis,
  rowIdHighWaterMark,
  type TableRef,
  toMillis,
  type VersionOptions,
} from '@siltlake/log/internal'
import { clusteringChange, transplant, withWatermarks } from './definition.ts'
import { diffFiles, type LiveFiles, liveFiles, withIdsOf } from './live-files.ts'
import { requireFiles } from './needed-files.ts'
import {
  checkPlanOptions,
  checkRemovals,
  commitPlan,
  EMPTY_PLAN,
  type Plan,
  type PlannedChange,
  type DryRunOptions,
  sizeOf,
  uncommitted,
} from './plan.ts'

/** One of `version` and `timestamp` is required. */
export interface RestoreOptions extends DryRunOptions, VersionOptions {}

/** Spark's metrics of RESTORE. Sizes are in bytes. */
export interface RestoreMetrics {
  readonly numRestoredFiles: number
  readonly restoredFilesSize: number
  readonly numRemovedFiles: number
  readonly removedFilesSize: number
  readonly numOfFilesAfterRestore: number
  readonly tableSizeAfterRestore: number
}

/** Commits a new version with the rows, schema, properties and clustering of an earlier one. The protocol is never lowered. */
export async function restore(table: TableRef, options: RestoreOptions): Promise<PlannedChange<RestoreMetrics>> {
  checkPlanOptions('restore', options, ['version', 'timestamp'])
  const { version, timestamp, signal } = options
  if (version === undefined && timestamp === undefined)
    throw new DeltaError('INVALID_ARGUMENT', 'restore needs the version or the timestamp to go back to')
  const txn = await begin(table, options)
  const latest = txn.requireSnapshot()
  const current = await liveFiles(latest, signal)
  if (txn.alreadyApplied) return uncommitted(txn, EMPTY_PLAN, metricsOf(EMPTY_PLAN, current))
  const earlier = await txn.table.snapshot({ version, timestamp, signal })
  if (earlier.version >= latest.version) {
    const message = `Cannot restore ${latest.location} to version ${earlier.version}: choose one before the newest, ${latest.version}`
    throw new DeltaError('INVALID_ARGUMENT', message, { table: latest.location, version: earlier.version })
  }

  txn.markWholeTableRead()
  txn.adoptDefinition(withWatermarks(transplant(earlier.layout, latest.layout), latest.layout))
  const wanted = Array.from(await liveFiles(earlier, signal), ([key, file]) => withIdsOf(file, current.get(key)))
  const plan = { ...diffFiles(txn, current, wanted), domains: clusteringChange(earlier, latest) }
  checkRemovals(txn, plan)
  await requireFiles(earlier, wanted, options)

  const metrics = metricsOf(plan, current)
  if (options.dryRun) return uncommitted(txn, plan, metrics)
  const time = timestamp === undefined ? null : fromMillis(toMillis(timestamp)).toString()
  const parameters = { version: version ?? null, timestamp: time }
  const rowIdsUpTo = rowIdHighWaterMark(earlier)
  return commitPlan(txn, plan, { operation: 'RESTORE', parameters, metrics, checkpoint: true, rowIdsUpTo })
}

function metricsOf({ add, remove }: Plan, current: LiveFiles): RestoreMetrics {
  return {
    numRestoredFiles: add.length,
    restoredFilesSize: sizeOf(add),
    numRemovedFiles: remove.length,
    removedFilesSize: sizeOf(remove),
    numOfFilesAfterRestore: current.size + add.length - remove.length,
    tableSizeAfterRestore: sizeOf([...current.values()]) + sizeOf(add) - sizeOf(remove),
  }
}
