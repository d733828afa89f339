import type { ByteValues, WordValues } from './leaf-values.ts'
import { scratchWords } from './scratch.ts'

/** Values that are equal in every bit share a number, so -0 and each NaN stay as they are. */
export interface Distinct {
  /** Each value's number. Numbers count up in order of first appearance. */
  readonly indices: Int32Array
  /** For each number, the position of its first value. */
  readonly firsts: Int32Array
}

const MIX = 0x9e3779b1 | 0
const EMPTY = -1
/** Probes past the first that a value may take on average. Only values made to collide come near it. */
const PROBES_PER_VALUE = 16

/** Numbers the distinct values with an open hash table. Null when there are more than `most`. */
export function findDistinct(values: WordValues | ByteValues, most: number, expected: number): Distinct | null {
  const indices = scratchWords(values.length)
  const firsts = scratchWords(most)
  // Few values get a small table that stays in the cache; where that was a wrong guess, the work is done again.
  for (let room = Math.min(most, expected * 2); ; room = most) {
    const slots = scratchWords(2 ** (32 - Math.clz32(Math.max(room * 2, 1023)))).fill(EMPTY)
    const found = firsts.subarray(0, Math.min(most, slots.length / 2))
    const count =
      values.kind === 'bytes' ? numberBytes(values, slots, found, indices) : numberWords(values, slots, found, indices)
    if (count >= 0) return { indices, firsts: firsts.subarray(0, count) }
    if (found.length === most) return null
  }
}

/** Returns the count of distinct values, or -1 when `firsts` is too short for them. */
function numberWords(values: WordValues, slots: Int32Array, firsts: Int32Array, indices: Int32Array): number {
  const { words, width, length } = values
  const mask = slots.length - 1
  const shift = Math.clz32(mask)
  const seen = scratchWords(firsts.length * width)
  const second = width > 1 ? 1 : 0
  const wide = width === 4
  let patience = length * PROBES_PER_VALUE
  let count = 0
  for (let i = 0, at = 0; i < length; i++, at += width) {
    const low = words[at]
    const high = words[at + second]
    let hash = Math.imul(low, MIX) ^ (high >>> 7) ^ (high << 25)
    if (wide) hash = Math.imul(Math.imul(hash, MIX) ^ words[at + 2], MIX) ^ words[at + 3]
    for (let slot = Math.imul(hash ^ (hash >>> 15), MIX) >>> shift; ; slot = (slot + 1) & mask) {
      const index = slots[slot]
      if (index === EMPTY) {
        if (count === firsts.length) return -1
        for (let word = 0; word < width; word++) seen[count * width + word] = words[at + word]
        firsts[count] = i
        indices[i] = slots[slot] = count++
        break
      }
      const other = index * width
      if (seen[other] === low && seen[other + second] === high) {
        if (!wide || (seen[other + 2] === words[at + 2] && seen[other + 3] === words[at + 3])) {
          indices[i] = index
          break
        }
      }
      if (--patience < 0) return -1
    }
  }
  return count
}

/**
 * Like `numberWords`. A value is known by its size and its first and last words, which for up to eight bytes is all of
 * it, so short values are compared without a loop.
 */
function numberBytes(values: ByteValues, slots: Int32Array, firsts: Int32Array, indices: Int32Array): number {
  const { view, starts, ends, length } = values
  const mask = slots.length - 1
  const shift = Math.clz32(mask)
  const seen = scratchWords(firsts.length * 4)
  const lastSafe = view.byteLength - 4
  let patience = length * PROBES_PER_VALUE
  let count = 0
  for (let i = 0; i < length; i++) {
    const start = starts[i]
    const size = ends[i] - start
    let head = 0
    let tail = 0
    if (size >= 4) {
      head = view.getInt32(start, true)
      tail = view.getInt32(start + size - 4, true)
    } else if (start <= lastSafe) head = view.getInt32(start, true) & ((1 << (size << 3)) - 1)
    else for (let at = 0; at < size; at++) head |= view.getUint8(start + at) << (at << 3)
    let hash = Math.imul(head ^ size, MIX)
    for (let at = 4; at + 4 < size; at += 4)
      hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(start + at, true), MIX)
    for (let slot = Math.imul(hash ^ (hash >>> 15) ^ tail, MIX) >>> shift; ; slot = (slot + 1) & mask) {
      const index = slots[slot]
      if (index === EMPTY) {
        if (count === firsts.length) return -1
        seen[count * 4] = size
        seen[count * 4 + 1] = head
        seen[count * 4 + 2] = tail
        seen[count * 4 + 3] = start
        firsts[count] = i
        indices[i] = slots[slot] = count++
        break
      }
      const other = index << 2
      if (seen[other] === size && seen[other + 1] === head && seen[other + 2] === tail) {
        if (size <= 8 || sameMiddle(view, start, seen[other + 3], size)) {
          indices[i] = index
          break
        }
      }
      if (--patience < 0) return -1
    }
  }
  return count
}

function sameMiddle(view: DataView, a: number, b: number, size: number): boolean {
  for (let at = 4; at + 4 < size; at += 4) if (view.getInt32(a + at, true) !== view.getInt32(b + at, true)) return false
  return true
}
