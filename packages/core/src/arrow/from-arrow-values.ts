import { viewOf } from '../bytes.ts'
import { type Bitmap, getBit } from '../column/bitmap.ts'
import { fromScalars } from '../column/build.ts'
import { allocateValues, type Values } from '../column/column.ts'
import { DeltaError } from '../errors.ts'
import { formatPath, formatType } from '../schema/inspect.ts'
import type { DataType, DecimalType } from '../schema/types.ts'
import { fitsPrecision, halfToFloat } from '../values/numbers.ts'
import { type ArrowData, type ArrowType, TYPE_ID } from './arrow-shapes.ts'

const UNIT_NAMES = ['s', 'ms', 'µs', 'ns']
const MILLIS_PER_DAY = 86_400_000n

/** The bytes of one value of a fixed-width Arrow type. */
export function valueWidth({ typeId, bitWidth = 128, precision = 0, unit }: ArrowType): number {
  if (typeId === TYPE_ID.float) return 2 << precision
  if (typeId === TYPE_ID.date) return unit === 0 ? 4 : 8
  return typeId === TYPE_ID.timestamp ? 8 : bitWidth / 8
}

/** The `values` of a fixed-width Delta column, from whichever width or unit the Arrow data has. */
export function fixedFromArrow(
  data: ArrowData,
  type: DataType,
  validity: Bitmap | null,
  path: readonly string[],
): Values {
  const { length, type: arrow } = data
  const view = viewOf(data.values)
  const long = (row: number): bigint => view.getBigInt64(row * 8, true)
  const refuse = (value: string): never => {
    const column = formatPath(path)
    const message = `The column ${column} holds ${value}, which ${formatType(type)} cannot hold without loss`
    throw new DeltaError('INVALID_VALUE', message, { column, value })
  }
  const convert = (read: (row: number) => number | bigint): Values =>
    fromScalars(
      type,
      Array.from({ length }, (_, row) => (validity && !getBit(validity, row) ? null : read(row))),
    ).values

  if (arrow.typeId === TYPE_ID.int && !arrow.isSigned) {
    const source = data.values as Uint32Array | BigUint64Array
    return convert((row) => (type.kind === 'long' ? BigInt(source[row]) : source[row]))
  }
  if (arrow.typeId === TYPE_ID.float && arrow.precision === 0)
    return convert((row) => halfToFloat(view.getUint16(row * 2, true)))
  if (arrow.typeId === TYPE_ID.date && arrow.unit === 1) {
    return convert((row) => {
      const days = BigInt.asIntN(32, long(row) / MILLIS_PER_DAY)
      return days * MILLIS_PER_DAY === long(row) ? Number(days) : refuse(`${long(row)} ms`)
    })
  }
  if (arrow.typeId === TYPE_ID.timestamp && arrow.unit !== 2) {
    const unit = arrow.unit as number
    const nanosPerTick = 1000n ** BigInt(3 - unit)
    return convert((row) => {
      const nanos = long(row) * nanosPerTick
      const micros = BigInt.asIntN(64, nanos / 1000n)
      return micros * 1000n === nanos ? micros : refuse(`${long(row)} ${UNIT_NAMES[unit]}`)
    })
  }
  if (type.kind === 'decimal') return decimals(data, type, convert, refuse)
  return reinterpret(data.values, type, length)
}

function decimals(
  data: ArrowData,
  type: DecimalType,
  convert: (read: (row: number) => bigint) => Values,
  refuse: (value: string) => never,
): Values {
  const bytes = valueWidth(data.type)
  const view = viewOf(data.values)
  return convert((row) => {
    let unscaled = BigInt(view.getInt32((row + 1) * bytes - 4, true))
    for (let at = (row + 1) * bytes - 8; at >= row * bytes; at -= 4)
      unscaled = (unscaled << 32n) | BigInt(view.getUint32(at, true))
    return fitsPrecision(unscaled, type.precision) ? unscaled : refuse(`${unscaled}e-${type.scale}`)
  })
}

/** Older versions of the library keep 64-bit values in 32-bit arrays. */
function reinterpret(source: ArrayBufferView, type: DataType, length: number): Values {
  const like = allocateValues(type, 0)
  const Typed = like.constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => Values
  if (source.byteOffset % like.BYTES_PER_ELEMENT === 0) return new Typed(source.buffer, source.byteOffset, length)
  return new Typed(source.buffer.slice(source.byteOffset, source.byteOffset + source.byteLength), 0, length)
}
