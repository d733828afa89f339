import { homedir } from 'node:os'
import { isAbsolute, join, resolve } from 'node:path'
import { DeltaError, messageOf } from '@siltlake/core/internal'
import type { CacheSettings, DiskCache } from '../../cache.ts'
import { CacheFolder } from './cache-folder.ts'
import { FileInCache } from './cached-file.ts'
import { readCounts, resetCounts } from './counters.ts'

/** Has the version of the format. Nothing outside this folder is ever read or deleted. */
const ROOT_NAME = 'siltlake-cache-v1'

const folders = new Map<string, CacheFolder>()

/** Undefined for a user who has no home, unless a directory is named. */
export function diskCache({ directory = defaultDirectory(), maxBytes }: CacheSettings): DiskCache | undefined {
  if (directory === undefined) return undefined
  const root = resolve(directory, ROOT_NAME)
  const folder = folders.get(root) ?? new CacheFolder(root)
  folders.set(root, folder)
  const failed = (cause: unknown): DeltaError =>
    new DeltaError('STORAGE_FAILED', `Cannot clear the cache in ${root}: ${messageOf(cause)}`, { path: root, cause })
  return {
    open: async (file, signal) =>
      (await folder.prepare()) ? undefined : FileInCache.open(folder, maxBytes, file, signal),
    idle: () => folder.idle(),
    async contents() {
      await folder.idle()
      let problem = await folder.prepare()
      const stored = problem ? [] : await folder.space.list().catch((error) => ((problem = messageOf(error)), []))
      const bytes = stored.reduce((total, entry) => total + entry.bytes, 0)
      return { directory: root, ...(problem && { problem }), entries: stored.length, bytes, ...readCounts(root) }
    },
    async clear() {
      await folder.idle()
      const problem = await folder.prepare()
      if (problem) throw failed(problem)
      try {
        await folder.space.clear()
        resetCounts(root)
      } catch (error) {
        throw failed(error)
      }
    },
  }
}

function defaultDirectory(): string | undefined {
  const { SILT_CACHE_DIR: named, XDG_CACHE_HOME: caches = '' } = process.env
  if (named) return named
  if (isAbsolute(caches)) return join(caches, 'siltlake')
  try {
    return isAbsolute(homedir()) ? join(homedir(), '.cache', 'siltlake') : undefined
  } catch {
    return undefined
  }
}
