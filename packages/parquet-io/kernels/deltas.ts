// DELTA_BINARY_PACKED: https://parquet.apache.org/docs/file-format/data-pages/encodings/
import { readVarint, varintEnd } from './memory'

/** Decodes `count` (at least 1) integers of `size` 4 or 8. Returns how many bytes they took, or -1 for bad input. */
export function decodeDeltas(start: usize, end: usize, count: usize, size: usize, to: usize): i32 {
  const blockSize = readVarint(start)
  const miniblocks = readVarint(varintEnd)
  const total = readVarint(varintEnd)
  let value = fromZigzag(readVarint(varintEnd))
  let at = varintEnd
  if (at > end || total !== (count as u64) || miniblocks === 0 || blockSize > 0x7fffffff) return -1
  const miniblockSize = blockSize / miniblocks
  if (miniblockSize === 0 || miniblockSize * miniblocks !== blockSize || (miniblockSize & 7) !== 0) return -1
  // With size 4, each store's upper half is overwritten by the next.
  store<u64>(to, value)
  let left = (count - 1) as u64
  while (left > 0) {
    const least = fromZigzag(readVarint(at))
    const widths = varintEnd
    if (widths > end || miniblocks > ((end - widths) as u64)) return -1
    at = widths + (miniblocks as usize)
    for (let m: usize = 0; m < (miniblocks as usize) && left > 0; m++) {
      const width = load<u8>(widths + m) as u64
      const taken = min(left, miniblockSize)
      const available = (end - at) as u64
      if (width > 64 || (taken * width + 7) >> 3 > available) return -1
      const mask: u64 = width === 64 ? ~(0 as u64) : ((1 as u64) << width) - 1
      for (let i: u64 = 0, bit: u64 = 0; i < taken; i++, bit += width) {
        const from = at + ((bit >> 3) as usize)
        let word = load<u64>(from) >> (bit & 7)
        if (width > 56) word |= ((load<u8>(from, 8) as u64) << 1) << (63 - (bit & 7))
        value += least + (word & mask)
        to += size
        store<u64>(to, value)
      }
      at += min((miniblockSize * width) >> 3, available) as usize
      left -= taken
    }
  }
  return (at - start) as i32
}

function fromZigzag(value: u64): u64 {
  return (value >> 1) ^ (0 - (value & 1))
}
