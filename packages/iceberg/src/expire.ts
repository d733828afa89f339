import { baseName, deleteFiles } from '@siltlake/storage/internal'
import { type MetadataFolder, metadataNumber, ownerNumber } from './folder.ts'
import type { Manifest } from './manifest-format.ts'

const KEPT_METADATA_FILES = 10
/** A reader that has just opened a metadata file has this long to read what it names. */
const GRACE_MILLIS = 3_600_000

/** Deletes the metadata files that have long been replaced, and whatever only they named. Never a data file. */
export async function expireFiles(folder: MetadataFolder, newest: number): Promise<void> {
  const { store } = folder.root
  const metadata: { number: number; path: string }[] = []
  let oldestKept = 0
  for await (const { path, modifiedAt } of folder.files()) {
    const number = metadataNumber(path)
    if (number === undefined) continue
    metadata.push({ number, path })
    const isSettled = modifiedAt < Date.now() - GRACE_MILLIS
    if (isSettled) oldestKept = Math.max(oldestKept, Math.min(number, newest - KEPT_METADATA_FILES + 1))
  }
  const expired = metadata.filter(({ number }) => number < oldestKept).sort((a, b) => a.number - b.number)
  // Oldest first, so that the numbers that are left have no gap.
  for (const { path } of expired) await store.delete(path)
  const list = expired.length > 0 && (await folder.readMetadata(oldestKept))?.snapshots[0]['manifest-list']
  if (list) await deleteFiles(store, await unnamedFiles(folder, list))
}

/** A manifest that has left the table never returns. So of the files before the oldest list, only its own are needed. */
async function unnamedFiles(folder: MetadataFolder, oldestList: string): Promise<string[]> {
  const stemOf = (path: string): string => baseName(path).split('.')[0]
  const needed = new Set(
    (await folder.readAvro<Manifest>(oldestList)).map(({ manifest_path }) => stemOf(manifest_path)),
  )
  const horizon = ownerNumber(oldestList) ?? 0
  const unnamed: string[] = []
  for await (const { path } of folder.files()) {
    if ((ownerNumber(path) ?? Infinity) < horizon && !needed.has(stemOf(path))) unnamed.push(path)
  }
  return unnamed
}
