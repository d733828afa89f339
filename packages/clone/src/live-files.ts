import { type AddFile, assignsRowIds, type TableSnapshot, type TableTransaction } from '@siltlake/log/internal'
import type { Plan } from './plan.ts'

/** By path key. A version has each path once, whatever its deletion vector. */
export type LiveFiles = ReadonlyMap<string, AddFile>

export async function liveFiles(snapshot: TableSnapshot | undefined, signal?: AbortSignal): Promise<LiveFiles> {
  const files = new Map<string, AddFile>()
  if (!snapshot) return files
  for await (const page of snapshot.filePages(signal))
    for (const file of page) files.set(snapshot.table.root.pathKey(file.path), file)
  return files
}

/** A file from before row tracking keeps the row ids that it has been given since. */
export function withIdsOf(file: AddFile, live: AddFile | undefined): AddFile {
  if (file.baseRowId !== undefined || live?.baseRowId === undefined) return file
  return { ...file, baseRowId: live.baseRowId, defaultRowCommitVersion: live.defaultRowCommitVersion }
}

/** The actions that turn `current` into `wanted`. A file is its path together with its deletion vector. */
export function diffFiles(
  { table: { root }, layout }: TableTransaction,
  current: LiveFiles,
  wanted: readonly AddFile[],
  isStale: (file: AddFile, live: AddFile) => boolean = () => false,
): Plan {
  const numbered = assignsRowIds(layout.protocol, layout.properties)
  const [add, restate]: AddFile[][] = [[], []]
  const kept = new Set<AddFile>()
  for (const file of wanted) {
    const live = current.get(root.pathKey(file.path))
    if (live && root.fileKey(live) === root.fileKey(file)) {
      kept.add(live)
      if ((numbered && (live.baseRowId === undefined || live.baseRowId !== file.baseRowId)) || isStale(file, live))
        restate.push({ ...file, path: live.path })
    } else add.push(file)
  }
  return { add, restate, remove: [...current.values()].filter((file) => !kept.has(file)) }
}
