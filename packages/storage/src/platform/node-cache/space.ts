// The cap on a cache's size. Processes share it with no lock: each appends one byte to a tally file for every block
// that it has filled, so the tally's length says how full the cache is. Only when that reaches the cap are the
// entries themselves looked at, and the tally set right.
import { appendFile, lstat, readdir, rm, rmdir, statfs, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import { eachAtOnce } from '../../each-at-once.ts'
import { isMissing } from '../node-files.ts'
import { count } from './counters.ts'

export interface Stored {
  readonly path: string
  readonly bytes: number
  /** An entry's modification time is set whenever it is read. */
  readonly usedAt: number
}

export interface Claim {
  readonly bytes: number
  readonly maxBytes: number
  /** It can be made again from other entries, and so displaces none that is in use. */
  readonly isDerived: boolean
}

const BLOCK = 4096
/** Eviction goes down to this share of the cap, so that it is seldom needed. */
const LOW_WATER = 0.8
/** The cache leaves this much of its disk free, or a tenth of a small one. */
const LEFT_FREE = 2 ** 30
const IN_USE_MILLIS = 10 * 60_000
/** How long to go without looking for room, after finding none. */
const PAUSE_MILLIS = 10_000
const FOLDERS_AT_ONCE = 8
const FOLDER_NAME = /^[\da-f]{32}$/

export class Space {
  readonly #root: string
  readonly #tally: string
  /** Claimed by this process, and not yet in the tally. */
  #claimed = 0
  #turn: Promise<unknown> = Promise.resolve()
  #crowdedUntil = 0
  #brokenUntil = 0

  constructor(root: string) {
    this.#root = root
    this.#tally = join(root, 'tally')
  }

  /** Makes room for an entry and runs `write`, or does neither. */
  async fill(claim: Claim, write: () => Promise<void>): Promise<void> {
    const bytes = onDisk(claim.bytes)
    if (bytes > claim.maxBytes / 2) return
    const granted = this.#turn.then(() => this.#claim({ ...claim, bytes }))
    this.#turn = granted.catch((error: unknown) => {
      if (!isMissing(error)) this.#brokenUntil = performance.now() + PAUSE_MILLIS
    })
    if (!(await granted)) return
    try {
      await write()
      await appendFile(this.#tally, new Uint8Array(bytes / BLOCK), { mode: 0o600 })
    } finally {
      this.#claimed -= bytes
    }
  }

  /** Every entry, with the temporary files of writers, living or dead. */
  async list(): Promise<Stored[]> {
    const stored: Stored[] = []
    await eachAtOnce(await this.#folders(), FOLDERS_AT_ONCE, async (folder) => {
      for (const name of await readdir(folder).catch(() => [])) {
        const path = join(folder, name)
        const stats = await lstat(path).catch(() => undefined)
        if (stats) stored.push({ path, bytes: onDisk(stats.size), usedAt: stats.mtimeMs })
      }
    })
    return stored
  }

  async clear(): Promise<void> {
    // A folder that is not empty at the end has just been written to by another process.
    await eachAtOnce(await this.list(), FOLDERS_AT_ONCE, ({ path }) => removeAny(path))
    await eachAtOnce(await this.#folders(), FOLDERS_AT_ONCE, removeIfEmpty)
    await removeAny(this.#tally)
    this.#crowdedUntil = this.#brokenUntil = 0
  }

  async #claim({ bytes, maxBytes, isDerived }: Claim): Promise<boolean> {
    if (performance.now() < this.#brokenUntil) return false
    // Read first, so that a write which ends meanwhile is counted twice and not missed.
    const wanted = this.#claimed + bytes
    const [tallied, disk] = await Promise.all([this.#tallied(), statfs(this.#root)])
    let used = tallied ?? (await this.#evict(Infinity, Infinity))
    const spare = disk.bavail * disk.bsize - Math.min(LEFT_FREE, (disk.blocks * disk.bsize) / 10)
    const limit = Math.min(maxBytes, used + spare)
    if (used + wanted > limit) {
      if (isDerived && performance.now() < this.#crowdedUntil) return false
      const usedBefore = isDerived ? Date.now() - IN_USE_MILLIS : Infinity
      used = await this.#evict(Math.min(limit * LOW_WATER, limit - wanted), usedBefore)
    }
    const fits = used + wanted <= limit
    if (fits) this.#claimed += bytes
    else if (isDerived) this.#crowdedUntil = performance.now() + PAUSE_MILLIS
    return fits
  }

  /** Deletes the least recently used entries until `target` bytes are left, and gives what the tally then says. */
  async #evict(target: number, usedBefore: number): Promise<number> {
    const before = await this.#tallied()
    if (before === undefined) await removeAny(this.#tally)
    const stored = (await this.list()).sort((a, b) => a.usedAt - b.usedAt)
    let used = stored.reduce((total, { bytes }) => total + bytes, 0)
    const evicted: string[] = []
    for (const { path, bytes, usedAt } of stored) {
      if (used <= target || usedAt >= usedBefore) break
      evicted.push(path)
      used -= bytes
    }
    await eachAtOnce(evicted, FOLDERS_AT_ONCE, removeAny)
    await eachAtOnce([...new Set(evicted.map((path) => join(path, '..')))], FOLDERS_AT_ONCE, removeIfEmpty)
    count(this.#root, { evictions: evicted.length })
    await appendFile(this.#tally, '', { mode: 0o600 })
    used += Math.max(0, ((await this.#tallied()) ?? 0) - (before ?? 0))
    await truncate(this.#tally, used / BLOCK)
    return used
  }

  async #tallied(): Promise<number | undefined> {
    const stats = await lstat(this.#tally).catch(() => undefined)
    return stats?.isFile() ? stats.size * BLOCK : undefined
  }

  async #folders(): Promise<string[]> {
    const found = await readdir(this.#root, { withFileTypes: true })
    return found.filter((it) => it.isDirectory() && FOLDER_NAME.test(it.name)).map((it) => join(this.#root, it.name))
  }
}

/** Whole blocks, and one for the entry's folder. */
function onDisk(bytes: number): number {
  return (Math.ceil(bytes / BLOCK) + 1) * BLOCK
}

export function removeAny(path: string): Promise<void> {
  return rm(path, { force: true, recursive: true })
}

function removeIfEmpty(folder: string): Promise<void> {
  return rmdir(folder).catch(() => {})
}
