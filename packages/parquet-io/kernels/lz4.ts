// https://github.com/lz4/lz4/blob/dev/doc/lz4_Block_format.md
import { copyMatch, copyWords, matchLength } from './memory'

export function lz4Decompress(at: usize, inputLength: usize, output: usize, outputLength: usize): bool {
  const end = at + inputLength
  const outputEnd = output + outputLength
  let to = output
  while (at < end) {
    const token = load<u8>(at++) as u64
    let length = token >> 4
    for (let more = length === 15; more && at < end; at++) {
      length += load<u8>(at) as u64
      more = load<u8>(at) === 255
    }
    if (length > ((end - at) as u64) || length > ((outputEnd - to) as u64)) return false
    inline.always(copyWords(to, at, length as usize))
    at += length as usize
    to += length as usize
    if (at === end) break
    const distance = load<u16>(at) as usize
    at += 2
    length = (token & 15) + 4
    for (let more = length === 19; more && at < end; at++) {
      length += load<u8>(at) as u64
      more = load<u8>(at) === 255
    }
    if (distance - 1 >= to - output || length > ((outputEnd - to) as u64)) return false
    inline.always(copyMatch(to, distance, length as usize))
    to += length as usize
  }
  return at === end && to === outputEnd
}

/** Returns the compressed length, which is at most 16 + 256/255 of the input's. */
export function lz4Compress(start: usize, length: usize, output: usize): usize {
  const end = start + length
  let to = output
  let pending = start
  let misses: usize = 64
  memory.fill(0, 0, 65536)
  // The format has no match start in the last 12 bytes, and none reach into the last 5.
  for (let at = start + 1; at + 12 < end;) {
    const word = load<u32>(at)
    const slot = (((word * 0x9e3779b1) >> 18) << 2) as usize
    const candidate = start + (load<u32>(slot) as usize)
    store<u32>(slot, at - start)
    if (at - candidate > 0xffff || load<u32>(candidate) !== word) {
      at += misses++ >> 6
      continue
    }
    const extra = matchLength(candidate + 4, at + 4, end - 5)
    to = putLiterals(to, pending, at - pending, extra)
    store<u16>(to, at - candidate)
    to = putLength(to + 2, extra)
    at += 4 + extra
    pending = at
    misses = 64
  }
  return putLiterals(to, pending, end - pending, 0) - output
}

function putLiterals(to: usize, from: usize, length: usize, matched: usize): usize {
  store<u8>(to, (min<usize>(length, 15) << 4) | min<usize>(matched, 15))
  to = putLength(to + 1, length)
  copyWords(to, from, length)
  return to + length
}

/** The part of a length that the token's four bits do not hold. */
function putLength(to: usize, length: usize): usize {
  if (length < 15) return to
  for (length -= 15; length >= 255; length -= 255) store<u8>(to++, 255)
  store<u8>(to, length)
  return to + 1
}
