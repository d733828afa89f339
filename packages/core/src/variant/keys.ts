import { DeltaError } from '../errors.ts'
import { decodeUtf8 } from '../text.ts'
import { ByteBuffer, compareRanges, grown, sameRanges } from './byte-buffer.ts'
import { malformedVariant, readUnsigned, widthOf } from './format.ts'

/** Keys by number. Objects list their members in the order of the keys' UTF-8 bytes. */
export interface Keys {
  compare(a: number, b: number): number
  name(id: number): string
}

/** The keys in a value's metadata. One instance serves many values in turn. */
export class Dictionary implements Keys {
  bytes: Uint8Array = new Uint8Array(0)
  size = 0
  /** Whether it is known to have no key twice. */
  isDistinct = false
  #offsets = 0
  #width = 1
  #text = 0
  #end = 0

  open(bytes: Uint8Array, start = 0, end = bytes.length): this {
    if (end <= start) throw malformedVariant('its metadata is empty')
    const version = bytes[start] & 15
    if (version !== 1) {
      const message = `A VARIANT is in version ${version} of the encoding, and Siltlake reads only version 1`
      throw new DeltaError('INVALID_VALUE', message, { condition: 'MALFORMED_VARIANT' })
    }
    const width = (bytes[start] >> 6) + 1
    this.bytes = bytes
    this.size = readUnsigned(bytes, start + 1, width)
    this.isDistinct = false
    this.#width = width
    this.#offsets = start + 1 + width
    // The format's own examples leave the one offset out of an empty dictionary.
    this.#text = this.#offsets + (this.size === 0 ? 0 : (this.size + 1) * width)
    this.#end = end
    if (!(this.#text <= end)) throw malformedVariant('its metadata is cut short')
    return this
  }

  /** Call `end` too, which checks the key. */
  start(id: number): number {
    return this.#text + readUnsigned(this.bytes, this.#offsets + id * this.#width, this.#width)
  }

  end(id: number): number {
    if (id >= this.size) throw malformedVariant('an object has a key that is not in its metadata')
    const end = this.start(id + 1)
    if (end > this.#end || end < this.start(id)) throw malformedVariant('a key lies outside its metadata')
    return end
  }

  is(id: number, key: Uint8Array): boolean {
    const start = this.start(id)
    return this.end(id) - start === key.length && sameRanges(this.bytes, start, key, 0, key.length)
  }

  compare(a: number, b: number): number {
    return compareRanges(this.bytes, this.start(a), this.end(a), this.bytes, this.start(b), this.end(b))
  }

  name(id: number): string {
    return decodeUtf8(this.bytes.subarray(this.start(id), this.end(id)))
  }
}

/** Numbers keys from 0, in the order in which they come. */
export class KeyTable implements Keys {
  readonly text = new ByteBuffer()
  /** Key `id` is `text` from `offsets[id]` to `offsets[id + 1]`. */
  offsets: Int32Array = new Int32Array(64)
  size = 0
  /** Open addressing; a slot holds an id plus one. */
  #slots = new Int32Array(256)
  /** Keeps input from being made to collide. */
  readonly #seed = (Math.random() * 2 ** 32) | 0

  /** The key's number, or -1. */
  find(bytes: Uint8Array, start: number, end: number): number {
    return this.#slots[this.#slotOf(bytes, start, end)] - 1
  }

  add(bytes: Uint8Array, start: number, end: number): number {
    const slot = this.#slotOf(bytes, start, end)
    if (this.#slots[slot] > 0) return this.#slots[slot] - 1
    this.text.copy(bytes, start, end)
    this.#slots[slot] = ++this.size
    this.offsets = grown(this.offsets, this.size + 1)
    this.offsets[this.size] = this.text.length
    if (this.size * 2 > this.#slots.length) this.#rehash()
    return this.size - 1
  }

  is(id: number, bytes: Uint8Array, start: number, end: number): boolean {
    const at = this.offsets[id]
    return this.offsets[id + 1] - at === end - start && sameRanges(this.text.bytes, at, bytes, start, end - start)
  }

  compare(a: number, b: number): number {
    const { offsets, text } = this
    return compareRanges(text.bytes, offsets[a], offsets[a + 1], text.bytes, offsets[b], offsets[b + 1])
  }

  name(id: number): string {
    return decodeUtf8(this.text.bytes.subarray(this.offsets[id], this.offsets[id + 1]))
  }

  /** Appends the metadata whose dictionary is the first `count` of `ids`. */
  writeMetadata(ids: Int32Array, count: number, out: ByteBuffer): void {
    const { offsets, text } = this
    let total = 0
    for (let i = 0; i < count; i++) total += offsets[ids[i] + 1] - offsets[ids[i]]
    const width = widthOf(Math.max(total, count))
    out.byte(1 | ((width - 1) << 6))
    out.unsigned(count, width)
    out.unsigned(0, width)
    for (let i = 0, end = 0; i < count; i++) out.unsigned((end += offsets[ids[i] + 1] - offsets[ids[i]]), width)
    for (let i = 0; i < count; i++) out.copy(text.bytes, offsets[ids[i]], offsets[ids[i] + 1])
  }

  #slotOf(bytes: Uint8Array, start: number, end: number): number {
    let hash = this.#seed
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193)
    const slots = this.#slots
    const mask = slots.length - 1
    let slot = (hash ^ (hash >>> 15)) & mask
    while (slots[slot] > 0 && !this.is(slots[slot] - 1, bytes, start, end)) slot = (slot + 1) & mask
    return slot
  }

  #rehash(): void {
    this.#slots = new Int32Array(this.#slots.length * 4)
    for (let id = 0; id < this.size; id++)
      this.#slots[this.#slotOf(this.text.bytes, this.offsets[id], this.offsets[id + 1])] = id + 1
  }
}
