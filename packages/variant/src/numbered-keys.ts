import {
  checkKeys,
  checkVariantSize,
  type Column,
  Dictionary,
  encodeUtf8,
  KeyTable,
  viewOf,
} from '@siltlake/core/internal'

/** One dictionary, where it was first met. */
interface Seen {
  readonly start: number
  readonly end: number
  readonly numbers: Int32Array
  readonly isDistinct: boolean
  /** For the first keys of the table, their ids here. */
  ids?: Int32Array
}

const MOST_REMEMBERED = 4096

/**
 * The dictionaries of a metadata column, checked, with one number for each key whichever rows have it. Rows mostly share
 * a few dictionaries, so each is worked out once.
 */
export class NumberedKeys extends Dictionary {
  readonly table = new KeyTable()
  /** By a key's id in the open dictionary, its number in `table`. */
  numbers: Int32Array = new Int32Array(0)
  readonly #offsets: Int32Array
  readonly #view: DataView
  readonly #remembered = new Map<number, Seen>()
  #current: Seen | undefined

  constructor({ values, offsets }: Column) {
    super()
    this.bytes = values as Uint8Array
    this.#offsets = offsets
    this.#view = viewOf(values)
  }

  numberOf(name: string): number {
    const key = encodeUtf8(name)
    return this.table.add(key, 0, key.length)
  }

  openRow(row: number): void {
    const start = this.#offsets[row]
    const end = this.#offsets[row + 1]
    this.open(this.bytes, start, end)
    let seen = this.#current
    if (!seen || !this.#repeats(seen, start, end)) {
      const hash = this.#hash(start, end)
      seen = this.#remembered.get(hash)
      if (!seen || !this.#repeats(seen, start, end)) {
        if (this.#remembered.size >= MOST_REMEMBERED) this.#remembered.clear()
        this.#remembered.set(hash, (seen = this.#number(start, end)))
      }
    }
    this.#current = seen
    this.numbers = seen.numbers
    this.isDistinct = seen.isDistinct
  }

  /** By number, the ids that the table's first `count` keys have in the open dictionary; -1 where it lacks one. */
  ids(count: number): Int32Array {
    const seen = this.#current as Seen
    if (!seen.ids) {
      const ids = (seen.ids = new Int32Array(count).fill(-1))
      seen.numbers.forEach((number, id) => number < count && (ids[number] = id))
    }
    return seen.ids
  }

  #number(start: number, end: number): Seen {
    checkVariantSize(end - start)
    checkKeys(this)
    const numbers = new Int32Array(this.size)
    for (let id = 0; id < numbers.length; id++) numbers[id] = this.table.add(this.bytes, this.start(id), this.end(id))
    const isDistinct = numbers.toSorted().every((number, i, sorted) => i === 0 || number !== sorted[i - 1])
    return { start, end, numbers, isDistinct }
  }

  #repeats(seen: Seen, start: number, end: number): boolean {
    if (seen.end - seen.start !== end - start) return false
    const view = this.#view
    const shift = seen.start - start
    let at = start
    for (; at + 4 <= end; at += 4) if (view.getInt32(at, true) !== view.getInt32(at + shift, true)) return false
    for (; at < end; at++) if (view.getUint8(at) !== view.getUint8(at + shift)) return false
    return true
  }

  #hash(start: number, end: number): number {
    let hash = end - start
    for (let at = end - 4; at >= start; at -= 4) hash = (Math.imul(hash, 31) + this.#view.getInt32(at, true)) | 0
    return hash >> 1
  }
}
