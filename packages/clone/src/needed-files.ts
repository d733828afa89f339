import { mapAll } from '@siltlake/compute/internal'
import { DeltaError, type OperationOptions } from '@siltlake/core/internal'
import { type AddFile, deletionVectorPath, explainMissingFile, type TableSnapshot } from '@siltlake/log/internal'
import { fileNotFound } from '@siltlake/storage/internal'

export const LOOKUPS_AT_ONCE = 32
/** A stored vector lies between its length and its checksum. */
const VECTOR_FRAME_BYTES = 8

/** Fails unless the store has each of a version's `files`, whole, with its deletion vector. Gives the sizes by store path. */
export async function requireFiles(
  { table: { root }, version }: TableSnapshot,
  files: Iterable<AddFile>,
  { signal, onProgress }: OperationOptions,
): Promise<Map<string, number>> {
  const needed = new Map<string, { size: number; exact: boolean }>()
  for (const { path, size, deletionVector: vector } of files) {
    needed.set(root.resolve(path), { size, exact: true })
    const holder = vector && deletionVectorPath(root, vector)
    if (!vector || holder === undefined) continue
    const end = (vector.offset ?? 0) + vector.sizeInBytes + VECTOR_FRAME_BYTES
    needed.set(holder, { size: Math.max(end, needed.get(holder)?.size ?? 0), exact: false })
  }

  const sizes = new Map<string, number>()
  await mapAll(needed, LOOKUPS_AT_ONCE, async ([stored, { size, exact }]) => {
    const info = await root.store.stat(stored, { signal })
    const path = root.display(stored)
    if (!info) throw explainMissingFile(fileNotFound(path), root, version)
    if (exact ? info.size !== size : info.size < size) {
      const message = `Version ${version} of ${root.location} needs ${size} bytes of ${path}, which has ${info.size}`
      throw new DeltaError('CORRUPT_FILE', message, { table: root.location, path, version })
    }
    sizes.set(stored, info.size)
    onProgress?.({ phase: 'check', unit: 'files', done: sizes.size, total: needed.size })
  })
  return sizes
}
