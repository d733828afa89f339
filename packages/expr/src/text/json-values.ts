import {
  childTypes,
  type DataType,
  formatScaled,
  isFloating,
  isIntegral,
  isNumeric,
  JsonNumber,
  type Scalar,
  toBase64,
} from '@siltlake/core/internal'
import { converter } from '../cast/scalar-cast.ts'
import { textMaker, variantText } from '../cast/to-text.ts'
import { daysOf, midnight } from '../time/calendar-math.ts'
import { timeFormatter, timeParser } from '../time/patterns.ts'
import { magnitude } from '../types/numeric.ts'
import { isAtomic, isDatetime, LONG, STRING } from '../types/sql-types.ts'
import { fromBase64 } from './base64.ts'
import { formatJsonTree, type JsonTree } from './json-tree.ts'

/** The options of `to_json` and `from_json`, by their names in lower case. */
export type JsonOptions = ReadonlyMap<string, string>

/** The option that sets the pattern for each type, and the pattern in which it is otherwise written. */
const TIME_PATTERNS: Readonly<Record<string, readonly [string, string]>> = {
  date: ['dateformat', 'yyyy-MM-dd'],
  timestamp: ['timestampformat', "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"],
  timestamp_ntz: ['timestampntzformat', "yyyy-MM-dd'T'HH:mm:ss.SSS"],
}

export function jsonWriter(type: DataType, options: JsonOptions): (value: Scalar) => string {
  const write = isAtomic(type) ? atomWriter(type, options) : nestedWriter(type, options)
  return (value) => (value === null ? 'null' : write(value as never))
}

/** As Java prints a BigDecimal: with an exponent below 0.000001. */
function decimalText(unscaled: bigint, scale: number): string {
  const places = magnitude(unscaled).toString().length - 1
  return scale - places > 6 ? `${formatScaled(unscaled, places)}E${places - scale}` : formatScaled(unscaled, scale)
}

function atomWriter(type: DataType, options: JsonOptions): (value: never) => string {
  if (type.kind === 'variant') return variantText
  if (type.kind === 'binary') return (bytes: Uint8Array) => `"${toBase64(bytes)}"`
  if (isDatetime(type)) {
    const [option, standard] = TIME_PATTERNS[type.kind]
    const format = timeFormatter(options.get(option) ?? standard)
    return (time: number | bigint) => JSON.stringify(format(typeof time === 'number' ? midnight(time) : time))
  }
  if (type.kind === 'decimal') return (unscaled: bigint) => decimalText(unscaled, type.scale)
  const text = textMaker(type)
  const isBare = (value: Scalar): boolean =>
    isFloating(type) ? Number.isFinite(value) : isNumeric(type) || type.kind === 'boolean'
  return (value: Scalar) => (isBare(value) ? text(value) : JSON.stringify(text(value)))
}

function nestedWriter(type: DataType, options: JsonOptions): (value: never) => string {
  const inner = childTypes(type).map((child) => jsonWriter(child, options))
  if (type.kind === 'map') {
    // Spark writes a date or a timestamp that is a key as its number.
    const keyText = textMaker(isDatetime(type.keyType) ? LONG : type.keyType)
    return (entries: Scalar[][]) =>
      `{${entries.map(([key, value]) => `${JSON.stringify(keyText(key))}:${inner[1](value)}`).join(',')}}`
  }
  if (type.kind !== 'struct') return (items: Scalar[]) => `[${items.map(inner[0]).join(',')}]`
  const keepsNulls = options.get('ignorenullfields')?.toLowerCase() === 'false'
  const keys = type.fields.map(({ name }) => JSON.stringify(name))
  return (values: Scalar[]) =>
    `{${values.flatMap((value, at) => (value === null && !keepsNulls ? [] : `${keys[at]}:${inner[at](value)}`)).join(',')}}`
}

/** Gives undefined for JSON that does not fit the type. */
type JsonReader = (tree: JsonTree) => Scalar | undefined

/** A struct's field that does not fit becomes what `misfit` gives. */
export function jsonReader(type: DataType, options: JsonOptions, misfit: () => Scalar | undefined): JsonReader {
  const inner = childTypes(type).map((child) => jsonReader(child, options, misfit))
  const complete = (values: (Scalar | undefined)[]): Scalar | undefined =>
    values.includes(undefined) ? undefined : (values as Scalar[])
  const read: JsonReader = isAtomic(type)
    ? atomReader(type, options)
    : (tree) => {
        if (type.kind === 'array') return Array.isArray(tree) ? complete(tree.map(inner[0])) : undefined
        if (!(tree instanceof Map)) return undefined
        if (type.kind !== 'struct')
          return complete(Array.from(tree, ([key, value]) => complete([key, inner[1](value)])))
        const values = type.fields.map(({ name }, at) => inner[at](tree.get(name) ?? null))
        return complete(values.map((value) => (value === undefined ? misfit() : value)))
      }
  return (tree) => (tree === null ? null : read(tree))
}

function atomReader(type: DataType, options: JsonOptions): JsonReader {
  if (type.kind === 'string') return (tree) => (typeof tree === 'string' ? tree : formatJsonTree(tree))
  if (type.kind === 'boolean') return (tree) => (typeof tree === 'boolean' ? tree : undefined)
  if (type.kind === 'binary') return (tree) => (typeof tree === 'string' ? fromBase64(tree) : undefined)
  const fromText = converter(STRING, type)
  const pattern = isDatetime(type) ? options.get(TIME_PATTERNS[type.kind][0]) : undefined
  const parse = pattern === undefined ? undefined : timeParser(pattern, type.kind === 'timestamp')
  return (tree) => {
    if (tree instanceof JsonNumber) {
      if (type.kind !== 'timestamp') return isNumeric(type) ? fromText(tree.text) : undefined
      return /^-?\d+$/.test(tree.text) ? converter(LONG, type)(BigInt(tree.text)) : undefined
    }
    if (typeof tree !== 'string' || isIntegral(type) || (isFloating(type) && /\d/.test(tree))) return undefined
    const micros = parse?.(tree)
    return !parse ? fromText(tree) : micros !== undefined && type.kind === 'date' ? daysOf(micros) : micros
  }
}
