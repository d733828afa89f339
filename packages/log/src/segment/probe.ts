// Finds the files of a log by name, for a store that cannot list.
import { mapAll } from '@siltlake/compute/internal'
import { DeltaError } from '@siltlake/core/internal'
import type { FileInfo } from '@siltlake/storage'
import { readHintedCheckpoint } from '../checkpoint/hint.ts'
import type { TableRoot } from '../table-root.ts'
import { commitName, type LogEntry, toLogEntry, versionPrefix } from './log-names.ts'

const FIRST_WINDOW = 4
const LARGEST_WINDOW = 32

type Find = (name: string) => Promise<FileInfo | undefined>

/**
 * The commits from `from` to `to`, with the checkpoint that `_last_checkpoint` names and the single-file checkpoints
 * below it. Clean-up deletes the oldest commits first, so those that are left have no gap.
 */
export async function* probeLog(
  root: TableRoot,
  from: number,
  to: number,
  signal?: AbortSignal,
): AsyncGenerator<LogEntry> {
  const find: Find = (name) => root.store.stat(root.logFile(name), { signal })
  const hinted = await findHinted(root, find, signal)
  const known = hinted?.version ?? 0
  const first = await firstCommit(find, from, known)

  const namesOf = (version: number): string[] => {
    if (version === hinted?.version) return [commitName(version)]
    const checkpoints = version < known || version === first ? [`${versionPrefix(version)}.checkpoint.parquet`] : []
    return [...checkpoints, commitName(version)]
  }
  for (let at = first, size = FIRST_WINDOW; at <= to; at += size, size = Math.min(size * 2, LARGEST_WINDOW)) {
    const versions = Array.from({ length: Math.min(size, to - at + 1) }, (_, index) => at + index)
    const found = await mapAll(versions.flatMap(namesOf), 2 * LARGEST_WINDOW, find)
    const files = [...(versions.includes(known) ? (hinted?.files ?? []) : []), ...found]
    yield* files.flatMap((info) => (info && toLogEntry(info)) ?? []).sort((a, b) => a.version - b.version)
    // The last two names, so that one lost commit shows as a gap and not as the end.
    const last = versions.slice(-2).map((version) => root.logFile(commitName(version)))
    if (at + size > known && !found.some((info) => info && last.includes(info.path))) return
    if (at === first && at + size <= to) await refuseCatchAll(root, find)
  }
}

/** The files of the hinted checkpoint. A hint that leads to none of them says nothing about the log. */
async function findHinted(
  root: TableRoot,
  find: Find,
  signal?: AbortSignal,
): Promise<{ version: number; files: FileInfo[] } | undefined> {
  const hinted = await readHintedCheckpoint(root, signal)
  const files = (await mapAll(hinted?.names ?? [], LARGEST_WINDOW, find)).filter((info) => info !== undefined)
  return hinted && files.length > 0 ? { version: hinted.version, files } : undefined
}

/** The oldest commit from `from` on, given that `known` has not been cleaned up. */
async function firstCommit(find: Find, from: number, known: number): Promise<number> {
  if (from >= known || (await find(commitName(from)))) return from
  let [missing, present] = [from, known]
  while (present - missing > 1) {
    const middle = Math.floor((missing + present) / 2)
    if (await find(commitName(middle))) present = middle
    else missing = middle
  }
  return present
}

/** A server that answers every name with a page would have a log without end. */
async function refuseCatchAll(root: TableRoot, find: Find): Promise<void> {
  if (!(await find(commitName(Number.MAX_SAFE_INTEGER)))) return
  const message = `Cannot find the newest version of ${root.location}: its server answers for files that do not exist`
  throw new DeltaError('UNSUPPORTED_STORE', message, { table: root.location })
}
