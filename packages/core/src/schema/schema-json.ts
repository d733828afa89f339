import { DeltaError } from '../errors.ts'
import { isJsonObject, type JsonValue, parseJson, stringifyJson } from '../json.ts'
import { quote } from '../text.ts'
import {
  arrayType,
  checkDepth,
  type DataType,
  decimalType,
  field,
  type Field,
  mapType,
  SIMPLE_KINDS,
  structType,
  type StructType,
} from './types.ts'

/** Spark's user-defined types read as their storage type, and are written back as they came. */
type Annotated = DataType & { readonly userDefined?: JsonValue }

/** Parses a log's `schemaString`. */
export function schemaFromJson(text: string): StructType {
  let json: JsonValue
  try {
    json = parseJson(text)
  } catch (cause) {
    throw new DeltaError('INVALID_SCHEMA', `The schema is not JSON: ${quote(String(text))}`, { cause })
  }
  const type = typeFromJson(json)
  if (type.kind !== 'struct') throw new DeltaError('INVALID_SCHEMA', `The schema is not a struct: ${quote(text)}`)
  return type
}

export function schemaToJson(schema: StructType): string {
  return stringifyJson(typeToJson(schema))
}

export function typeFromJson(json: JsonValue | undefined, depth = 0): DataType {
  checkDepth(depth)
  if (typeof json === 'string') return namedType(json)
  const inner = (child: JsonValue | undefined): DataType => typeFromJson(child, depth + 1)
  if (isJsonObject(json)) {
    if (json.type === 'array') return arrayType(inner(json.elementType), json.containsNull !== false)
    if (json.type === 'map')
      return mapType(inner(json.keyType), inner(json.valueType), json.valueContainsNull !== false)
    if (json.type === 'udt') return { ...inner(json.sqlType), userDefined: json } as Annotated
    if (json.type === 'struct' && Array.isArray(json.fields)) {
      return structType(json.fields.map((member: JsonValue) => fieldFromJson(member, depth + 1)))
    }
  }
  throw new DeltaError('INVALID_SCHEMA', `The schema holds something that is not a type: ${quote(stringifyJson(json))}`)
}

function fieldFromJson(json: JsonValue, depth: number): Field {
  if (!isJsonObject(json) || typeof json.name !== 'string') {
    throw new DeltaError('INVALID_SCHEMA', `The schema holds a field with no name: ${quote(stringifyJson(json))}`)
  }
  const metadata = isJsonObject(json.metadata) ? json.metadata : {}
  return field(json.name, typeFromJson(json.type, depth), json.nullable !== false, metadata)
}

function namedType(name: string): DataType {
  const kind = SIMPLE_KINDS.find((known) => known === name)
  if (kind) return { kind }
  if (name === 'null') return { kind: 'void' }
  if (name === 'decimal') return decimalType(10, 0)
  const decimal = /^decimal\(\s*(\d+)\s*,\s*(\d+)\s*\)$/.exec(name)
  if (decimal) return decimalType(Number(decimal[1]), Number(decimal[2]))
  throw new DeltaError('UNSUPPORTED_TYPE', `The type ${quote(name)} is not supported`, { value: name })
}

export function typeToJson(type: DataType): JsonValue {
  const { userDefined } = type as Annotated
  if (userDefined) return userDefined
  switch (type.kind) {
    case 'decimal':
      return `decimal(${type.precision},${type.scale})`
    case 'array':
      return { type: 'array', elementType: typeToJson(type.elementType), containsNull: type.containsNull }
    case 'map': {
      const { keyType, valueType, valueContainsNull } = type
      return { type: 'map', keyType: typeToJson(keyType), valueType: typeToJson(valueType), valueContainsNull }
    }
    case 'struct':
      return {
        type: 'struct',
        fields: type.fields.map((f) => ({
          name: f.name,
          type: typeToJson(f.type),
          nullable: f.nullable,
          metadata: f.metadata,
        })),
      }
    default:
      return type.kind
  }
}
