import {
  type Bitmap,
  bitmapBytes,
  type DataType,
  type DecimalType,
  halfToFloat,
  isIntegral,
  isTimestamp,
  MICROS_PER_DAY,
  type Values,
} from '@siltlake/core/internal'
import { PhysicalType } from '../format.ts'
import { toDecimals } from './decimals.ts'
import { Fault } from './faults.ts'
import { type JulianRule, rebaseDates, rebaseTimestamps } from './julian.ts'
import type { LeafType } from './leaf-type.ts'
import type { Scratch } from './scratch.ts'

/** From a file's type to a wanted one. */
export interface Conversion {
  readonly stored: LeafType
  readonly type: DataType
  readonly julian: JulianRule | undefined
  readonly truncateNanos: boolean
}

/** Values as Parquet stores them, with zeros for nulls. They are aligned, and may be changed in place. */
export interface StoredValues {
  readonly length: number
  readonly bytes: Uint8Array
  /** Only for byte arrays. */
  readonly offsets: Int32Array | undefined
}

/** The days whose midnight a timestamp can hold. */
const MOST_DAYS = 106751991

/** The same type, or one of https://github.com/delta-io/delta/blob/master/PROTOCOL.md#type-widening */
export function canConvert({ own, physical }: LeafType, type: DataType): boolean {
  if (!own) return false
  if (own.kind === 'decimal') return type.kind === 'decimal' && holds(type, own.precision - own.scale, own.scale)
  if (own.kind === type.kind) return true
  if (isIntegral(own)) {
    if (type.kind === 'decimal') return holds(type, own.kind === 'long' ? 20 : 10, 0)
    return physical === PhysicalType.INT32 && own.kind !== 'long' && (isIntegral(type) || type.kind === 'double')
  }
  if (isTimestamp(own)) return isTimestamp(type)
  return (
    (own.kind === 'float' && type.kind === 'double') ||
    (own.kind === 'date' && type.kind === 'timestamp_ntz') ||
    (own.kind === 'binary' && type.kind === 'string')
  )
}

function holds({ precision, scale }: DecimalType, wholeDigits: number, fractionDigits: number): boolean {
  return scale >= fractionDigits && precision - scale >= wholeDigits
}

/** The `values` and `offsets` of the wanted type. `present` says which rows hold a value, and is asked only if needed. */
export function convertValues(
  stored: StoredValues,
  conversion: Conversion,
  scratch: Scratch,
  present: () => Bitmap | null,
): { values: Values; offsets?: Int32Array } {
  const { type, julian } = conversion
  const { bytes, length } = stored
  const { physical, form, width, own } = conversion.stored
  switch (type.kind) {
    case 'string':
    case 'binary':
      return { values: bytes, offsets: stored.offsets ?? evenOffsets(length, width) }
    case 'boolean':
      return { values: packBooleans(bytes, scratch) }
    case 'decimal':
      return { values: toDecimals(stored, conversion.stored, type.scale) }
    case 'float':
    case 'double': {
      if (physical === PhysicalType.DOUBLE) return { values: as(Float64Array, bytes, length) }
      if (physical === PhysicalType.INT32) return { values: new Float64Array(as(Int32Array, bytes, length)) }
      const floats = form === 'half' ? widenHalves(as(Uint16Array, bytes, length)) : as(Float32Array, bytes, length)
      return { values: type.kind === 'float' ? floats : new Float64Array(floats) }
    }
  }
  if (own && isTimestamp(own)) {
    const micros = as(BigInt64Array, toMicros(stored, conversion, scratch), length)
    if (julian) rebaseTimestamps(micros, present(), julian)
    return { values: micros }
  }
  if (physical === PhysicalType.INT64) return { values: as(BigInt64Array, bytes, length) }
  const integers = as(Int32Array, bytes, length)
  if (julian) rebaseDates(integers)
  return { values: fromInt32(integers, type, form === 'unsigned') }
}

function as<T>(
  Typed: new (buffer: ArrayBuffer, offset: number, length: number) => T,
  bytes: Uint8Array,
  length: number,
): T {
  return new Typed(bytes.buffer as ArrayBuffer, bytes.byteOffset, length)
}

function evenOffsets(length: number, width: number): Int32Array {
  const offsets = new Int32Array(length + 1)
  for (let i = 1; i <= length; i++) offsets[i] = i * width
  return offsets
}

function packBooleans(bytes: Uint8Array, { workspace, values, spread }: Scratch): Bitmap {
  const size = bitmapBytes(bytes.length)
  const to = spread.reserve(size)
  workspace.kernels.levelsToValidity(values.load(bytes), 0, bytes.length, 0, 0, 1, to)
  return workspace.copyOut(to, size)
}

function widenHalves(halves: Uint16Array): Float32Array {
  const floats = new Float32Array(halves.length)
  for (let i = 0; i < halves.length; i++) floats[i] = halfToFloat(halves[i])
  return floats
}

function toMicros({ bytes, length }: StoredValues, conversion: Conversion, { workspace, values }: Scratch): Uint8Array {
  const { form } = conversion.stored
  if (form === undefined) return bytes
  const { kernels } = workspace
  const at = values.load(bytes)
  if (form === 'millis') {
    if (!kernels.millisToMicros(at, length)) throw new Fault('INVALID_VALUE', 'a timestamp is past the year 294247')
  } else {
    const exact = form === 'nanos' ? kernels.nanosToMicros(at, length) : kernels.int96ToMicros(at, length)
    if (!exact && !conversion.truncateNanos) {
      throw new Fault('INVALID_VALUE', 'a timestamp has nanoseconds, and Delta holds microseconds. Round it first')
    }
  }
  return workspace.copyOut(at, length * 8)
}

function fromInt32(integers: Int32Array, type: DataType, unsigned: boolean): Values {
  const { length } = integers
  switch (type.kind) {
    case 'byte':
      return new Int8Array(checkRange(integers, -128, 127, type))
    case 'short':
      return new Int16Array(checkRange(integers, -32768, 32767, type))
    case 'long': {
      const words = new Int32Array(length * 2)
      for (let i = 0; i < length; i++) {
        words[2 * i] = integers[i]
        words[2 * i + 1] = unsigned ? 0 : integers[i] >> 31
      }
      return new BigInt64Array(words.buffer)
    }
    case 'timestamp_ntz': {
      checkRange(integers, -MOST_DAYS, MOST_DAYS, type)
      const micros = new BigInt64Array(length)
      for (let i = 0; i < length; i++) micros[i] = BigInt.asIntN(64, BigInt(integers[i]) * MICROS_PER_DAY)
      return micros
    }
    default:
      return integers
  }
}

function checkRange(integers: Int32Array, least: number, most: number, { kind }: DataType): Int32Array {
  for (let i = 0; i < integers.length; i++) {
    if (integers[i] >= least && integers[i] <= most) continue
    throw new Fault('INVALID_VALUE', `the value ${integers[i]} does not fit in ${kind}`, { value: String(integers[i]) })
  }
  return integers
}
