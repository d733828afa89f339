import {
  checkDepth,
  type DataType,
  DeltaError,
  type Field,
  field,
  FIELD_KEYS,
  formatPath,
  formatType,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type StructType,
} from '@siltlake/core/internal'
import { METADATA, TYPED_VALUE, VALUE } from '@siltlake/variant/internal'

/** A field, an array's element, or a map's key or value, as a file stores it. */
export interface SchemaNode {
  readonly name: string
  readonly type: DataType
  readonly optional: boolean
  readonly fieldId?: number
  /** Field names, with `element`, `key` and `value` as the steps into arrays and maps. */
  readonly path: readonly string[]
  /** `path` with the names of the repeated groups. */
  readonly storedPath: readonly string[]
  /** The definition level at which this node has a value. */
  readonly definition: number
  /** How many arrays and maps lie above it. */
  readonly repetition: number
  /** For an array or a map, the name of the repeated group around its children. */
  readonly repeatedGroup?: string
  /** In the order of a `Column`'s children. */
  readonly children: readonly SchemaNode[]
  /** Whether the order of its values means nothing, as for the two halves of a variant. */
  readonly unordered: boolean
  /** Whether it is a variant, whole or shredded. */
  readonly isVariant: boolean
}

export interface SchemaTree {
  readonly fields: readonly SchemaNode[]
  /** Equal for two schemas when a row group of one can go into a file of the other. */
  readonly signature: string
}

type Parent = Pick<
  SchemaNode,
  'type' | 'path' | 'storedPath' | 'definition' | 'repetition' | 'repeatedGroup' | 'isVariant'
>

const trees = new WeakMap<StructType, SchemaTree>()

export function schemaTree(schema: StructType): SchemaTree {
  let tree = trees.get(schema)
  if (!tree) {
    const fields = childrenOf({
      type: schema,
      path: [],
      storedPath: [],
      definition: 0,
      repetition: 0,
      isVariant: false,
    })
    trees.set(schema, (tree = { fields, signature: fields.map(signatureOf).join(', ') }))
  }
  return tree
}

function childrenOf(parent: Parent, nestedIds?: JsonValue): SchemaNode[] {
  const { type, path, repeatedGroup } = parent
  if (type.kind === 'struct' && type.fields.length === 0) throw noFields(path)
  checkDepth(path.length)
  const repeated = repeatedGroup === undefined ? [] : [repeatedGroup]
  return membersOf(type).map((plain) => {
    const member = repeatedGroup !== undefined && isJsonObject(nestedIds) ? withIds(plain, nestedIds) : plain
    const { kind } = member.type
    const node = {
      name: member.name,
      type: member.type,
      optional: member.nullable,
      fieldId: fieldIdOf(member, path),
      path: [...path, member.name],
      storedPath: [...parent.storedPath, ...repeated, member.name],
      definition: parent.definition + repeated.length + Number(member.nullable),
      repetition: parent.repetition + repeated.length,
      repeatedGroup: kind === 'array' ? 'list' : kind === 'map' ? 'key_value' : undefined,
      unordered: parent.isVariant && member.name !== TYPED_VALUE,
      isVariant: kind === 'variant' || FIELD_KEYS.shreddedVariant in member.metadata,
    }
    const children = type.kind === 'variant' ? [] : childrenOf(node, member.metadata[FIELD_KEYS.parquetNestedIds])
    return { ...node, children }
  })
}

/** An element, key or value, with its own id and those of what lies inside it. */
function withIds(member: Field, ids: JsonObject): Field {
  const prefix = `${member.name}.`
  const inner = Object.entries(ids).filter(([path]) => path.startsWith(prefix))
  const nested = Object.fromEntries(inner.map(([path, id]) => [path.slice(prefix.length), id]))
  return { ...member, metadata: { [FIELD_KEYS.parquetId]: ids[member.name], [FIELD_KEYS.parquetNestedIds]: nested } }
}

function membersOf(type: DataType): readonly Field[] {
  switch (type.kind) {
    case 'struct':
      return type.fields
    case 'array':
      return [field('element', type.elementType, type.containsNull)]
    case 'map':
      return [field('key', type.keyType, false), field('value', type.valueType, type.valueContainsNull)]
    case 'variant':
      return [METADATA, VALUE].map((name) => field(name, { kind: 'binary' }, false))
    default:
      return []
  }
}

function fieldIdOf({ name, metadata }: Field, parent: readonly string[]): number | undefined {
  const id = metadata[FIELD_KEYS.parquetId]
  if (id === undefined || (typeof id === 'number' && id === (id | 0))) return id
  const column = formatPath([...parent, name])
  throw new DeltaError('INVALID_SCHEMA', `The field id of the column ${column} is not a 32-bit integer`, { column })
}

function signatureOf({ name, type, optional, children }: SchemaNode): string {
  const shape = children.length > 0 ? `${type.kind}<${children.map(signatureOf).join(', ')}>` : formatType(type)
  return `${formatPath([name])} ${shape}${optional ? '' : ' not null'}`
}

function noFields(path: readonly string[]): DeltaError {
  if (path.length === 0) return new DeltaError('INVALID_SCHEMA', 'A Parquet file needs at least one column')
  const column = formatPath(path)
  const message = `The column ${column} is a struct with no fields, which Parquet cannot store`
  return new DeltaError('UNSUPPORTED_TYPE', message, { column })
}
