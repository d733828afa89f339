/** Copies in steps of 16 bytes, and at least one. The target may follow the source by `length` or 16 bytes or more. */
export function copyWords(to: usize, from: usize, length: usize): void {
  v128.store(to, v128.load(from))
  for (let i: usize = 16; i < length; i += 16) v128.store(to + i, v128.load(from + i))
}

/** Repeats the `distance` bytes before `to`, for `length` bytes. */
export function copyMatch(to: usize, distance: usize, length: usize): void {
  let from = to - distance
  if (distance >= length || distance >= 16) {
    copyWords(to, from, length)
    return
  }
  const end = to + length
  // Each step doubles the pattern, until it fills a word.
  while (to - from < 8) {
    store<u64>(to, load<u64>(from))
    to += to - from
  }
  for (; to < end; to += 8, from += 8) store<u64>(to, load<u64>(from))
}

/** How many bytes from `at`, up to `end`, equal those from `earlier`. */
export function matchLength(earlier: usize, at: usize, end: usize): usize {
  const most = end - at
  let length: usize = 0
  while (length < most) {
    const differing = ~i8x16.bitmask(i8x16.eq(v128.load(earlier + length), v128.load(at + length)))
    const same = ctz(differing) as usize
    length += same
    if (same < 16) break
  }
  return min(length, most)
}

/** Where the last `readVarint` stopped. */
export let varintEnd: usize = 0

/** An unsigned LEB128 number. The caller checks `varintEnd` against the end of its input. */
export function readVarint(at: usize): u64 {
  let value: u64 = 0
  for (let shift: u64 = 0; shift < 70; shift += 7) {
    const byte = load<u8>(at++) as u64
    value |= (byte & 0x7f) << shift
    if (byte < 0x80) break
  }
  varintEnd = at
  return value
}

/** Returns where the number ends. */
export function putVarint(to: usize, value: usize): usize {
  for (; value >= 0x80; value >>= 7) store<u8>(to++, value | 0x80)
  store<u8>(to, value)
  return to + 1
}
