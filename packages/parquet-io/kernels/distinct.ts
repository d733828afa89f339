// Numbers the distinct values of a chunk, in order of first appearance, with an open hash table of 2 ** `slotBits` words.
// Values are equal only in every bit, so -0 and each NaN stay as they are. Both functions write each value's number to
// `numbers`, and return how many there are, or -1 for more than `most`.
import { matchLength } from './memory'

const MIX = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15
const OTHER_MIX = ((0xc2b2ae3d as u64) << 32) | 0x27d4eb4f
/** Probes past the first that a value may take on average. Only values made to collide come near it. */
const PROBES_PER_VALUE: i64 = 16

/** Also writes the distinct values to `entries`. */
export function numberWords(
  values: usize,
  count: usize,
  width: usize,
  slots: usize,
  slotBits: u32,
  entries: usize,
  most: usize,
  numbers: usize,
): i32 {
  memory.fill(slots, 0, (4 as usize) << slotBits)
  if (width === 4) return numberAs<u32>(values, count, slots, slotBits, entries, most, numbers)
  if (width === 8) return numberAs<u64>(values, count, slots, slotBits, entries, most, numbers)
  return numberAs<v128>(values, count, slots, slotBits, entries, most, numbers)
}

function numberAs<T>(
  at: usize,
  count: usize,
  slots: usize,
  slotBits: u32,
  entries: usize,
  most: usize,
  numbers: usize,
): i32 {
  const mask = ((1 as usize) << slotBits) - 1
  let patience = (count as i64) * PROBES_PER_VALUE
  let found: usize = 0
  for (const end = numbers + (count << 2); numbers < end; numbers += 4, at += sizeof<T>()) {
    const low = sizeof<T>() === 4 ? (load<u32>(at) as u64) : load<u64>(at)
    const high = sizeof<T>() === 16 ? load<u64>(at, 8) : 0
    let slot = inline.always(slotOf(low ^ (high * OTHER_MIX), slotBits))
    // A slot holds its value's number plus one.
    let taken = load<u32>(slots + (slot << 2)) as usize
    while (taken !== 0) {
      const entry = entries + (taken - 1) * sizeof<T>()
      const entryLow = sizeof<T>() === 4 ? (load<u32>(entry) as u64) : load<u64>(entry)
      if (entryLow === low && (sizeof<T>() < 16 || load<u64>(entry, 8) === high)) break
      if (--patience < 0) return -1
      slot = (slot + 1) & mask
      taken = load<u32>(slots + (slot << 2)) as usize
    }
    if (taken === 0) {
      if (found === most) return -1
      store<T>(entries + found * sizeof<T>(), load<T>(at))
      taken = ++found
      store<u32>(slots + (slot << 2), taken)
    }
    store<u32>(numbers, taken - 1)
  }
  return found as i32
}

/**
 * Value `i` lies between words `i` of `starts` and `ends`, counted from `bytes`. `entries` gets the same two lists for
 * the distinct values, of `most` words each, and then their first 16 bytes, by which short values compare in one step.
 */
export function numberBytes(
  bytes: usize,
  starts: usize,
  ends: usize,
  count: usize,
  slots: usize,
  slotBits: u32,
  entries: usize,
  most: usize,
  numbers: usize,
): i32 {
  memory.fill(slots, 0, (4 as usize) << slotBits)
  const mask = ((1 as usize) << slotBits) - 1
  const entryEnds = entries + (most << 2)
  const heads = entries + (most << 3)
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
  let patience = (count as i64) * PROBES_PER_VALUE
  let found: usize = 0
  for (let i: usize = 0; i < count << 2; i += 4) {
    const start = load<u32>(starts + i) as usize
    const size = (load<u32>(ends + i) as usize) - start
    const at = bytes + start
    const head = v128.and(v128.load(at), i8x16.lt_s(lanes, i8x16.splat(min<usize>(size, 16) as i8)))
    let hash = (i64x2.extract_lane(head, 0) as u64) ^ (((i64x2.extract_lane(head, 1) as u64) + size) * OTHER_MIX)
    if (size > 16) hash = inline.always(hashRest(hash, at + 16, at + size))
    let slot = inline.always(slotOf(hash, slotBits))
    let taken = load<u32>(slots + (slot << 2)) as usize
    while (taken !== 0) {
      const entry = (taken - 1) << 2
      const other = load<u32>(entries + entry) as usize
      const sameSize = (load<u32>(entryEnds + entry) as usize) - other === size
      if (sameSize && !v128.any_true(v128.xor(head, v128.load(heads + (entry << 2))))) {
        if (size <= 16 || matchLength(bytes + other + 16, at + 16, at + size) === size - 16) break
      }
      if (--patience < 0) return -1
      slot = (slot + 1) & mask
      taken = load<u32>(slots + (slot << 2)) as usize
    }
    if (taken === 0) {
      if (found === most) return -1
      store<u32>(entries + (found << 2), start)
      store<u32>(entryEnds + (found << 2), start + size)
      v128.store(heads + (found << 4), head)
      taken = ++found
      store<u32>(slots + (slot << 2), taken)
    }
    store<u32>(numbers + i, taken - 1)
  }
  return found as i32
}

/** The last word overlaps those before it. */
function hashRest(hash: u64, at: usize, end: usize): u64 {
  for (; at + 8 < end; at += 8) hash = rotl((hash ^ load<u64>(at)) * MIX, 29)
  return (hash * OTHER_MIX) ^ load<u64>(end - 8)
}

function slotOf(hash: u64, slotBits: u32): usize {
  hash *= OTHER_MIX
  return (((hash ^ (hash >> 32)) * MIX) >> ((64 - slotBits) as u64)) as usize
}
