import { getProperty, getSetting } from '@siltlake/config/internal'
import { hasCode, type Warning } from '@siltlake/core/internal'
import type { AddFile, CommitEvent, Hook, TargetFileSize } from '@siltlake/log'
import {
  asksForAutoCompaction,
  AUTO_COMPACT_HOOK,
  ofKind,
  partitionKey,
  type SharedLog,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { planCompaction } from './plan-compaction.ts'
import { groupBy } from './plan.ts'
import { isConflict, type Job, runJob } from './run-job.ts'

/** At least as many small files as each partition had at one version. */
interface Census {
  readonly id: string
  readonly version: number
  readonly smallBytes: number
  readonly counts: Map<string, number>
}

const MAX_FILE_SIZE = 'spark.databricks.delta.autoCompact.maxFileSize'
/** The most partitions that one write waits for; the fullest go first. */
const MOST_PARTITIONS = 128

/** Spares a handle that writes again and again from listing the table each time. */
const censuses = new WeakMap<SharedLog, Census>()
const running = new WeakSet<SharedLog>()

/**
 * After a write to a table that has auto compaction on, merges the small files of the partitions that it wrote to, once
 * they are many. `siltlake` gives it to every handle; with the scoped packages, pass it in the `hooks` of `deltaTable`.
 */
export const autoCompact: Hook = {
  name: AUTO_COMPACT_HOOK,
  afterCommit: (event) => (asksForAutoCompaction(event) ? compactAfter(event) : undefined),
}

async function compactAfter({ actions, signal, ...event }: CommitEvent): Promise<readonly Warning[]> {
  const snapshot = event.snapshot as TableSnapshot
  const { table, layout } = snapshot
  const fixed = getProperty(table.session, layout.properties, 'delta.targetFileSize')
  const targetSize: TargetFileSize = fixed
    ? { bytes: fixed, reason: 'delta.targetFileSize' }
    : { bytes: getSetting(table.session, MAX_FILE_SIZE), reason: MAX_FILE_SIZE }
  const smallBytes = targetSize.bytes / 2
  const least = Math.max(2, getSetting(table.session, 'spark.databricks.delta.autoCompact.minNumFiles'))
  if ((snapshot.knownTotals?.numFiles ?? Infinity) < least || running.has(table.shared)) return []

  const added = ofKind(actions, 'add')
  const touched = new Set(added.map((file) => partitionKey(layout, file)))
  const job: Job = {
    operation: 'OPTIMIZE',
    parameters: () => ({ zOrderBy: [], clusterBy: [], auto: true }),
    background: true,
    async plan(latest) {
      const small = await smallFiles(latest, smallBytes, signal)
      const crowded = [...touched].map((key) => small.get(key) ?? []).filter(({ length }) => length >= least)
      const files = crowded.sort((a, b) => b.length - a.length).slice(0, MOST_PARTITIONS)
      const groups = planCompaction(latest, files.flat(), { smallBytes, mostBytes: targetSize.bytes })
      return { mode: 'compact', columns: [], targetSize, groups }
    },
  }
  const counts = advanceCensus(snapshot, smallBytes, added)
  if (counts && [...touched].every((key) => (counts.get(key) ?? 0) < least)) return []
  running.add(table.shared)
  try {
    return (await runJob(table, job, { signal })).warnings
  } catch (error) {
    // The next write tries again.
    if (isConflict(error) || hasCode(error, 'ABORTED')) return []
    throw error
  } finally {
    running.delete(table.shared)
  }
}

/** Merging a clustered file with others would undo its clustering. */
function isSmall({ size, clusteringProvider }: AddFile, smallBytes: number): boolean {
  return size < smallBytes && clusteringProvider === undefined
}

/** Lists the small files by partition, and keeps their numbers. */
async function smallFiles(
  snapshot: TableSnapshot,
  smallBytes: number,
  signal?: AbortSignal,
): Promise<Map<string, AddFile[]>> {
  const { table, layout, id, version } = snapshot
  const pages: AddFile[][] = []
  for await (const page of snapshot.filePages(signal)) pages.push(page.filter((file) => isSmall(file, smallBytes)))
  const small = groupBy(pages.flat(), (file) => partitionKey(layout, file))
  const counts = new Map(Array.from(small, ([key, { length }]) => [key, length]))
  censuses.set(table.shared, { id, version, smallBytes, counts })
  return small
}

/** The counts with a commit's files added; undefined unless they were taken just before it. */
function advanceCensus(
  { table, layout, id, version }: TableSnapshot,
  smallBytes: number,
  added: readonly AddFile[],
): Census['counts'] | undefined {
  const census = censuses.get(table.shared)
  if (census?.id !== id || census.version !== version - 1 || census.smallBytes !== smallBytes) return undefined
  for (const file of added.filter((each) => isSmall(each, smallBytes))) {
    const key = partitionKey(layout, file)
    census.counts.set(key, (census.counts.get(key) ?? 0) + 1)
  }
  censuses.set(table.shared, { ...census, version })
  return census.counts
}
