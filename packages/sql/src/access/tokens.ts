// A bearer token is its time of expiry and random bytes. It is good while there is a file named after its hash.
import { createHash, randomBytes } from 'node:crypto'
import { decodeUtf8, encodeUtf8, hasCode } from '@siltlake/core/internal'
import { baseName, joinPath, type Place } from '@siltlake/storage/internal'
import { parseObject } from '../workspace/versions.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { privatePlace } from './private-store.ts'

/** By their ids. */
export interface Bearer {
  readonly principal: string
  readonly credential: string
}

const FORMAT_VERSION = 1
const TOKEN = /^silt_token_(\d{13})_[\da-f]{64}$/
const SWEEP_MILLIS = 60_000
const MOST_SWEPT = 1000

export class Tokens {
  readonly #place: Place
  #sweptAt = 0

  constructor(workspace: Workspace) {
    const { store, path } = privatePlace(workspace)
    this.#place = { store, path: joinPath(path, 'tokens') }
  }

  async issue({ principal, credential }: Bearer, expiresAt: number): Promise<string> {
    const token = `silt_token_${expiresAt}_${randomBytes(32).toString('hex')}`
    const text = `${JSON.stringify({ formatVersion: FORMAT_VERSION, principal, credential })}\n`
    await this.#place.store.put(this.#pathOf(token, expiresAt), encodeUtf8(text))
    await this.#sweep().catch(() => {})
    return token
  }

  async bearerOf(token: string): Promise<Bearer | undefined> {
    const expiresAt = expiryOf(token)
    if (expiresAt <= Date.now()) return undefined
    try {
      const stored = parseObject(decodeUtf8(await this.#place.store.read(this.#pathOf(token, expiresAt))))
      return stored.formatVersion === FORMAT_VERSION ? (stored as unknown as Bearer) : undefined
    } catch (error) {
      if (hasCode(error, 'FILE_NOT_FOUND')) return undefined
      throw error
    }
  }

  async revoke(token: string): Promise<void> {
    if (TOKEN.test(token)) await this.#place.store.delete(this.#pathOf(token, expiryOf(token)))
  }

  /** The files are listed in the order in which they expire. */
  async #sweep(): Promise<void> {
    const now = Date.now()
    if (now - this.#sweptAt < SWEEP_MILLIS) return
    this.#sweptAt = now
    const { store, path: folder } = this.#place
    let count = 0
    for await (const { path } of store.list(folder)) {
      const expiresAt = parseInt(baseName(path))
      if (expiresAt > now) return
      if (expiresAt <= now) await store.delete(path)
      if (++count < MOST_SWEPT) continue
      this.#sweptAt = 0
      return
    }
  }

  #pathOf(token: string, expiresAt: number): string {
    return `${this.#place.path}/${expiresAt}-${createHash('sha256').update(token).digest('hex')}.json`
  }
}

function expiryOf(token: string): number {
  return Number(TOKEN.exec(token)?.[1] ?? 0)
}
