import {
  arrayType,
  checkDepth,
  type DataType,
  field,
  FIELD_KEYS,
  formatPath,
  mapType,
  type StructType,
  structType,
} from '@siltlake/core/internal'
import { Fault, fileError } from './faults.ts'
import type { FileField } from './fields.ts'
import type { ParquetFile } from './file.ts'

/** The file's columns, or those that `keep` picks, in their own Delta types or the narrowest that hold them. */
export function fileSchema(file: ParquetFile, keep: (topLevelName: string) => boolean = () => true): StructType {
  function structOf(members: readonly FileField[], path: readonly string[]): StructType {
    return structType(
      members.map((member) => {
        const { name, id, levels } = member
        const metadata = id === undefined ? {} : { [FIELD_KEYS.parquetId]: id }
        return field(name, typeOf(member, [...path, name]), levels.nullable, metadata)
      }),
    )
  }

  function typeOf(member: FileField, path: readonly string[]): DataType {
    checkDepth(path.length)
    switch (member.kind) {
      case 'leaf': {
        if (member.type.own) return member.type.own
        const fault = new Fault('UNSUPPORTED_TYPE', `Delta has no type for ${member.type.label}`)
        throw fileError(file.source.name, formatPath(path), fault)
      }
      case 'struct':
        return member.isVariant ? { kind: 'variant' } : structOf(member.children, path)
      case 'array': {
        const [element] = member.children
        return arrayType(typeOf(element, [...path, 'element']), element.levels.nullable)
      }
      case 'map': {
        const [key, value] = member.children
        return mapType(typeOf(key, [...path, 'key']), typeOf(value, [...path, 'value']), value.levels.nullable)
      }
    }
  }

  const kept = file.root.children.filter(({ name }) => keep(name))
  return structOf(kept, [])
}
