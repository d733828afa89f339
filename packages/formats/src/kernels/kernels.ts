type KernelName =
  | 'countLines'
  | 'isAscii'
  | 'mostScale'
  | 'mostWholeDigits'
  | 'splitCsv'
  | 'splitJson'
  | 'toBooleans'
  | 'toNumbers'
  | 'toStrings'
  | 'toTimes'
  | 'toValidity'

/** The functions of the package's `kernels` folder, which documents them. They take addresses and counts. */
export type Kernels = Readonly<Record<KernelName, (...parameters: number[]) => number>>

const WASM_PAGE = 65536
/** What a kernel may read or write past the end of a block. */
const SLACK = 64

/** A thread's instance of the kernels. Its blocks of memory last until `clear`. */
export class Arena {
  readonly kernels: Kernels
  readonly #memory: WebAssembly.Memory
  /** Valid until the next `allocate`. */
  bytes: Uint8Array
  #top = WASM_PAGE

  constructor({ exports }: WebAssembly.Instance) {
    this.kernels = exports as unknown as Kernels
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

let arena: Promise<Arena> | undefined

export function loadArena(): Promise<Arena> {
  return (arena ??= import('./binary.js').then(async ({ KERNELS_BASE64 }) => {
    const { instance } = await WebAssembly.instantiate(
      Uint8Array.from(atob(KERNELS_BASE64), (char) => char.charCodeAt(0)),
    )
    return new Arena(instance)
  }))
}
