import { DeltaError, getOwn, quote } from '@siltlake/core/internal'
import { INTERVAL_EXAMPLE, readInterval, storedInterval } from './interval.ts'
import { readSize, SIZE_EXAMPLE } from './size.ts'

/** How the text of a setting or property becomes a value. */
export interface ValueType<T> {
  /** The type's name on the reference page. */
  readonly name: string
  /** Completes the sentence "KEY must be …". */
  readonly expected: string
  /** Undefined when the text is not of this type. */
  read(text: string): T | undefined
  /** The text to keep, where that is not `String(value)`. */
  store?(text: string, value: T): string
}

export const BOOLEAN: ValueType<boolean> = {
  name: 'boolean',
  expected: 'true or false',
  read: (text) => getOwn({ true: true, false: false }, text.trim().toLowerCase()),
}

export const TEXT: ValueType<string> = { name: 'text', expected: 'text', read: (text) => text }

export const NAME: ValueType<string> = {
  name: 'text',
  expected: 'text that is not blank',
  read: (text) => (text.trim() === '' ? undefined : text),
}

export const INTERVAL: ValueType<number> = {
  name: 'interval',
  expected: INTERVAL_EXAMPLE,
  read: readInterval,
  store: storedInterval,
}

/** Kept as a count of bytes, since not every engine reads units. */
export const SIZE: ValueType<number> = {
  name: 'size',
  expected: `more than 0 and ${SIZE_EXAMPLE}`,
  read: (text) => readSize(text) || undefined,
}

export const LONG: ValueType<bigint> = {
  name: 'integer, 0 or more',
  expected: 'a whole number from 0 to 9223372036854775807',
  read: (text) => readWhole(text, 0n, 2n ** 63n - 1n),
}

/** The default upper bound is that of Spark, which reads most of these as 32-bit integers. */
export function integer(least: number, most = 2 ** 31 - 1): ValueType<number> {
  return {
    name: most < 2 ** 31 - 1 ? `integer, ${least} to ${most}` : `integer, ${least} or more`,
    expected: `a whole number from ${least} to ${most}`,
    read(text) {
      const value = readWhole(text, BigInt(least), BigInt(most))
      return value === undefined ? undefined : Number(value)
    },
  }
}

/** One of a list of words in any case. `spellings` maps other lower-case words onto them. */
export function oneOf<const T extends string>(
  words: readonly T[],
  spellings: Readonly<Record<string, NoInfer<T>>> = {},
): ValueType<T> {
  return {
    name: words.map((word) => `\`${word}\``).join(', '),
    expected: `one of ${words.join(', ')}`,
    read(text) {
      const lower = text.trim().toLowerCase()
      return words.find((word) => word.toLowerCase() === lower) ?? getOwn(spellings, lower)
    },
  }
}

export const CODEC = oneOf(['uncompressed', 'snappy', 'gzip', 'zstd', 'lz4_raw'], {
  none: 'uncompressed',
  lz4: 'lz4_raw',
})

/** Databricks has three words for on. Delta Spark fails on all but `true`, so that is the one to store. */
export const AUTO_COMPACT: ValueType<'true' | 'false' | 'auto' | 'legacy'> = {
  ...oneOf(['true', 'false', 'auto', 'legacy']),
  store: (_, value) => String(value !== 'false'),
}

/** Reads what a user set, and gives the value with the text to keep. */
export function checkValue<T>(key: string, type: ValueType<T>, text: string): { value: T; stored: string } {
  const value = type.read(text)
  if (value === undefined) throw configError(key, `${key} must be ${type.expected}, not ${quote(text)}`, text)
  return { value, stored: type.store?.(text, value) ?? String(value) }
}

/** The text of a value that came from JavaScript. */
export function textOf(key: string, value: unknown): string {
  if (typeof value === 'string') return value
  if (typeof value === 'boolean' || typeof value === 'bigint') return String(value)
  if (typeof value !== 'number') {
    const found = value === null ? 'null' : typeof value
    throw configError(key, `The value of ${quote(key)} must be a string, a number or a boolean, not ${found}`)
  }
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value)
  throw configError(key, `The number ${value} for ${quote(key)} is not exact. Give it as a string`, String(value))
}

export function configError(key: string, message: string, value?: string): DeltaError {
  return new DeltaError('INVALID_CONFIG', message, value === undefined ? { key } : { key, value })
}

function readWhole(text: string, least: bigint, most: bigint): bigint | undefined {
  if (!/^[+-]?\d{1,30}$/.test(text.trim())) return undefined
  const value = BigInt(text.trim())
  return value >= least && value <= most ? value : undefined
}
