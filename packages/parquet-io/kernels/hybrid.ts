// The hybrid of run lengths and bit packing: https://parquet.apache.org/docs/file-format/data-pages/encodings/
import { readVarint, varintEnd } from './memory'

/** To one byte each. */
export function decodeLevels(at: usize, end: usize, width: usize, count: usize, to: usize): bool {
  return decodeRuns<u8>(at, end, width, count, to)
}

/** To one word each. */
export function decodeIndices(at: usize, end: usize, width: usize, count: usize, to: usize): bool {
  return decodeRuns<u32>(at, end, width, count, to)
}

/** Bits, lowest first, to one byte each. */
export function unpackBits(at: usize, count: usize, to: usize): void {
  const halves = i8x16(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1)
  const places = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128)
  for (const end = to + count; to < end; at += 2, to += 16) {
    const bytes = i8x16.swizzle(v128.load16_splat(at), halves)
    v128.store(to, i8x16.min_u(v128.and(bytes, places), i8x16.splat(1)))
  }
}

function decodeRuns<T>(at: usize, end: usize, width: usize, count: usize, to: usize): bool {
  const mask = ((1 as u64) << (width as u64)) - 1
  while (count > 0) {
    let header = load<u8>(at) as u64
    if (header < 0x80) at++
    else {
      header = readVarint(at)
      at = varintEnd
    }
    if (at > end || header > 0xffffffff) return false
    const packed = (header & 1) !== 0
    const taken = min<u64>(packed ? (header >> 1) << 3 : header >> 1, count as u64) as usize
    const stop = to + taken * sizeof<T>()
    if (packed) {
      // Some writers leave out the padding of the last group.
      const size = ((taken as u64) * (width as u64) + 7) >> 3
      if (size > ((end - at) as u64)) return false
      if (sizeof<T>() === 1 && width === 1) inline.always(unpackBits(at, taken, to))
      else inline.always(unpack<T>(at, width, mask, to, stop))
      at += size as usize
    } else {
      const size = (width + 7) >> 3
      const value = (load<u32>(at) as u64) & (((1 as u64) << ((size as u64) << 3)) - 1)
      at += size
      if (at > end || value > mask) return false
      const repeated = sizeof<T>() === 1 ? i8x16.splat(value as i8) : i32x4.splat(value as i32)
      for (let i = to; i < stop; i += 16) v128.store(i, repeated)
    }
    to = stop
    count -= taken
  }
  return true
}

function unpack<T>(at: usize, width: usize, mask: u64, to: usize, stop: usize): void {
  const size = sizeof<T>()
  const bits = width as u64
  if (width <= 14) {
    // Four values lie in one load, wherever they start in a byte.
    for (let bit: usize = 0; to < stop; to += 4 * size) {
      const word = load<u64>(at) >> (bit as u64)
      store<T>(to, word & mask)
      store<T>(to + size, (word >> bits) & mask)
      store<T>(to + 2 * size, (word >> (2 * bits)) & mask)
      store<T>(to + 3 * size, (word >> (3 * bits)) & mask)
      bit += 4 * width
      at += bit >> 3
      bit &= 7
    }
    return
  }
  for (let bit: u64 = 0; to < stop; to += size, bit += bits) {
    store<T>(to, (load<u64>(at + ((bit >> 3) as usize)) >> (bit & 7)) & mask)
  }
}
