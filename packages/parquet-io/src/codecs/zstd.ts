import type { Inflate } from '../platform/types.ts'

/** The fastest of the ordinary levels, and the default of Arrow's writers. */
const LEVEL = 1

interface Block {
  readonly ptr: number
  size: number
}

/**
 * The layer under the pinned library's methods. Its `decompress` allocates whatever a frame claims and guesses where a
 * frame does not say, as Spark's do not; a page knows its size.
 */
interface Bindings {
  readonly _mainModule: { malloc(size: number): Block; free(block: Block): void; heapView(block: Block): Uint8Array }
  readonly _zstdClass: {
    compressBound(size: number): number
    compress(to: number, capacity: number, from: number, size: number, level: number): number
    decompress(to: number, capacity: number, from: number, size: number): number
    isError(result: number): number
  }
}

export async function loadZstd(): Promise<{ compress: (input: Uint8Array) => Uint8Array; inflate: Inflate }> {
  const { Zstd } = await import('@hpcc-js/wasm-zstd')
  const { _mainModule: heap, _zstdClass: zstd } = (await Zstd.load()) as unknown as Bindings

  function run(input: Uint8Array, capacity: number, step: (to: number, from: number) => number): Uint8Array {
    const block = heap.malloc(input.length + capacity)
    if (block.ptr === 0) throw new RangeError('zstd is out of memory')
    try {
      heap.heapView({ ptr: block.ptr, size: input.length }).set(input)
      const ptr = block.ptr + input.length
      const size = step(ptr, block.ptr)
      if (zstd.isError(size)) throw new RangeError('zstd refused its input')
      return heap.heapView({ ptr, size }).slice()
    } finally {
      heap.free(block)
    }
  }

  return {
    compress(input) {
      const capacity = zstd.compressBound(input.length)
      return run(input, capacity, (to, from) => zstd.compress(to, capacity, from, input.length, LEVEL))
    },
    inflate: (input, size) => run(input, size, (to, from) => zstd.decompress(to, size, from, input.length)),
  }
}
