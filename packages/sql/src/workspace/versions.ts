// Each version of a document is a whole copy, in a file that is created only if absent, so of two writers one wins and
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
import { displayPlace, type Place } from '@siltlake/storage/internal'

const FORMAT_VERSION = 1
const MOST_ATTEMPTS = 1000
const LONGEST_PAUSE = 100

export interface DocumentKind<State> {
  /** Its name in errors, and its key in each file. */
  readonly name: string
  readonly empty: State
  /** How many versions keep their content. */
  readonly kept: number
  readonly isValid: (value: unknown) => value is State
}

interface Version<State> {
  /** 0 before the first write. */
  readonly number: number
  /** That of its file. */
  readonly tag?: string
  readonly state: State
}

/** Gives the document as it should be, or undefined to leave it. It runs again whenever another writer was first. */
export type Change<State> = (state: State) => State | undefined | Promise<State | undefined>

/** A JSON document in a folder of its own. Safe for any number of processes at once. */
export class Versions<State> {
  readonly #store: Store
  readonly #folder: string
  readonly #kind: DocumentKind<State>
  #known: Version<State>

  constructor({ store, path }: Place, kind: DocumentKind<State>) {
    this.#store = store
    this.#folder = path
    this.#kind = kind
    this.#known = { number: 0, state: kind.empty }
  }

  /** The newest version. Where there is none, the document is empty. */
  async read(signal?: AbortSignal): Promise<State> {
    return (await this.#latest(signal)).state
  }

  /** Says whether the document changed. */
  async update(change: Change<State>, signal?: AbortSignal): Promise<boolean> {
    for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
      const { number, state } = await this.#latest(signal)
      const next = await change(state)
      if (!next) return false
      throwIfAborted(signal)
      if (await this.#create(number + 1, next)) return true
      await pause(Math.random() * Math.min(LONGEST_PAUSE, 2 * attempt), signal)
    }
    const message = `Other writers keep changing the ${this.#kind.name}; try again`
    throw new DeltaError('CONCURRENT_WRITE', message, { retryable: true })
  }

  async #latest(signal: AbortSignal | undefined): Promise<Version<State>> {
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
    if (!file) return { number: 0, state: this.#kind.empty }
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

  async #create(number: number, state: State): Promise<boolean> {
    const { name, kept } = this.#kind
    const store = this.#store
    if (!store.create) throw new DeltaError('UNSUPPORTED_STORE', `The workspace in ${store.url} can only be read`)
    const text = `${JSON.stringify({ formatVersion: FORMAT_VERSION, writer: crypto.randomUUID(), [name]: state })}\n`
    const path = this.#pathOf(number)
    const created = await store.create(path, encodeUtf8(text)).catch((error: unknown) => {
      if (error instanceof DeltaError && !error.retryable) throw error
      return { error }
    })
    // A store that tries again after a lost reply finds its own file there.
    if ((!created || 'error' in created) && !(await this.#holds(path, text, created?.error))) return false
    const upkeep = [store.put(this.#hintPath, encodeUtf8(String(number)))]
    if (number > kept) upkeep.push(store.put(this.#pathOf(number - kept), new Uint8Array()))
    await Promise.allSettled(upkeep)
    return true
  }

  async #holds(path: string, text: string, failure: unknown): Promise<boolean> {
    try {
      return decodeUtf8(await this.#store.read(path)) === text
    } catch (error) {
      const cause = failure ?? error
      const message = `The ${this.#kind.name} may or may not have changed (${messageOf(cause)}); look before you try again`
      throw new DeltaError('COMMIT_UNKNOWN', message, { path: this.#display(path), cause })
    }
  }

  #parse(bytes: Uint8Array, file: string): State {
    const { name, isValid } = this.#kind
    const path = this.#display(file)
    const { formatVersion, [name]: state } = parseObject(decodeUtf8(bytes))
    if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
      const message = `The ${name} ${path} has format ${formatVersion}, which needs a newer Siltlake`
      throw new DeltaError('UNSUPPORTED_FEATURE', message, { path })
    }
    if (formatVersion === FORMAT_VERSION && isValid(state)) return state
    throw new DeltaError('CORRUPT_FILE', `The ${name} ${path} is damaged; copy the version before it over it`, { path })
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

/** Empty for text that is not a JSON object. */
export function parseObject(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text)
    return isRecord(value) ? value : {}
  } catch {
    return {}
  }
}
