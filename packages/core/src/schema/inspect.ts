import { DeltaError } from '../errors.ts'
import { didYouMean, quote } from '../text.ts'
import { checkDepth, type DataType, type Field, type StructType } from './types.ts'

/** The type as text, such as `array<struct<id:long>>`. */
export function formatType(type: DataType): string {
  switch (type.kind) {
    case 'decimal':
      return `decimal(${type.precision},${type.scale})`
    case 'array':
      return `array<${formatType(type.elementType)}>`
    case 'map':
      return `map<${formatType(type.keyType)},${formatType(type.valueType)}>`
    case 'struct':
      return `struct<${type.fields.map((f) => `${formatPath([f.name])}:${formatType(f.type)}`).join(',')}>`
    default:
      return type.kind
  }
}

/** A nested column's name as SQL writes it, with backticks where a name needs them. */
export function formatPath(path: readonly string[]): string {
  return path.map((name) => (/^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll('`', '``')}\``)).join('.')
}

/** Equal but for nullability and field metadata. Field names must match exactly. */
export function sameType(a: DataType, b: DataType): boolean {
  return a === b || (a.kind === b.kind && formatType(a) === formatType(b))
}

export function isIntegral(type: DataType): boolean {
  return type.kind === 'byte' || type.kind === 'short' || type.kind === 'integer' || type.kind === 'long'
}

export function isFloating(type: DataType): boolean {
  return type.kind === 'float' || type.kind === 'double'
}

export function isNumeric(type: DataType): boolean {
  return isIntegral(type) || isFloating(type) || type.kind === 'decimal'
}

export function isTimestamp(type: DataType): boolean {
  return type.kind === 'timestamp' || type.kind === 'timestamp_ntz'
}

export function isNested(type: DataType): boolean {
  return type.kind === 'struct' || type.kind === 'array' || type.kind === 'map'
}

export function childTypes(type: DataType): DataType[] {
  if (type.kind === 'struct') return type.fields.map((f) => f.type)
  if (type.kind === 'array') return [type.elementType]
  return type.kind === 'map' ? [type.keyType, type.valueType] : []
}

/** Whether `test` holds for the type or for any type inside it. */
export function someType(type: DataType, test: (type: DataType) => boolean): boolean {
  return test(type) || childTypes(type).some((child) => someType(child, test))
}

/** Whether `test` holds for any struct field at any depth. */
export function someField(type: DataType, test: (field: Field) => boolean): boolean {
  return someType(type, (inner) => inner.kind === 'struct' && inner.fields.some(test))
}

/**
 * Rebuilds every struct field at any depth, parents first. A path steps through arrays and maps as `element`, `key`
 * and `value`.
 */
export function mapFields<T extends DataType>(
  type: T,
  change: (field: Field, path: readonly string[]) => Field,
  path: readonly string[] = [],
): T {
  const inside = (inner: DataType, step: string): DataType => mapFields(inner, change, [...path, step])
  if (type.kind === 'array') return { ...type, elementType: inside(type.elementType, 'element') }
  if (type.kind === 'map') {
    return { ...type, keyType: inside(type.keyType, 'key'), valueType: inside(type.valueType, 'value') }
  }
  if (type.kind !== 'struct') return type
  const fields = type.fields.map((original) => {
    const changed = change(original, [...path, original.name])
    return { ...changed, type: inside(changed.type, original.name) }
  })
  return { ...type, fields }
}

export function sameName(a: string, b: string): boolean {
  return a === b || a.toLowerCase() === b.toLowerCase()
}

/** The position of a field, ignoring case as Delta does; -1 when there is none. */
export function fieldIndex(struct: StructType, name: string): number {
  const exact = struct.fields.findIndex((f) => f.name === name)
  return exact >= 0 ? exact : struct.fields.findIndex((f) => sameName(f.name, name))
}

export function findField(struct: StructType, name: string): Field | undefined {
  return struct.fields[fieldIndex(struct, name)]
}

/** The field of that name, or a `COLUMN_NOT_FOUND` error that suggests the nearest. */
export function requireField(struct: StructType, name: string): Field {
  const found = findField(struct, name)
  if (found) return found
  const names = struct.fields.map((f) => f.name)
  throw new DeltaError('COLUMN_NOT_FOUND', `There is no column ${quote(name)}.${didYouMean(name, names)}`, {
    column: name,
  })
}

/** Refuses names that are equal but for case within one struct, and nesting past the limit. */
export function checkNames(type: DataType, depth = 0): void {
  checkDepth(depth)
  const seen = new Set<string>()
  for (const { name } of type.kind === 'struct' ? type.fields : []) {
    if (seen.has(name.toLowerCase())) {
      throw new DeltaError('INVALID_SCHEMA', `The column ${quote(name)} appears twice; names ignore case`, {
        column: name,
      })
    }
    seen.add(name.toLowerCase())
  }
  for (const child of childTypes(type)) checkNames(child, depth + 1)
}
