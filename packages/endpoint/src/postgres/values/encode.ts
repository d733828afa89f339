import { type DataType, DeltaError, type Scalar, shortestFloat } from '@siltlake/core/internal'
import { cellFormatter } from '@siltlake/formats/internal'
import { type Cell, int16, int32 } from '../wire/messages.ts'
import { toNumeric } from './numeric.ts'
import { dateText, EPOCH_DAYS, EPOCH_MICROS, timestampText } from './time.ts'

type Encoder = (scalar: Scalar) => Cell

/** Turns a column's values into those of its `resultType`. */
export function cellEncoder(type: DataType, binary: boolean): Encoder {
  const encode = binary ? binaryEncoder(type) : textEncoder(type)
  return (scalar) => (scalar === null ? null : encode(scalar))
}

function textEncoder(type: DataType): (scalar: Scalar) => string {
  switch (type.kind) {
    case 'boolean':
      return (scalar) => (scalar ? 't' : 'f')
    case 'float':
      return (scalar) => floatText(shortestFloat(scalar as number))
    case 'double':
      return (scalar) => floatText(scalar as number)
    case 'binary':
      return (scalar) => `\\x${Buffer.from(scalar as Uint8Array).toString('hex')}`
    case 'date':
      return (scalar) => dateText(scalar as number)
    case 'timestamp':
    case 'timestamp_ntz':
      return (scalar) => timestampText(scalar as bigint, type.kind === 'timestamp' ? '+00' : '')
    default:
      return cellFormatter(type)
  }
}

function floatText(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value)
}

function binaryEncoder(type: DataType): Encoder {
  switch (type.kind) {
    case 'boolean':
      return (scalar) => Buffer.from([Number(scalar)])
    case 'byte':
    case 'short':
      return (scalar) => int16(scalar as number)
    case 'integer':
      return (scalar) => int32(scalar as number)
    case 'long':
      return fixed(8, (bytes, scalar) => bytes.writeBigInt64BE(scalar as bigint))
    case 'float':
      return fixed(4, (bytes, scalar) => bytes.writeFloatBE(scalar as number))
    case 'double':
      return fixed(8, (bytes, scalar) => bytes.writeDoubleBE(scalar as number))
    case 'decimal':
      return (scalar) => toNumeric(scalar as bigint, type.scale)
    case 'binary':
      return (scalar) => scalar as Uint8Array
    case 'date':
      return (scalar) => int32(Number(shifted(BigInt(scalar as number), BigInt(EPOCH_DAYS), 32)))
    case 'timestamp':
    case 'timestamp_ntz':
      return fixed(8, (bytes, scalar) => bytes.writeBigInt64BE(shifted(scalar as bigint, EPOCH_MICROS, 64)))
    default: {
      const text = textEncoder(type)
      // jsonb starts with the version of its format.
      return type.kind === 'variant' ? (scalar) => `\x01${text(scalar)}` : text
    }
  }
}

function fixed(size: number, write: (bytes: Buffer, scalar: Scalar) => unknown): Encoder {
  return (scalar) => {
    const bytes = Buffer.allocUnsafe(size)
    write(bytes, scalar)
    return bytes
  }
}

function shifted(value: bigint, epoch: bigint, bits: number): bigint {
  if (BigInt.asIntN(bits, value - epoch) === value - epoch) return value - epoch
  throw new DeltaError('INVALID_VALUE', "A date is too early for PostgreSQL's binary format; ask for text")
}
