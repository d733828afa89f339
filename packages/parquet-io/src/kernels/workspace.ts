import { DeltaError } from '@siltlake/core/internal'
import { platform } from '#platform'

type KernelName =
  | 'byteArraysSize'
  | 'byteArraysWithin'
  | 'byteExtremes'
  | 'countAtLeast'
  | 'decodeDeltas'
  | 'decodeIndices'
  | 'decodeLevels'
  | 'dictionaryEnds'
  | 'gather'
  | 'gatherBytes'
  | 'int96ToMicros'
  | 'joinPrefixed'
  | 'joinStreams'
  | 'lengthsToEnds'
  | 'levelsToOffsets'
  | 'levelsToValidity'
  | 'lz4Compress'
  | 'lz4Decompress'
  | 'millisToMicros'
  | 'nanosToMicros'
  | 'numberBytes'
  | 'numberExtremes'
  | 'numberWords'
  | 'plainBytes'
  | 'prefixedEnds'
  | 'putByteArrays'
  | 'putHybrid'
  | 'snappyCompress'
  | 'snappyDecompress'
  | 'spread'
  | 'spreadEnds'
  | 'unpackBits'
  | 'widenLevels'

/** The functions of the package's `kernels` folder, which documents them. They take addresses and counts. */
export type Kernels = Readonly<Record<KernelName, (...parameters: number[]) => number>>

/** What a kernel may read or write past the end of a region. */
const SLACK = 128
const LARGE_COPY = 65536
const WASM_PAGE = 65536
/** WebAssembly memory never shrinks, so a workspace that has grown past this is dropped after use. */
const MOST_KEPT = 128 * 2 ** 20

/** An instance of the kernels, and the memory that they work in. */
export class Workspace {
  readonly kernels: Kernels
  readonly #memory: WebAssembly.Memory
  #bytes: Uint8Array
  /** The first page is the kernels' own. */
  #top = WASM_PAGE

  constructor(module: WebAssembly.Module) {
    const { exports } = new WebAssembly.Instance(module)
    this.kernels = exports as unknown as Kernels
    this.#memory = exports.memory as WebAssembly.Memory
    this.#bytes = new Uint8Array(this.#memory.buffer)
  }

  /** All of the memory. This, and any view of it, is valid until a region grows. */
  get bytes(): Uint8Array {
    return this.#bytes
  }

  get oversized(): boolean {
    return this.#top > MOST_KEPT
  }

  view(address: number, length: number): Uint8Array {
    return this.#bytes.subarray(address, address + length)
  }

  copyOut(address: number, length: number): Uint8Array {
    if (length < LARGE_COPY) return this.#bytes.slice(address, address + length)
    const copy = platform.allocate(length)
    copy.set(this.view(address, length))
    return copy
  }

  /** The address of a block of `size` bytes that replaces another: the same one, if nothing lies after it. */
  reallocate(address: number, oldSize: number, size: number): number {
    const start = address + oldSize === this.#top ? address : this.#top
    const missing = start + size - this.#bytes.length
    if (missing > 0) {
      try {
        this.#memory.grow(Math.ceil(missing / WASM_PAGE))
      } catch (cause) {
        const message = 'A Parquet column chunk needs more memory than there is; use smaller row groups'
        throw new DeltaError('LIMIT_EXCEEDED', message, { cause })
      }
      this.#bytes = new Uint8Array(this.#memory.buffer)
    }
    this.#top = start + size
    return start
  }
}

/** A buffer in a workspace that is used again and again, and so costs no allocation once it is large enough. */
export class Region {
  address = 0
  readonly #workspace: Workspace
  #size = 0

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Makes room for `length` bytes, keeping the first `keep`, and returns their address. */
  reserve(length: number, keep = 0): number {
    if (length + SLACK <= this.#size) return this.address
    const size = Math.ceil((length + Math.min(length / 2, MOST_KEPT) + SLACK) / 64) * 64
    const address = this.#workspace.reallocate(this.address, this.#size, size)
    if (address !== this.address) this.#workspace.bytes.copyWithin(address, this.address, this.address + keep)
    this.#size = size
    return (this.address = address)
  }

  /** Copies in bytes from outside the workspace, and returns their address. */
  load(bytes: Uint8Array): number {
    const address = this.reserve(bytes.length)
    this.#workspace.bytes.set(bytes, address)
    return address
  }
}

let compiled: Promise<WebAssembly.Module> | undefined

export function loadKernels(): Promise<WebAssembly.Module> {
  return (compiled ??= import('./binary.js').then(({ KERNELS_BASE64 }) =>
    WebAssembly.compile(Uint8Array.from(atob(KERNELS_BASE64), (char) => char.charCodeAt(0))),
  ))
}
