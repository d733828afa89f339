import type { ConfigValues } from '@siltlake/config'
import { DeltaError } from '@siltlake/core/internal'
import {
  begin,
  checkWritable,
  resolveSnapshot,
  ROW_VERSION_COLUMN_KEY,
  rowIdHighWaterMark,
  type Snapshot,
  TableLayout,
  type TableRef,
  type TableSnapshot,
  type TableTransaction,
  type VersionOptions,
} from '@siltlake/log/internal'
import { checkNoNewConstraint, HIDDEN_COLUMN_KEYS, transplant, withProperties, withWatermarks } from '../definition.ts'
import { liveFiles } from '../live-files.ts'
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
import { copyCheckpoints } from './checkpoints.ts'
import { type Copy, copyFiles } from './copy.ts'
import { planDeepClone } from './deep.ts'
import { planShallowClone } from './shallow.ts'

/** `version` and `timestamp` choose the source's version. `txn` and `readSnapshot` are about the target. */
export interface CloneOptions extends DryRunOptions, VersionOptions {
  /** Points at the source's files instead of copying them. Both tables must be in one store. */
  readonly shallow?: boolean
  /** Lets the target be a table already. It gets a new version equal to the source, and keeps its history. */
  readonly replace?: boolean
  /** Properties to set on top of the source's. */
  readonly properties?: ConfigValues
}

/** Spark's metrics of CLONE. Sizes are in bytes, and copied files include those of deletion vectors. */
export interface CloneMetrics {
  readonly sourceNumOfFiles: number
  readonly sourceTableSize: number
  readonly numCopiedFiles: number
  readonly copiedFilesSize: number
  readonly numRemovedFiles: number
  readonly removedFilesSize: number
}

/**
 * Makes `target` a table of its own with the rows and definition of one version of `source`. A deep clone copies only
 * the files that the target lacks, so an interrupted one resumes, and one with `replace` catches up.
 */
export async function clone(
  source: TableRef | Snapshot<unknown>,
  target: TableRef,
  options: CloneOptions = {},
): Promise<PlannedChange<CloneMetrics>> {
  checkPlanOptions('clone', options, ['version', 'timestamp', 'properties'], ['shallow', 'replace'])
  const { shallow = false, signal } = options
  const from = await resolveSnapshot(source, options)
  checkWritable(from.protocol, from.location)
  const txn = await begin(target, options)
  const files = await liveFiles(from, signal)
  const metricsOf = ({ remove }: Plan, copies: readonly Copy[]): CloneMetrics => ({
    sourceNumOfFiles: files.size,
    sourceTableSize: sizeOf([...files.values()]),
    numCopiedFiles: copies.length,
    copiedFilesSize: sizeOf(copies),
    numRemovedFiles: remove.length,
    removedFilesSize: sizeOf(remove),
  })
  if (txn.alreadyApplied) return uncommitted(txn, EMPTY_PLAN, metricsOf(EMPTY_PLAN, []))
  checkTarget(txn, from, options)

  txn.markWholeTableRead()
  define(txn, from, options)
  const { copies, ...plan } = shallow
    ? { ...(await planShallowClone(txn, from, files)), copies: [] }
    : await planDeepClone(txn, from, files)
  checkRemovals(txn, plan)
  const metrics = metricsOf(plan, copies)
  if (options.dryRun) return uncommitted(txn, plan, metrics)

  // The copies are not staged, so those of a failed run stay for the next.
  await copyFiles(from, txn.table.root, copies, options)
  if (!shallow) await copyCheckpoints(from.table.root, txn.table.root, signal)
  if (changesNothing(txn, plan) && !txn.app) return uncommitted(txn, plan, metrics)
  return commitPlan(txn, plan, {
    operation: 'CLONE',
    parameters: { source: from.location, sourceVersion: from.version, isShallow: shallow },
    metrics,
    checkpoint: true,
    rowIdsUpTo: shallow ? undefined : rowIdHighWaterMark(from),
  })
}

function checkTarget({ table, snapshot }: TableTransaction, from: TableSnapshot, { replace }: CloneOptions): void {
  const facts = { table: table.location }
  if (table.location === from.location) {
    const message = `Cannot clone ${table.location} onto itself; to go back to an earlier version, restore it`
    throw new DeltaError('INVALID_ARGUMENT', message, facts)
  }
  if (snapshot && !replace) {
    const message = `${table.location} is a table already; to make it equal to ${from.location}, clone with replace`
    throw new DeltaError('TABLE_EXISTS', message, facts)
  }
}

function define(txn: TableTransaction, from: TableSnapshot, { shallow, properties }: CloneOptions): void {
  const before = txn.snapshot?.layout
  const { metadata, protocol } = transplant(from.layout, before)
  const { id, name, description, createdTime } = before?.metadata ?? {
    id: crypto.randomUUID(),
    createdTime: Date.now(),
  }
  const layout = new TableLayout({ ...metadata, id, name, description, createdTime }, protocol)

  // Rewritten files hold their rows' ids and versions in hidden columns. Under a new name, such a column is not read.
  const dropped = shallow ? HIDDEN_COLUMN_KEYS : [ROW_VERSION_COLUMN_KEY]
  const renamed = dropped
    .filter((key) => key in from.properties)
    .map((key): [string, string] => {
      const own = before?.properties[key]
      const stem = key === ROW_VERSION_COLUMN_KEY ? '_row-commit-version-col' : '_row-id-col'
      return [key, own !== undefined && own !== from.properties[key] ? own : `${stem}-${crypto.randomUUID()}`]
    })
  txn.adoptDefinition(withProperties(layout, Object.fromEntries(renamed)))
  if (properties !== undefined) txn.updateMetadata({ properties })
  checkNoNewConstraint(txn.layout, from.layout)
  txn.adoptDefinition(withWatermarks(txn.layout, before))
}
