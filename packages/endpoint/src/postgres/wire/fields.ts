import type { DeltaError } from '@siltlake/core/internal'
import { refusal } from '../../errors.ts'
import { strictUtf8 } from '../../text.ts'

export function violation(problem: string): DeltaError {
  return refusal('INVALID_INPUT', '08P01', `The client broke the protocol: ${problem}`)
}

/** Reads the fields of a message, or of a binary value, in order. */
export class Fields {
  readonly #bytes: Buffer
  #at = 0

  constructor(bytes: Buffer) {
    this.#bytes = bytes
  }

  get left(): number {
    return this.#bytes.length - this.#at
  }

  bytes(length: number): Buffer {
    if (length < 0 || length > this.left) throw violation('a field runs past the end of its message')
    return this.#bytes.subarray(this.#at, (this.#at += length))
  }

  letter(): string {
    return this.bytes(1).toString('latin1')
  }

  int16(): number {
    return this.bytes(2).readInt16BE()
  }

  int32(): number {
    return this.bytes(4).readInt32BE()
  }

  /** Text up to a zero byte. */
  text(): string {
    const text = strictUtf8(this.bytes(this.#bytes.indexOf(0, this.#at) - this.#at))
    this.bytes(1)
    return text
  }

  /** Bytes after their length, which is -1 for null. */
  value(): Buffer | null {
    const length = this.int32()
    return length === -1 ? null : this.bytes(length)
  }

  /** Items after their count. */
  list<Item>(read: () => Item): Item[] {
    return Array.from({ length: this.int16() & 0xffff }, read)
  }

  /** What is left over would be, say, the rest of a statement that had a zero byte in it. */
  end(): void {
    if (this.left > 0) throw violation('a message has bytes after its last field')
  }
}
