import { isRecord } from '../records.ts'
import { quote } from '../text.ts'
import { hasTag } from './brand.ts'

/** A value for a message. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return quote(value)
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'an invalid Date' : value.toISOString()
  if (Array.isArray(value)) return 'an array'
  if (value instanceof Uint8Array) return 'binary data'
  if (value instanceof Map) return 'a Map'
  if (typeof value === 'function') return 'a function'
  if (hasTag(value, 'Row')) return 'a row taken out of Arrow data'
  return isRecord(value) ? 'an object' : String(value).slice(0, 100)
}

/** Arrays, and typed arrays other than bytes, such as a Float32Array of embeddings. */
export function isList(value: unknown): value is Iterable<unknown> {
  return (
    Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof Uint8Array || value instanceof DataView))
  )
}
