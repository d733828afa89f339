import {
  compareStrings,
  type DecimalType,
  foldVariant,
  formatPath,
  MAX_PRECISION,
  type VariantParts,
  type VariantPrimitive,
} from '@siltlake/core/internal'
import { withoutTrailingZeros } from '../cast/to-text.ts'
import { magnitude } from './numeric.ts'

/** A type by its name, a decimal, an array of one type, or an object. */
type Shape = string | DecimalType | [Shape] | Map<string, Shape>

const NAMES: Partial<Record<string, string>> = {
  null: 'VOID',
  byte: 'BIGINT',
  short: 'BIGINT',
  integer: 'BIGINT',
  long: 'BIGINT',
}
/** Within each list, two types merge into the later one. */
const WIDENINGS = [
  ['BIGINT', 'FLOAT', 'DOUBLE'],
  ['DATE', 'TIMESTAMP_NTZ', 'TIMESTAMP'],
]

/** What Spark's `schema_of_variant` gives. */
export function variantSchema(parts: VariantParts): string {
  return format(
    foldVariant<Shape>(parts, {
      primitive: shapeOf,
      array: (items) => [items.reduce(merge, 'VOID')],
      object: (members) => new Map(members),
    }),
  )
}

function shapeOf(primitive: VariantPrimitive): Shape {
  if (primitive.kind !== 'decimal') return NAMES[primitive.kind] ?? primitive.kind.toUpperCase()
  const { value, scale } = withoutTrailingZeros(primitive)
  return { kind: 'decimal', precision: Math.max(scale, String(magnitude(value)).length), scale }
}

function asDecimal(shape: Shape): DecimalType | undefined {
  if (shape === 'BIGINT') return { kind: 'decimal', precision: 20, scale: 0 }
  return typeof shape === 'object' && 'kind' in shape ? shape : undefined
}

function merge(a: Shape, b: Shape): Shape {
  if (a === b || b === 'VOID') return a
  if (a === 'VOID') return b
  if (Array.isArray(a) && Array.isArray(b)) return [merge(a[0], b[0])]
  if (a instanceof Map && b instanceof Map) {
    for (const [key, shape] of b) a.set(key, merge(a.get(key) ?? 'VOID', shape))
    return a
  }
  const [x, y] = [asDecimal(a), asDecimal(b)]
  if (x && y) {
    const scale = Math.max(x.scale, y.scale)
    const precision = scale + Math.max(x.precision - x.scale, y.precision - y.scale)
    return precision > MAX_PRECISION ? 'DOUBLE' : { kind: 'decimal', precision, scale }
  }
  const widening = WIDENINGS.find((names) => names.includes(a as string) && names.includes(b as string))
  if (widening) return widening.findLast((name) => name === a || name === b) as string
  return (x ?? y) && [a, b].some((shape) => shape === 'FLOAT' || shape === 'DOUBLE') ? 'DOUBLE' : 'VARIANT'
}

function format(shape: Shape): string {
  if (typeof shape === 'string') return shape
  if (Array.isArray(shape)) return `ARRAY<${format(shape[0])}>`
  if (!(shape instanceof Map)) return `DECIMAL(${shape.precision},${shape.scale})`
  const members = [...shape].sort(([a], [b]) => compareStrings(a, b))
  return `OBJECT<${members.map(([key, inner]) => `${formatPath([key])}: ${format(inner)}`).join(', ')}>`
}
