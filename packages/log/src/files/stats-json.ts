import {
  type DataType,
  fitsPrecision,
  floorDiv,
  formatDate,
  formatScaled,
  formatTimestamp,
  getOwn,
  isJsonObject,
  JsonNumber,
  type JsonObject,
  type JsonValue,
  parseDate,
  parseJson,
  parseScaled,
  parseTimestamp,
  pow10,
  type Scalar,
  shortestFloat,
  someType,
  type StructType,
} from '@siltlake/core/internal'

export type Side = 'min' | 'max'

const INTEGER_BITS = { byte: 8, short: 16, integer: 32, long: 64 }

/** A file's statistics as JSON; undefined when they are absent or unreadable, which only costs skipping. */
export function parseStats(text: string | undefined, exact: boolean): JsonObject | undefined {
  try {
    const json: unknown = text === undefined ? undefined : exact ? parseJson(text) : JSON.parse(text)
    return isJsonObject(json) ? json : undefined
  } catch {
    return undefined
  }
}

/** The rows in a data file, deleted ones included, if its statistics say. */
export function numRecords({ stats }: { readonly stats?: string }): number | undefined {
  const leading = stats === undefined ? null : /^\{"numRecords":(\d{1,15})[,}]/.exec(stats)
  const count = leading ? Number(leading[1]) : parseStats(stats, false)?.numRecords
  return Number.isSafeInteger(count) && (count as number) >= 0 ? (count as number) : undefined
}

/** A bound as a scalar of the column's type, rounded outward if it must be; undefined when it cannot be read. */
export function parseBound(type: DataType, json: JsonValue | undefined, side: Side): Scalar | undefined {
  const isNumber = typeof json === 'number' || typeof json === 'bigint' || json instanceof JsonNumber
  if (!isNumber && typeof json !== 'string') return undefined
  switch (type.kind) {
    case 'byte':
    case 'short':
    case 'integer':
    case 'long': {
      const whole = typeof json === 'bigint' ? json : Number.isSafeInteger(json) ? BigInt(json as number) : undefined
      if (whole === undefined || BigInt.asIntN(INTEGER_BITS[type.kind], whole) !== whole) return undefined
      return type.kind === 'long' ? whole : Number(whole)
    }
    case 'float':
    case 'double': {
      const value = isNumber || /^-?Infinity$/.test(json) ? Number(json.toString()) : undefined
      return type.kind === 'float' && value !== undefined ? Math.fround(value) : value
    }
    case 'decimal': {
      const number = parseScaled(json.toString())
      if (!number) return undefined
      const [scaled, divisor] = [number.unscaled * pow10(type.scale), pow10(number.scale)]
      const unscaled = side === 'min' ? floorDiv(scaled, divisor) : -floorDiv(-scaled, divisor)
      return fitsPrecision(unscaled, type.precision) ? unscaled : undefined
    }
    case 'string':
      return isNumber || !json.isWellFormed() ? undefined : json
    case 'date':
      return isNumber ? undefined : parseDate(json)
    case 'timestamp':
    case 'timestamp_ntz':
      return isNumber ? undefined : parseTimestamp(json)?.micros
    default:
      return undefined
  }
}

/** Statistics, or a part of them, as JSON. What JSON or other engines cannot hold is left out, never approximated. */
export function statsToJson(type: DataType, value: Scalar): JsonValue | undefined {
  if (value === null) return undefined
  switch (type.kind) {
    case 'struct':
      return Object.fromEntries(
        type.fields.map((f, index) => [f.name, statsToJson(f.type, (value as Scalar[])[index])]),
      )
    case 'float':
    case 'double':
      if (Object.is(value, -0)) return new JsonNumber('-0.0')
      return !Number.isFinite(value)
        ? undefined
        : type.kind === 'float'
          ? shortestFloat(value as number)
          : (value as number)
    case 'decimal':
      return new JsonNumber(formatScaled(value as bigint, type.scale))
    case 'date':
      return inCommonYears(formatDate(value as number))
    case 'timestamp':
    case 'timestamp_ntz':
      return inCommonYears(formatTimestamp(value as bigint).slice(0, -3) + (type.kind === 'timestamp' ? 'Z' : ''))
    default:
      return typeof value === 'object' ? undefined : value
  }
}

function inCommonYears(text: string): string | undefined {
  return /^(?!0000)\d{4}-/.test(text) ? text : undefined
}

/** Reads statistics from JSON as scalars of a checkpoint's `stats_parsed`. */
export function parsedStatsReader(type: StructType): (text: string | undefined) => Scalar {
  const hasDecimals = someType(type, ({ kind }) => kind === 'decimal')
  return (text) => {
    const json = parseStats(text, hasDecimals || /:\s*-?\d{16}/.test(text ?? ''))
    return json ? type.fields.map((f) => toScalar(f.type, json[f.name], f.name === 'maxValues' ? 'max' : 'min')) : null
  }
}

function toScalar(type: DataType, json: JsonValue | undefined, side: Side): Scalar {
  if (type.kind === 'boolean') return typeof json === 'boolean' ? json : null
  if (type.kind !== 'struct') return parseBound(type, json, side) ?? null
  return isJsonObject(json) ? type.fields.map((f) => toScalar(f.type, getOwn(json, f.name), side)) : null
}
