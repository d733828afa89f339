import { arrayType, type Field, formatPath, requireField, type StructType } from '@siltlake/core/internal'
import { type Bound, call, literal } from '../bound.ts'
import { mismatch } from '../failure.ts'
import { asStruct, sqlTypeName, STRING } from '../types/sql-types.ts'
import { coerceArgument } from './coerce.ts'

export function columnOf({ name, type, nullable }: Field): Bound {
  return { op: 'column', path: [name], type, nullable }
}

/** `of.name`: a struct's field, that field of each struct in an array, or a map's value. */
export function memberOf(of: Bound, name: string): Bound {
  const { type } = of
  if (type.kind === 'map')
    return call('[]', [of, coerceArgument('[]', 1, literal(STRING, name), type.keyType)], type.valueType)
  const struct = asStruct(type.kind === 'array' ? type.elementType : type)
  if (!struct) {
    const subject = of.op === 'column' ? formatPath(of.path) : 'The value'
    throw mismatch(
      `${subject} is ${sqlTypeName(type)}, which has no field ${formatPath([name])}`,
      'INVALID_EXTRACT_BASE_FIELD_TYPE',
    )
  }
  const member = requireField(struct, name)
  const args = [of, literal(STRING, member.name)]
  if (type.kind === 'array') return call('.', args, arrayType(member.type), of.nullable)
  const nullable = of.nullable || member.nullable
  if (of.op === 'column') return { op: 'column', path: [...of.path, member.name], type: member.type, nullable }
  return call('.', args, member.type, nullable)
}

/** A column, or a field inside one. Names ignore case. */
export function columnRef(schema: StructType, path: readonly string[]): Bound {
  return path.slice(1).reduce(memberOf, columnOf(requireField(schema, path[0] ?? '')))
}
