import {
  Basic,
  checkRoom,
  type Column,
  type Container,
  Dictionary,
  encodeUtf8,
  type Keys,
  malformedVariant,
  valueEnd,
  ValueWriter,
  VariantBuilder,
} from '@siltlake/core/internal'
import { NumberedKeys } from './numbered-keys.ts'

/** Where unshredded values go, and how their keys get ids. Encoded bytes use the stored dictionary of the current row. */
export interface Output {
  readonly out: ValueWriter
  /** Orders the members of objects in `out`. */
  readonly keys: Keys
  /** A number for a key. All are asked for before the first row. */
  numberOf(name: string): number
  /** Starts a member of the open object. */
  member(number: number): void
  copy(bytes: Uint8Array, at: number, limit: number): void
  /** Adds the members of an object to the one that is open. */
  copyMembers(bytes: Uint8Array, object: Container): void
}

const NO_KEYS = new Dictionary().open(Uint8Array.of(1, 0, 0))

/** For parts of variants: each row gets a dictionary of just its own keys. The stored one is read only if it is needed. */
export class PartOutput implements Output {
  readonly keys = new VariantBuilder()
  readonly out = this.keys.out
  readonly #dictionary = new Dictionary()
  readonly #names: Uint8Array[] = []
  readonly #read: () => Column
  #metadata: Column | undefined

  constructor(metadata: () => Column) {
    this.#read = metadata
  }

  /** The stored dictionary of the row that is being built. */
  storedKeys(): Dictionary {
    const { values, offsets } = (this.#metadata ??= this.#read())
    const row = this.keys.length
    return this.#dictionary.open(values as Uint8Array, offsets[row], offsets[row + 1])
  }

  numberOf(name: string): number {
    return this.#names.push(encodeUtf8(name)) - 1
  }

  member(number: number): void {
    this.keys.key(this.#names[number])
  }

  copy(bytes: Uint8Array, at: number, limit: number): void {
    this.keys.copy((bytes[at] & 3) < Basic.OBJECT ? NO_KEYS : this.storedKeys(), bytes, at, limit)
  }

  copyMembers(bytes: Uint8Array, object: Container): void {
    this.keys.copyMembers(this.storedKeys(), bytes, object, true, 1)
  }
}

/** For whole variants, which keep their stored dictionaries. */
export class WholeOutput implements Output {
  readonly keys: NumberedKeys
  readonly out = new ValueWriter()
  #names = 0
  #ids: Int32Array = new Int32Array(0)

  constructor(metadata: Column) {
    this.keys = new NumberedKeys(metadata)
  }

  openRow(row: number): void {
    this.keys.openRow(row)
    this.#ids = this.keys.ids(this.#names)
  }

  numberOf(name: string): number {
    const number = this.keys.numberOf(name)
    this.#names = this.keys.table.size
    return number
  }

  member(number: number): void {
    const id = this.#ids[number]
    if (id < 0) throw malformedVariant('a shredded key is not in its metadata')
    this.out.member(id)
  }

  copy(bytes: Uint8Array, at: number, limit: number): void {
    this.out.copy(bytes, at, valueEnd(bytes, at, limit))
  }

  copyMembers(bytes: Uint8Array, object: Container): void {
    const { out } = this
    const most = out.length + object.end - object.start
    for (let i = 0; i < object.count; i++) {
      out.member(object.id(i))
      this.copy(bytes, object.at(i), object.end)
      checkRoom(most - out.length)
    }
  }
}
