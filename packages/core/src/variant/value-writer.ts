import { DeltaError } from '../errors.ts'
import { quote } from '../text.ts'
import { fitsPrecision } from '../values/numbers.ts'
import { ByteBuffer, grown, writeUnsigned } from './byte-buffer.ts'
import { Basic, Tag, widthOf } from './format.ts'
import type { Keys } from './keys.ts'

/**
 * Writes encoded values one after another. For an object or array: note `length` and `members`, call `member` before
 * each value, then close it with the two numbers. Closing gives the size of the header; a `gap` of just that size,
 * left before the first member, saves moving the members.
 */
export class ValueWriter extends ByteBuffer {
  /** How many members the open objects and arrays have between them. */
  members = 0
  #ids: Int32Array = new Int32Array(16)
  #starts: Int32Array = new Int32Array(16)

  /** Starts a primitive, and gives the place of its `size` bytes. */
  tagged(tag: number, size: number): number {
    const at = this.extend(1 + size)
    this.bytes[at] = tag
    return at + 1
  }

  boolean(value: boolean): void {
    this.byte(value ? Tag.TRUE : Tag.FALSE)
  }

  /** A safe integer, in the narrowest type that holds it. */
  integer(value: number): void {
    if ((value | 0) !== value) return this.#words(this.tagged(Tag.INT64, 8), value)
    const size = (value << 24) >> 24 === value ? 1 : (value << 16) >> 16 === value ? 2 : 4
    const at = this.tagged(size === 1 ? Tag.INT8 : size === 2 ? Tag.INT16 : Tag.INT32, size)
    writeUnsigned(this.bytes, at, value, size)
  }

  /** A 64-bit integer, in the narrowest type that holds it. */
  long(value: bigint): void {
    if (BigInt.asIntN(32, value) === value) this.integer(Number(value))
    else this.int64(Tag.INT64, value)
  }

  int64(tag: number, value: bigint): void {
    const at = this.tagged(tag, 8)
    this.view.setBigInt64(at, value, true)
  }

  date(days: number): void {
    const at = this.tagged(Tag.DATE, 4)
    this.view.setInt32(at, days, true)
  }

  float(value: number): void {
    const at = this.tagged(Tag.FLOAT, 4)
    this.view.setFloat32(at, value, true)
  }

  double(value: number): void {
    const at = this.tagged(Tag.DOUBLE, 8)
    this.view.setFloat64(at, value, true)
  }

  /** Of at most 38 digits and a scale of at most 38, in the narrowest type that holds both. A number must be safe. */
  decimal(unscaled: number | bigint, scale: number): void {
    if (scale <= 9 && unscaled < 1e9 && unscaled > -1e9) {
      const at = this.tagged(Tag.DECIMAL4, 5)
      this.bytes[at] = scale
      return this.view.setInt32(at + 1, Number(unscaled), true)
    }
    const isWide = scale > 18 || (typeof unscaled === 'bigint' && !fitsPrecision(unscaled, 18))
    const at = this.tagged(isWide ? Tag.DECIMAL16 : Tag.DECIMAL8, isWide ? 17 : 9)
    this.bytes[at] = scale
    if (typeof unscaled === 'number') this.#words(at + 1, unscaled)
    else this.view.setBigInt64(at + 1, unscaled, true)
    if (isWide) this.view.setBigInt64(at + 9, BigInt(unscaled) >> 64n, true)
  }

  /** `view`, if it is given, is of `utf8`. */
  string(utf8: Uint8Array, start = 0, end = utf8.length, view?: DataView): void {
    if (end - start < 64) this.byte(((end - start) << 2) | Basic.SHORT_STRING)
    else this.#sized(Tag.STRING, end - start)
    if (view) this.copyWords(utf8, view, start, end)
    else this.copy(utf8, start, end)
  }

  binary(bytes: Uint8Array, start = 0, end = bytes.length): void {
    this.#sized(Tag.BINARY, end - start)
    this.copy(bytes, start, end)
  }

  /** The value written next is a member of the innermost open object, under this key, or of the open array. */
  member(id = 0): void {
    const index = this.members++
    if (index === this.#ids.length) {
      this.#ids = grown(this.#ids, index + 1)
      this.#starts = grown(this.#starts, index + 1)
    }
    this.#ids[index] = id
    this.#starts[index] = this.length
  }

  closeArray(start: number, first: number, gap = 0): number {
    return this.#close(start, first, 0, gap)
  }

  /** Without `keys`, the members must have come in the order of their keys. */
  closeObject(start: number, first: number, keys?: Keys, gap = 0): number {
    if (keys) this.#sort(first, keys)
    let highest = 0
    for (let i = first; i < this.members; i++) highest |= this.#ids[i]
    return this.#close(start, first, widthOf(highest), gap)
  }

  #sized(tag: number, size: number): void {
    const at = this.tagged(tag, 4)
    this.view.setUint32(at, size, true)
  }

  #words(at: number, value: number): void {
    this.view.setInt32(at, value | 0, true)
    this.view.setInt32(at + 4, Math.floor(value / 2 ** 32), true)
  }

  #sort(first: number, keys: Keys): void {
    const [ids, starts, end] = [this.#ids, this.#starts, this.members]
    if (end - first > 32) {
      const members = Array.from(ids.subarray(first, end), (id, i) => ({ id, start: starts[first + i] }))
      members.sort((a, b) => keys.compare(a.id, b.id))
      members.forEach(({ id, start }, i) => ((ids[first + i] = id), (starts[first + i] = start)))
    }
    for (let i = first + 1; i < end; i++) {
      const id = ids[i]
      const start = starts[i]
      let to = i
      for (let order; to > first && (order = keys.compare(ids[to - 1], id)) >= 0; to--) {
        if (order === 0) throw duplicateKey(keys.name(id))
        ids[to] = ids[to - 1]
        starts[to] = starts[to - 1]
      }
      ids[to] = id
      starts[to] = start
    }
  }

  /** Moves the members up, and puts the header before them. */
  #close(start: number, first: number, idWidth: number, gap: number): number {
    const count = this.members - first
    const body = start + gap
    const size = this.length - body
    const offsetWidth = widthOf(size)
    const countWidth = count > 255 ? 4 : 1
    const header = 1 + countWidth + count * idWidth + (count + 1) * offsetWidth
    this.extend(header - gap)
    const { bytes } = this
    if (header !== gap) bytes.copyWithin(start + header, body, body + size)
    const large = count > 255 ? 1 : 0
    const shape = idWidth > 0 ? (large << 6) | ((idWidth - 1) << 4) | Basic.OBJECT : (large << 4) | Basic.ARRAY
    bytes[start] = shape | ((offsetWidth - 1) << 2)
    writeUnsigned(bytes, start + 1, count, countWidth)
    let at = start + 1 + countWidth
    if (idWidth > 0)
      for (let i = 0; i < count; i++, at += idWidth) writeUnsigned(bytes, at, this.#ids[first + i], idWidth)
    for (let i = 0; i < count; i++, at += offsetWidth)
      writeUnsigned(bytes, at, this.#starts[first + i] - body, offsetWidth)
    writeUnsigned(bytes, at, size, offsetWidth)
    this.members = first
    return header
  }
}

export function duplicateKey(name: string): DeltaError {
  return new DeltaError('INVALID_VALUE', `An object in a VARIANT has the key ${quote(name)} twice`, {
    value: name,
    condition: 'VARIANT_DUPLICATE_KEY',
  })
}
