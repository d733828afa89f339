// Byte arrays, as their bytes end to end and one word each for where they end, counted from `start`. Functions that
// return a total of bytes give it as a double, which cannot wrap, and -1 for bad input.
import { copyWords } from './memory'

export function plainBytes(at: usize, end: usize, count: usize, start: usize, ends: usize, bytes: usize): f64 {
  let total: usize = 0
  for (const stop = ends + (count << 2); ends < stop; ends += 4) {
    const length = load<u32>(at) as usize
    at += 4
    if (at > end || length > end - at) return -1
    inline.always(copyWords(bytes + total, at, length))
    at += length
    total += length
    store<u32>(ends, start + total)
  }
  return total as f64
}

/** `offsets` has one word more than the dictionary's `size`. */
export function dictionaryEnds(at: usize, count: usize, offsets: usize, size: usize, start: usize, ends: usize): f64 {
  let end = start as u64
  for (const stop = at + (count << 2); at < stop; at += 4, ends += 4) {
    const index = load<u32>(at) as usize
    if (index >= size) return -1
    const entry = offsets + (index << 2)
    end += (load<u32>(entry, 4) - load<u32>(entry)) as u64
    store<u32>(ends, end)
  }
  return (end - (start as u64)) as f64
}

/** Copies the values of indices that `dictionaryEnds` has checked. */
export function gatherBytes(at: usize, count: usize, offsets: usize, dictionary: usize, to: usize): void {
  for (const stop = at + (count << 2); at < stop; at += 4) {
    const entry = offsets + ((load<u32>(at) as usize) << 2)
    const from = load<u32>(entry) as usize
    const length = (load<u32>(entry, 4) as usize) - from
    inline.always(copyWords(to, dictionary + from, length))
    to += length
  }
}

export function lengthsToEnds(lengths: usize, count: usize, start: usize, ends: usize): f64 {
  let total: u64 = 0
  for (let i: usize = 0; i < count << 2; i += 4) {
    total += load<u32>(lengths + i) as u64
    store<u32>(ends + i, (start as u64) + total)
  }
  return total as f64
}

/** For DELTA_BYTE_ARRAY, whose suffixes take at most `available` bytes. Unless `width` is 0, each value has that length. */
export function prefixedEnds(
  prefixes: usize,
  suffixes: usize,
  count: usize,
  available: usize,
  width: usize,
  start: usize,
  ends: usize,
): f64 {
  let total: u64 = 0
  let previous: usize = 0
  for (let i: usize = 0; i < count << 2; i += 4) {
    const prefix = load<u32>(prefixes + i) as usize
    const suffix = load<u32>(suffixes + i) as usize
    if (prefix > previous || suffix > available) return -1
    available -= suffix
    previous = prefix + suffix
    if (width !== 0 && previous !== width) return -1
    total += previous as u64
    store<u32>(ends + i, (start as u64) + total)
  }
  return total as f64
}

/** Builds the values that `prefixedEnds` has checked. */
export function joinPrefixed(prefixes: usize, suffixes: usize, count: usize, from: usize, to: usize): void {
  let previous = to
  for (let i: usize = 0; i < count << 2; i += 4) {
    const prefix = load<u32>(prefixes + i) as usize
    const suffix = load<u32>(suffixes + i) as usize
    inline.always(copyWords(to, previous, prefix))
    inline.always(copyWords(to + prefix, from, suffix))
    previous = to
    from += suffix
    to += prefix + suffix
  }
}
