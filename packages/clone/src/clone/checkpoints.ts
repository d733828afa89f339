import { mapAll } from '@siltlake/compute/internal'
import { DeltaError, hasCode } from '@siltlake/core/internal'
import type { TableRoot } from '@siltlake/log/internal'
import { baseName, deleteFiles, remoteOf } from '@siltlake/storage/internal'
import { COPIES_AT_ONCE } from './copy.ts'

/** Where a table keeps the checkpoints of what writes to it, each in a folder of its own. */
const CHECKPOINTS = '_silt'
const MOST_ATTEMPTS = 20

/** Makes the target's copy of each of the source's checkpoints exact. Those that only the target has stay. */
export async function copyCheckpoints(source: TableRoot, target: TableRoot, signal?: AbortSignal): Promise<void> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const paths = await filesUnder(source, CHECKPOINTS, signal)
    if (paths.length === 0) return
    const copied = await mapAll(paths, COPIES_AT_ONCE, (path) => copyFile(source, target, path, signal))
    // A running loader has compacted its files since the listing.
    if (copied.includes(false)) continue
    const ownerOf = (path: string): string => path.split('/')[1]
    const [wanted, owners] = [new Set(paths), new Set(paths.map(ownerOf))]
    const stale = (await filesUnder(target, CHECKPOINTS, signal)).filter(
      (path) => owners.has(ownerOf(path)) && !wanted.has(path),
    )
    return deleteFiles(
      target.store,
      stale.map((path) => target.child(path)),
      signal,
    )
  }
  const path = source.display(source.child(CHECKPOINTS))
  const message = `${path} keeps changing while it is being copied. Nothing was committed; run the clone again`
  throw new DeltaError('CONCURRENT_WRITE', message, { table: source.location, path, retryable: true })
}

async function copyFile(source: TableRoot, target: TableRoot, path: string, signal?: AbortSignal): Promise<boolean> {
  let bytes: Uint8Array
  try {
    bytes = await source.store.read(source.child(path), { signal })
  } catch (error) {
    if (hasCode(error, 'FILE_NOT_FOUND')) return false
    throw error
  }
  await target.store.put(target.child(path), bytes, { signal })
  return true
}

/** By their paths in the table. */
async function filesUnder(root: TableRoot, folder: string, signal?: AbortSignal): Promise<string[]> {
  const paths: string[] = []
  if (remoteOf(root.store)?.canList === false) return paths
  for await (const { kind, path, link } of root.store.list(root.child(folder), { signal })) {
    const name = baseName(path)
    if (name.startsWith('.')) continue
    if (kind === 'file') paths.push(`${folder}/${name}`)
    else if (!link) for (const inner of await filesUnder(root, `${folder}/${name}`, signal)) paths.push(inner)
  }
  return paths
}
