// https://github.com/apache/parquet-format/blob/master/VariantShredding.md
import {
  arrayType,
  compareScalars,
  type DataType,
  DeltaError,
  type Field,
  field,
  formatType,
  quote,
  type StructType,
  structType,
} from '@siltlake/core/internal'

/**
 * The parts of a variant that get columns of their own: a struct stands for an object, an array for an array, and
 * `variant` for a part that stays encoded. Keys match by case.
 */
export type Shredding = DataType

export const METADATA = 'metadata'
export const VALUE = 'value'
export const TYPED_VALUE = 'typed_value'

/** On a `typed_value` field of a type that Delta lacks, held as `long` or `binary`: the first byte of its variants. */
export const TAG_KEY = 'siltlake.variant.tag'

/** Of files that are written. Each level takes two of a type's. */
export const MAX_SHREDDING_DEPTH = 32

/** After this many rows, buffers are sized for the rest. */
export const FORECAST_ROWS = 512

const BINARY: DataType = { kind: 'binary' }

/** The struct in which a variant column is stored. */
export function shreddedType(shredding: Shredding): StructType {
  return structType([field(METADATA, BINARY, false), ...groupType(shredding).fields])
}

/** The `value` and `typed_value` of one part. */
export function groupType(shredding: Shredding): StructType {
  const typed = shredding.kind === 'variant' ? [] : [field(TYPED_VALUE, typedType(shredding))]
  return structType([field(VALUE, BINARY), ...typed])
}

function typedType(shredding: Shredding): DataType {
  if (shredding.kind === 'array') return arrayType(groupType(shredding.elementType), false)
  if (shredding.kind !== 'struct') return shredding
  return structType(inKeyOrder(shredding.fields).map(({ name, type }) => field(name, groupType(type), false)))
}

/** The order in which objects list their members. */
export function inKeyOrder<T extends Pick<Field, 'name'>>(fields: readonly T[]): T[] {
  return fields.toSorted((a, b) => compareScalars(a.name, b.name))
}

/** Refuses a type that does not say how to shred. */
export function checkShredding(shredding: Shredding, depth = 0): void {
  const refuse = (reason: string): never => {
    throw new DeltaError('INVALID_SCHEMA', `A VARIANT cannot be shredded as ${formatType(shredding)}: ${reason}`)
  }
  if (depth > MAX_SHREDDING_DEPTH) refuse(`it lies over ${MAX_SHREDDING_DEPTH} deep`)
  if (shredding.kind === 'map') refuse('name the keys in a struct')
  if (shredding.kind === 'void') refuse('give a type that has values')
  if (shredding.kind === 'array') checkShredding(shredding.elementType, depth + 1)
  if (shredding.kind !== 'struct') return
  if (shredding.fields.length === 0) refuse('a struct needs a field')
  const names = new Set<string>()
  for (const { name, type } of shredding.fields) {
    if (names.has(name)) refuse(`it has the key ${quote(name)} twice`)
    names.add(name)
    checkShredding(type, depth + 1)
  }
}
