import type { InputFile } from '@siltlake/formats'
import { markUnshared, READ_BYTES, startsWith } from '@siltlake/formats/internal'
import type { Store } from '@siltlake/storage'
import type { FoundFile } from './folder.ts'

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
    if (end > READ_BYTES) return markUnshared(await this.#store.read(this.#path, { start, end, signal }))
    this.#head ??= this.#store.read(this.#path, { end: Math.min(this.size, READ_BYTES), signal })
    const head = await this.#head
    // The Parquet reader moves what it has read to other threads.
    return startsWith(head, 'PAR1') ? new Uint8Array(head.subarray(start, end)) : head.subarray(start, end)
  }

  forget(): void {
    this.#head = undefined
  }
}
