// Parameters, from their bytes to typed values. None ever becomes SQL text.
import {
  arrayType,
  type DataType,
  Decimal,
  DeltaError,
  formatType,
  isNested,
  messageOf,
  parseJson,
  PlainDate,
  quote,
  scalarMaker,
  Timestamp,
  Variant,
} from '@siltlake/core/internal'
import { TypedValue } from '@siltlake/expr/internal'
import { unsupported } from '../../errors.ts'
import { strictUtf8 } from '../../text.ts'
import { binaryElements, textElements } from './arrays.ts'
import { fromNumeric } from './numeric.ts'
import { EPOCH_DAYS, EPOCH_MICROS, parseMoment } from './time.ts'
import { PG_TYPES, type PgType, resultType } from './types.ts'

export interface Parameter {
  /** What is sent; for an array, each element. */
  readonly sent: PgType
  readonly isArray: boolean
  /** What it becomes. */
  readonly type: DataType
  /** Neither the client nor the statement says what it is. */
  readonly isOpen: boolean
}

const UNKNOWN_OIDS = [0, 705]
const STRING: DataType = { kind: 'string' }
const FLOAT = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i

/** Whether the statement has a say in what a parameter of this type becomes. */
export function needsContext(oid: number): boolean {
  return !PG_TYPES.some((type) => type.oid === oid && type.delta.kind !== 'variant')
}

/** A cast reads such a parameter as it would a literal: JDBC writes JSON as `?::jsonb` with a string. */
export function isText(oid: number): boolean {
  return PG_TYPES.some((type) => type.oid === oid && type.category === 'S')
}

/** `oid` is what the client declared, and `wanted` what the marker's place in the statement asks for. */
export function parameterOf(oid: number, wanted: DataType | undefined): Parameter {
  if (UNKNOWN_OIDS.includes(oid)) {
    const type: DataType = wanted?.kind === 'byte' ? { kind: 'short' } : (wanted ?? STRING)
    const element = type.kind === 'array' && !isNested(type.elementType) ? type.elementType : undefined
    return { sent: resultType(element ?? type), isArray: element !== undefined, type, isOpen: !wanted }
  }
  const sent = PG_TYPES.find((type) => type.oid === oid || type.arrayOid === oid)
  if (!sent) throw unsupported(`No Delta type holds a parameter of the type with OID ${oid}; send it as text`)
  const isArray = sent.arrayOid === oid
  const follows = isArray ? wanted?.kind === 'array' : sent.delta.kind === 'variant' && wanted && isNested(wanted)
  const own = isArray ? arrayType(sent.delta) : sent.delta
  return { sent, isArray, type: follows && wanted ? wanted : own, isOpen: false }
}

export function oidOf({ sent, isArray }: Parameter): number {
  return isArray ? sent.arrayOid : sent.oid
}

/** `isList` asks for an array's elements, as `IN` takes them. */
export function decodeParameter(parameter: Parameter, bytes: Buffer | null, binary: boolean, isList: boolean): unknown {
  const { sent, type, isArray } = parameter
  if (bytes === null) return null
  if (!isArray || type.kind !== 'array')
    return typed(type, binary ? fromBinary(sent, bytes, type) : fromText(strictUtf8(bytes), type))
  const { elementType } = type
  const text = binary ? undefined : strictUtf8(bytes)
  const elements =
    text === undefined
      ? binaryElements(bytes).map((each) => each && fromBinary(sent, each, elementType))
      : text.startsWith('[')
        ? (fromText(text, type) as unknown[])
        : textElements(text).map((each) => (each === null ? null : fromText(each, elementType)))
  return isList ? elements.map((each) => (each === null ? null : typed(elementType, each))) : typed(type, elements)
}

/** A decimal keeps its own digits, so that it compares exactly, and a column rounds it by its own rule. */
function typed(type: DataType, value: unknown): unknown {
  return value instanceof Decimal ? value : new TypedValue(type, scalarMaker(type)(value))
}

function fromText(text: string, type: DataType): unknown {
  const invalid = (why = ''): DeltaError =>
    new DeltaError('INVALID_VALUE', `${quote(text)} is not a value of the type ${formatType(type)}${why}`)
  switch (type.kind) {
    case 'string':
      return text
    case 'boolean':
      if (/^(?:t|true|y|yes|on|1)$/i.test(text)) return true
      return /^(?:f|false|n|no|off|0)$/i.test(text) ? false : text
    case 'float':
    case 'double': {
      const value = type.kind === 'float' ? Math.fround(Number(text)) : Number(text)
      return FLOAT.test(text) && Number.isFinite(value) ? value : text
    }
    case 'decimal':
      return Decimal.from(text)
    case 'binary':
      return parseBytea(text)
    case 'date':
    case 'timestamp':
    case 'timestamp_ntz': {
      const moment = parseMoment(text, type.kind)
      if (moment === undefined) throw invalid()
      return typeof moment === 'number'
        ? new PlainDate(moment)
        : new Timestamp(moment, { utc: type.kind === 'timestamp' })
    }
    case 'variant':
      return Variant.parse(text)
    default:
      try {
        return isNested(type) ? parseJson(text) : text
      } catch (error) {
        throw invalid(`: ${messageOf(error)}`)
      }
  }
}

export function parseBytea(text: string): Buffer {
  if (!text.includes('\\')) return Buffer.from(text)
  if (/^\\x[\da-f]*$/i.test(text) && text.length % 2 === 0) return Buffer.from(text.slice(2), 'hex')
  throw new DeltaError('INVALID_VALUE', `${quote(text)} is not bytea in the hex format, such as \\x00ff`)
}

function fromBinary({ name, length }: PgType, bytes: Buffer, type: DataType): unknown {
  if (length > 0 && name !== 'name' && bytes.length !== length)
    throw new DeltaError('INVALID_VALUE', `A binary ${name} has ${length} bytes, not ${bytes.length}`)
  switch (name) {
    case 'bool':
      return bytes[0] !== 0
    case 'bytea':
      return new Uint8Array(bytes)
    case 'int2':
    case 'int4':
      return bytes.readIntBE(0, length)
    case 'oid':
      return bytes.readUInt32BE()
    case 'int8':
      return bytes.readBigInt64BE()
    case 'float4':
      return bytes.readFloatBE()
    case 'float8':
      return bytes.readDoubleBE()
    case 'numeric':
      return Decimal.from(fromNumeric(bytes))
    case 'date':
      return new PlainDate(Number(finite(BigInt(bytes.readInt32BE()), 32)) + EPOCH_DAYS)
    case 'timestamp':
    case 'timestamptz':
      return new Timestamp(finite(bytes.readBigInt64BE(), 64) + EPOCH_MICROS, { utc: name === 'timestamptz' })
    case 'uuid':
      return bytes.toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
    default:
      return fromText(strictUtf8(name === 'jsonb' ? bytes.subarray(1) : bytes), type)
  }
}

/** The two ends of the range stand for the infinities. */
function finite(value: bigint, bits: number): bigint {
  const end = 1n << BigInt(bits - 1)
  if (value !== -end && value !== end - 1n) return value
  throw new DeltaError('INVALID_VALUE', 'A Delta table holds no infinite date or time')
}
