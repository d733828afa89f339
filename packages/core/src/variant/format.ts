// https://github.com/apache/parquet-format/blob/master/VariantEncoding.md
import { DeltaError } from '../errors.ts'

export const MAX_VARIANT_DEPTH = 1000

/** Of a value, and of its metadata. Spark reads nothing larger. */
export const MAX_VARIANT_BYTES = 128 * 2 ** 20

/** The low two bits of a value's first byte. */
export const Basic = { PRIMITIVE: 0, SHORT_STRING: 1, OBJECT: 2, ARRAY: 3 } as const

/** The whole first byte of each primitive. */
export const Tag = {
  NULL: 0,
  TRUE: 4,
  FALSE: 8,
  INT8: 12,
  INT16: 16,
  INT32: 20,
  INT64: 24,
  DOUBLE: 28,
  DECIMAL4: 32,
  DECIMAL8: 36,
  DECIMAL16: 40,
  DATE: 44,
  TIMESTAMP: 48,
  TIMESTAMP_NTZ: 52,
  FLOAT: 56,
  BINARY: 60,
  STRING: 64,
  TIME: 68,
  TIMESTAMP_NANOS: 72,
  TIMESTAMP_NTZ_NANOS: 76,
  UUID: 80,
} as const

/** By type id: the name, and the bytes after the tag, which for binary and strings are those of the length. */
const PRIMITIVES = [
  ['null', 0],
  ['boolean', 0],
  ['boolean', 0],
  ['byte', 1],
  ['short', 2],
  ['integer', 4],
  ['long', 8],
  ['double', 8],
  ['decimal', 5],
  ['decimal', 9],
  ['decimal', 17],
  ['date', 4],
  ['timestamp', 8],
  ['timestamp_ntz', 8],
  ['float', 4],
  ['binary', 4],
  ['string', 4],
  ['time', 8],
  ['timestamp_nanos', 8],
  ['timestamp_ntz_nanos', 8],
  ['uuid', 16],
] as const

/** What a VARIANT value holds. The names are Delta's, where Delta has the type. */
export type VariantKind =
  | 'null'
  | 'boolean'
  | 'byte'
  | 'short'
  | 'integer'
  | 'long'
  | 'float'
  | 'double'
  | 'decimal'
  | 'string'
  | 'binary'
  | 'date'
  | 'time'
  | 'timestamp'
  | 'timestamp_ntz'
  | 'timestamp_nanos'
  | 'timestamp_ntz_nanos'
  | 'uuid'
  | 'object'
  | 'array'

/** By first byte, the size of a value; 0 where that byte does not tell. */
const SIZES = Uint8Array.from({ length: 256 }, (_, tag) => {
  if ((tag & 3) === Basic.SHORT_STRING) return 1 + (tag >> 2)
  const isFixed = (tag & 3) === Basic.PRIMITIVE && tag <= Tag.UUID && tag !== Tag.BINARY && tag !== Tag.STRING
  return isFixed ? 1 + PRIMITIVES[tag >> 2][1] : 0
})

export function malformedVariant(fault: string): DeltaError {
  return new DeltaError('INVALID_VALUE', `A VARIANT is malformed: ${fault}`, { condition: 'MALFORMED_VARIANT' })
}

export function checkVariantDepth(depth: number): void {
  if (depth > MAX_VARIANT_DEPTH)
    throw new DeltaError('LIMIT_EXCEEDED', `A VARIANT nests at most ${MAX_VARIANT_DEPTH} deep`)
}

export function checkVariantSize(bytes: number): void {
  if (bytes > MAX_VARIANT_BYTES)
    throw new DeltaError('LIMIT_EXCEEDED', 'A VARIANT holds at most 128 MiB', { condition: 'VARIANT_SIZE_LIMIT' })
}

/** Takes the bytes that are left for the members of a container. If they could overlap, a small value could stand for an enormous one. */
export function checkRoom(room: number): void {
  if (room < 0) throw malformedVariant('its members overlap')
}

export function variantKind(tag: number): VariantKind {
  const basic = tag & 3
  if (basic === Basic.PRIMITIVE) return PRIMITIVES[tag >> 2][0]
  return basic === Basic.SHORT_STRING ? 'string' : basic === Basic.OBJECT ? 'object' : 'array'
}

export function readUnsigned(bytes: Uint8Array, at: number, width: number): number {
  if (width === 1) return bytes[at]
  const low = bytes[at] | (bytes[at + 1] << 8)
  if (width === 2) return low
  return (low | (bytes[at + 2] << 16)) + (width === 4 ? bytes[at + 3] * 2 ** 24 : 0)
}

/** The bytes that an unsigned number needs. */
export function widthOf(value: number): number {
  return value < 2 ** 8 ? 1 : value < 2 ** 16 ? 2 : value < 2 ** 24 ? 3 : 4
}

/** Where the bytes of a string or binary value start. */
export function contentStart(bytes: Uint8Array, at: number): number {
  return at + ((bytes[at] & 3) === Basic.SHORT_STRING ? 1 : 5)
}

/** The header of an object or an array, checked to lie within its bytes. One instance serves many values in turn. */
export class Container {
  count = 0
  /** Where the first member's value may start. */
  start = 0
  end = 0
  #bytes: Uint8Array = new Uint8Array(0)
  #ids = 0
  #idWidth = 0
  #offsets = 0
  #offsetWidth = 0

  open(bytes: Uint8Array, at: number, limit: number): this {
    const tag = bytes[at]
    const isObject = (tag & 3) === Basic.OBJECT
    const countWidth = tag & (isObject ? 64 : 16) ? 4 : 1
    const count = readUnsigned(bytes, at + 1, countWidth)
    const idWidth = isObject ? ((tag >> 4) & 3) + 1 : 0
    const offsetWidth = ((tag >> 2) & 3) + 1
    const offsets = at + 1 + countWidth + count * idWidth
    const start = offsets + (count + 1) * offsetWidth
    const end = start + readUnsigned(bytes, start - offsetWidth, offsetWidth)
    if (!(end <= limit)) throw malformedVariant(`${isObject ? 'an object' : 'an array'} runs past the end of its bytes`)
    this.#bytes = bytes
    this.#ids = at + 1 + countWidth
    this.#idWidth = idWidth
    this.#offsets = offsets
    this.#offsetWidth = offsetWidth
    this.count = count
    this.start = start
    this.end = end
    return this
  }

  /** The place of a member's key in the dictionary. */
  id(index: number): number {
    return readUnsigned(this.#bytes, this.#ids + index * this.#idWidth, this.#idWidth)
  }

  /** Where a member's value starts. */
  at(index: number): number {
    const at = this.start + readUnsigned(this.#bytes, this.#offsets + index * this.#offsetWidth, this.#offsetWidth)
    if (at >= this.end) throw malformedVariant('a member lies outside its object or array')
    return at
  }
}

const measured = new Container()

/** Where the value at `at` ends, which must be no later than `limit`. */
export function valueEnd(bytes: Uint8Array, at: number, limit: number): number {
  const size = at < limit ? SIZES[bytes[at]] : 1
  const end = size > 0 ? at + size : variableEnd(bytes, at, limit)
  if (!(end <= limit)) throw malformedVariant('a value runs past the end of its bytes')
  return end
}

function variableEnd(bytes: Uint8Array, at: number, limit: number): number {
  const tag = bytes[at]
  if ((tag & 3) !== Basic.PRIMITIVE) return measured.open(bytes, at, limit).end
  if (tag > Tag.UUID) throw malformedVariant(`it has a value of the unknown type ${tag >> 2}`)
  return at + 5 + readUnsigned(bytes, at + 1, 4)
}
