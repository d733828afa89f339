import { DeltaError, hasCode } from '@siltlake/core/internal'
import type { Action } from '../actions/actions.ts'
import { readCheckpointHint } from '../checkpoint/hint.ts'
import type { TableRoot } from '../table-root.ts'
import { JsonLogFile } from './json-log-file.ts'
import { completeCheckpoints, earliestVersion, listLog } from './listing.ts'
import type { LogEntry } from './log-names.ts'
import { fitsInMemory, readInOrder, sameFile, type Segment, segmentOf } from './segment.ts'
import { applyActions, type TableState } from './table-state.ts'

export interface LoadedVersion {
  readonly segment: Segment
  readonly state: TableState
}

export interface LoadOptions {
  /** The newest when absent. */
  readonly version?: number
  /** An earlier load of the newest version, to go on from. */
  readonly previous?: LoadedVersion
  readonly shards: number
  readonly signal?: AbortSignal
}

/** A listing that races with writers or a clean-up can show a gap, or a file that is gone; a later one does not. */
const ATTEMPTS = 3
/** How far below an old version to look for a checkpoint before listing the whole log. */
const LOOK_BACK = 1000
/** How many more commits than a fresh load would read are worth reading to spare the checkpoint. */
const CATCH_UP = 20

/** Loads one version. Undefined when there is no table. */
export async function loadVersion(root: TableRoot, options: LoadOptions): Promise<LoadedVersion | undefined> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await loadListed(root, await listSegment(root, options), options)
    } catch (error) {
      if (attempt === ATTEMPTS || !(hasCode(error, 'CORRUPT_LOG') || hasCode(error, 'FILE_NOT_FOUND'))) throw error
    }
  }
}

/** Lists from a recent checkpoint if one is known and really there, and otherwise from the start. */
async function listSegment(root: TableRoot, { version, previous, signal }: LoadOptions): Promise<LogEntry[]> {
  let from = previous ? (previous.segment.checkpoint?.version ?? 0) : await readCheckpointHint(root, signal)
  if (version !== undefined && version < from) from = Math.max(0, version - LOOK_BACK)
  const entries = await listLog(root, { from, to: version, signal })
  return from === 0 || completeCheckpoints(entries).length > 0 ? entries : listLog(root, { to: version, signal })
}

async function loadListed(
  root: TableRoot,
  entries: readonly LogEntry[],
  options: LoadOptions,
): Promise<LoadedVersion | undefined> {
  const { version, previous, signal } = options
  if (version !== undefined) await checkVersionIsListed(root, entries, version, signal)
  const segment = segmentOf(root, entries, previous?.segment)
  if (!segment) return undefined
  const advance = async (
    state: TableState | undefined,
    first: readonly Action[],
    files: readonly JsonLogFile[],
  ): Promise<LoadedVersion> => {
    const pages = [first]
    for await (const page of readInOrder(files, { ...options, skipFiles: true, keep: fitsInMemory(files) }))
      pages.push(page)
    return { segment, state: applyActions(state, pages.flat(), root.location, segment.version) }
  }

  const newer = previous && commitsSince(root, previous.segment, segment, entries)
  if (newer) return newer.length === 0 ? { segment, state: previous.state } : advance(previous.state, [], newer)
  try {
    return await advance(undefined, (await segment.checkpoint?.stateActions(options)) ?? [], segment.tail)
  } catch (error) {
    if (!segment.checkpoint || !hasCode(error, 'CORRUPT_FILE')) throw error
    // A damaged checkpoint costs only time, as long as the commits before it are there.
    const damaged = segment.checkpoint
    const older = await listLog(root, { to: segment.version, signal })
    const rest = older.filter((entry) => entry.kind !== 'checkpoint' || entry.version < damaged.version)
    const loaded = await loadListed(root, rest, { ...options, previous: undefined }).catch(() => undefined)
    if (loaded?.segment.version === segment.version) return loaded
    throw error
  }
}

/** The commits that lead from one segment to the next; undefined if the table was replaced or they are too many. */
function commitsSince(
  root: TableRoot,
  before: Segment,
  after: Segment,
  entries: readonly LogEntry[],
): JsonLogFile[] | undefined {
  const anchor = before.commit ?? before.checkpoint?.parts[0]
  if (!anchor || !entries.some(({ info }) => sameFile(info, anchor))) return undefined
  const commits = entries.filter(({ kind, version }) => kind === 'commit' && version > before.version)
  if (commits.length !== after.version - before.version || commits.length > after.tail.length + CATCH_UP)
    return undefined
  const inTail = new Map(after.tail.map((file) => [file.info.path, file]))
  return commits.map(({ info }) => inTail.get(info.path) ?? new JsonLogFile(root, info))
}

async function checkVersionIsListed(
  root: TableRoot,
  entries: readonly LogEntry[],
  version: number,
  signal?: AbortSignal,
): Promise<void> {
  const checkpoints = completeCheckpoints(entries)
  const commits = entries.filter(({ kind }) => kind === 'commit')
  const reaches = commits.at(-1)?.version === version || checkpoints.at(-1)?.version === version
  if (reaches && (checkpoints.length > 0 || commits[0].version === 0)) return
  const all = await listLog(root, { signal })
  const [first, last] = [
    earliestVersion(all),
    all.findLast(({ kind }) => kind === 'commit' || kind === 'checkpoint')?.version,
  ]
  if (last === undefined) throw tableNotFound(root)
  const kept =
    first === undefined ? 'no version can be rebuilt from its log' : `its log holds versions ${first} to ${last}`
  throw new DeltaError('VERSION_NOT_FOUND', `${root.location} has no version ${version}: ${kept}`, {
    table: root.location,
    version,
  })
}

export function tableNotFound(root: TableRoot): DeltaError {
  return new DeltaError('TABLE_NOT_FOUND', `There is no Delta table at ${root.location}`, { table: root.location })
}
