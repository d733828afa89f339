import { concatBytes, throwIfAborted } from '@siltlake/core/internal'
import { fileNotFound, joinPath, normalizePath } from './paths.ts'
import type { FileInfo, FolderInfo, Store } from './store.ts'

/** A new, empty store that lives in this process's memory. */
export function memoryStore(): Required<Store> {
  return namedMemoryStore(crypto.randomUUID())
}

export function namedMemoryStore(name: string): Required<Store> {
  const url = `memory://${name}/`
  const files = new Map<string, { info: FileInfo; bytes: Uint8Array }>()
  let writes = 0

  function keep(path: string, parts: readonly Uint8Array[]): FileInfo {
    const bytes = concatBytes(parts)
    const info: FileInfo = { kind: 'file', path, size: bytes.length, modifiedAt: Date.now(), tag: String(++writes) }
    files.set(path, { info, bytes })
    return info
  }

  return {
    url,
    async read(path, { start, end, signal } = {}) {
      throwIfAborted(signal)
      const file = files.get(normalizePath(path))
      if (!file) throw fileNotFound(url + path)
      return file.bytes.slice(start, end)
    },
    async stat(path, { signal } = {}) {
      throwIfAborted(signal)
      return files.get(normalizePath(path))?.info
    },
    async *list(folder, { startAfter = '', signal } = {}) {
      throwIfAborted(signal)
      const prefix = joinPath(normalizePath(folder), '')
      const entries = new Map<string, FileInfo | FolderInfo>()
      for (const [path, { info }] of files) {
        if (!path.startsWith(prefix)) continue
        const slash = path.indexOf('/', prefix.length)
        const entry = slash < 0 ? info : ({ kind: 'folder', path: path.slice(0, slash) } as const)
        if (entry.path > prefix + startAfter) entries.set(entry.path, entry)
      }
      yield* [...entries.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
    },
    async put(path, data, { signal } = {}) {
      const parts: Uint8Array[] = []
      // A producer may refill its buffer once the next part is asked for.
      for await (const part of data instanceof Uint8Array ? [data] : data) parts.push(new Uint8Array(part))
      throwIfAborted(signal)
      return keep(normalizePath(path), parts)
    },
    async create(path, data, { signal } = {}) {
      throwIfAborted(signal)
      return files.has(normalizePath(path)) ? undefined : keep(normalizePath(path), [data])
    },
    async delete(path, { signal } = {}) {
      throwIfAborted(signal)
      files.delete(normalizePath(path))
    },
  }
}
