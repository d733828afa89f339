import type { FileInfo } from '@siltlake/storage'
import { baseName, remoteOf } from '@siltlake/storage/internal'
import type { TableRoot } from '../table-root.ts'
import { type LogEntry, toLogEntry, versionPrefix } from './log-names.ts'
import { probeLog } from './probe.ts'

export interface ListRange {
  readonly from?: number
  /** Inclusive. */
  readonly to?: number
  readonly signal?: AbortSignal
}

/** All the files of one checkpoint. */
export interface CheckpointFiles {
  readonly version: number
  readonly parts: readonly FileInfo[]
}

/** The log's files in version order. The store is asked for no more than the consumer takes. */
export async function* walkLog(
  root: TableRoot,
  { from = 0, to = Infinity, signal }: ListRange,
): AsyncGenerator<LogEntry> {
  if (remoteOf(root.store)?.canList === false) return yield* probeLog(root, from, to, signal)
  for await (const info of root.store.list(root.logFolder, { startAfter: versionPrefix(from), signal })) {
    if (baseName(info.path) > ':') return
    const entry = info.kind === 'file' ? toLogEntry(info) : undefined
    if (entry && entry.version > to) return
    if (entry) yield entry
  }
}

export async function listLog(root: TableRoot, range: ListRange): Promise<LogEntry[]> {
  const entries: LogEntry[] = []
  for await (const entry of walkLog(root, range)) entries.push(entry)
  return entries
}

/** The checkpoints that have every part, oldest first. */
export function completeCheckpoints(entries: readonly LogEntry[]): CheckpointFiles[] {
  const groups = new Map<string, { version: number; expected: number; parts: FileInfo[] }>()
  for (const entry of entries) {
    if (entry.kind !== 'checkpoint' || entry.info.size === 0) continue
    const key = entry.parts === 1 ? entry.info.path : `${entry.version}/${entry.parts}`
    const group = groups.get(key) ?? { version: entry.version, expected: entry.parts, parts: [] }
    group.parts.push(entry.info)
    groups.set(key, group)
  }
  return [...groups.values()].filter(({ parts, expected }) => parts.length === expected)
}

/** The oldest version from which every later one can be rebuilt. */
export function earliestVersion(entries: readonly LogEntry[]): number | undefined {
  const commits = entries.filter((entry) => entry.kind === 'commit').map((entry) => entry.version)
  let first = commits.length - 1
  while (first > 0 && commits[first - 1] === commits[first] - 1) first--
  if (commits[first] === 0) return 0
  return completeCheckpoints(entries).find(({ version }) => version >= (commits[first] ?? 0) - 1)?.version
}
