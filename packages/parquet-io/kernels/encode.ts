// Values to the bytes of a page. Where byte arrays come in, value `i` lies between words `i` of `starts` and `ends`.
import { copyWords, putVarint } from './memory'

/** Some readers unpack a whole run at once, so runs stay small. */
const MOST_PACKED: usize = 8192
/** A shorter repeat saves less than the two headers that it adds. */
const LEAST_REPEATED_BITS: usize = 32

/** The bytes that `putByteArrays` writes, as a double, which cannot wrap. */
export function byteArraysSize(starts: usize, ends: usize, count: usize): f64 {
  let size: u64 = 0
  for (let i: usize = 0; i < count << 2; i += 4) size += (4 + load<u32>(ends + i) - load<u32>(starts + i)) as u64
  return size as f64
}

/** How many byte arrays it takes to reach `budget` bytes. */
export function byteArraysWithin(starts: usize, ends: usize, count: usize, budget: i32): usize {
  let i: usize = 0
  for (; i < count << 2 && budget > 0; i += 4) budget -= 4 + load<i32>(ends + i) - load<i32>(starts + i)
  return i >> 2
}

export function putByteArrays(bytes: usize, starts: usize, ends: usize, count: usize, to: usize): void {
  for (let i: usize = 0; i < count << 2; i += 4) {
    const start = load<u32>(starts + i) as usize
    const size = (load<u32>(ends + i) as usize) - start
    store<u32>(to, size)
    inline.always(copyWords(to + 4, bytes + start, size))
    to += 4 + size
  }
}

/** Makes each level a word. The level 255 stands for `most`. */
export function widenLevels(levels: usize, count: usize, most: u32, to: usize): void {
  for (let i: usize = 0; i < count; i++) store<u32>(to + (i << 2), min(load<u8>(levels + i) as u32, most))
}

/**
 * Writes words in the RLE and bit-packing hybrid, and returns the size, which is at most six bytes each and 64 more.
 * Repeats are sought at every eighth value, where a packed run may end.
 */
export function putHybrid(values: usize, count: usize, width: usize, output: usize): usize {
  const leastRepeats = max<usize>(8, (LEAST_REPEATED_BITS + width - 1) / width) << 2
  const end = values + (count << 2)
  let to = output
  let pending = values
  let at = values
  while (at + leastRepeats <= end) {
    const value = load<u32>(at)
    let runEnd = at + 4
    if (
      ((value ^ load<u32>(at, 12)) | (value ^ load<u32>(at, 20)) | (value ^ load<u32>(at + leastRepeats - 4))) ===
      0
    ) {
      while (runEnd < end && load<u32>(runEnd) === value) runEnd += 4
    }
    if (runEnd - at < leastRepeats) {
      at += 32
      continue
    }
    to = putVarint(putPacked(pending, at, width, to), (runEnd - at) >> 1)
    store<u32>(to, value)
    to += (width + 7) >> 3
    pending = at = runEnd
  }
  return putPacked(pending, end, width, to) - output
}

function putPacked(at: usize, end: usize, width: usize, to: usize): usize {
  while (at < end) {
    const runEnd = min(end, at + (MOST_PACKED << 2))
    const groups = (runEnd - at + 31) >> 5
    to = putVarint(to, groups * 2 + 1)
    const stop = to + groups * width
    let word: u64 = 0
    let bits: usize = 0
    for (; at < runEnd; at += 4) {
      word |= (load<u32>(at) as u64) << (bits as u64)
      bits += width
      store<u64>(to, word)
      to += bits >> 3
      word >>= (bits & ~7) as u64
      bits &= 7
    }
    for (; to < stop; word = 0) store<u8>(to++, word)
  }
  return to
}
