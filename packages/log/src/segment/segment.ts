import { mapOrdered, memoryLimit } from '@siltlake/compute/internal'
import { DeltaError } from '@siltlake/core/internal'
import type { FileInfo } from '@siltlake/storage'
import type { Action } from '../actions/actions.ts'
import { CheckpointReader } from '../checkpoint/checkpoint-reader.ts'
import type { TableRoot } from '../table-root.ts'
import { CHUNK_BYTES, JsonLogFile, type JsonReadOptions } from './json-log-file.ts'
import { completeCheckpoints } from './listing.ts'
import type { LogEntry } from './log-names.ts'

/** The files that make up one version: a complete checkpoint or none, then the later commits with no gap. */
export interface Segment {
  readonly version: number
  readonly checkpoint?: CheckpointReader
  /** Commits, and compaction files in place of the commits that they cover, oldest first. */
  readonly tail: readonly JsonLogFile[]
  /** The commit of `version` itself, unless only its checkpoint is left. */
  readonly commit?: FileInfo
  /** Checkpoint and compaction files that were passed over because they cannot be read. */
  readonly damaged?: readonly FileInfo[]
}

export interface ShardOptions extends JsonReadOptions {
  /** How many files are read and parsed at once. */
  readonly shards: number
}

export function sameFile(a: FileInfo, b: FileInfo): boolean {
  return a.path === b.path && a.tag === b.tag
}

/**
 * The segment of the newest version in a listing; undefined when the listing has none. What `previous` has read from
 * unchanged files is not read again.
 */
export function segmentOf(root: TableRoot, listed: readonly LogEntry[], previous?: Segment): Segment | undefined {
  const isDamaged = ({ info }: LogEntry): boolean => previous?.damaged?.some((file) => sameFile(file, info)) ?? false
  const entries = listed.filter((entry) => !isDamaged(entry))
  const newest = completeCheckpoints(entries).at(-1)
  const commits = new Map(entries.filter(({ kind }) => kind === 'commit').map(({ version, info }) => [version, info]))
  const version = Math.max(newest?.version ?? -1, [...commits.keys()].at(-1) ?? -1)
  if (version < 0) return undefined

  const compactions = new Map<number, { endVersion: number; info: FileInfo }>()
  for (const entry of entries) {
    const usable = entry.kind === 'compaction' && entry.endVersion > entry.version && entry.endVersion <= version
    if (usable && entry.info.size > 0) compactions.set(entry.version, entry)
  }
  const known = new Map(previous?.tail.map((file) => [file.info.path, file]))
  const tail: JsonLogFile[] = []
  for (let next = (newest?.version ?? -1) + 1; next <= version;) {
    const compaction = compactions.get(next)
    const info = compaction?.info ?? commits.get(next)
    if (!info) {
      const message = `The log of ${root.location} has a gap: version ${next} is missing, and no checkpoint covers it`
      throw new DeltaError('CORRUPT_LOG', message, { table: root.location, version: next })
    }
    const file = known.get(info.path)
    tail.push(file && sameFile(file.info, info) ? file : new JsonLogFile(root, info))
    next = (compaction?.endVersion ?? next) + 1
  }
  const kept = previous?.checkpoint
  const unchanged =
    newest &&
    kept?.parts.length === newest.parts.length &&
    kept.parts.every((part, i) => sameFile(part, newest.parts[i]))
  return {
    version,
    tail,
    commit: commits.get(version),
    damaged: listed.filter(isDamaged).map(({ info }) => info),
    checkpoint: unchanged ? kept : newest && new CheckpointReader(root, newest),
  }
}

/** Whether these files are few enough to stay in memory once parsed. */
export function fitsInMemory(files: readonly JsonLogFile[]): boolean {
  return files.reduce((sum, { info }) => sum + info.size, 0) <= memoryLimit() / 6
}

/** The actions of several files, in order. */
export async function* readInOrder(
  files: readonly JsonLogFile[],
  options: ShardOptions,
): AsyncGenerator<readonly Action[]> {
  const shards = mapOrdered(
    files,
    async (file) => (file.info.size > CHUNK_BYTES ? file.pages(options) : [await file.read(options)]),
    {
      concurrency: options.shards,
      weigh: ({ info }) => Math.min(info.size, CHUNK_BYTES) * 3,
    },
  )
  for await (const pages of shards) yield* pages
}
