import {
  andBits,
  bitmapBytes,
  type Column,
  type DataType,
  type DeltaError,
  formatVariantPath,
  isNested,
  isValid,
  makeColumn,
  parseVariantPath,
  setBit,
  Tag,
  Variant,
  type VariantParts,
} from '@siltlake/core/internal'
import { extractPath, parseJsonColumn, toVariantColumn } from '@siltlake/variant/internal'
import { cast, coerceArgument, constantOf } from '../bind/coerce.ts'
import { type Bound, call, literal } from '../bound.ts'
import { fitsVariant } from '../cast/rules.ts'
import type { Evaluator } from '../evaluate/frame.ts'
import { failure, mismatch } from '../failure.ts'
import { parseTypeOrSchema } from '../syntax/schema.ts'
import { BOOLEAN, sqlTypeName, STRING } from '../types/sql-types.ts'
import { variantSchema } from '../types/variant-schema.ts'
import { type Functions, lenientForm, rewrite, signature, simple } from './definition.ts'

const VARIANT: DataType = { kind: 'variant' }

/** The part at the path, as a variant, and then a cast to the type if one is given. */
function bindGet(name: string, [value, path, type]: readonly Bound[], lenient: boolean): Bound {
  const text = coerceArgument(name, 1, path, STRING)
  const steps = text.op === 'literal' && typeof text.value === 'string' ? parseVariantPath(text.value) : undefined
  const variant = coerceArgument(name, 0, value, VARIANT)
  const args = [variant, steps ? literal(STRING, formatVariantPath(steps)) : text]
  const part = steps?.length === 0 ? variant : call('variant_get', args, VARIANT)
  if (!type) return part
  const ddl = constantOf(name, 'type', type)
  if (typeof ddl !== 'string') throw mismatch(`The type of ${name} must be a string such as 'int'`)
  return cast(part, parseTypeOrSchema(ddl), lenient)
}

/** Applies `compute` to the input, which is null at the rows that are not active. */
function overActive(input: Evaluator, compute: (column: Column) => Column): Evaluator {
  return (frame, active) => {
    const column = input(frame, active)
    return compute({ ...column, validity: andBits(column.validity, active, column.length) })
  }
}

function refuseJson({ message }: DeltaError): never {
  throw failure('MALFORMED_RECORD_IN_PARSING', `${message}; try_parse_json gives null instead`)
}

function variantNulls(column: Column): Column {
  const { values, offsets } = column.children[1]
  const bits = new Uint8Array(bitmapBytes(column.length))
  for (let row = 0; row < column.length; row++)
    if (isValid(column, row) && values[offsets[row]] === Tag.NULL) setBit(bits, row)
  return makeColumn(BOOLEAN, column.length, { values: bits })
}

export const VARIANTS: Functions = {
  variant_get: {
    arity: [2, 3],
    bind: (args, { name }) => bindGet(name, args, false),
    columnar({ args: [, path] }, [input]) {
      if (path.op !== 'literal' || path.value === null) return undefined
      const steps = parseVariantPath(path.value as string)
      return overActive(input, (column) => extractPath(column, steps))
    },
    scalar: () => (parts: VariantParts, path: string) => {
      const part = new Variant(...parts).get(path)
      return part ? [part.metadata, part.value] : null
    },
  },
  try_variant_get: rewrite(2, 3, (args, { name }) => bindGet(name, args, true)),
  ':': rewrite(2, 2, (args) => {
    const { type } = args[0]
    if (type.kind === 'variant') return bindGet(':', args, false)
    throw mismatch(`A path after ':' needs a VARIANT, not ${sqlTypeName(type)}`, 'COLUMN_IS_NOT_VARIANT_TYPE')
  }),
  parse_json: {
    ...signature({ takes: [STRING], gives: VARIANT }),
    columnar: ({ lenient }, [input]) =>
      overActive(input, (json) => parseJsonColumn(json, { rounds: true, onError: lenient ? () => {} : refuseJson })),
  },
  try_parse_json: lenientForm('parse_json', 1),
  is_variant_null: {
    arity: [1, 1],
    bind: ([value], { name }) => call(name, [coerceArgument(name, 0, value, VARIANT)], BOOLEAN, false),
    columnar: (_, [input]) => overActive(input, variantNulls),
  },
  schema_of_variant: simple([VARIANT], STRING, variantSchema),
  to_variant_object: {
    arity: [1, 1],
    bind([value], { name }) {
      if (isNested(value.type) && fitsVariant(value.type, true)) return call(name, [value], VARIANT, value.nullable)
      throw mismatch(`${name} takes a struct, an array or a map with string keys, not ${sqlTypeName(value.type)}`)
    },
    columnar: (_, [input]) => overActive(input, toVariantColumn),
  },
}
