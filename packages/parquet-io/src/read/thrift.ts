// https://github.com/apache/thrift/blob/master/doc/specs/thrift-compact-protocol.md
import { decodeUtf8, viewOf } from '@siltlake/core/internal'
import { corrupt } from './faults.ts'

/** Integers past 2^53 are not exact; no count or offset is that large. Binary values are views of the input. */
export type ThriftValue = boolean | number | Uint8Array | ThriftStruct | ThriftValue[]

const Wire = {
  TRUE: 1,
  FALSE: 2,
  BYTE: 3,
  I16: 4,
  I32: 5,
  I64: 6,
  DOUBLE: 7,
  BINARY: 8,
  LIST: 9,
  SET: 10,
  MAP: 11,
  STRUCT: 12,
  UUID: 13,
} as const

/** Parquet's own structures nest 8 deep. */
const MAX_DEPTH = 32
/** Higher ids are private extensions, and are skipped. */
const MAX_FIELD_ID = 63

/** Fields by id. A field of another type than the one asked for is absent, as in Thrift's own readers. */
export class ThriftStruct {
  readonly fields: (ThriftValue | undefined)[] = []

  has(id: number): boolean {
    return this.fields[id] !== undefined
  }

  /** Which member of a union is set; -1 for none. */
  get member(): number {
    return this.fields.findIndex((value) => value !== undefined)
  }

  number(id: number): number | undefined {
    const value = this.fields[id]
    return typeof value === 'number' ? value : undefined
  }

  /** A required size, count, offset or member of an enumeration. */
  count(id: number, what: string): number {
    const value = this.number(id)
    if (value === undefined) corrupt(`${what} is missing`)
    return Number.isSafeInteger(value) && value >= 0 ? value : corrupt(`${what} is ${value}`)
  }

  boolean(id: number): boolean | undefined {
    const value = this.fields[id]
    return typeof value === 'boolean' ? value : undefined
  }

  bytes(id: number): Uint8Array | undefined {
    const value = this.fields[id]
    return value instanceof Uint8Array ? value : undefined
  }

  text(id: number): string | undefined {
    const value = this.bytes(id)
    return value && decodeUtf8(value)
  }

  struct(id: number): ThriftStruct | undefined {
    const value = this.fields[id]
    return value instanceof ThriftStruct ? value : undefined
  }

  structs(id: number): ThriftStruct[] | undefined {
    const value = this.fields[id]
    return Array.isArray(value) && value.every((item) => item instanceof ThriftStruct) ? value : undefined
  }
}

/** Reads the compact protocol. Every size is checked against the bytes that are left before anything is allocated. */
export class ThriftReader {
  position = 0
  readonly #bytes: Uint8Array
  readonly #what: string

  constructor(bytes: Uint8Array, what: string) {
    this.#bytes = bytes
    this.#what = what
  }

  readStruct(depth = 0): ThriftStruct {
    const struct = new ThriftStruct()
    let id = 0
    for (let header = this.#byte(); header !== 0; header = this.#byte()) {
      const type = header & 15
      id = header >> 4 === 0 ? this.#integer() : id + (header >> 4)
      const value = type === Wire.TRUE || type === Wire.FALSE ? type === Wire.TRUE : this.#value(type, depth + 1)
      if (id >= 0 && id <= MAX_FIELD_ID) struct.fields[id] = value
    }
    return struct
  }

  readBytes(length: number): Uint8Array {
    this.#need(length)
    return this.#bytes.subarray(this.position, (this.position += length))
  }

  #value(type: number, depth: number): ThriftValue {
    if (depth > MAX_DEPTH) corrupt(`${this.#what} nests too deep`)
    switch (type) {
      case Wire.TRUE:
      case Wire.FALSE:
        return this.#byte() === Wire.TRUE
      case Wire.BYTE:
        return (this.#byte() << 24) >> 24
      case Wire.I16:
      case Wire.I32:
      case Wire.I64:
        return this.#integer()
      case Wire.DOUBLE:
        return viewOf(this.readBytes(8)).getFloat64(0, true)
      case Wire.BINARY:
        return this.readBytes(this.#varint())
      case Wire.UUID:
        return this.readBytes(16)
      case Wire.LIST:
      case Wire.SET: {
        const header = this.#byte()
        return this.#items(header >> 4 === 15 ? this.#varint() : header >> 4, header & 15, header & 15, depth)
      }
      case Wire.MAP: {
        const size = this.#varint()
        const types = size === 0 ? 0 : this.#byte()
        return this.#items(2 * size, types >> 4, types & 15, depth)
      }
      case Wire.STRUCT:
        return this.readStruct(depth)
      default:
        return corrupt(`${this.#what} holds a value of no known type`)
    }
  }

  /** A map is read as its keys and values in turn. */
  #items(count: number, evenType: number, oddType: number, depth: number): ThriftValue[] {
    this.#need(count)
    const items: ThriftValue[] = []
    for (let i = 0; i < count; i++) items.push(this.#value(i & 1 ? oddType : evenType, depth + 1))
    return items
  }

  #integer(): number {
    const zigzag = this.#varint()
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2
  }

  #varint(): number {
    let value = 0
    for (let scale = 1; scale < 2 ** 64; scale *= 128) {
      const byte = this.#byte()
      value += (byte & 127) * scale
      if (byte < 128) return value
    }
    return corrupt(`${this.#what} holds a number that is too long`)
  }

  #byte(): number {
    this.#need(1)
    return this.#bytes[this.position++]
  }

  #need(length: number): void {
    if (length > this.#bytes.length - this.position) corrupt(`${this.#what} ends too soon`)
  }
}
