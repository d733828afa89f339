import { mapAll } from '@siltlake/compute/internal'
import { getSetting } from '@siltlake/config/internal'
import { checkOptions, DeltaError, hasCode, type JsonObject, type Warning } from '@siltlake/core/internal'
import type { AddFile, ChangeOptions, ChangeResult } from '@siltlake/log'
import {
  begin,
  CHANGE_OPTIONS,
  removalOf,
  type TableHandle,
  type TableSnapshot,
  TableTransaction,
} from '@siltlake/log/internal'
import { metricsOf, type OptimizeMetrics } from './metrics.ts'
import {
  describeWork,
  type Group,
  type OptimizePlan,
  packInOrder,
  type Selection,
  totalSize,
  type Work,
} from './plan.ts'
import { rewriteGroup } from './rewrite-group.ts'

export interface RewriteOptions extends ChangeOptions, Selection {
  /** Only makes the plan. */
  readonly dryRun?: boolean
}

/** The version is that of the last commit, and the metrics are those of all. */
export interface OptimizeResult extends ChangeResult<OptimizeMetrics> {
  readonly plan: OptimizePlan
}

/** One of the operations that rewrite files and change no row. */
export interface Job {
  /** Its name in the table's history. */
  readonly operation: string
  parameters(work: Work): JsonObject
  /** `isOpen` says which files may be rewritten. */
  plan(snapshot: TableSnapshot, isOpen: (file: AddFile, mode: Work['mode']) => boolean): Promise<Work>
  /** It follows a write: it is no part of the writer's `txn`, and gives way to any other commit. */
  readonly background?: boolean
}

const CONFLICTS = [
  'CONCURRENT_DELETE_DELETE',
  'CONCURRENT_DELETE_READ',
  'METADATA_CHANGED',
  'PROTOCOL_CHANGED',
] as const
/** How many times in a row a job may lose to other writers. */
const MOST_LOSSES = 10
/** The most files that one commit removes, unless a single group has more. */
const BATCH_FILES = 50_000
/** Groups this small wait on the store more than they work, so several run at once. */
const SMALL_GROUP_BYTES = 4 * 2 ** 20
const SMALL_GROUPS_AT_ONCE = 8

export function checkJobOptions(operation: string, options: RewriteOptions, ...own: string[]): void {
  checkOptions(operation, options, [...CHANGE_OPTIONS, 'where', 'params', 'dryRun', ...own])
  if (typeof (options.where ?? '') !== 'string')
    throw new DeltaError('INVALID_ARGUMENT', 'where must be a SQL predicate, as a string')
  if (typeof (options.dryRun ?? false) !== 'boolean')
    throw new DeltaError('INVALID_ARGUMENT', 'dryRun must be true or false')
}

/** Plans a job and carries it out, a batch to a commit. When another writer takes a file first, it plans again. */
export async function runJob(table: TableHandle, job: Job, options: RewriteOptions): Promise<OptimizeResult> {
  const first = await begin(table, options)
  let snapshot = first.requireSnapshot()
  const run = new Run(table, job, options)
  let work = await job.plan(snapshot, () => true)
  if (first.alreadyApplied && !job.background) work = { ...work, groups: [] }
  const plan = describeWork(snapshot, work)

  while (work.groups.length > 0 && !options.dryRun) {
    const before = run.filesSaved
    const finished = await run.execute(snapshot, work)
    // Real sizes differ from planned ones, so a new file may fit with another. A second run must find nothing.
    if (finished && (work.mode !== 'compact' || job.background || run.filesSaved <= before)) break
    const earlier = finished ? await pathsOf(snapshot, options.signal) : undefined
    snapshot = (await begin(table, { signal: options.signal })).requireSnapshot()
    work = await job.plan(snapshot, (file, mode) =>
      run.made(file) ? mode === 'compact' : (earlier?.has(file.path) ?? true),
    )
  }
  return { ...run.result(plan.version), plan }
}

/** Files that others add later are left to the next run, or a steady writer would keep this one going. */
async function pathsOf(snapshot: TableSnapshot, signal?: AbortSignal): Promise<Set<string>> {
  const paths = new Set<string>()
  for await (const { path } of snapshot.files({ signal })) paths.add(path)
  return paths
}

/** The commits of one job. */
class Run {
  readonly #table: TableHandle
  readonly #job: Job
  readonly #options: RewriteOptions
  readonly #added = new Map<string, AddFile>()
  readonly #removed: AddFile[] = []
  readonly #warnings: Warning[] = []
  #version: number | undefined
  #losses = 0
  /** The `txn` option goes with the commit that ends the plan, so that a job that was cut short can run again. */
  #recorded: boolean

  constructor(table: TableHandle, job: Job, options: RewriteOptions) {
    this.#table = table
    this.#job = job
    this.#options = options
    this.#recorded = job.background ?? false
  }

  get filesSaved(): number {
    return this.#removed.length - this.#added.size
  }

  made({ path }: AddFile): boolean {
    return this.#added.has(path)
  }

  result(unchanged: number): ChangeResult<OptimizeMetrics> {
    return {
      version: this.#version ?? unchanged,
      committed: this.#version !== undefined,
      metrics: metricsOf([...this.#added.values()], this.#removed),
      warnings: this.#warnings,
    }
  }

  /** False if a batch lost to another writer, so that the rest needs a new plan. */
  async execute(snapshot: TableSnapshot, work: Work): Promise<boolean> {
    const batchBytes = getSetting(this.#table.session, 'spark.databricks.delta.optimize.batchSize')
    const batches = packInOrder(work.groups, 1, ({ files }) =>
      Math.max(totalSize(files) / batchBytes, files.length / BATCH_FILES),
    )
    const total = totalSize(work.groups.flatMap(({ files }) => files))
    let done = 0
    const advance = (bytes: number): void => {
      done += bytes
      this.#options.onProgress?.({ phase: work.mode, unit: 'bytes', done: Math.min(total, Math.round(done)), total })
    }
    for (const groups of batches) {
      // The job's own commits would count against a read of the whole table.
      const readSnapshot = this.#version === undefined ? this.#options.readSnapshot : undefined
      const anonymous = this.#recorded || groups !== batches.at(-1)
      const txn = new TableTransaction(this.#table, snapshot, { ...this.#options, readSnapshot }, { anonymous })
      try {
        await txn.run(() => this.#commitBatch(txn, work, groups, advance))
      } catch (error) {
        if (!isConflict(error) || readSnapshot || this.#job.background || ++this.#losses > MOST_LOSSES) throw error
        return false
      }
      this.#losses = 0
      this.#recorded ||= !anonymous
    }
    return true
  }

  async #commitBatch(
    txn: TableTransaction,
    work: Work,
    groups: readonly Group[],
    advance: (bytes: number) => void,
  ): Promise<void> {
    const small = groups.every(({ files }) => totalSize(files) < SMALL_GROUP_BYTES)
    const rewrite = (group: Group): Promise<AddFile[]> => rewriteGroup(txn, work, group, advance)
    const added = (await mapAll(groups, small ? SMALL_GROUPS_AT_ONCE : 1, rewrite)).flat()
    const removed = groups.flatMap(({ files }) => files)
    const { version, warnings } = await txn.commit({
      operation: this.#job.operation,
      parameters: { predicate: [this.#options.where ?? []].flat(), ...this.#job.parameters(work) },
      metrics: metricsOf(added, removed),
      actions: [...added, ...removed.map((file) => removalOf(file, false))],
      exactTotals: true,
      preservesRowIds: true,
    })
    this.#version = version
    this.#warnings.push(...warnings)
    // A file that the job made and has now merged again counts as neither added nor removed.
    for (const file of removed) if (!this.#added.delete(file.path)) this.#removed.push(file)
    for (const file of added) this.#added.set(file.path, file)
  }
}

export function isConflict(error: unknown): boolean {
  return CONFLICTS.some((code) => hasCode(error, code))
}
