import { mapAll } from '@siltlake/compute/internal'
import { getProperty } from '@siltlake/config/internal'
import { deleteFiles } from '@siltlake/storage/internal'
import { supports, unsupportedForWriting } from '../protocol/protocol.ts'
import { type CheckpointFiles, completeCheckpoints, listLog, walkLog } from '../segment/listing.ts'
import { type LogEntry, SIDECAR_FOLDER, toLogEntry } from '../segment/log-names.ts'
import { applyActions } from '../segment/table-state.ts'
import type { TableSnapshot } from '../snapshot.ts'
import type { TableHandle } from '../table-handle.ts'
import { CheckpointReader } from './checkpoint-reader.ts'
import { expiryCutoff } from './retention.ts'
import { writeCheckpoint } from './write-checkpoint.ts'

const DAY = 86_400_000
const COMMITS_IN_BULK = 1000

/** How far a clean-up may go: the oldest version that it leaves is no later than either. */
export interface LogLimit {
  readonly version: number
  readonly time: number
}

/**
 * Deletes the log files that no retained version needs, and returns their number.
 * @see https://github.com/delta-io/delta/blob/master/PROTOCOL.md#metadata-cleanup
 */
export async function cleanUpLog(snapshot: TableSnapshot, signal?: AbortSignal, limit?: LogLimit): Promise<number> {
  const { table, properties, protocol } = snapshot
  const { root, session } = table
  if (!getProperty(session, properties, 'delta.enableExpiredLogCleanup')) return 0
  const expired = await expiredEntries(snapshot, limit ?? retentionLimit(snapshot), signal)
  const base = completeCheckpoints(expired).at(-1)
  if (!base) return 0
  // Protected history goes all at once or not at all.
  const protectedBelow = getProperty(session, properties, 'delta.requireCheckpointProtectionBeforeVersion') ?? 0
  if (supports(protocol, 'checkpointProtection') && base.version < protectedBelow) return 0
  const doomed = expired.filter(
    ({ kind, version }) => version < base.version || (kind === 'compaction' && version === base.version),
  )
  if (doomed.length === 0) return 0

  await prepareBase(snapshot, base, signal)
  // Commits go first and oldest first, so an interrupted clean-up leaves an unbroken history, but for the
  // expired commits of one bulk request.
  const commits = doomed.filter(({ kind }) => kind === 'commit').map(({ info }) => info.path)
  const step = 'deleteMany' in root.store ? COMMITS_IN_BULK : 1
  for (let at = 0; at < commits.length; at += step) await deleteFiles(root.store, commits.slice(at, at + step), signal)
  const rest = doomed.filter(({ kind }) => kind !== 'commit').map(({ info }) => info.path)
  await deleteFiles(root.store, rest, signal)
  return doomed.length + (await cleanUpSidecars(snapshot, signal))
}

function retentionLimit(snapshot: TableSnapshot): LogLimit {
  const time = Math.floor(expiryCutoff(snapshot, 'delta.logRetentionDuration') / DAY) * DAY
  return { version: snapshot.version, time }
}

/** The files up to the last commit at or before the cutoff, which is the oldest version that is retained. */
async function expiredEntries(snapshot: TableSnapshot, limit: LogLimit, signal?: AbortSignal): Promise<LogEntry[]> {
  const entries: LogEntry[] = []
  let [time, last] = [-Infinity, -1]
  for await (const entry of walkLog(snapshot.table.root, { to: limit.version, signal })) {
    if (entry.kind === 'commit') {
      time = Math.max(entry.info.modifiedAt, time + 1)
      if (time > limit.time) break
      last = entry.version
    }
    entries.push(entry)
  }
  return entries.filter(({ version }) => version <= last)
}

/** Reads a checkpoint through, and fails if any of it is damaged or missing. */
export async function verifyCheckpoint(table: TableHandle, base: CheckpointFiles, signal?: AbortSignal): Promise<void> {
  const reader = new CheckpointReader(table.root, base)
  applyActions(undefined, await reader.stateActions({ shards: table.shards, signal }), table.location, base.version)
  const pages = reader.fileActions({ shards: table.shards, signal, tombstones: true })
  while (!(await pages.next()).done);
}

/** The commits below a checkpoint are the only other copy of what it holds, so it is read through before they go. */
async function prepareBase({ table }: TableSnapshot, base: CheckpointFiles, signal?: AbortSignal): Promise<void> {
  await verifyCheckpoint(table, base, signal)
  const entry = toLogEntry(base.parts[0])
  if (entry?.kind !== 'checkpoint' || !entry.v2Name) return
  // A client that knows no V2 checkpoint must still find the protocol, to say why it cannot read the table.
  const old = await table.at(base.version, signal)
  if (!unsupportedForWriting(old.protocol)) await writeCheckpoint(old, { classic: true, signal })
}

async function cleanUpSidecars({ table }: TableSnapshot, signal?: AbortSignal): Promise<number> {
  const { root, shards } = table
  // A newer sidecar may belong to a checkpoint that is still being written.
  const cutoff = (Math.floor(Date.now() / DAY) - 1) * DAY
  const unused = new Set<string>()
  for await (const entry of root.store.list(root.logFile(SIDECAR_FOLDER), { signal })) {
    if (entry.kind === 'file' && entry.modifiedAt < cutoff) unused.add(entry.path)
  }
  if (unused.size === 0) return 0
  const checkpoints = completeCheckpoints(await listLog(root, { signal }))
  const used = await mapAll(checkpoints, shards, (files) =>
    new CheckpointReader(root, files).sidecars({ shards, signal }),
  )
  for (const { path } of used.flat()) unused.delete(path)
  await deleteFiles(root.store, [...unused], signal)
  return unused.size
}
