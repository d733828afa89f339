import { viewOf } from '@siltlake/core/internal'
import { platform } from '#platform'
import { Codec } from '../format.ts'
import type { Region, Workspace } from '../kernels/workspace.ts'
import type { Inflate } from '../platform/types.ts'
import { loadZstd } from './zstd.ts'

export interface PageBuffers {
  readonly workspace: Workspace
  readonly compressed: Region
  readonly page: Region
}

/** Fills `page` with exactly `size` bytes, at least one, and returns whether the input held them. */
export type Decompress = (input: Uint8Array, size: number, buffers: PageBuffers) => boolean

// The most that one byte of each format can become. A page that claims more is refused before room is made for it.
const SNAPPY_GROWTH = 22
const LZ4_GROWTH = 255
const ZSTD_GROWTH = 32768

const HADOOP_HEADER = 8

/** Undefined for a codec that cannot be read. */
export async function loadDecompressor(codec: number): Promise<Decompress | undefined> {
  switch (codec) {
    case Codec.UNCOMPRESSED:
      return inflating((input) => input)
    case Codec.SNAPPY:
      return snappy
    case Codec.LZ4_RAW:
      return lz4
    case Codec.LZ4:
      // Writers disagreed on whether this codec has Hadoop's frames.
      return (input, size, buffers) => hadoopLz4(input, size, buffers) || lz4(input, size, buffers)
    case Codec.GZIP:
      return inflating((await platform.loadGzip()).inflate)
    case Codec.BROTLI:
      return inflating(await platform.loadBrotli())
    case Codec.ZSTD:
      return inflating((await loadZstd()).inflate, ZSTD_GROWTH)
    default:
      return undefined
  }
}

function inflating(inflate: Inflate, growth = Infinity): Decompress {
  return (input, size, { page }) => {
    if (size > input.length * growth) return false
    let output: Uint8Array
    try {
      output = inflate(input, size)
    } catch {
      return false
    }
    page.load(output)
    return output.length === size
  }
}

function snappy(input: Uint8Array, size: number, { workspace, compressed, page }: PageBuffers): boolean {
  if (size > input.length * SNAPPY_GROWTH) return false
  return workspace.kernels.snappyDecompress(compressed.load(input), input.length, page.reserve(size), size) === 1
}

function lz4(input: Uint8Array, size: number, { workspace, compressed, page }: PageBuffers): boolean {
  if (size > input.length * LZ4_GROWTH) return false
  return workspace.kernels.lz4Decompress(compressed.load(input), input.length, page.reserve(size), size) === 1
}

/** Blocks that each follow their two sizes, decompressed and compressed, as big-endian words. */
function hadoopLz4(input: Uint8Array, size: number, { workspace, compressed, page }: PageBuffers): boolean {
  if (size > input.length * LZ4_GROWTH) return false
  const view = viewOf(input)
  const from = compressed.load(input)
  const to = page.reserve(size)
  let at = 0
  let done = 0
  while (at + HADOOP_HEADER <= input.length) {
    const blockSize = view.getUint32(at)
    const stored = view.getUint32(at + 4)
    at += HADOOP_HEADER
    if (stored > input.length - at || blockSize > size - done) return false
    if (!workspace.kernels.lz4Decompress(from + at, stored, to + done, blockSize)) return false
    at += stored
    done += blockSize
  }
  return at === input.length && done === size
}
