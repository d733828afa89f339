// Protocol Buffers from tables of field numbers. The libraries that read .proto files generate code at run time.
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire'

/** How one value is written after its tag. */
export interface Codec<Value> {
  readonly wireType: WireType
  write(writer: BinaryWriter, value: Value): unknown
  read(reader: BinaryReader): Value
}

export interface Message<Value> extends Codec<Value> {
  encode(value: Value): Uint8Array
  decode(bytes: Uint8Array): Value
}

type Fields = Readonly<Record<string, readonly [number: number, codec: Codec<unknown>, repeated?: 'repeated']>>

export type ValueOf<Type> = Type extends Codec<infer Value> ? Value : never

type Shape<Table extends Fields> = {
  readonly [Name in keyof Table]?: Table[Name][2] extends 'repeated'
    ? readonly ValueOf<Table[Name][1]>[]
    : ValueOf<Table[Name][1]>
}

function codec<Value>(wireType: WireType, read: Codec<Value>['read'], write: Codec<Value>['write']): Codec<Value> {
  return { wireType, read, write }
}

const { Varint, Bit32, Bit64, LengthDelimited } = WireType

export const bool = codec(
  Varint,
  (r) => r.bool(),
  (w, value) => w.bool(value),
)
export const int32 = codec(
  Varint,
  (r) => r.int32(),
  (w, value) => w.int32(value),
)
export const int64 = codec(
  Varint,
  (r) => BigInt(r.int64()),
  (w, value) => w.int64(value),
)
/** An int64 that counts things, and so fits a number. */
export const count = codec(
  Varint,
  (r) => Number(r.int64()),
  (w, value) => w.int64(value),
)
export const float = codec(
  Bit32,
  (r) => r.float(),
  (w, value) => w.float(value),
)
export const double = codec(
  Bit64,
  (r) => r.double(),
  (w, value) => w.double(value),
)
export const string = codec(
  LengthDelimited,
  (r) => r.string(),
  (w, value) => w.string(value),
)
/** Also a message that is passed on unread, or one that holds itself. */
export const bytes = codec<Uint8Array>(
  LengthDelimited,
  (r) => r.bytes(),
  (w, value) => w.bytes(value),
)

/** Absent fields are undefined, and unknown ones are skipped. Only strings and messages may repeat. */
export function message<const Table extends Fields>(fields: Table): Message<Shape<Table>> {
  const entries = Object.entries(fields)
  const byNumber = new Map(entries.map(([name, [number, type, repeated]]) => [number, { name, type, repeated }]))

  function encode(value: Readonly<Record<string, unknown>>): Uint8Array {
    const writer = new BinaryWriter()
    for (const [name, [number, type, repeated]] of entries) {
      if (value[name] === undefined) continue
      for (const item of repeated ? (value[name] as unknown[]) : [value[name]])
        type.write(writer.tag(number, type.wireType), item)
    }
    return writer.finish()
  }

  function decode(encoded: Uint8Array): Shape<Table> {
    const value: Record<string, unknown> = {}
    for (const reader = new BinaryReader(encoded); reader.pos < reader.len;) {
      const [number, wireType] = reader.tag()
      const field = byNumber.get(number)
      if (field?.type.wireType !== wireType) reader.skip(wireType, number)
      else if (field.repeated) ((value[field.name] ??= []) as unknown[]).push(field.type.read(reader))
      else value[field.name] = field.type.read(reader)
    }
    return value as Shape<Table>
  }

  return {
    encode,
    decode,
    wireType: LengthDelimited,
    read: (reader) => decode(reader.bytes()),
    write: (writer, value) => writer.bytes(encode(value)),
  }
}
