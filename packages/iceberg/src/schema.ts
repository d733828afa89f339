// https://iceberg.apache.org/spec/#appendix-c-json-serialization
import { type DataType, DeltaError, type Field, FIELD_KEYS, quote, type StructType } from '@siltlake/core/internal'
import { type NestedIds, nestedIdsOf, type TableLayout } from '@siltlake/log/internal'

export type IcebergType =
  | string
  | IcebergStruct
  | { type: 'list'; 'element-id': number; element: IcebergType; 'element-required': boolean }
  | {
      type: 'map'
      'key-id': number
      key: IcebergType
      'value-id': number
      value: IcebergType
      'value-required': boolean
    }

export interface IcebergStruct {
  type: 'struct'
  fields: { id: number; name: string; required: boolean; type: IcebergType; doc?: string }[]
}

export interface PartitionField {
  name: string
  transform: 'identity'
  'source-id': number
  'field-id': number
}

export const FIRST_PARTITION_ID = 1000
const TYPE_NAMES: Partial<Record<DataType['kind'], string>> = {
  byte: 'int',
  short: 'int',
  integer: 'int',
  timestamp: 'timestamptz',
  timestamp_ntz: 'timestamp',
}

/** Iceberg's field ids are those of Delta's column mapping. */
export function idOf(field: Field): number {
  return requireId(field.metadata[FIELD_KEYS.columnId], field)
}

function requireId(id: unknown, { name }: Field): number {
  if (typeof id === 'number') return id
  throw new DeltaError('CORRUPT_LOG', `The column ${quote(name)} lacks a field id that Iceberg needs`, { column: name })
}

export function toIcebergStruct({ fields }: StructType): IcebergStruct {
  return {
    type: 'struct',
    fields: fields.map((field) => {
      const comment = field.metadata[FIELD_KEYS.comment]
      const type = toIcebergType(field.type, field, nestedIdsOf(field), '')
      const doc = typeof comment === 'string' ? comment : undefined
      return { id: idOf(field), name: field.name, required: !field.nullable, type, doc }
    }),
  }
}

function toIcebergType(type: DataType, owner: Field, ids: NestedIds, prefix: string): IcebergType {
  const id = (step: string): number => requireId(ids[prefix + step], owner)
  const inner = (step: string, of: DataType): IcebergType => toIcebergType(of, owner, ids, `${prefix}${step}.`)
  switch (type.kind) {
    case 'struct':
      return toIcebergStruct(type)
    case 'array':
      return {
        type: 'list',
        'element-id': id('element'),
        element: inner('element', type.elementType),
        'element-required': !type.containsNull,
      }
    case 'map':
      return {
        type: 'map',
        'key-id': id('key'),
        key: inner('key', type.keyType),
        'value-id': id('value'),
        value: inner('value', type.valueType),
        'value-required': !type.valueContainsNull,
      }
    case 'decimal':
      return `decimal(${type.precision}, ${type.scale})`
    default:
      return TYPE_NAMES[type.kind] ?? type.kind
  }
}

/** The type of each id in a schema, with `struct`, `list` or `map` for a nested one. */
export function typesById(type: IcebergType, found = new Map<number, string>()): Map<number, string> {
  for (const [id, inner] of membersOf(type))
    typesById(inner, found.set(id, typeof inner === 'string' ? inner : inner.type))
  return found
}

function membersOf(type: IcebergType): [id: number, type: IcebergType][] {
  if (typeof type === 'string') return []
  if (type.type === 'struct') return type.fields.map((field) => [field.id, field.type])
  if (type.type === 'list') return [[type['element-id'], type.element]]
  return [
    [type['key-id'], type.key],
    [type['value-id'], type.value],
  ]
}

/**
 * The partition columns that Iceberg is told of. A decimal would need Avro's `fixed`, which the library lacks; its
 * values are in the data files, and its bounds skip the same files.
 */
export function partitionSources({ partitionFields }: TableLayout): Field[] {
  return partitionFields.filter(({ type }) => type.kind !== 'decimal')
}

export function partitionSpec(layout: TableLayout): PartitionField[] {
  return partitionSources(layout).map((field, index) => ({
    name: field.name,
    transform: 'identity',
    'source-id': idOf(field),
    'field-id': FIRST_PARTITION_ID + index,
  }))
}
