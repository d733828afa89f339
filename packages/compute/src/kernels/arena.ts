/** The functions of a package's `kernels` folder, which documents them. They take addresses and counts. */
export type Kernels<Name extends string> = Readonly<Record<Name, (...parameters: number[]) => number>>

const WASM_PAGE = 65536
/** What a kernel may read or write past the end of a block. */
const SLACK = 64

/** A thread's instance of the kernels. Its blocks of memory last until `clear`. */
export class Arena<Name extends string> {
  readonly kernels: Kernels<Name>
  readonly #memory: WebAssembly.Memory
  /** Valid until the next `allocate`. */
  bytes: Uint8Array
  #top = WASM_PAGE

  constructor({ exports }: WebAssembly.Instance) {
    this.kernels = exports as unknown as Kernels<Name>
    this.#memory = exports.memory as WebAssembly.Memory
    this.bytes = new Uint8Array(this.#memory.buffer)
  }

  clear(): void {
    this.#top = WASM_PAGE
  }

  allocate(size: number): number {
    const address = this.#top
    this.#top += Math.ceil(size / SLACK + 1) * SLACK
    if (this.#top > this.bytes.length) {
      this.#memory.grow(Math.ceil((this.#top - this.bytes.length) / WASM_PAGE))
      this.bytes = new Uint8Array(this.#memory.buffer)
    }
    return address
  }

  /** Copies in the parts, one after another, and gives their start and end. */
  load(parts: readonly Uint8Array[]): [start: number, end: number] {
    const start = this.allocate(parts.reduce((sum, part) => sum + part.length, 0))
    let end = start
    for (const part of parts) {
      this.bytes.set(part, end)
      end += part.length
    }
    return [start, end]
  }

  copy(address: number, length: number): Uint8Array {
    return this.bytes.slice(address, address + length)
  }

  words(address: number, count: number): Int32Array {
    return new Int32Array(this.bytes.buffer, address, count)
  }
}

/** Gives a function that starts a package's kernels when first called, and from then on gives that one arena. */
export function arenaLoader<Name extends string>(
  binary: () => Promise<{ KERNELS_BASE64: string }>,
): () => Promise<Arena<Name>> {
  let arena: Promise<Arena<Name>> | undefined
  return () =>
    (arena ??= binary().then(async ({ KERNELS_BASE64 }) => {
      const bytes = Uint8Array.from(atob(KERNELS_BASE64), (char) => char.charCodeAt(0))
      return new Arena<Name>((await WebAssembly.instantiate(bytes)).instance)
    }))
}
