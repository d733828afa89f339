import type { InputFile } from '@siltlake/formats'
import type { Store } from '@siltlake/storage'
import type { FoundFile } from './folder.ts'

const HEAD_BYTES = 2 ** 20

/** A file of a store. Its start is read for its format, encoding and header, so that is kept until `forget`. */
export class StoreFile implements InputFile {
  readonly name: string
  readonly size: number
  readonly #store: Store
  readonly #path: string
  #head: Promise<Uint8Array> | undefined

  constructor(store: Store, { name, size, path }: FoundFile) {
    this.name = name
    this.size = size
    this.#store = store
    this.#path = path
  }

  async read(start: number, end: number, signal?: AbortSignal): Promise<Uint8Array> {
    if (end > HEAD_BYTES) return this.#store.read(this.#path, { start, end, signal })
    this.#head ??= this.#store.read(this.#path, { end: Math.min(this.size, HEAD_BYTES), signal })
    // A copy, as a reader may move its buffers to another thread.
    return new Uint8Array((await this.#head).subarray(start, end))
  }

  forget(): void {
    this.#head = undefined
  }
}
