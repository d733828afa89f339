import { checkCount, DeltaError } from '@siltlake/core/internal'
import { begin, type TableRef } from '@siltlake/log/internal'
import { requireFiles } from '../needed-files.ts'
import {
  changesNothing,
  checkPlanOptions,
  checkRemovals,
  commitPlan,
  EMPTY_PLAN,
  type Plan,
  type PlannedChange,
  type DryRunOptions,
  sizeOf,
  uncommitted,
} from '../plan.ts'
import { readTimeline } from './timeline.ts'
import { undoDefinition } from './undo-definition.ts'
import { undoFiles, writeVectors } from './undo-files.ts'

export interface RevertOptions extends DryRunOptions {
  /** The commit to undo. */
  readonly version: number
}

/** Sizes are in bytes. A file whose deletion vector changes counts as restored and as removed. */
export interface RevertMetrics {
  readonly numRestoredFiles: number
  readonly restoredFilesSize: number
  readonly numRemovedFiles: number
  readonly removedFilesSize: number
}

/**
 * Commits a new version that undoes one commit and keeps the later ones. If a later commit builds on it, this fails
 * with `REVERT_CONFLICT`, and the error's `version` is that commit's.
 */
export async function revert(table: TableRef, options: RevertOptions): Promise<PlannedChange<RevertMetrics>> {
  checkPlanOptions('revert', options, ['version'])
  const { version } = options
  if (version === undefined) throw new DeltaError('INVALID_ARGUMENT', 'revert needs the version to undo')
  checkCount('version', version)
  const txn = await begin(table, options)
  if (txn.alreadyApplied) return uncommitted(txn, EMPTY_PLAN, metricsOf(EMPTY_PLAN))

  const timeline = await readTimeline(txn, version)
  const files = await undoFiles(txn, timeline)
  const plan = { ...files, domains: undoDefinition(txn, timeline, files) }
  checkRemovals(txn, plan)
  await requireFiles(timeline.before, plan.add, options)
  const metrics = metricsOf(plan)
  if (changesNothing(txn, plan)) {
    const message = `Version ${version} changed no rows, columns or properties that can go back`
    txn.warnings.push({ code: 'NOTHING_TO_REVERT', message })
    return uncommitted(txn, plan, metrics)
  }
  if (options.dryRun) return uncommitted(txn, plan, metrics)

  return txn.run(async () => {
    const add = await writeVectors(txn, files)
    return commitPlan(txn, { ...plan, add }, { operation: 'REVERT', parameters: { version }, metrics })
  })
}

function metricsOf({ add, remove }: Plan): RevertMetrics {
  return {
    numRestoredFiles: add.length,
    restoredFilesSize: sizeOf(add),
    numRemovedFiles: remove.length,
    removedFilesSize: sizeOf(remove),
  }
}
