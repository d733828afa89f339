import { viewOf } from '@siltlake/core/internal'

const FIRST_SIZE = 4096
/** A buffer that one huge value has grown past this is not kept for reuse. */
const KEPT_SIZE = 8 << 20

/** A growing buffer. Hot loops call `reserve` once, write through `view`, and then set `length`. */
export class ByteSink {
  bytes: Uint8Array = new Uint8Array(FIRST_SIZE)
  view: DataView = viewOf(this.bytes)
  length = 0

  reserve(size: number): void {
    if (this.length + size <= this.bytes.length) return
    const larger = new Uint8Array(Math.max(this.length + size, this.bytes.length * 2))
    larger.set(this.written())
    this.#use(larger)
  }

  byte(value: number): void {
    this.reserve(1)
    this.bytes[this.length++] = value
  }

  int32(value: number): void {
    this.reserve(4)
    this.view.setInt32(this.length, value, true)
    this.length += 4
  }

  /** Any safe integer that is not negative, seven bits to a byte. */
  varint(value: number): void {
    this.reserve(8)
    for (; value > 0x7f; value = Math.floor(value / 0x80)) this.bytes[this.length++] = (value & 0x7f) | 0x80
    this.bytes[this.length++] = value
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length)
    this.bytes.set(bytes, this.length)
    this.length += bytes.length
  }

  /** A view that is valid until the next write. */
  written(): Uint8Array {
    return this.bytes.subarray(0, this.length)
  }

  /** Empties the sink into an array of its own. */
  take(): Uint8Array {
    const taken = this.bytes.slice(0, this.length)
    this.clear()
    return taken
  }

  clear(): void {
    this.length = 0
    if (this.bytes.length > KEPT_SIZE) this.#use(new Uint8Array(FIRST_SIZE))
  }

  #use(bytes: Uint8Array): void {
    this.bytes = bytes
    this.view = viewOf(bytes)
  }
}
