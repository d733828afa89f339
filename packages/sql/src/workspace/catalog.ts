// Each version of the catalog is a whole copy, in a file that is created only if absent, so of two writers one wins and
// the other tries again. Old versions are emptied but never deleted: a stalled writer could create a deleted one again.
import {
  decodeUtf8,
  DeltaError,
  encodeUtf8,
  hasCode,
  isRecord,
  messageOf,
  pause,
  throwIfAborted,
} from '@siltlake/core/internal'
import type { FileInfo, Store } from '@siltlake/storage'
import { displayPlace, joinPath, type Place } from '@siltlake/storage/internal'
import { type CatalogState, EMPTY_CATALOG } from './entries.ts'

export const CATALOG_FOLDER = '_catalog'

const FORMAT_VERSION = 1
const KEPT_VERSIONS = 100
const MOST_ATTEMPTS = 1000
const LONGEST_PAUSE = 100

interface Version {
  /** 0 before the first write. */
  readonly number: number
  /** That of its file. */
  readonly tag?: string
  readonly state: CatalogState
}

/** Gives the catalog as it should be, or undefined to leave it. It runs again whenever another writer was first. */
export type CatalogChange = (state: CatalogState) => CatalogState | undefined | Promise<CatalogState | undefined>

/** The names of a workspace's schemas, tables and views. Safe for any number of processes at once. */
export class Catalog {
  readonly #store: Store
  readonly #folder: string
  #known: Version = { number: 0, state: EMPTY_CATALOG }

  constructor({ store, path }: Place) {
    this.#store = store
    this.#folder = joinPath(path, CATALOG_FOLDER)
  }

  /** The newest version. A workspace that does not exist has an empty catalog. */
  async read(signal?: AbortSignal): Promise<CatalogState> {
    return (await this.#latest(signal)).state
  }

  /** Says whether the catalog changed. */
  async update(change: CatalogChange, signal?: AbortSignal): Promise<boolean> {
    for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
      const { number, state } = await this.#latest(signal)
      const next = await change(state)
      if (!next) return false
      throwIfAborted(signal)
      if (await this.#create(number + 1, next)) return true
      await pause(Math.random() * Math.min(LONGEST_PAUSE, 2 * attempt), signal)
    }
    throw new DeltaError('CONCURRENT_WRITE', 'Other writers keep changing the catalog; try again', { retryable: true })
  }

  async #latest(signal: AbortSignal | undefined): Promise<Version> {
    const known = this.#known
    const stat = (number: number): Promise<FileInfo | undefined> => this.#store.stat(this.#pathOf(number), { signal })
    // The hint may be behind, and the workspace may have been deleted or restored since it was last read.
    let [number, file] = [known.number, known.number > 0 ? await stat(known.number) : undefined]
    if (!file?.size) {
      number = await this.#readHint(signal)
      file = number > 0 ? await stat(number) : undefined
      if (!file) number = 0
    }
    for (let next; (next = await stat(number + 1)); number++) file = next
    if (!file) return { number: 0, state: EMPTY_CATALOG }
    if (number === known.number && file.tag === known.tag) return known
    const bytes = await this.#store.read(file.path, { signal })
    if (bytes.length === 0 && (await stat(number + 1))) return this.#latest(signal)
    return (this.#known = { number, tag: file.tag, state: this.#parse(bytes, file.path) })
  }

  async #readHint(signal: AbortSignal | undefined): Promise<number> {
    try {
      const hint = Number(decodeUtf8(await this.#store.read(this.#hintPath, { signal, end: 32 })))
      return Number.isSafeInteger(hint) ? hint : 0
    } catch (error) {
      if (hasCode(error, 'FILE_NOT_FOUND')) return 0
      throw error
    }
  }

  async #create(number: number, state: CatalogState): Promise<boolean> {
    const store = this.#store
    if (!store.create) throw new DeltaError('UNSUPPORTED_STORE', `The workspace in ${store.url} can only be read`)
    const text = `${JSON.stringify({ formatVersion: FORMAT_VERSION, writer: crypto.randomUUID(), catalog: state })}\n`
    const path = this.#pathOf(number)
    const created = await store.create(path, encodeUtf8(text)).catch((error: unknown) => {
      if (error instanceof DeltaError && !error.retryable) throw error
      return { error }
    })
    // A store that tries again after a lost reply finds its own file there.
    if ((!created || 'error' in created) && !(await this.#holds(path, text, created?.error))) return false
    const upkeep = [store.put(this.#hintPath, encodeUtf8(String(number)))]
    if (number > KEPT_VERSIONS) upkeep.push(store.put(this.#pathOf(number - KEPT_VERSIONS), new Uint8Array()))
    await Promise.allSettled(upkeep)
    return true
  }

  async #holds(path: string, text: string, failure: unknown): Promise<boolean> {
    try {
      return decodeUtf8(await this.#store.read(path)) === text
    } catch (error) {
      const cause = failure ?? error
      const message = `The catalog may or may not have changed (${messageOf(cause)}); look before you try again`
      throw new DeltaError('COMMIT_UNKNOWN', message, { path: this.#display(path), cause })
    }
  }

  #parse(bytes: Uint8Array, file: string): CatalogState {
    const path = this.#display(file)
    const { formatVersion, catalog } = parseObject(decodeUtf8(bytes))
    if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
      const message = `The catalog ${path} has format ${formatVersion}, which needs a newer Siltlake`
      throw new DeltaError('UNSUPPORTED_FEATURE', message, { path })
    }
    if (formatVersion === FORMAT_VERSION && isCatalog(catalog)) return catalog
    throw new DeltaError('CORRUPT_FILE', `The catalog ${path} is damaged; copy the version before it over it`, { path })
  }

  get #hintPath(): string {
    return `${this.#folder}/_latest`
  }

  #pathOf(number: number): string {
    return `${this.#folder}/${String(number).padStart(20, '0')}.json`
  }

  #display(path: string): string {
    return displayPlace({ store: this.#store, path })
  }
}

function parseObject(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text)
    return isRecord(value) ? value : {}
  } catch {
    return {}
  }
}

function isCatalog(value: unknown): value is CatalogState {
  if (!isRecord(value) || !Array.isArray(value.schemas) || !Array.isArray(value.objects)) return false
  const has = (entry: unknown, ...keys: string[]): boolean =>
    isRecord(entry) && keys.every((key) => typeof entry[key] === 'string')
  const isObject = (entry: Record<string, unknown>): boolean =>
    has(entry, 'id', 'schema', 'name') && has(entry, entry.kind === 'view' ? 'text' : 'location')
  return value.schemas.every((entry) => has(entry, 'id', 'name')) && value.objects.every(isObject)
}
