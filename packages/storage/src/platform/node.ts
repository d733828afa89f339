import { type BigIntStats, existsSync, lstatSync, unlinkSync } from 'node:fs'
import { link, lstat, readdir, rename, rmdir, stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { DeltaError, messageOf, throwIfAborted } from '@siltlake/core/internal'
import type { CacheSettings, DiskCache } from '../cache.ts'
import { fileNotFound, joinPath, normalizePath } from '../paths.ts'
import type { FileInfo, FolderInfo, FolderRemoval, Store } from '../store.ts'
import { tryBlocking } from './node-blocking.ts'
import { readRange } from './node-reading.ts'
import { errnoOf, hiddenSibling, isMissing, remove, syncFolder, writeTemporary } from './node-files.ts'

export { cloudStore, prepareForSdk } from './node-clouds.ts'
export { leanSocketOptions } from './node-sockets.ts'

const FIRST_PAGE = 32
const LARGEST_PAGE = 512

/** Its code is loaded on first use, as a process that reads only local tables has no need of it. */
export async function openDiskCache(settings: CacheSettings): Promise<DiskCache | undefined> {
  return (await import('./node-cache/disk-cache.ts')).diskCache(settings)
}

/** The `file:` URL of a path, which may be relative to the working folder. */
export function localUrl(path: string): string {
  return pathToFileURL(path).href
}

/** The local file system under `root`, or all of it. Commits need a file system with hard links. */
export function localStore(root?: string): Required<Store> & FolderRemoval {
  const base = root === undefined ? (process.platform === 'win32' ? '' : '/') : resolve(root)
  const locate = (path: string): string => join(base, normalizePath(path))

  async function describe(path: string, file = locate(path)): Promise<FileInfo | FolderInfo | undefined> {
    try {
      const own = (await tryBlocking(() => lstatSync(file, { bigint: true }))) ?? (await lstat(file, { bigint: true }))
      if (!own.isSymbolicLink()) return toEntry(path, own)
      return { ...toEntry(path, await stat(file, { bigint: true })), link: true }
    } catch (error) {
      if (isMissing(error) || errnoOf(error) === 'ELOOP') return undefined
      throw failure('read', file, error)
    }
  }

  /** Writes a temporary file, has `place` give it its name, and makes that name durable. */
  async function publish(
    path: string,
    data: Uint8Array | AsyncIterable<Uint8Array>,
    signal: AbortSignal | undefined,
    place: (temporary: string, file: string) => Promise<boolean>,
  ): Promise<FileInfo | undefined> {
    throwIfAborted(signal)
    const file = locate(path)
    const { temporary, stats } = await writeTemporary(file, data, signal, (error) => failure('write', file, error))
    try {
      if (!(await place(temporary, file))) return undefined
      await syncFolder(dirname(file))
      return toInfo(normalizePath(path), stats)
    } catch (error) {
      // The name may exist by now, so the error does not say that nothing happened.
      throw failure('write', file, error, true)
    }
  }

  return {
    url: base === '' ? 'file:///' : localUrl(join(base, '/')),
    async read(path, { start = 0, end, signal } = {}) {
      throwIfAborted(signal)
      const file = locate(path)
      try {
        return await readRange(file, start, end)
      } catch (error) {
        throw isMissing(error) || errnoOf(error) === 'EISDIR' ? fileNotFound(file, error) : failure('read', file, error)
      }
    },
    async stat(path, { signal } = {}) {
      throwIfAborted(signal)
      const found = await describe(normalizePath(path))
      return found?.kind === 'file' ? found : undefined
    },
    async *list(folder, { startAfter = '', signal, onBadName } = {}) {
      const all = await readdir(locate(folder)).catch((error: unknown) => {
        if (isMissing(error)) return []
        throw failure('list', locate(folder), error)
      })
      const names = all.filter((name) => name > startAfter).sort()
      const [parent, directory] = [normalizePath(folder), join(locate(folder), '/')]
      for (let at = 0, page = FIRST_PAGE; at < names.length; at += page, page = Math.min(page * 2, LARGEST_PAGE)) {
        throwIfAborted(signal)
        const entries = await Promise.all(
          names.slice(at, at + page).map((name) => describe(joinPath(parent, name), directory + name)),
        )
        for (const [index, entry] of entries.entries()) {
          if (entry) yield entry
          else if (names[at + index].includes('\ufffd')) onBadName?.(joinPath(parent, names[at + index]))
        }
      }
    },
    put: (path, data, { signal } = {}) => publish(path, data, signal, replace) as Promise<FileInfo>,
    create: (path, data, { signal } = {}) => publish(path, data, signal, linkIfAbsent),
    async delete(path, { signal } = {}) {
      throwIfAborted(signal)
      const file = locate(path)
      const checksum = hadoopChecksum(file)
      const isDone = await tryBlocking(() => {
        if (existsSync(checksum)) unlinkSync(checksum)
        unlinkSync(file)
        return true
      })
      if (isDone) return
      await Promise.all([remove(file), remove(checksum)]).catch((error: unknown) => {
        throw failure('delete', file, error)
      })
    },
    async deleteFolder(path, { signal, unchangedSince } = {}) {
      throwIfAborted(signal)
      const folder = locate(path)
      try {
        const stats = await lstat(folder)
        if (!stats.isDirectory() || stats.mtimeMs > (unchangedSince ?? Infinity)) return false
        await rmdir(folder)
        return true
      } catch (error) {
        if (isMissing(error) || ['ENOTEMPTY', 'EEXIST', 'EBUSY'].includes(errnoOf(error))) return false
        throw failure('delete', folder, error)
      }
    },
  }
}

/** Spark keeps a checksum beside each local file, and refuses a file that no longer matches it. */
function hadoopChecksum(file: string): string {
  return hiddenSibling(file, 'crc')
}

async function replace(temporary: string, file: string): Promise<boolean> {
  try {
    await remove(hadoopChecksum(file))
    await rename(temporary, file)
    return true
  } catch (error) {
    await remove(temporary)
    throw error
  }
}

async function linkIfAbsent(temporary: string, file: string): Promise<boolean> {
  try {
    await link(temporary, file)
    return true
  } catch (cause) {
    if (errnoOf(cause) === 'EEXIST') return false
    if (!['EPERM', 'ENOTSUP', 'ENOSYS'].includes(errnoOf(cause))) throw cause
    const message = `Cannot create ${file} atomically, as its file system has no hard links; keep the table on another`
    throw new DeltaError('UNSUPPORTED_STORE', message, { path: file, cause })
  } finally {
    await remove(temporary).catch(() => {})
  }
}

function toEntry(path: string, stats: BigIntStats): FileInfo | FolderInfo {
  return stats.isDirectory() ? { kind: 'folder', path } : toInfo(path, stats)
}

function toInfo(path: string, { size, mtimeMs, mtimeNs, ino }: BigIntStats): FileInfo {
  return { kind: 'file', path, size: Number(size), modifiedAt: Number(mtimeMs), tag: `${ino}-${mtimeNs}-${size}` }
}

function failure(verb: string, path: string, cause: unknown, retryable = false): DeltaError {
  if (cause instanceof DeltaError) return cause
  const reason = messageOf(cause).replace(/, \w+( '.*)?$/s, '')
  return new DeltaError('STORAGE_FAILED', `Cannot ${verb} ${path}: ${reason}`, { path, cause, retryable })
}
