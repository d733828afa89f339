import { type Bitmap, bitmapBytes } from '@siltlake/core/internal'
import type { ByteSink } from './byte-sink.ts'

/** Some readers unpack a whole run at once, so runs stay small. */
const MOST_PACKED = 8192
/** A shorter repeat saves less than the two headers that it adds. */
const LEAST_REPEATED_BITS = 32

/** The bits that the numbers 0 to `max` need; at least one, as some readers fail on none. */
export function bitWidth(max: number): number {
  return 32 - Math.clz32(max | 1)
}

/** Writes the RLE and bit-packing hybrid. Repeats are sought at every eighth value, where a packed run may end. */
export function writeHybrid(sink: ByteSink, values: Int32Array, width: number): void {
  const { length } = values
  const leastRepeats = Math.max(8, Math.ceil(LEAST_REPEATED_BITS / width))
  let pending = 0
  let at = 0
  while (at + leastRepeats <= length) {
    const value = values[at]
    let end = at + 1
    if (((value ^ values[at + 3]) | (value ^ values[at + 5]) | (value ^ values[at + leastRepeats - 1])) === 0) {
      while (end < length && values[end] === value) end++
    }
    if (end - at < leastRepeats) {
      at += 8
      continue
    }
    writePacked(sink, values, pending, at, width)
    writeRepeated(sink, value, end - at, width)
    pending = at = end
  }
  writePacked(sink, values, pending, length, width)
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

function writePacked(sink: ByteSink, values: Int32Array, start: number, end: number, width: number): void {
  for (let from = start; from < end; from += MOST_PACKED) {
    const to = Math.min(end, from + MOST_PACKED)
    const groups = (to - from + 7) >>> 3
    sink.varint(groups * 2 + 1)
    sink.reserve(groups * width + 4)
    const packedEnd = pack(sink.view, sink.length, values, from, to, width)
    sink.length += groups * width
    if (packedEnd < sink.length) sink.bytes.fill(0, packedEnd, sink.length)
  }
}

/** Writes whole words, and returns where they end. */
function pack(view: DataView, at: number, values: Int32Array, start: number, end: number, width: number): number {
  let word = 0
  let bits = 0
  for (let i = start; i < end; i++) {
    const value = values[i]
    word |= value << bits
    bits += width
    if (bits >= 32) {
      view.setInt32(at, word, true)
      at += 4
      bits -= 32
      word = value >> (width - bits)
    }
  }
  view.setInt32(at, word, true)
  return at + 4
}
