import { arena } from './arena.ts'
import type { ByteValues, LeafValues, WordValues } from './leaf-values.ts'

export interface Dictionary {
  /** The distinct values, in order of first appearance. */
  readonly entries: LeafValues
  /** The address of a word for each value: its position in `entries`. */
  readonly indices: number
}

/** What the kernel keeps of a distinct byte array: its start, its end and its first 16 bytes. */
const BYTE_ENTRY = 24

/** Null when there are more than `most` distinct values. */
export function findDistinct(values: WordValues | ByteValues, most: number, expected: number): Dictionary | null {
  const indices = arena.allocate(4 * values.length)
  // Few values get a small table that stays in the cache; where that was a wrong guess, the work is done again.
  for (let room = Math.min(most, expected * 2); ; room = most) {
    const slotBits = 32 - Math.clz32(Math.max(room * 2, 4095))
    const fitting = Math.min(most, 2 ** (slotBits - 1))
    const entries = numberValues(values, slotBits, fitting, indices)
    if (entries.length >= 0) return { entries, indices }
    if (fitting === most) return null
  }
}

/** The result's length is -1 when there are too many. */
function numberValues(values: WordValues | ByteValues, slotBits: number, most: number, indices: number): LeafValues {
  const slots = arena.allocate(4 << slotBits)
  const entries = arena.allocate(most * (values.kind === 'words' ? values.width : BYTE_ENTRY))
  const table = [slots, slotBits, entries, most, indices]
  if (values.kind === 'words') {
    const length = arena.kernels.numberWords(values.words, values.length, values.width, ...table)
    return { ...values, length, words: entries }
  }
  const length = arena.kernels.numberBytes(values.bytes, values.starts, values.ends, values.length, ...table)
  return { ...values, length, starts: entries, ends: entries + 4 * most }
}
