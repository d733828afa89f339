import { mapAll } from '@siltlake/compute/internal'
import { DeltaError } from '@siltlake/core/internal'
import type { TableTransaction } from '@siltlake/log/internal'
import type { FileInfo } from '@siltlake/storage'
import { baseName } from '@siltlake/storage/internal'
import { FOREIGN_LOGS, isHidden } from '@siltlake/write/internal'
import { LOOKUPS_AT_ONCE } from '../needed-files.ts'

export interface FolderFile extends FileInfo {
  /** From the folder that is being converted. */
  readonly relative: string
}

/** Symbolic links can make a tree endless. */
const MAX_DEPTH = 32

/** The files that Spark would read as the folder's data, in order of path. */
export async function listDataFiles({ table: { root }, options, warnings }: TableTransaction): Promise<FolderFile[]> {
  const { signal, onProgress } = options
  const files: FolderFile[] = []
  const empty: string[] = []

  async function list(folder: string): Promise<string[]> {
    const inner: string[] = []
    for await (const entry of root.store.list(folder, { signal })) {
      const name = baseName(entry.path)
      const owner = entry.kind === 'folder' && entry.path !== root.logFolder ? FOREIGN_LOGS.get(name) : undefined
      if (owner) {
        const path = root.display(folder)
        const message = `Cannot convert ${root.location}: ${path} is ${owner}, and only its ${name} knows which files count`
        throw new DeltaError('INVALID_INPUT', message, { table: root.location, path })
      }
      if (isHidden(name, entry.kind)) continue
      if (entry.kind === 'folder') inner.push(entry.path)
      else if (entry.size === 0) empty.push(entry.path)
      else files.push({ ...entry, relative: entry.path.slice(root.child('').length) })
    }
    onProgress?.({ phase: 'list', unit: 'files', done: files.length })
    return inner
  }

  for (let level = [root.path], depth = 0; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) {
      const message = `Cannot convert ${root.location}: its folders nest more than ${MAX_DEPTH} deep`
      throw new DeltaError('LIMIT_EXCEEDED', message, { table: root.location, path: root.display(level[0]) })
    }
    level = (await mapAll(level, LOOKUPS_AT_ONCE, list)).flat()
  }
  if (files.length === 0)
    throw new DeltaError('FILE_NOT_FOUND', `There are no Parquet files in ${root.location}`, { path: root.location })
  if (empty.length > 0) {
    const message = `Files of 0 bytes were left out: ${root.display(empty[0])}${empty.length > 1 ? ` and ${empty.length - 1} more` : ''}`
    warnings.push({ code: 'EMPTY_FILES_SKIPPED', message })
  }
  return files.sort((a, b) => (a.relative < b.relative ? -1 : 1))
}
