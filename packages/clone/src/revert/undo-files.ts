import { mapAll } from '@siltlake/compute/internal'
import { type Bitmap, countBits, stringifyJson } from '@siltlake/core/internal'
import {
  type AddFile,
  DeletionVectorWriter,
  explainMissingFile,
  numRecords,
  parseStats,
  readDeletionVector,
  type TableSnapshot,
  type TableTransaction,
} from '@siltlake/log/internal'
import { withIdsOf } from '../live-files.ts'
import type { Plan } from '../plan.ts'
import { blockedBy, type FileChange, type Timeline } from './timeline.ts'

export interface FilePlan extends Plan {
  /** The deleted rows of the added files whose vectors are yet to be written. */
  readonly vectors: ReadonlyMap<AddFile, Bitmap>
}

const VECTORS_AT_ONCE = 8

export async function undoFiles(txn: TableTransaction, timeline: Timeline): Promise<FilePlan> {
  const { root } = txn.table
  const { changes, lastChange, rearranges } = timeline
  const vectors = new Map<AddFile, Bitmap>()

  async function undo(change: FileChange): Promise<AddFile | undefined> {
    const { key, before, after, now } = change
    // A removed file that came back and left again may have passed its rows on to another.
    const untouched = after ? now && root.fileKey(now) === root.fileKey(after) : !lastChange.has(key)
    if (untouched) return before && withIdsOf(before, now)
    // Rows that left a new file may live on, updated, in others. That cannot be so for rows that were deleted already.
    const deleted = before && after && now && (await undoDeletions(txn, timeline, [before, after, now]))
    if (!deleted) throw blockedBy(timeline, lastChange.get(key), `changed its file ${key}`)

    const cardinality = countBits(deleted, numRecords(now) as number)
    const deletionVector =
      cardinality > 0 ? { ...(now.deletionVector ?? after.deletionVector), cardinality } : undefined
    const file = { ...now, stats: wideStats(before, now), deletionVector } as AddFile
    if (deletionVector) vectors.set(file, deleted)
    return file
  }

  const add = (await mapAll(changes, VECTORS_AT_ONCE, undo)).filter((file) => file !== undefined)
  const keys = new Set(changes.map(({ key }) => key))
  txn.readFilters.push((files) => files.filter(({ path }) => keys.has(root.pathKey(path))))
  for (const key of keys) txn.readPaths.add(key)
  return { add, remove: changes.flatMap(({ now }) => now ?? []), rearranges, vectors }
}

/** Today's deleted rows, with the commit's own changes flipped back; undefined if any of those has changed again. */
async function undoDeletions(
  { table: { root }, options }: TableTransaction,
  timeline: Timeline,
  states: readonly [before: AddFile, after: AddFile, now: AddFile],
): Promise<Bitmap | undefined> {
  const rows = numRecords(states[2])
  if (rows === undefined) return undefined
  const read = async ({ deletionVector }: AddFile, { version }: TableSnapshot): Promise<Bitmap> =>
    deletionVector
      ? readDeletionVector(root, deletionVector, rows, options.signal).catch((error: unknown) =>
          Promise.reject(explainMissingFile(error, root, version)),
        )
      : new Uint8Array(Math.ceil(rows / 8))
  const before = await read(states[0], timeline.before)
  const after = await read(states[1], timeline.after)
  const now = await read(states[2], timeline.latest)
  if (now.some((byte, at) => (byte ^ after[at]) & (before[at] ^ after[at]))) return undefined
  return now.map((byte, at) => byte ^ before[at] ^ after[at])
}

/** Bounds that were fitted to the rows that a vector left need not hold for those that come back. */
function wideStats(before: AddFile, now: AddFile): string {
  const stats = parseStats(before.stats, true)
  const coversAll = !before.deletionVector || stats?.tightBounds === false
  return stringifyJson({ numRecords: numRecords(now), ...(coversAll ? stats : {}), tightBounds: false })
}

/** The plan's added files, once their new vectors are in the store. */
export async function writeVectors(txn: TableTransaction, { add, vectors }: FilePlan): Promise<AddFile[]> {
  const { signal } = txn.options
  const writer = new DeletionVectorWriter(txn.table.root, (path) => txn.stage(path))
  const files: AddFile[] = []
  for (const file of add) {
    const deleted = vectors.get(file)
    files.push(
      deleted ? { ...file, deletionVector: await writer.add(deleted, numRecords(file) as number, signal) } : file,
    )
  }
  await writer.close(signal)
  return files
}
