import { type Bitmap, getBit } from '@siltlake/core/internal'
import { memoryLimit } from '../memory.ts'
import { type Keys, sameKey } from './keys.ts'

const FILTER_BITS_PER_KEY = 32

/** A bit for each hash that was added. It is small enough to stay in the cache, and turns most absent keys away. */
export class HashFilter {
  readonly #words: Int32Array
  readonly #shift: number

  constructor(keys: number) {
    const bits = Math.min(keys * FILTER_BITS_PER_KEY, memoryLimit() / 4, 2 ** 30)
    const log = Math.max(5, Math.ceil(Math.log2(bits)))
    this.#words = new Int32Array(2 ** (log - 5))
    this.#shift = 32 - log
  }

  add(hashes: Int32Array): void {
    for (let row = 0; row < hashes.length; row++) {
      const bit = hashes[row] >>> this.#shift
      this.#words[bit >>> 5] |= 1 << bit
    }
  }

  /** The rows whose hash may have been added. */
  candidates(hashes: Int32Array): Int32Array {
    const words = this.#words
    const shift = this.#shift
    const rows = new Int32Array(hashes.length)
    let count = 0
    for (let row = 0; row < hashes.length; row++) {
      const bit = hashes[row] >>> shift
      if ((words[bit >>> 5] >>> bit) & 1) rows[count++] = row
    }
    return rows.subarray(0, count)
  }
}

/** Rows by key. The rows of one key form a chain that starts at the first of them. */
export class KeyTable {
  /** The next row with the same key; -1 at the end. */
  readonly next: Int32Array
  /** The first row of each key, in order. */
  readonly firstRows: Int32Array
  readonly #keys: Keys
  /** A slot holds a first row plus one, so that zero is empty. */
  readonly #slots: Int32Array
  readonly #filter: HashFilter

  /** Holds only the `included` rows; null stands for all. */
  constructor(keys: Keys, included: Bitmap | null = null) {
    const { length } = keys.hashes
    const next = new Int32Array(length).fill(-1)
    const firstRows = new Int32Array(length)
    let count = 0
    this.#keys = keys
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(length * 2 + 2)))
    this.#filter = new HashFilter(length)
    this.#filter.add(keys.hashes)
    for (let row = 0; row < length; row++) {
      if (included !== null && !getBit(included, row)) continue
      const slot = this.#slotOf(keys, row)
      const first = this.#slots[slot] - 1
      if (first < 0) {
        this.#slots[slot] = row + 1
        firstRows[count++] = row
      } else {
        next[row] = next[first]
        next[first] = row
      }
    }
    this.next = next
    this.firstRows = firstRows.subarray(0, count)
  }

  /** The rows of `keys` that the table has a key for, and where each one's chain starts. */
  find(keys: Keys): { rows: Int32Array; firstRows: Int32Array } {
    const rows = this.#filter.candidates(keys.hashes)
    const firstRows = new Int32Array(rows.length)
    let count = 0
    for (let index = 0; index < rows.length; index++) {
      const first = this.#slots[this.#slotOf(keys, rows[index])] - 1
      if (first < 0) continue
      rows[count] = rows[index]
      firstRows[count++] = first
    }
    return { rows: rows.subarray(0, count), firstRows: firstRows.subarray(0, count) }
  }

  #slotOf(keys: Keys, row: number): number {
    const slots = this.#slots
    const mask = slots.length - 1
    const hash = keys.hashes[row]
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const first = slots[slot] - 1
      if (first < 0 || (this.#keys.hashes[first] === hash && sameKey(this.#keys, first, keys, row))) return slot
    }
  }
}
