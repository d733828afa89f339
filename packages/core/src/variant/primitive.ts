import { decodeUtf8 } from '../text.ts'
import { contentStart, Tag, valueEnd, variantKind } from './format.ts'

/** A variant that is no object or array. Its value is as in a `Scalar`; a time is microseconds from midnight. */
export type VariantPrimitive =
  | { readonly kind: 'null'; readonly value: null }
  | { readonly kind: 'boolean'; readonly value: boolean }
  | { readonly kind: 'byte' | 'short' | 'integer' | 'float' | 'double' | 'date'; readonly value: number }
  | {
      readonly kind: 'long' | 'time' | 'timestamp' | 'timestamp_ntz' | 'timestamp_nanos' | 'timestamp_ntz_nanos'
      readonly value: bigint
    }
  | { readonly kind: 'decimal'; readonly value: bigint; readonly scale: number }
  | { readonly kind: 'string' | 'uuid'; readonly value: string }
  | { readonly kind: 'binary'; readonly value: Uint8Array }

/** The digits of the decimal at `at`. */
export function readUnscaled(view: DataView, at: number): bigint {
  const tag = view.getUint8(at)
  if (tag === Tag.DECIMAL4) return BigInt(view.getInt32(at + 2, true))
  if (tag === Tag.DECIMAL8) return view.getBigInt64(at + 2, true)
  return (view.getBigInt64(at + 10, true) << 64n) | view.getBigUint64(at + 2, true)
}

/** `view` is of `bytes`. The value must have been checked to lie within them. */
export function readPrimitive(bytes: Uint8Array, view: DataView, at: number): VariantPrimitive {
  const kind = variantKind(bytes[at])
  switch (kind) {
    case 'object':
    case 'array':
      throw new TypeError(`An ${kind} is not a primitive`)
    case 'null':
      return { kind, value: null }
    case 'boolean':
      return { kind, value: bytes[at] === Tag.TRUE }
    case 'byte':
      return { kind, value: view.getInt8(at + 1) }
    case 'short':
      return { kind, value: view.getInt16(at + 1, true) }
    case 'integer':
    case 'date':
      return { kind, value: view.getInt32(at + 1, true) }
    case 'float':
      return { kind, value: view.getFloat32(at + 1, true) }
    case 'double':
      return { kind, value: view.getFloat64(at + 1, true) }
    case 'decimal':
      return { kind, value: readUnscaled(view, at), scale: bytes[at + 1] }
    case 'string':
    case 'binary': {
      const content = bytes.subarray(contentStart(bytes, at), valueEnd(bytes, at, bytes.length))
      return kind === 'string' ? { kind, value: decodeUtf8(content) } : { kind, value: content }
    }
    case 'uuid': {
      const hex = Array.from(bytes.subarray(at + 1, at + 17), (byte) => byte.toString(16).padStart(2, '0')).join('')
      return { kind, value: hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-') }
    }
    default:
      return { kind, value: view.getBigInt64(at + 1, true) }
  }
}
