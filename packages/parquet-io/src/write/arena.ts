import { bytesOf, viewOf } from '@siltlake/core/internal'
import { type Kernels, loadKernels, Region, Workspace } from '../kernels/workspace.ts'

/** Keeps values aligned, and what a kernel writes past one block out of the next. */
const GAP = 32

/** Memory in which the kernels encode a column chunk. Blocks are known by their addresses, which never change. */
class Arena {
  #module!: WebAssembly.Module
  #workspace!: Workspace
  /** The workspace's only one, so it grows where it is. */
  #region!: Region
  #used = 0

  async ready(): Promise<void> {
    const module = await loadKernels()
    if (this.#module === module) return
    this.#module = module
    this.#renew()
  }

  get kernels(): Kernels {
    return this.#workspace.kernels
  }

  /** Runs synchronous work, and then frees the blocks that it took. */
  scoped<T>(work: () => T): T {
    const mark = this.#used
    try {
      return work()
    } finally {
      this.#used = mark
      if (mark === 0 && this.#workspace.oversized) this.#renew()
    }
  }

  /** A block with any contents. */
  allocate(size: number): number {
    const start = this.#used
    this.#used += (Math.ceil(size / GAP) + 1) * GAP
    return this.#region.reserve(this.#used) + start
  }

  load(values: ArrayBufferView): number {
    const address = this.allocate(values.byteLength)
    this.#workspace.bytes.set(bytesOf(values), address)
    return address
  }

  /** Valid until the next block is taken. */
  view(address: number, length: number): Uint8Array {
    return this.#workspace.view(address, length)
  }

  word(list: number, index: number): number {
    return viewOf(this.view(list + 4 * index, 4)).getUint32(0, true)
  }

  #renew(): void {
    this.#workspace = new Workspace(this.#module)
    this.#region = new Region(this.#workspace)
  }
}

/** Shared by the thread's row groups, each of which is encoded without a pause. */
export const arena = new Arena()
