import { type Bitmap, bitmapBytes } from '@siltlake/core/internal'
import { arena } from './arena.ts'
import type { ByteSink } from './byte-sink.ts'

/** Some readers unpack a whole run at once, so runs stay small. */
const MOST_PACKED = 8192
/** A shorter repeat saves less than the two headers that it adds. */
const LEAST_REPEATED_BITS = 32

/** The bits that the numbers 0 to `max` need; at least one, as some readers fail on none. */
export function bitWidth(max: number): number {
  return 32 - Math.clz32(max | 1)
}

/** Writes `count` words of the arena in the RLE and bit-packing hybrid. */
export function writeHybrid(sink: ByteSink, words: number, count: number, width: number): void {
  arena.scoped(() => {
    const to = arena.allocate(6 * count + 64)
    sink.append(arena.view(to, arena.kernels.putHybrid(words, count, width, to)))
  })
}

/** `writeHybrid` at width 1, for values that are already packed. */
export function writeBitmapHybrid(sink: ByteSink, bits: Bitmap, length: number): void {
  const whole = length >>> 3
  let pending = 0
  for (let at = 0, end = 1; at < whole; at = end++) {
    const byte = bits[at]
    while (end < whole && bits[end] === byte) end++
    if ((end - at) * 8 < LEAST_REPEATED_BITS || (byte !== 0 && byte !== 0xff)) continue
    writePackedBits(sink, bits.subarray(pending, at))
    writeRepeated(sink, byte & 1, (end - at) * 8, 1)
    pending = end
  }
  writePackedBits(sink, bits.subarray(pending, bitmapBytes(length)))
  sink.bytes[sink.length - 1] &= 0xff >>> (-length & 7)
}

function writePackedBits(sink: ByteSink, bits: Bitmap): void {
  for (let from = 0; from < bits.length; from += MOST_PACKED / 8) {
    const run = bits.subarray(from, from + MOST_PACKED / 8)
    sink.varint(run.length * 2 + 1)
    sink.append(run)
  }
}

export function writeRepeated(sink: ByteSink, value: number, count: number, width: number): void {
  sink.varint(count * 2)
  for (let shift = 0; shift < width; shift += 8) sink.byte(value >>> shift)
}
