import { encodeUtf8 } from '@siltlake/core/internal'
import type { ByteSink } from './byte-sink.ts'

const WireType = { TRUE: 1, FALSE: 2, I8: 3, I32: 5, I64: 6, BINARY: 8, LIST: 9, STRUCT: 12 } as const

/** Writes a struct's fields, in rising order of id. */
export type StructBody = (fields: ThriftFields) => void

/** Writes one struct in Thrift's compact protocol. */
export function writeStruct(sink: ByteSink, body?: StructBody): void {
  body?.(new ThriftFields(sink))
  sink.byte(0)
}

/** The fields of one struct. A field whose value is undefined is left out. */
export class ThriftFields {
  readonly #sink: ByteSink
  #lastId = 0

  constructor(sink: ByteSink) {
    this.#sink = sink
  }

  bool(id: number, value: boolean | undefined): this {
    if (value !== undefined) this.#header(id, value ? WireType.TRUE : WireType.FALSE)
    return this
  }

  i8(id: number, value: number): this {
    this.#header(id, WireType.I8)
    this.#sink.byte(value)
    return this
  }

  i32(id: number, value: number | undefined): this {
    return this.#integerField(id, WireType.I32, value)
  }

  i64(id: number, value: number | undefined): this {
    return this.#integerField(id, WireType.I64, value)
  }

  binary(id: number, value: Uint8Array | string | undefined): this {
    if (value === undefined) return this
    this.#header(id, WireType.BINARY)
    this.#bytes(value)
    return this
  }

  /** With no body the struct is empty, as most members of unions are. */
  struct(id: number, body?: StructBody): this {
    this.#header(id, WireType.STRUCT)
    writeStruct(this.#sink, body)
    return this
  }

  i32s(id: number, values: readonly number[]): this {
    this.#list(id, WireType.I32, values.length)
    for (const value of values) this.#integer(value)
    return this
  }

  strings(id: number, values: readonly (Uint8Array | string)[]): this {
    this.#list(id, WireType.BINARY, values.length)
    for (const value of values) this.#bytes(value)
    return this
  }

  structs<Item>(id: number, items: readonly Item[], body: (fields: ThriftFields, item: Item) => void): this {
    this.#list(id, WireType.STRUCT, items.length)
    for (const item of items) writeStruct(this.#sink, (fields) => body(fields, item))
    return this
  }

  #header(id: number, type: number): void {
    const step = id - this.#lastId
    this.#sink.byte(step <= 15 ? (step << 4) | type : type)
    if (step > 15) this.#integer(id)
    this.#lastId = id
  }

  #list(id: number, type: number, size: number): void {
    this.#header(id, WireType.LIST)
    this.#sink.byte((Math.min(size, 15) << 4) | type)
    if (size >= 15) this.#sink.varint(size)
  }

  #integerField(id: number, type: number, value: number | undefined): this {
    if (value === undefined) return this
    this.#header(id, type)
    this.#integer(value)
    return this
  }

  #integer(value: number): void {
    this.#sink.varint(value < 0 ? -2 * value - 1 : 2 * value)
  }

  #bytes(value: Uint8Array | string): void {
    const bytes = typeof value === 'string' ? encodeUtf8(value) : value
    this.#sink.varint(bytes.length)
    this.#sink.append(bytes)
  }
}
