// https://github.com/apache/parquet-format/blob/master/LogicalTypes.md#nested-types
import { ConvertedType, LogicalType } from '../format.ts'
import { type LeafType, leafType } from './leaf-type.ts'
import type { SchemaNode } from './schema-tree.ts'

/** How a field's rows show in the levels of any leaf under it. */
export interface Levels {
  /** An entry starts one of the field's rows when its definition is at least this, and its repetition at most the next. */
  readonly slotDefinition: number
  readonly slotRepetition: number
  /** The row is not null from this definition on. A list has an element from the next. */
  readonly definition: number
  readonly nullable: boolean
}

interface Common {
  readonly name: string
  readonly id: number | undefined
  readonly levels: Levels
}

export interface FileLeaf extends Common {
  readonly kind: 'leaf'
  readonly index: number
  readonly type: LeafType
}

export interface FileStruct extends Common {
  readonly kind: 'struct'
  readonly isVariant: boolean
  readonly children: readonly FileField[]
}

/** An array has one child, its elements, and a map two. */
export interface FileList extends Common {
  readonly kind: 'array' | 'map'
  readonly children: readonly FileField[]
}

/** A field as its writer meant it, whichever of the layouts of lists and maps it has. */
export type FileField = FileLeaf | FileStruct | FileList

export function readFields(root: SchemaNode): FileStruct {
  return readStruct(root, root, describe(root, root))
}

export function firstLeaf(field: FileField): FileLeaf | undefined {
  if (field.kind === 'leaf') return field
  for (const child of field.children) {
    const leaf = firstLeaf(child)
    if (leaf) return leaf
  }
  return undefined
}

/** `slot` is the nearest repeated node, which may be this one: then the field is a list's element. */
function readField(node: SchemaNode, slot: SchemaNode): FileField {
  const common = describe(node, slot)
  if (node.repeated && node !== slot) {
    const levels = { ...common.levels, definition: node.definition - 1 }
    return { ...common, levels, kind: 'array', children: [readField(node, node)] }
  }
  if (node.leafIndex !== undefined)
    return { kind: 'leaf', index: node.leafIndex, type: leafType(node.element), ...common }

  const logical = node.element.struct(10)?.member
  const converted = node.element.number(6)
  const [inner] = node.children
  if (node.children.length === 1 && inner.repeated) {
    const members = (): FileField[] => inner.children.map((child) => readField(child, inner))
    if (logical === LogicalType.LIST || converted === ConvertedType.LIST) {
      return { ...common, kind: 'array', children: isElement(inner, node) ? [readField(inner, inner)] : members() }
    }
    if (logical === LogicalType.MAP || converted === ConvertedType.MAP || converted === ConvertedType.MAP_KEY_VALUE) {
      if (inner.children.length === 2) return { ...common, kind: 'map', children: members() }
      // A map with no values is a list of its keys.
      if (inner.children.length === 1) return { ...common, kind: 'array', children: members() }
    }
  }
  return readStruct(node, slot, common)
}

function readStruct(node: SchemaNode, slot: SchemaNode, common: Common): FileStruct {
  const isVariant = node.element.struct(10)?.member === LogicalType.VARIANT
  return { ...common, kind: 'struct', isVariant, children: node.children.map((child) => readField(child, slot)) }
}

/** In the legacy layouts the repeated node is the element itself, not a wrapper around it. */
function isElement({ children, name }: SchemaNode, list: SchemaNode): boolean {
  return children.length !== 1 || children[0].repeated || name === 'array' || name === `${list.name}_tuple`
}

function describe({ name, element, definition, optional }: SchemaNode, slot: SchemaNode): Common {
  const levels = { slotDefinition: slot.definition, slotRepetition: slot.repetition, definition, nullable: optional }
  return { name, id: element.number(9), levels }
}
