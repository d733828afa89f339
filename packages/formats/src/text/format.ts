import {
  type DataType,
  formatDate,
  formatDouble,
  formatScaled,
  formatTimestamp,
  type Scalar,
  shortestFloat,
  toBase64,
  type VariantParts,
  variantToJson,
} from '@siltlake/core/internal'

export type Formatter = (scalar: Scalar) => string

/** One value as exact text that reads back as the same value. Nested values are JSON, and null is `null`. */
export function cellFormatter(type: DataType): Formatter {
  const format = simpleFormatter(type)
  return format ? (scalar) => (scalar === null ? 'null' : format(scalar)) : jsonFormatter(type)
}

function simpleFormatter(type: DataType): Formatter | undefined {
  switch (type.kind) {
    case 'struct':
    case 'array':
    case 'map':
    case 'variant':
      return undefined
    case 'float':
      return (scalar) => formatDouble(shortestFloat(scalar as number))
    case 'double':
      return (scalar) => formatDouble(scalar as number)
    case 'decimal':
      return (scalar) => formatScaled(scalar as bigint, type.scale)
    case 'binary':
      return (scalar) => toBase64(scalar as Uint8Array)
    case 'date':
      return (scalar) => formatDate(scalar as number)
    case 'timestamp':
      return (scalar) => `${formatTimestamp(scalar as bigint)}Z`
    case 'timestamp_ntz':
      return (scalar) => formatTimestamp(scalar as bigint)
    default:
      return String
  }
}

/** One value as JSON, with every digit of its numbers. */
export function jsonFormatter(type: DataType): Formatter {
  const format = presentJson(type)
  return (scalar) => (scalar === null ? 'null' : format(scalar))
}

function presentJson(type: DataType): Formatter {
  const text = simpleFormatter(type) as Formatter
  switch (type.kind) {
    case 'struct': {
      const keys = type.fields.map((f, at) => `${at > 0 ? ',' : ''}${JSON.stringify(f.name)}:`)
      const members = type.fields.map((f) => jsonFormatter(f.type))
      return (scalar) => {
        let object = '{'
        for (let at = 0; at < keys.length; at++) object += keys[at] + members[at]((scalar as Scalar[])[at])
        return `${object}}`
      }
    }
    case 'array': {
      const element = jsonFormatter(type.elementType)
      return (scalar) => `[${(scalar as Scalar[]).map(element).join(',')}]`
    }
    case 'map': {
      const [key, value] = [jsonFormatter(type.keyType), jsonFormatter(type.valueType)]
      if (type.keyType.kind === 'string')
        return (scalar) => `{${(scalar as Scalar[][]).map(([k, v]) => `${key(k)}:${value(v)}`).join(',')}}`
      return (scalar) => `[${(scalar as Scalar[][]).map(([k, v]) => `[${key(k)},${value(v)}]`).join(',')}]`
    }
    case 'variant':
      return (scalar) => variantToJson(scalar as VariantParts)
    case 'string':
      return (scalar) => JSON.stringify(scalar)
    case 'float':
    case 'double':
      return (scalar) => (Number.isFinite(scalar) ? text(scalar) : `"${text(scalar)}"`)
    case 'binary':
    case 'date':
    case 'timestamp':
    case 'timestamp_ntz':
      return (scalar) => `"${text(scalar)}"`
    default:
      return text
  }
}
