// An entry is named `version.kind.key.number`. The version stands for the store's tag of the file, so an entry of a
// file that has since been replaced is never found.
import { constants } from 'node:fs'
import { chmod, copyFile, link, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { concatBytes, throwIfAborted } from '@siltlake/core/internal'
import type { CachedFile, RemoteFile } from '../../cache.ts'
import { replacedWhileRead } from '../../paths.ts'
import type { FileInfo, RemoteAccess } from '../../store.ts'
import type { CacheFolder } from './cache-folder.ts'
import { count } from './counters.ts'
import { digest, fileSum, lengthOf, readEntry } from './entry-file.ts'

/** A range has its start for a key. The number is an entry's length, or the checksum of a copy. */
type Kind = 'range' | 'decoded' | 'copy'

interface Entry {
  readonly path: string
  readonly number: number
}

interface Extent extends Entry {
  readonly start: number
  readonly end: number
}

interface Piece {
  readonly start: number
  readonly end: number
  /** Absent for a piece that must be fetched. */
  readonly extent?: Extent
}

const ENTRY_NAME = /^([\da-f]{32})\.(range|decoded|copy)\.([\da-f]+)\.(\d+)$/

export class FileInCache implements CachedFile {
  readonly #cache: CacheFolder
  readonly #maxBytes: number
  readonly #file: RemoteFile
  readonly #remote: RemoteAccess['remote']
  readonly #folder: string
  /** In order of their starts. They may overlap. */
  readonly #extents: Extent[] = []
  readonly #derived = new Map<string, Entry>()
  /** Undefined until the store has answered. Empty once nothing can be kept: there is no tag, or it has changed. */
  #version: string | undefined
  #isWarm = false

  private constructor(cache: CacheFolder, maxBytes: number, file: RemoteFile, identity: string) {
    this.#cache = cache
    this.#maxBytes = maxBytes
    this.#file = file
    this.#remote = (file.store as RemoteFile['store'] & RemoteAccess).remote
    this.#folder = join(cache.root, digest(identity, file.path, file.scope))
  }

  /** Asks the store for the file's version only if the cache has some of it. Otherwise the first read tells. */
  static async open(cache: CacheFolder, maxBytes: number, file: RemoteFile, signal?: AbortSignal): Promise<CachedFile> {
    const { store, path } = file
    const opened = new FileInCache(
      cache,
      maxBytes,
      file,
      await (store as typeof store & RemoteAccess).remote.identity(),
    )
    const names = await cache.namesIn(opened.#folder)
    // If the store refuses, so will it refuse the first read, with the error that a scan without the cache would get.
    const info = names.length > 0 ? await store.stat(path, { signal }).catch(() => undefined) : undefined
    if (info) opened.#index(names, opened.#versionOf(info))
    return opened
  }

  get isWarm(): boolean {
    return this.#isWarm
  }

  async read(start: number, end: number, signal?: AbortSignal): Promise<Uint8Array> {
    throwIfAborted(signal)
    const parts = await Promise.all(
      this.#pieces(start, end).map(async (piece) => {
        const { extent } = piece
        const held = extent && (await this.#load(extent, piece.start - extent.start, piece.end - extent.start))
        return held ?? this.#fetch(piece, signal)
      }),
    )
    return parts.length === 1 ? parts[0] : concatBytes(parts)
  }

  heldBytes(start: number, end: number): number {
    return this.#pieces(start, end).reduce((total, piece) => total + (piece.extent ? piece.end - piece.start : 0), 0)
  }

  hasDecoded(key: string): boolean {
    return this.#find('decoded', key) !== undefined
  }

  async readDecoded(key: string): Promise<Uint8Array | undefined> {
    const entry = this.#find('decoded', key)
    const bytes = entry && (await this.#load(entry, 0, entry.number))
    if (bytes) count(this.#cache.root, { decodedHits: 1 })
    return bytes
  }

  async keepDecoded(key: string, parts: readonly Uint8Array[]): Promise<void> {
    const path = this.#pathOf('decoded', digest(key), lengthOf(parts))
    if (path) await this.#cache.keep(path, parts, { maxBytes: this.#maxBytes, isDerived: true })
  }

  async pinCopy(key: string, target: string): Promise<boolean> {
    const entry = this.#find('copy', key)
    if (!entry) return false
    try {
      await linkOrCopy(entry.path, target)
      if ((await fileSum(target, `${this.#version}${key}`)) === entry.number) {
        count(this.#cache.root, { hits: 1, hitBytes: (await stat(target)).size })
        await this.#cache.touch(entry.path)
        return true
      }
      await this.#cache.discard(entry.path)
    } catch {
      // It has been evicted, or cannot be read.
    }
    await this.#cache.discard(target)
    return false
  }

  async keepCopy(key: string, source: string): Promise<void> {
    try {
      const { size } = await stat(source)
      const path = this.#pathOf('copy', digest(key), await fileSum(source, `${this.#version}${key}`))
      if (!path) return
      await chmod(source, 0o600)
      const claim = { bytes: size, maxBytes: this.#maxBytes, isDerived: true }
      await this.#cache.place(path, claim, (temporary) => linkOrCopy(source, temporary))
    } catch {
      // Whoever reads the file next will say what is wrong with it.
    }
  }

  #versionOf({ tag, size }: FileInfo): string {
    return tag !== '' && size === this.#file.size ? digest(tag, size) : ''
  }

  #index(names: readonly string[], current: string): void {
    for (const name of names) {
      const [, version, kind, key, digits] = ENTRY_NAME.exec(name) ?? []
      if (version !== current) continue
      const entry = { path: join(this.#folder, name), number: Number(digits) }
      if (kind === 'range') this.#extents.push({ ...entry, start: Number(key), end: Number(key) + entry.number })
      else this.#derived.set(kind + key, entry)
      this.#version = current
      this.#isWarm = true
    }
    this.#extents.sort((a, b) => a.start - b.start)
  }

  #find(kind: Kind, key: string): Entry | undefined {
    return this.#derived.size > 0 ? this.#derived.get(kind + digest(key)) : undefined
  }

  #pathOf(kind: Kind, key: string | number, number: number): string | undefined {
    return this.#version ? join(this.#folder, [this.#version, kind, key, number].join('.')) : undefined
  }

  /** Covers a range with as few pieces as it can. */
  #pieces(start: number, end: number): Piece[] {
    const extents = this.#extents
    const pieces: Piece[] = []
    for (let at = start, next = 0; at < end; at = pieces[pieces.length - 1].end) {
      let extent: Extent | undefined
      for (; next < extents.length && extents[next].start <= at; next++) {
        if (extents[next].end > (extent?.end ?? at)) extent = extents[next]
      }
      pieces.push({ start: at, end: Math.min(end, extent?.end ?? extents.at(next)?.start ?? end), extent })
    }
    return pieces
  }

  async #load({ path, number: length }: Entry, start: number, end: number): Promise<Uint8Array | undefined> {
    const bytes = await readEntry(path, length, start, end).catch(() => undefined)
    if (bytes) count(this.#cache.root, { hits: 1, hitBytes: bytes.length })
    await (bytes ? this.#cache.touch(path) : this.#cache.discard(path))
    return bytes
  }

  async #fetch({ start, end }: Piece, signal?: AbortSignal): Promise<Uint8Array> {
    const { bytes, info } = await this.#remote.readTagged(this.#file.path, { start, end, signal })
    count(this.#cache.root, { misses: 1, missBytes: bytes.length })
    const version = info ? this.#versionOf(info) : ''
    if (version !== (this.#version ??= version)) {
      this.#version = ''
      if (this.#isWarm) throw replacedWhileRead(this.#file.store.url + this.#file.path)
    }
    const path = bytes.length === end - start ? this.#pathOf('range', start, bytes.length) : undefined
    if (path) await this.#cache.keepSoon(path, bytes, this.#maxBytes)
    return bytes
  }
}

function linkOrCopy(source: string, target: string): Promise<void> {
  return link(source, target).catch(() =>
    copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE),
  )
}
