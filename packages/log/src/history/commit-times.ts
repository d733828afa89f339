import { getProperty, type Session } from '@siltlake/config/internal'
import { DeltaError, floorDiv, type JsonObject, parseTimestamp, quote, Timestamp } from '@siltlake/core/internal'
import type { FileInfo } from '@siltlake/storage'
import { ofKind, type Protocol, type StringMap } from '../actions/actions.ts'
import { supports } from '../protocol/protocol.ts'
import { JsonLogFile } from '../segment/json-log-file.ts'
import { earliestVersion, listLog } from '../segment/listing.ts'
import type { LogEntry } from '../segment/log-names.ts'
import type { TableSnapshot } from '../snapshot.ts'
import type { TableRoot } from '../table-root.ts'

/** A commit's file, and its modification time raised above its predecessor's. */
export interface ListedCommit {
  readonly version: number
  readonly info: FileInfo
  readonly fileTime: number
}

/** A commit's time depends on those of the commits just before it, when they came within milliseconds. */
export const LEAD_IN = 100

export function usesInCommitTimestamps(session: Session, protocol: Protocol, properties: StringMap): boolean {
  return supports(protocol, 'inCommitTimestamp') && getProperty(session, properties, 'delta.enableInCommitTimestamps')
}

/** The first version whose time is in its commit, as far as this snapshot knows; Infinity when there is none. */
export function firstTimedVersion({ table: { session }, protocol, properties }: TableSnapshot): number {
  if (!usesInCommitTimestamps(session, protocol, properties)) return Infinity
  return getProperty(session, properties, 'delta.inCommitTimestampEnablementVersion') ?? 0
}

export function listedCommits(entries: readonly LogEntry[]): ListedCommit[] {
  let fileTime = -Infinity
  return entries
    .filter(({ kind }) => kind === 'commit')
    .map(({ version, info }) => ({ version, info, fileTime: (fileTime = Math.max(info.modifiedAt, fileTime + 1)) }))
}

export async function readCommitInfo(file: JsonLogFile, signal?: AbortSignal): Promise<JsonObject> {
  for await (const page of file.pages({ skipFiles: true, signal })) {
    const [found] = ofKind(page, 'commitInfo')
    if (found) return found.fields
  }
  return {}
}

export function requireInCommitTimestamp(root: TableRoot, version: number, { inCommitTimestamp }: JsonObject): number {
  if (typeof inCommitTimestamp === 'number') return inCommitTimestamp
  const message = `Version ${version} of ${root.location} has no inCommitTimestamp, though the table has them turned on`
  throw new DeltaError('CORRUPT_LOG', message, { table: root.location, version })
}

/** When a commit was made, in milliseconds. */
export async function commitTime(latest: TableSnapshot, commit: ListedCommit, signal?: AbortSignal): Promise<number> {
  if (commit.version < firstTimedVersion(latest)) return commit.fileTime
  const { root } = latest.table
  const file =
    latest.segment.tail.findLast(({ info }) => info.path === commit.info.path) ?? new JsonLogFile(root, commit.info)
  return requireInCommitTimestamp(root, commit.version, await readCommitInfo(file, signal))
}

export function toMillis(time: Timestamp | Date | string): number {
  const micros =
    time instanceof Timestamp ? time.micros : typeof time === 'string' ? parseTimestamp(time.trim())?.micros : undefined
  const millis = time instanceof Date ? time.getTime() : micros === undefined ? NaN : Number(floorDiv(micros, 1000n))
  if (!Number.isNaN(millis)) return millis
  throw new DeltaError('INVALID_ARGUMENT', `${quote(String(time))} is not a time such as 2024-02-29T13:00:00Z`, {
    value: String(time),
  })
}

export function fromMillis(millis: number): Timestamp {
  return new Timestamp(BigInt(Math.floor(millis)) * 1000n)
}

/** How many of the commits were made at or before a time. */
export async function countUpTo(
  latest: TableSnapshot,
  commits: readonly ListedCommit[],
  millis: number,
  signal?: AbortSignal,
): Promise<number> {
  // File times and in-commit times each ascend, but a copied table's file times may pass the others.
  const firstTimed = firstTimedVersion(latest)
  const split = commits.findIndex(({ version }) => version >= firstTimed)
  const timed = split >= 0 && millis >= (await commitTime(latest, commits[split], signal))
  let [low, high] = timed ? [split + 1, commits.length] : [0, split >= 0 ? split : commits.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((await commitTime(latest, commits[middle], signal)) <= millis) low = middle + 1
    else high = middle
  }
  return low
}

/** The last version committed at or before a time. As in Spark, a time after the newest commit is an error. */
export async function versionAtTime(
  latest: TableSnapshot,
  time: Timestamp | Date | string,
  signal?: AbortSignal,
): Promise<number> {
  const millis = toMillis(time)
  const { location: table } = latest
  const entries = await listLog(latest.table.root, { to: latest.version, signal })
  const earliest = earliestVersion(entries) ?? Infinity
  const commits = listedCommits(entries).filter(({ version }) => version >= earliest)
  if (commits.length === 0)
    throw new DeltaError('VERSION_NOT_FOUND', `The log of ${table} holds no commit to take a time from`, { table })
  const count = await countUpTo(latest, commits, millis, signal)
  if (count > 0 && count < commits.length) return commits[count - 1].version
  const edge = commits[Math.max(0, count - 1)]
  const edgeTime = await commitTime(latest, edge, signal)
  if (edgeTime === millis) return edge.version
  const side = count === 0 ? 'before the oldest version that the log holds' : 'after the newest version'
  const message = `${fromMillis(millis).toString()} is ${side} of ${table}: version ${edge.version}, of ${fromMillis(edgeTime).toString()}`
  throw new DeltaError('VERSION_NOT_FOUND', message, { table, version: edge.version })
}
