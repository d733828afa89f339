import { mapOrdered } from '@siltlake/compute/internal'
import { DeltaError, type OperationOptions, throwIfAborted } from '@siltlake/core/internal'
import { deletionVectorPath, type TableRoot } from '@siltlake/log/internal'
import type { FeedFile } from './commit-changes.ts'

const CHECKS_AT_ONCE = 32

/** The size of a file that a version's changes need. */
export async function requireFile(
  root: TableRoot,
  path: string,
  version: number,
  signal?: AbortSignal,
): Promise<number> {
  const info = await root.store.stat(path, { signal })
  if (info) return info.size
  const message = `The changes of version ${version} of ${root.location} need ${root.display(path)}, which is gone: VACUUM removed it, or it was deleted by hand. Start from a later version`
  throw new DeltaError('FILE_NOT_FOUND', message, { table: root.location, path: root.display(path), version })
}

/** Fails unless every file and deletion vector is there. Gives the number of files. */
export async function requireFiles(
  root: TableRoot,
  files: AsyncIterable<FeedFile>,
  { signal, onProgress }: OperationOptions,
): Promise<number> {
  const vectorFiles = new Set<string>()
  async function check({ path, deletionVector, otherVector, version }: FeedFile): Promise<void> {
    throwIfAborted(signal)
    await requireFile(root, root.resolve(path), version, signal)
    for (const vector of [deletionVector, otherVector]) {
      const vectorFile = vector && deletionVectorPath(root, vector)
      if (vectorFile === undefined || vectorFiles.has(vectorFile)) continue
      vectorFiles.add(vectorFile)
      await requireFile(root, vectorFile, version, signal)
    }
  }
  let done = 0
  for await (const _ of mapOrdered(files, check, { concurrency: CHECKS_AT_ONCE })) {
    done++
    onProgress?.({ phase: 'check', unit: 'files', done })
  }
  return done
}
