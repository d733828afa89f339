import { checkOffset } from '../column/column.ts'

/** Bytes that grow at the end. */
export class ByteBuffer {
  bytes: Uint8Array
  view: DataView
  length = 0

  constructor(capacity = 64) {
    this.bytes = new Uint8Array(capacity)
    this.view = new DataView(this.bytes.buffer)
  }

  /** Adds `count` bytes, for the caller to fill, and gives their place. It may replace `bytes` and `view`. */
  extend(count: number): number {
    const at = this.length
    if (at + count > this.bytes.length) this.#grow(at + count)
    this.length = at + count
    return at
  }

  byte(value: number): void {
    const at = this.extend(1)
    this.bytes[at] = value
  }

  unsigned(value: number, width: number): void {
    const at = this.extend(width)
    writeUnsigned(this.bytes, at, value, width)
  }

  copy(source: Uint8Array, start: number, end: number): void {
    let at = this.extend(end - start)
    const { bytes } = this
    // Below this size the view costs more than the loop.
    if (end - start > 64) bytes.set(source.subarray(start, end), at)
    else for (let from = start; from < end; from++) bytes[at++] = source[from]
  }

  /** As `copy`, and faster for short ranges: it moves whole blocks, past the end where there is room. `view` is of `source`. */
  copyWords(source: Uint8Array, view: DataView, start: number, end: number): void {
    let to = this.length
    const length = to + end - start
    if (end - start > 256 || end + 16 > source.length || length + 16 > this.bytes.length)
      return this.copy(source, start, end)
    const target = this.view
    for (let from = start; from < end; from += 16, to += 16) {
      target.setInt32(to, view.getInt32(from, true), true)
      target.setInt32(to + 4, view.getInt32(from + 4, true), true)
      target.setInt32(to + 8, view.getInt32(from + 8, true), true)
      target.setInt32(to + 12, view.getInt32(from + 12, true), true)
    }
    this.length = length
  }

  /** Makes room for `factor` times what it holds and a little more, or for `most` if that is less. */
  expect(factor: number, most: number): void {
    const capacity = Math.min(Math.ceil(this.length * factor * 1.1), most)
    if (capacity > this.bytes.length) this.#grow(capacity)
  }

  /** What was written. The buffer must not be written to afterwards. */
  finish(): Uint8Array {
    return this.length * 1.25 < this.bytes.length
      ? this.bytes.slice(0, this.length)
      : this.bytes.subarray(0, this.length)
  }

  #grow(needed: number): void {
    checkOffset(needed)
    const larger = new Uint8Array(Math.min(0x7fffffff, Math.max(needed, this.bytes.length * 2)))
    larger.set(this.bytes.subarray(0, this.length))
    this.bytes = larger
    this.view = new DataView(larger.buffer)
  }
}

export function writeUnsigned(bytes: Uint8Array, at: number, value: number, width: number): void {
  bytes[at] = value
  if (width > 1) bytes[at + 1] = value >>> 8
  if (width > 2) bytes[at + 2] = value >>> 16
  if (width > 3) bytes[at + 3] = value >>> 24
}

/** The array, or a longer copy, with room for `length` entries. */
export function grown(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array
  const larger = new Int32Array(Math.max(length, array.length * 2))
  larger.set(array)
  return larger
}

export function sameRanges(a: Uint8Array, aStart: number, b: Uint8Array, bStart: number, length: number): boolean {
  for (let i = 0; i < length; i++) if (a[aStart + i] !== b[bStart + i]) return false
  return true
}

export function compareRanges(
  a: Uint8Array,
  aStart: number,
  aEnd: number,
  b: Uint8Array,
  bStart: number,
  bEnd: number,
): number {
  const shared = Math.min(aEnd - aStart, bEnd - bStart)
  for (let i = 0; i < shared; i++) {
    const difference = a[aStart + i] - b[bStart + i]
    if (difference !== 0) return difference
  }
  return aEnd - aStart - (bEnd - bStart)
}

/** False may also mean that the range is too short to be worth testing by words. */
export function isAsciiRange(view: DataView, start: number, end: number): boolean {
  if (end - start < 4) return false
  let seen = view.getInt32(end - 4, true)
  for (let at = start; at < end - 4; at += 4) seen |= view.getInt32(at, true)
  return (seen & 0x80808080) === 0
}

/** Whether a range is well-formed UTF-8: no overlong form, no surrogate, nothing past U+10FFFF. */
export function isUtf8Range(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end;) {
    const lead = bytes[at++]
    if (lead < 0x80) continue
    const more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3
    if (lead < 0xc2 || lead > 0xf4 || at + more > end) return false
    const low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80
    const high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf
    if (bytes[at] < low || bytes[at] > high) return false
    for (let i = 1; i < more; i++) if ((bytes[at + i] & 0xc0) !== 0x80) return false
    at += more
  }
  return true
}
