import { decodeUtf8, DeltaError, encodeUtf8, hasCode, isRecord } from '@siltlake/core/internal'
import type { Store } from '@siltlake/storage'
import { baseName, deleteFiles, displayPlace, joinPath, type Place } from '@siltlake/storage/internal'

const FORMAT_VERSION = 1

/** The files of a checkpoint, by their paths in its folder. Each JSON file carries the format's version. */
export class CheckpointFiles {
  readonly location: string
  readonly #store: Required<Store>
  readonly #path: string
  readonly #call: { readonly signal?: AbortSignal }

  constructor(place: Place, signal: AbortSignal | undefined) {
    this.location = displayPlace(place)
    this.#store = place.store as Required<Store>
    this.#path = place.path
    this.#call = { signal }
  }

  /** Undefined when there is no such file. */
  async readBytes(name: string): Promise<Uint8Array | undefined> {
    try {
      return await this.#store.read(joinPath(this.#path, name), this.#call)
    } catch (error) {
      if (hasCode(error, 'FILE_NOT_FOUND')) return undefined
      throw error
    }
  }

  async read<Content>(name: string, isValid: (content: Partial<Content>) => boolean): Promise<Content | undefined> {
    const bytes = await this.readBytes(name)
    if (!bytes) return undefined
    let content: unknown
    try {
      content = JSON.parse(decodeUtf8(bytes))
    } catch (cause) {
      throw this.damaged(name, cause)
    }
    if (!isRecord(content) || typeof content.version !== 'number') throw this.damaged(name)
    if (content.version !== FORMAT_VERSION) {
      const message = `The checkpoint ${this.location} has format version ${content.version}, which needs a newer Siltlake`
      throw new DeltaError('UNSUPPORTED_FEATURE', message, { path: `${this.location}/${name}` })
    }
    if (!isValid(content as Partial<Content>)) throw this.damaged(name)
    return content as Content
  }

  /** False if the file was there already. */
  async create(name: string, content: object): Promise<boolean> {
    return (await this.#store.create(joinPath(this.#path, name), encode(content), this.#call)) !== undefined
  }

  async put(name: string, content: object | Uint8Array): Promise<void> {
    const bytes = content instanceof Uint8Array ? content : encode(content)
    await this.#store.put(joinPath(this.#path, name), bytes, this.#call)
  }

  async list(folder: string): Promise<string[]> {
    const names: string[] = []
    for await (const { path } of this.#store.list(joinPath(this.#path, folder), this.#call)) names.push(baseName(path))
    return names
  }

  delete(names: readonly string[]): Promise<void> {
    return deleteFiles(
      this.#store,
      names.map((name) => joinPath(this.#path, name)),
      this.#call.signal,
    )
  }

  damaged(name: string, cause?: unknown): DeltaError {
    const path = `${this.location}/${name}`
    return new DeltaError('CORRUPT_FILE', `The checkpoint file ${path} is damaged; restore it from a backup`, {
      path,
      cause,
    })
  }

  mismatch(problem: string): DeltaError {
    const message = `The checkpoint ${this.location} ${problem}. To load every file anew, use another checkpoint`
    return new DeltaError('CHECKPOINT_MISMATCH', message, { path: this.location })
  }
}

function encode(content: object): Uint8Array {
  return encodeUtf8(`${JSON.stringify({ version: FORMAT_VERSION, ...content })}\n`)
}
