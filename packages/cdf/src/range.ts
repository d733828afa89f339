import { getSetting } from '@siltlake/config/internal'
import { checkCount, DeltaError, parseTimestamp, Timestamp } from '@siltlake/core/internal'
import {
  commitTime,
  countUpTo,
  fromMillis,
  LEAD_IN,
  type ListedCommit,
  listedCommits,
  listLog,
  type TableSnapshot,
  toMillis,
} from '@siltlake/log/internal'
import type { FeedBound } from './options.ts'

/** Commits are timed in whole milliseconds, so a time is the two of those around it. */
interface Moment {
  readonly floor: number
  readonly ceiling: number
}

type Bound = number | Moment

export function parseBound(name: string, bound: FeedBound): Bound {
  if (typeof bound === 'number' || typeof bound === 'bigint') {
    checkCount(name, Number(bound))
    return Number(bound)
  }
  const floor = toMillis(bound)
  const exact =
    typeof bound === 'string' ? parseTimestamp(bound.trim()) : bound instanceof Timestamp ? bound : undefined
  return { floor, ceiling: exact && exact.micros % 1000n !== 0n ? floor + 1 : floor }
}

/** The commits of an inclusive range, with none missing. None at all for a window of time between two commits. */
export async function commitsInRange(
  latest: TableSnapshot,
  from: Bound,
  to: Bound = latest.version,
  signal?: AbortSignal,
): Promise<ListedCommit[]> {
  const { location: table } = latest
  if (typeof from === 'number' && from > latest.version) {
    const message = `${table} has no version ${from}: the newest is ${latest.version}`
    throw new DeltaError('VERSION_NOT_FOUND', message, { table, version: from })
  }
  const listFrom = typeof from === 'number' ? Math.max(0, from - LEAD_IN) : 0
  const listed = listedCommits(await listLog(latest.table.root, { from: listFrom, to: latest.version, signal }))
  const first = typeof from === 'number' ? from : await firstVersionFrom(latest, listed, from, signal)
  if (first > latest.version && typeof to === 'number') return []
  const last = typeof to === 'number' ? Math.min(to, latest.version) : await lastVersionTo(latest, listed, to, signal)
  if (typeof from === 'number' && from < (listed[0]?.version ?? Infinity)) throw cleanedUp(table, from)
  const reversed = typeof from === 'number' || typeof to === 'number' ? first > last : from.floor > to.floor
  if (reversed) {
    const message = `The range of changes ends at ${describe(to)}, before it starts at ${describe(from)}`
    throw new DeltaError('INVALID_ARGUMENT', message, { table })
  }
  const commits = listed.filter(({ version }) => version >= first && version <= last)
  for (let version = first; version <= last; version++) {
    if (commits[version - first]?.version !== version) throw cleanedUp(table, version)
  }
  return commits
}

async function firstVersionFrom(
  latest: TableSnapshot,
  listed: readonly ListedCommit[],
  time: Moment,
  signal?: AbortSignal,
): Promise<number> {
  const { location: table } = latest
  await checkNotAfterNewest(latest, listed, time, signal)
  const earlier = await countUpTo(latest, listed, time.ceiling - 1, signal)
  if (earlier > 0) return listed[earlier - 1].version + 1
  const [{ version }] = listed
  const oldest = await commitTime(latest, listed[0], signal)
  if (version === 0 || oldest === time.ceiling) return version
  // The commits that are gone may have come after this time.
  const message = `The log of ${table} no longer reaches back to ${describe(time)}: its oldest commit is version ${version}, of ${fromMillis(oldest).toString()}`
  throw new DeltaError('VERSION_NOT_FOUND', message, { table, version })
}

async function lastVersionTo(
  latest: TableSnapshot,
  listed: readonly ListedCommit[],
  time: Moment,
  signal?: AbortSignal,
): Promise<number> {
  await checkNotAfterNewest(latest, listed, time, signal)
  const count = await countUpTo(latest, listed, time.floor, signal)
  return count > 0 ? listed[count - 1].version : -1
}

/** Later commits may yet fall before such a time, so the answer could change. */
async function checkNotAfterNewest(
  latest: TableSnapshot,
  listed: readonly ListedCommit[],
  time: Moment,
  signal?: AbortSignal,
): Promise<void> {
  const { location: table, version } = latest
  const commit = listed.at(-1)
  if (commit?.version !== version) throw cleanedUp(table, version)
  if (getSetting(latest.table.session, 'spark.databricks.delta.changeDataFeed.timestampOutOfRange.enabled')) return
  const newest = await commitTime(latest, commit, signal)
  if (time.ceiling <= newest) return
  const message = `${describe(time)} is after the newest version of ${table}: version ${version}, of ${fromMillis(newest).toString()}`
  throw new DeltaError('VERSION_NOT_FOUND', message, { table, version })
}

function describe(bound: Bound): string {
  return typeof bound === 'number' ? `version ${bound}` : fromMillis(bound.floor).toString()
}

function cleanedUp(table: string, version: number): DeltaError {
  const message = `The changes of version ${version} of ${table} are gone: its commit is no longer in the log. Start from a later version`
  return new DeltaError('VERSION_NOT_FOUND', message, { table, version })
}
