import { DeltaError, messageOf, throwIfAborted } from '@siltlake/core/internal'
import { baseName, fileNotFound, joinPath, normalizePath } from '../paths.ts'
import type { FileInfo, FolderInfo, Store } from '../store.ts'
import { type BrowserFile, type BrowserFolder, type Folder, folderOf } from './folders.ts'

const PAGE = 64
/** What a browser says of a name that is absent, is of the other kind, or cannot be a name. */
const MISSING = new Set(['NotFoundError', 'TypeMismatchError', 'TypeError'])

/** A folder that the user has picked or dropped in a browser, read-only. Files are read in ranges, as they are needed. */
export function folderStore(source: BrowserFolder): Store {
  const root = folderOf(source)
  const url = `folder://${crypto.randomUUID()}/`

  /** Undefined if something on the way is missing. */
  async function inFolder<T>(
    folderPath: string,
    path: string,
    work: (folder: Folder) => Promise<T>,
  ): Promise<T | undefined> {
    try {
      let folder: Folder | undefined = root
      for (const name of folderPath.split('/')) if (name !== '') folder = await folder?.folder(name)
      return folder && (await work(folder))
    } catch (cause) {
      if (MISSING.has((cause as Error).name)) return undefined
      throw new DeltaError('STORAGE_FAILED', `Cannot read ${url}${path}: ${messageOf(cause)}`, {
        path: url + path,
        cause,
      })
    }
  }

  function withFile<T>(path: string, work: (file: BrowserFile) => T | Promise<T>): Promise<T | undefined> {
    return inFolder(path.slice(0, path.lastIndexOf('/') + 1), path, async (folder) => {
      const file = path === '' ? undefined : await folder.file(baseName(path))
      return file && work(file)
    })
  }

  function stat(path: string): Promise<FileInfo | undefined> {
    return withFile<FileInfo>(path, ({ size, lastModified }) => ({
      kind: 'file',
      path,
      size,
      modifiedAt: lastModified,
      tag: `${lastModified}-${size}`,
    }))
  }

  function refuse(verb: string, path: string): Promise<never> {
    const message = `Cannot ${verb} ${url}${path}: a folder in a browser can only be read`
    return Promise.reject(new DeltaError('UNSUPPORTED_STORE', message, { path: url + path }))
  }

  return {
    url,
    async read(path, { start, end, signal } = {}) {
      throwIfAborted(signal)
      const bytes = await withFile(normalizePath(path), (file) => file.slice(start, end).arrayBuffer())
      if (!bytes) throw fileNotFound(url + path)
      return new Uint8Array(bytes)
    },
    async stat(path, { signal } = {}) {
      throwIfAborted(signal)
      return stat(normalizePath(path))
    },
    async *list(folder, { startAfter = '', signal } = {}) {
      throwIfAborted(signal)
      const parent = normalizePath(folder)
      const all = (await inFolder(parent, parent, (found) => found.children())) ?? []
      const children = all.filter(([name]) => name > startAfter).sort(([a], [b]) => (a < b ? -1 : 1))
      for (let at = 0; at < children.length; at += PAGE) {
        throwIfAborted(signal)
        const page = children.slice(at, at + PAGE).map(async ([name, isFolder]) => {
          const path = joinPath(parent, name)
          return isFolder ? ({ kind: 'folder', path } satisfies FolderInfo) : stat(path)
        })
        for (const entry of await Promise.all(page)) if (entry) yield entry
      }
    },
    put: (path) => refuse('write', path),
    delete: (path) => refuse('delete', path),
  }
}
