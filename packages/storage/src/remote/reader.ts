import { concatBytes, throwIfAborted } from '@siltlake/core/internal'
import { eachAtOnce } from '../each-at-once.ts'
import { fileNotFound, normalizePath, replacedWhileRead } from '../paths.ts'
import type { CallOptions, FileInfo, ReadOptions } from '../store.ts'
import type { ObjectInfo, ReadDriver } from './driver.ts'
import { faultOf, type Requests } from './requests.ts'

interface Tagged {
  readonly bytes: Uint8Array
  readonly info?: FileInfo
}

interface Wanted {
  readonly start: number
  readonly end: number
  readonly signal: AbortSignal | undefined
  readonly settle: (result: Promise<Tagged>) => void
}

/** Bytes between two ranges that cost less to fetch than another request does. */
const LARGEST_GAP = 2 ** 20
/** Ranges are joined up to this size, and a longer one is fetched in parts of it, side by side. */
const PART_BYTES = 16 * 2 ** 20
const PARTS_AT_ONCE = 8

export function toFileInfo(path: string, { size, modifiedAt, tag }: ObjectInfo): FileInfo {
  return { kind: 'file', path, size, modifiedAt, tag }
}

/** The reading half of a remote store. */
export class RemoteReader {
  readonly #url: string
  readonly #requests: Requests
  readonly #connect: () => Promise<ReadDriver>
  #gathered = new Map<string, Wanted[]>()

  constructor(url: string, requests: Requests, connect: () => Promise<ReadDriver>) {
    this.#url = url
    this.#requests = requests
    this.#connect = connect
  }

  async head(path: string, signal?: AbortSignal): Promise<ObjectInfo | undefined> {
    throwIfAborted(signal)
    if (path === '') return undefined
    const driver = await this.#connect()
    try {
      return await this.#requests.send({ verb: 'read', path, signal }, (attempt) => driver.head(path, attempt))
    } catch (error) {
      if (faultOf(error)?.isMissing) return undefined
      throw error
    }
  }

  async stat(given: string, { signal }: CallOptions = {}): Promise<FileInfo | undefined> {
    const path = normalizePath(given)
    const info = await this.head(path, signal)
    return info && toFileInfo(path, info)
  }

  async read(given: string, { start = 0, end, signal }: ReadOptions = {}): Promise<Tagged> {
    throwIfAborted(signal)
    const path = normalizePath(given)
    if (path === '' || (end !== undefined && end <= start)) {
      if (await this.head(path, signal)) return { bytes: new Uint8Array(0) }
      throw fileNotFound(this.#url + path)
    }
    if (end === undefined) return this.#get(path, start, end, signal)
    if (end - start > PART_BYTES) return this.#getInParts(path, start, end, signal)
    return new Promise((settle) => {
      if (this.#gathered.size === 0) afterThisTurn(() => this.#dispatch())
      const wanted = this.#gathered.get(path) ?? []
      this.#gathered.set(path, wanted)
      wanted.push({ start, end, signal, settle })
    })
  }

  /** Serves the ranges that were asked for in one turn of the event loop, with one request for those that lie close. */
  #dispatch(): void {
    const gathered = this.#gathered
    this.#gathered = new Map()
    for (const [path, wanted] of gathered) {
      for (const { start, end, members } of joinRanges(wanted)) {
        const fetched = this.#get(path, start, end, members[0].signal)
        for (const member of members) {
          const cut = ({ bytes, info }: Tagged): Tagged => ({
            bytes: bytes.slice(member.start - start, member.end - start),
            info,
          })
          member.settle(members.length === 1 ? fetched : fetched.then(cut))
        }
      }
    }
  }

  async #getInParts(path: string, start: number, end: number, signal?: AbortSignal): Promise<Tagged> {
    // Only the first reply tells where the file ends, and `end` may lie far past that.
    const first = await this.#get(path, start, start + PART_BYTES, signal)
    const stop = Math.min(end, first.info?.size ?? 0)
    const parts = [first.bytes]
    const later = Array.from({ length: Math.ceil((stop - start) / PART_BYTES) - 1 }, (_, index) => index + 1)
    await eachAtOnce(later, PARTS_AT_ONCE, async (index) => {
      const from = start + index * PART_BYTES
      const { bytes, info } = await this.#get(path, from, Math.min(stop, from + PART_BYTES), signal)
      parts[index] = bytes
      if (info?.tag !== first.info?.tag) throw replacedWhileRead(this.#url + path)
    })
    return parts.length === 1 ? first : { bytes: concatBytes(parts), info: first.info }
  }

  async #get(path: string, start: number, end: number | undefined, signal?: AbortSignal): Promise<Tagged> {
    const driver = await this.#connect()
    try {
      const { bytes, info } = await this.#requests.send({ verb: 'read', path, signal }, (attempt) =>
        driver.get(path, start, end, attempt),
      )
      return { bytes, info: toFileInfo(path, info) }
    } catch (error) {
      const fault = faultOf(error)
      if (fault?.status === 416) return { bytes: new Uint8Array(0) }
      throw fault?.isMissing ? fileNotFound(this.#url + path) : error
    }
  }
}

/** Only the ranges of one operation are joined, so that cancelling it fails no other. */
function joinRanges(wanted: readonly Wanted[]): { start: number; end: number; members: Wanted[] }[] {
  const joined: ReturnType<typeof joinRanges> = []
  for (const next of wanted.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1)
    const near = last && next.start - last.end <= LARGEST_GAP && next.end - last.start <= PART_BYTES
    if (near && last.members[0].signal === next.signal) {
      last.end = Math.max(last.end, next.end)
      last.members.push(next)
    } else joined.push({ start: next.start, end: next.end, members: [next] })
  }
  return joined
}

function afterThisTurn(action: () => void): void {
  if (typeof setImmediate === 'function') setImmediate(action)
  else setTimeout(action)
}
