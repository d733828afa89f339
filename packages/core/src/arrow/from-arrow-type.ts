import { DeltaError } from '../errors.ts'
import { formatPath } from '../schema/inspect.ts'
import {
  arrayType,
  checkDepth,
  type DataType,
  decimalType,
  field,
  mapType,
  MAX_PRECISION,
  structType,
  type StructType,
} from '../schema/types.ts'
import {
  type ArrowBatchLike,
  type ArrowField,
  type ArrowType,
  EXTENSION_KEY,
  TYPE_ID,
  VARIANT_EXTENSION,
} from './arrow-shapes.ts'

type Path = readonly string[]

/** Each Arrow type as its own Delta type, or the narrowest that holds it. */
export function schemaFromArrow(schema: ArrowBatchLike['schema']): StructType {
  return fromFields(schema.fields as readonly ArrowField[], [])
}

function fromFields(fields: readonly ArrowField[], path: Path): StructType {
  return structType(
    fields.map((f) => {
      // The format lets a field go without a name, whatever apache-arrow's types say.
      const name = f.name ?? ''
      return field(name, fromField(f, [...path, name]), f.nullable)
    }),
  )
}

function fromField({ type, metadata }: ArrowField, path: Path): DataType {
  if (metadata?.get(EXTENSION_KEY) !== VARIANT_EXTENSION) return fromType(type, path)
  const names = type.children?.map((child) => child.name).sort()
  if (names?.join() === 'metadata,value') return { kind: 'variant' }
  throw unsupported('a shredded VARIANT', path)
}

function fromType(type: ArrowType, path: Path): DataType {
  checkDepth(path.length)
  const children = type.children ?? []
  switch (type.typeId) {
    case TYPE_ID.dictionary:
      return fromType(type.dictionary as ArrowType, path)
    case TYPE_ID.null:
      return { kind: 'void' }
    case TYPE_ID.bool:
      return { kind: 'boolean' }
    case TYPE_ID.int: {
      const bits = (type.bitWidth as number) * (type.isSigned ? 1 : 2)
      return bits > 64
        ? decimalType(20, 0)
        : { kind: bits === 8 ? 'byte' : bits === 16 ? 'short' : bits === 32 ? 'integer' : 'long' }
    }
    case TYPE_ID.float:
      return { kind: type.precision === 2 ? 'double' : 'float' }
    case TYPE_ID.decimal: {
      const { precision = 0, scale = 0 } = type
      if (scale < 0 || Math.max(precision, scale) > MAX_PRECISION) break
      return decimalType(Math.max(precision, scale), scale)
    }
    case TYPE_ID.date:
      return { kind: 'date' }
    case TYPE_ID.timestamp:
      return { kind: type.timezone ? 'timestamp' : 'timestamp_ntz' }
    case TYPE_ID.utf8:
    case TYPE_ID.largeUtf8:
    case TYPE_ID.utf8View:
      return { kind: 'string' }
    case TYPE_ID.binary:
    case TYPE_ID.largeBinary:
    case TYPE_ID.binaryView:
    case TYPE_ID.fixedSizeBinary:
      return { kind: 'binary' }
    case TYPE_ID.list:
    case TYPE_ID.largeList:
    case TYPE_ID.fixedSizeList:
      return arrayType(fromField(children[0], [...path, 'element']), children[0].nullable)
    case TYPE_ID.map: {
      const [key, value] = children[0].type.children as readonly ArrowField[]
      return mapType(fromField(key, [...path, 'key']), fromField(value, [...path, 'value']), value.nullable)
    }
    case TYPE_ID.struct:
      return fromFields(children, path)
  }
  throw unsupported(`the Arrow type ${type.toString()}`, path)
}

function unsupported(what: string, path: Path): DeltaError {
  const column = formatPath(path)
  return new DeltaError('UNSUPPORTED_TYPE', `The column ${column} has ${what}, which no Delta type holds`, { column })
}
