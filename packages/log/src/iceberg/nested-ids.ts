import {
  type DataType,
  type Field,
  FIELD_KEYS,
  isJsonObject,
  mapFields,
  type StructType,
} from '@siltlake/core/internal'

/** The ids of the elements, keys and values inside one field, by paths such as `value.element`. */
export type NestedIds = Readonly<Record<string, number>>

export function nestedIdsOf({ metadata }: Field): NestedIds {
  const [stored, physicalName] = [metadata[FIELD_KEYS.nestedIds], metadata[FIELD_KEYS.physicalName]]
  if (!isJsonObject(stored) || typeof physicalName !== 'string') return {}
  const own = Object.entries(stored).filter(([key, id]) => key.startsWith(`${physicalName}.`) && Number.isInteger(id))
  return Object.fromEntries(own.map(([key, id]) => [key.slice(physicalName.length + 1), id as number]))
}

/** Gives an id to each element, key and value of a mapped schema that has none here or in `before`. */
export function withNestedIds(schema: StructType, before: StructType | undefined, nextId: () => number): StructType {
  const earlier = new Map<unknown, NestedIds>()
  if (before) mapFields(before, (f) => (earlier.set(f.metadata[FIELD_KEYS.columnId], nestedIdsOf(f)), f))
  return mapFields(schema, (f) => {
    const [paths, own] = [nestedPaths(f.type), nestedIdsOf(f)]
    if (paths.every((path) => path in own)) return f
    const known = { ...earlier.get(f.metadata[FIELD_KEYS.columnId]), ...own }
    const physicalName = f.metadata[FIELD_KEYS.physicalName] as string
    const ids = Object.fromEntries(paths.map((path) => [`${physicalName}.${path}`, known[path] ?? nextId()]))
    return { ...f, metadata: { ...f.metadata, [FIELD_KEYS.nestedIds]: ids } }
  })
}

/** The steps into an array or a map, each with the type that it leads to. */
export function nestedSteps(type: DataType): [step: string, type: DataType][] {
  if (type.kind === 'array') return [['element', type.elementType]]
  if (type.kind !== 'map') return []
  return [
    ['key', type.keyType],
    ['value', type.valueType],
  ]
}

function nestedPaths(type: DataType): string[] {
  return nestedSteps(type).flatMap(([step, inner]) => [step, ...nestedPaths(inner).map((rest) => `${step}.${rest}`)])
}
