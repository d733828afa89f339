import { viewOf } from '@siltlake/core/internal'

const MAGIC = 0x184d2204
const [DICTIONARY, CONTENT_SIZE, BLOCK_CHECKSUMS] = [0x01, 0x08, 0x10]
const STORED = 0x80000000

/**
 * Decodes one LZ4 frame: https://github.com/lz4/lz4/blob/dev/doc/lz4_Frame_format.md. Unlike the lone blocks of
 * Parquet, those of a frame state no size and may copy from the blocks before them.
 */
export function decodeLz4Frame(input: Uint8Array): Uint8Array {
  const view = viewOf(input)
  const flags = input[4]
  if (view.getUint32(0, true) !== MAGIC || flags & DICTIONARY) throw new Error('a buffer is not an LZ4 frame')
  let output = new Uint8Array(input.length * 3)
  let written = 0
  let at = flags & CONTENT_SIZE ? 15 : 7

  function reserve(count: number): void {
    if (written + count <= output.length) return
    const larger = new Uint8Array((written + count) * 2)
    larger.set(output)
    output = larger
  }

  function copyLiterals(count: number, end: number): void {
    if (!(at + count <= end)) throw new Error('an LZ4 block is cut off')
    reserve(count)
    output.set(input.subarray(at, (at += count)), written)
    written += count
  }

  function length(nibble: number): number {
    let total = nibble
    for (let more = nibble === 15; more; more = input[at++] === 255) total += view.getUint8(at)
    return total
  }

  for (let header; (header = view.getUint32(at, true)) !== 0; at += flags & BLOCK_CHECKSUMS ? 4 : 0) {
    at += 4
    const end = at + (header & ~STORED)
    if (end > input.length) throw new Error('an LZ4 frame is cut off')
    if (header & STORED) copyLiterals(end - at, end)
    while (at < end) {
      const token = input[at++]
      copyLiterals(length(token >>> 4), end)
      if (at === end) break
      const distance = view.getUint16(at, true)
      at += 2
      const count = length(token & 15) + 4
      if (distance === 0 || distance > written || at > end) throw new Error('an LZ4 block is corrupt')
      reserve(count)
      for (const stop = written + count; written < stop; written++) output[written] = output[written - distance]
    }
  }
  return output.subarray(0, written)
}
