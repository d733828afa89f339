import { chmod, lstat, mkdir, readdir, rename, utimes } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { freeBytes, messageOf } from '@siltlake/core/internal'
import { isMissing } from '../node-files.ts'
import { lengthOf, storedLength, writeEntry } from './entry-file.ts'
import { type Claim, removeAny, Space } from './space.ts'

/** The most bytes that wait in memory for the disk. Past it, a reader waits for its own write. */
const BACKLOG_BYTES = 32 * 2 ** 20
/** What a small entry counts as, which bounds the open files. */
const LEAST_WEIGHT = 2 ** 19

/** One cache on disk: a folder of entries for each remote file. An entry appears whole, by renaming, and never changes. */
export class CacheFolder {
  readonly root: string
  readonly space: Space
  /** The writes that no reader is waiting for, each with its file's folder. */
  readonly #behind = new Map<Promise<void>, string>()
  #backlog = 0

  constructor(root: string) {
    this.root = root
    this.space = new Space(root)
  }

  /** Makes the root if it is missing, and says why it cannot be used, if it cannot. */
  async prepare(): Promise<string | undefined> {
    try {
      const stats = await lstat(this.root).catch(async () => {
        await mkdir(this.root, { recursive: true, mode: 0o700 })
        return lstat(this.root)
      })
      if (!stats.isDirectory()) return 'it is not a folder'
      if (!process.geteuid) return undefined
      if (stats.uid !== process.geteuid()) return 'it belongs to another user'
      if (stats.mode & 0o022) return 'other users can write to it'
      if (stats.mode & 0o077) await chmod(this.root, stats.mode & 0o700)
      return undefined
    } catch (error) {
      return messageOf(error)
    }
  }

  async namesIn(folder: string): Promise<string[]> {
    await this.idle(folder)
    return readdir(folder).catch(() => [])
  }

  /** Waits for the writes that have begun, or for those in one folder. */
  async idle(only?: string): Promise<void> {
    await Promise.all([...this.#behind].flatMap(([write, folder]) => ((only ?? folder) === folder ? [write] : [])))
  }

  /** Returns once the caller may give the bytes away, which is at once unless the disk has fallen behind. */
  async keepSoon(path: string, bytes: Uint8Array, maxBytes: number): Promise<void> {
    const weight = Math.max(bytes.length, LEAST_WEIGHT)
    const limits = { maxBytes, isDerived: false }
    if (this.#backlog + weight > BACKLOG_BYTES) return this.keep(path, [bytes], limits)
    this.#backlog += weight
    const copy = new Uint8Array(bytes)
    const write: Promise<void> = this.keep(path, [copy], limits).finally(() => {
      freeBytes(copy)
      this.#backlog -= weight
      this.#behind.delete(write)
    })
    this.#behind.set(write, dirname(path))
  }

  keep(path: string, parts: readonly Uint8Array[], limits: Omit<Claim, 'bytes'>): Promise<void> {
    const claim = { ...limits, bytes: storedLength(lengthOf(parts)) }
    return this.place(path, claim, (temporary) => writeEntry(temporary, path, parts))
  }

  /** Has `make` create a file, and gives it its name. Never fails. */
  async place(path: string, claim: Claim, make: (temporary: string) => Promise<void>): Promise<void> {
    const folder = dirname(path)
    const temporary = join(folder, `${crypto.randomUUID()}.tmp`)
    const write = async (): Promise<void> => {
      await mkdir(folder, { mode: 0o700 }).catch(() => {})
      await make(temporary)
      await rename(temporary, path)
    }
    // An eviction may remove the folder while it is still empty.
    const retry = (error: unknown): Promise<void> => (isMissing(error) ? write() : Promise.reject(error as Error))
    await this.space.fill(claim, () => write().catch(retry)).catch(() => this.discard(temporary))
  }

  /** Puts an entry last in line for eviction. */
  touch(path: string): Promise<void> {
    const now = new Date()
    return utimes(path, now, now).catch(() => {})
  }

  discard(path: string): Promise<void> {
    return removeAny(path).catch(() => {})
  }
}
