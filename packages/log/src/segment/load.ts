import { mapAll } from '@siltlake/compute/internal'
import { DeltaError, hasCode } from '@siltlake/core/internal'
import type { Action } from '../actions/actions.ts'
import { readCheckpointHint } from '../checkpoint/hint.ts'
import type { TableRoot } from '../table-root.ts'
import { JsonLogFile } from './json-log-file.ts'
import { completeCheckpoints, earliestVersion, listLog } from './listing.ts'
import { type LogEntry, toLogEntry } from './log-names.ts'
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
  for (let attempt = 1, seen = Infinity; ; attempt++) {
    const listed = await listSegment(root, options)
    // What one listing has seen was there before the next began, so busy writers cannot leave a gap below it again.
    const settled = listed.some(({ kind, version }) => kind === 'commit' && version === seen)
    try {
      return await loadListed(root, settled ? listed.filter(({ version }) => version <= seen) : listed, options)
    } catch (error) {
      if (attempt === ATTEMPTS || !(hasCode(error, 'CORRUPT_LOG') || hasCode(error, 'FILE_NOT_FOUND'))) throw error
      seen = listed.findLast(({ kind }) => kind === 'commit')?.version ?? Infinity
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
  const segment =
    version === undefined
      ? segmentOf(root, entries, previous?.segment)
      : await segmentAt(root, entries, version, signal)
  if (!segment) return undefined
  const newer = previous && commitsSince(root, previous.segment, segment, entries)
  if (!newer) return loadWhole(root, segment, options)
  if (newer.length === 0) return { segment, state: previous.state }
  return { segment, state: applyActions(previous.state, await stateIn(newer, options), root.location, segment.version) }
}

async function stateIn(files: readonly JsonLogFile[], { shards, signal }: LoadOptions): Promise<Action[]> {
  const pages: (readonly Action[])[] = []
  for await (const page of readInOrder(files, { shards, signal, skipFiles: true, keep: fitsInMemory(files) }))
    pages.push(page)
  return pages.flat()
}

/** A damaged checkpoint or compaction file costs only time, as long as the commits that it stands for are there. */
async function loadWhole(root: TableRoot, segment: Segment, options: LoadOptions): Promise<LoadedVersion> {
  const { version, checkpoint, tail } = segment
  try {
    const reads = [async () => (await checkpoint?.stateActions(options)) ?? [], () => stateIn(tail, options)]
    const actions = (await mapAll(reads, reads.length, (read) => read())).flat()
    return { segment, state: applyActions(undefined, actions, root.location, version) }
  } catch (error) {
    if (!hasCode(error, 'CORRUPT_FILE') && !hasCode(error, 'CORRUPT_LOG')) throw error
    const inTail = tail.find(({ info }) => root.display(info.path) === error.path)?.info
    const culprits = inTail ? [inTail] : checkpoint?.parts
    if (!culprits || toLogEntry(culprits[0])?.kind === 'commit') throw error
    const entries = await listLog(root, { to: version, signal: options.signal })
    const damaged = [...(segment.damaged ?? []), ...culprits]
    const other = unlessGap(() => segmentOf(root, entries, { ...segment, damaged }))
    if (other?.version !== version) throw error
    return loadWhole(root, other, options)
  }
}

function unlessGap(find: () => Segment | undefined): Segment | undefined {
  try {
    return find()
  } catch (error) {
    if (hasCode(error, 'CORRUPT_LOG')) return undefined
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

async function segmentAt(
  root: TableRoot,
  entries: readonly LogEntry[],
  version: number,
  signal?: AbortSignal,
): Promise<Segment> {
  const segment = unlessGap(() => segmentOf(root, entries))
  if (segment?.version === version) return segment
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
