import {
  arrayType,
  type DataType,
  field,
  type Field,
  findField,
  mapType,
  MAX_PRECISION,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { isWidening, type TypeChange, withTypeChanges } from '@siltlake/log/internal'

export interface MergePolicy {
  /** The table has type widening on, so a column follows wider data, and records that it has. */
  readonly widen: boolean
}

const SMALL_INTEGERS = ['byte', 'short', 'integer']

/** The data's schema as a table gets it: nullable throughout, with none of its source's metadata. */
export function asNewColumns<T extends DataType>(type: T): T
export function asNewColumns(type: DataType): DataType {
  if (type.kind === 'struct') return structType(type.fields.map((f) => field(f.name, asNewColumns(f.type))))
  if (type.kind === 'array') return arrayType(asNewColumns(type.elementType))
  return type.kind === 'map' ? mapType(asNewColumns(type.keyType), asNewColumns(type.valueType)) : type
}

/**
 * Adds the fields that `existing` lacks, at any depth and last. Names match ignoring case, and what exists keeps its
 * spelling, nullability and metadata. A type that cannot follow the data stays, and then each value must fit it.
 */
export function mergeSchemas(existing: StructType, incoming: StructType, policy: MergePolicy): StructType {
  const merged = existing.fields.map((own): Field => {
    const other = findField(incoming, own.name)
    if (!other) return own
    const changes: TypeChange[] = []
    const type = mergeTypes(own.type, other.type, policy, [], changes)
    return withTypeChanges({ ...own, type }, changes)
  })
  const added = incoming.fields.filter(({ name }) => !findField(existing, name))
  return { ...existing, fields: [...merged, ...asNewColumns(structType(added)).fields] }
}

function mergeTypes(
  from: DataType,
  to: DataType,
  policy: MergePolicy,
  fieldPath: readonly string[],
  changes: TypeChange[],
): DataType {
  const inside = (a: DataType, b: DataType, step: string): DataType =>
    mergeTypes(a, b, policy, [...fieldPath, step], changes)
  if (from.kind === 'void') return asNewColumns(to)
  if (from.kind === 'struct' && to.kind === 'struct') return mergeSchemas(from, to, policy)
  if (from.kind === 'array' && to.kind === 'array')
    return { ...from, elementType: inside(from.elementType, to.elementType, 'element') }
  if (from.kind === 'map' && to.kind === 'map') {
    return {
      ...from,
      keyType: inside(from.keyType, to.keyType, 'key'),
      valueType: inside(from.valueType, to.valueType, 'value'),
    }
  }
  const wider = policy.widen ? (widerDecimal(from, to) ?? to) : to
  if (!isWidening(from, wider)) return from
  if (policy.widen) changes.push({ from, to: wider, fieldPath })
  // Parquet stores these three alike, so they need no feature.
  return policy.widen || SMALL_INTEGERS.includes(to.kind) ? wider : from
}

/** The decimal that holds every value of two others, if there is one. */
function widerDecimal(a: DataType, b: DataType): DataType | undefined {
  if (a.kind !== 'decimal' || b.kind !== 'decimal') return undefined
  const scale = Math.max(a.scale, b.scale)
  const precision = Math.max(a.precision - a.scale, b.precision - b.scale) + scale
  return precision <= MAX_PRECISION ? { kind: 'decimal', precision, scale } : undefined
}
