// https://avro.apache.org/docs/1.12.0/specification/#object-container-files
import { concatBytes, decodeUtf8, DeltaError, encodeUtf8, messageOf, viewOf } from '@siltlake/core/internal'
import { ByteWriter } from 'hyparquet-writer'
import { avroMetadata } from 'icebird/src/avro/avro.metadata.js'
import { avroRead } from 'icebird/src/avro/avro.read.js'
import { avroWrite } from 'icebird/src/avro/avro.write.js'

export type AvroType =
  | string
  | readonly AvroType[]
  | AvroRecord
  | { readonly type: 'array'; readonly items: AvroType; readonly logicalType?: 'map'; readonly 'element-id'?: number }
  | { readonly type: 'int' | 'long'; readonly logicalType: string; readonly 'adjust-to-utc'?: boolean }

export interface AvroRecord {
  readonly type: 'record'
  readonly name: string
  readonly fields: readonly AvroField[]
}

export interface AvroField {
  readonly name: string
  readonly type: AvroType
  readonly default?: null
  readonly 'field-id': number
}

const MAGIC_BYTES = 4

export function required(id: number, name: string, type: AvroType): AvroField {
  return { name, type, 'field-id': id }
}

export function optional(id: number, name: string, type: AvroType): AvroField {
  return { name, type: ['null', type], default: null, 'field-id': id }
}

export function record(name: string, fields: readonly AvroField[]): AvroRecord {
  return { type: 'record', name, fields }
}

/** A container file, with `header` among its metadata. */
export function toAvro(schema: AvroRecord, records: readonly object[], header: Record<string, string>): Uint8Array {
  const writer = new ByteWriter()
  // The library encodes by the plain types, and stores what `toJSON` gives.
  avroWrite({
    writer,
    schema: { ...(plainType(schema, 'string') as AvroRecord), toJSON: () => schema },
    records,
  } as never)
  const file = new Uint8Array(writer.getBuffer())
  return concatBytes([file.subarray(0, MAGIC_BYTES), mapBlock(header), file.subarray(MAGIC_BYTES)])
}

/** The records of a container file. Logical types give their stored values, and null is undefined. */
export function fromAvro<Item>(bytes: Uint8Array, path: string): Item[] {
  try {
    const reader = { view: viewOf(bytes), offset: 0 }
    const { metadata, syncMarker } = avroMetadata(reader)
    const schema = metadata['avro.schema'] as AvroRecord
    // The library drops a byte order mark from the start of a string, and a partition value may have one.
    const records = avroRead({
      reader,
      metadata: { ...metadata, 'avro.schema': plainType(schema, 'bytes') },
      syncMarker,
    })
    return records.map((item) => withStrings(item, schema) as Item)
  } catch (cause) {
    throw new DeltaError('CORRUPT_FILE', `${path} is not valid Avro: ${messageOf(cause)}`, { path, cause })
  }
}

/** Without logical types, which the library turns into `Date` and so cuts to milliseconds. */
function plainType(type: AvroType, strings: 'string' | 'bytes'): AvroType {
  if (typeof type === 'string') return type === 'string' ? strings : type
  if (!('type' in type)) return type.map((branch) => plainType(branch, strings))
  if (type.type === 'array') return { type: 'array', items: plainType(type.items, 'string') }
  if (type.type !== 'record') return type.type
  const fields = type.fields.map((field) => ({ ...field, type: plainType(field.type, strings) }))
  return record(type.name, fields)
}

/** Decodes, in place, the strings that `plainType` had read as bytes. */
function withStrings(value: unknown, type: AvroType): unknown {
  if (value === undefined) return value
  if (typeof type === 'string') return type === 'string' ? decodeUtf8(value as Uint8Array) : value
  if (!('type' in type)) return withStrings(value, type[1])
  const members = value as Record<string, unknown>
  if (type.type === 'record')
    for (const field of type.fields) members[field.name] = withStrings(members[field.name], field.type)
  return value
}

/** A map may come in several blocks, so these entries can go before those that the library writes. */
function mapBlock(entries: Record<string, string>): Uint8Array {
  const writer = new ByteWriter()
  const appendCount = (count: number): void => writer.appendVarInt(count * 2)
  appendCount(Object.keys(entries).length)
  for (const bytes of Object.entries(entries)
    .flat()
    .map((text) => encodeUtf8(text))) {
    appendCount(bytes.length)
    writer.appendBytes(bytes)
  }
  return new Uint8Array(writer.getBuffer())
}
