import {
  childTypes,
  type DataType,
  decodeUtf8,
  formatDate,
  formatScaled,
  formatTimestamp,
  primitiveText,
  quote,
  type Scalar,
  shortestFloat,
  type VariantParts,
  type VariantPrimitive,
  variantToJson,
} from '@siltlake/core/internal'
import { formatInterval } from '../time/interval.ts'
import { type Interval, unitsOf } from '../types/sql-types.ts'

/** As Java prints a double or a float: always with a point, and with an exponent outside 0.001 to 10^7. */
export function floatingText(value: number, isFloat = false): string {
  if (!Number.isFinite(value)) return String(value)
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0'
  const shortest = isFloat ? shortestFloat(value) : value
  const size = Math.abs(shortest)
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(shortest) ? `${shortest}.0` : String(shortest)
  const text = shortest.toExponential()
  return (text.includes('.') ? text : value.toExponential(1)).replace(/e\+?/, 'E')
}

/** What a cast to string gives for values of a type. */
export function textMaker(type: DataType): (value: Scalar) => string {
  if (unitsOf(type)) return (value) => formatInterval(value as Interval, type)
  const inner = childTypes(type).map(textMaker)
  const member = (value: Scalar, index: number): string => (value === null ? 'null' : inner[index](value))
  switch (type.kind) {
    case 'float':
    case 'double':
      return (value) => floatingText(value as number, type.kind === 'float')
    case 'decimal':
      return (value) => formatScaled(value as bigint, type.scale)
    case 'binary':
      return (value) => decodeUtf8(value as Uint8Array)
    case 'date':
      return (value) => formatDate(value as number)
    case 'timestamp':
    case 'timestamp_ntz':
      return (value) => formatTimestamp(value as bigint, ' ').replace(/\.?0{1,6}$/, '')
    case 'variant':
      return (value) => variantText(value as VariantParts)
    case 'array':
      return (value) => `[${(value as Scalar[]).map((item) => member(item, 0)).join(', ')}]`
    case 'map':
      return (value) => `{${(value as Scalar[][]).map((entry) => entry.map(member).join(' -> ')).join(', ')}}`
    case 'struct':
      return (value) => `{${(value as Scalar[]).map(member).join(', ')}}`
    default:
      return String
  }
}

type Digits = { readonly value: bigint; readonly scale: number }

/** Spark sees the decimals of a variant in this form. */
export function withoutTrailingZeros({ value, scale }: Digits): Digits {
  for (; scale > 0 && value % 10n === 0n; scale--) value /= 10n
  return { value, scale }
}

/** A variant's JSON, as Spark writes it. */
export function variantText(parts: VariantParts): string {
  return withJavaEscapes(variantToJson(parts, sparkText))
}

function sparkText(primitive: VariantPrimitive): string {
  const { kind, value } = primitive
  if (kind === 'float' || kind === 'double') return floatingText(value, kind === 'float')
  if (kind === 'timestamp' || kind === 'timestamp_ntz')
    return textMaker({ kind })(value) + (kind === 'timestamp' ? '+00:00' : '')
  return primitiveText(kind === 'decimal' ? { kind, ...withoutTrailingZeros(primitive) } : primitive)
}

/** Java writes the digits of an escape in capitals. */
function withJavaEscapes(json: string): string {
  return json.replace(/\\(?:\\|u(00..))/g, (all, code?: string) => (code ? `\\u${code.toUpperCase()}` : all))
}

/** A value for a message. */
export function showValue(value: Scalar, type: DataType): string {
  if (value === null) return 'NULL'
  const text = textMaker(type)(value)
  return type.kind === 'string' || type.kind === 'binary' || text.length > 100 ? quote(text) : text
}
