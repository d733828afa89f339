// Spark keeps the lengths of CHAR and VARCHAR in a column's metadata, as the text of the column's whole type, and
// believes that text over the schema. So a change inside such a column has to change the text too.
import {
  childTypes,
  type DataType,
  type Field,
  FIELD_KEYS,
  formatPath,
  mapFields,
  someType,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { sqlTypeName } from '@siltlake/expr/internal'

const QUOTED_NAME = /`[^`]*`/g
const TEXT_TYPE = /(?<=^|[<,:]\s*)(?:string|(?:var)?char\(\d+\))(?=\s*(?:$|[>,]))/g

/** `char(n)` or `varchar(n)`, for a string type that `withLengths` has marked. */
export function declaredAs(type: DataType): string | undefined {
  return 'declaredAs' in type ? (type.declaredAs as string) : undefined
}

/** Moves the lengths from the metadata onto the string types themselves, where they follow any edit. */
export function withLengths(schema: StructType): StructType {
  return mapFields(schema, (f) => {
    const { [FIELD_KEYS.charType]: text, ...metadata } = f.metadata
    if (typeof text !== 'string') return f
    const spellings = text.toLowerCase().replace(QUOTED_NAME, '_').match(TEXT_TYPE) ?? []
    return { ...f, metadata, type: mark(f.type, [...spellings]) }
  })
}

function mark(type: DataType, spellings: string[]): DataType {
  const inside = (inner: DataType): DataType => mark(inner, spellings)
  switch (type.kind) {
    case 'struct':
      return { ...type, fields: type.fields.map((f) => ({ ...f, type: inside(f.type) })) }
    case 'array':
      return { ...type, elementType: inside(type.elementType) }
    case 'map':
      return { ...type, keyType: inside(type.keyType), valueType: inside(type.valueType) }
    case 'string': {
      const spelling = spellings.shift() ?? 'string'
      return spelling === 'string' ? type : Object.assign({ declaredAs: spelling }, type)
    }
    default:
      return type
  }
}

/** Edits a schema in the form that `withLengths` gives. Columns that the edit leaves alone stay exactly as they were. */
export function keepingLengths(schema: StructType, edit: (marked: StructType) => StructType): StructType {
  const marked = withLengths(schema)
  const originals = new Map(marked.fields.map((f, i) => [JSON.stringify(f, withoutBigints), schema.fields[i]]))
  return structType(edit(marked).fields.map((f) => originals.get(JSON.stringify(f, withoutBigints)) ?? withText(f)))
}

function withoutBigints(_: string, value: unknown): unknown {
  return typeof value === 'bigint' ? String(value) : value
}

function withText(field: Field): Field {
  if (!someType(field.type, (type) => declaredAs(type) !== undefined)) return field
  return { ...field, metadata: { ...field.metadata, [FIELD_KEYS.charType]: spell(field.type) } }
}

function spell(type: DataType): string {
  if (type.kind === 'struct')
    return `struct<${type.fields.map((f) => `${formatPath([f.name])}:${spell(f.type)}`).join()}>`
  const parts = childTypes(type)
  return parts.length > 0 ? `${type.kind}<${parts.map(spell).join()}>` : (declaredAs(type) ?? sqlTypeName(type))
}
