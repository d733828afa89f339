// https://github.com/google/snappy/blob/main/format_description.txt
import { copyMatch, copyWords, matchLength, putVarint, readVarint, varintEnd } from './memory'

// The low bits of a tag. The fourth kind is a copy with a distance of four bytes.
const LITERAL: usize = 0
const NEAR_COPY: usize = 1
const COPY: usize = 2

const BLOCK: usize = 65536
/** Matches are not looked for this near the end of a block. */
const MARGIN: usize = 15

export function snappyDecompress(input: usize, inputLength: usize, output: usize, outputLength: usize): bool {
  if (readVarint(input) !== (outputLength as u64)) return false
  const end = input + inputLength
  const outputEnd = output + outputLength
  let at = varintEnd
  let to = output
  // A short element may overrun either end, into the slack. That stops the loop and fails the last check.
  while (at < end && to < outputEnd) {
    let tag = load<u8>(at) as usize
    // A literal of up to 16 bytes, and then a copy, is the usual pair. Taking both in one turn helps prediction.
    if ((tag & 0xc3) === 0) {
      v128.store(to, v128.load(at, 1))
      at += (tag >> 2) + 2
      to += (tag >> 2) + 1
      if (at >= end || to >= outputEnd) break
      tag = load<u8>(at) as usize
    }
    const next = load<u32>(at, 1) as usize
    const kind = tag & 3
    let length = (tag >> 2) + 1
    if (kind === NEAR_COPY) {
      const distance = ((tag >> 5) << 8) | (next & 0xff)
      length = ((tag >> 2) & 7) + 4
      at += 2
      if (distance - 1 >= to - output) return false
      if (distance >= length) v128.store(to, v128.load(to - distance))
      else inline.always(copyMatch(to, distance, length))
    } else if (kind === LITERAL) {
      at++
      if (length > 60) {
        const extra = length - 60
        at += extra
        const last = next & ((0xffffffff as usize) >> (32 - 8 * extra))
        if (at > end || last >= end - at || last >= outputEnd - to) return false
        length = last + 1
        memory.copy(to, at, length)
      } else inline.always(copyWords(to, at, length))
      at += length
    } else {
      const distance = select<usize>(next & 0xffff, next, kind === COPY)
      at += 2 * kind - 1
      if (distance - 1 >= to - output) return false
      if (distance >= length) {
        const from = to - distance
        v128.store(to, v128.load(from))
        v128.store(to, v128.load(from, 16), 16)
        v128.store(to, v128.load(from, 32), 32)
        if (length > 48) v128.store(to, v128.load(from, 48), 48)
      } else inline.always(copyMatch(to, distance, length))
    }
    to += length
  }
  return at === end && to === outputEnd
}

/** Returns the compressed length, which is at most 32 + 7/6 of the input's. */
export function snappyCompress(input: usize, length: usize, output: usize): usize {
  let to = putVarint(output, length)
  for (let done: usize = 0; done < length; done += BLOCK)
    to = compressBlock(input + done, min(BLOCK, length - done), to)
  return to - output
}

function compressBlock(start: usize, length: usize, to: usize): usize {
  const end = start + length
  let pending = start
  if (length > MARGIN) {
    const tableBytes = min<u32>(65536, (4 as u32) << (31 - clz((length as u32) - 1)))
    const mask = tableBytes - 2
    memory.fill(0, 0, tableBytes)
    const limit = end - MARGIN
    let at = start + 1
    while (at <= limit) {
      let candidate: usize
      let difference: u64
      // The step grows while nothing matches, so that data that does not compress costs little.
      let misses: usize = 32
      do {
        const word = load<u64>(at)
        const slot = inline.always(slotOf(word as u32, mask))
        candidate = start + (load<u16>(slot) as usize)
        store<u16>(slot, at - start)
        difference = load<u64>(candidate) ^ word
        if ((difference as u32) === 0) break
        const step = misses >> 5
        misses += step
        at += step
      } while (at <= limit)
      if (at > limit) break
      if (at > pending) to = inline.always(putLiteral(to, pending, at - pending))
      let matched = (ctz(difference) >> 3) as usize
      if (difference === 0) matched += inline.always(matchLength(candidate + 8, at + 8, end))
      to = inline.always(putCopy(to, at - candidate, matched))
      at += matched
      pending = at
      store<u16>(inline.always(slotOf(load<u32>(at - 1), mask)), at - 1 - start)
    }
  }
  return pending < end ? putLiteral(to, pending, end - pending) : to
}

function slotOf(word: u32, mask: u32): usize {
  return (((word * 0x1e35a7bd) >> 16) & mask) as usize
}

function putLiteral(to: usize, from: usize, length: usize): usize {
  const last = length - 1
  if (last < 60) {
    store<u8>(to++, last << 2)
    inline.always(copyWords(to, from, length))
  } else {
    const extra: usize = last < 256 ? 1 : 2
    store<u32>(to, (((extra + 59) << 2) | (last << 8)) as u32)
    to += 1 + extra
    memory.copy(to, from, length)
  }
  return to + length
}

function putCopy(to: usize, distance: usize, length: usize): usize {
  while (length > 64) {
    // The last piece must keep four bytes.
    const piece: usize = length >= 68 ? 64 : 60
    store<u32>(to, (((piece - 1) << 2) | (distance << 8) | 2) as u32)
    to += 3
    length -= piece
  }
  const short = ((length < 12) as u32) & ((distance < 2048) as u32)
  const tag = select<usize>(1 | ((length - 4) << 2) | ((distance >> 3) & 0xe0), 2 | ((length - 1) << 2), short)
  store<u32>(to, tag | (distance << 8))
  return to + 3 - short
}
