import { type BucketRows, scatter } from '@siltlake/compute/internal'
import {
  type Batch,
  type Column,
  concatColumns,
  field,
  fieldIndex,
  makeColumn,
  structField,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { type Curve, curveKeys } from './curve.ts'

export interface KeyInput {
  readonly parts: readonly Batch[]
  readonly paths: readonly (readonly string[])[]
  readonly curve: Curve
  readonly splitters: Int32Array
}

const KEY = field('key', { kind: 'integer' }, false)

export function withKeyField({ fields }: StructType): StructType {
  return structType([...fields, KEY])
}

/** Gives rows their place on the curve, as a last column, and deals them into the buckets of the sort. */
export function run({ parts, paths, curve, splitters }: KeyInput): Promise<BucketRows[]> {
  const ordering = paths.map((path) => concatColumns(parts.map((part) => columnAt(part, path))))
  const keys = curveKeys(curve, ordering)
  const schema = withKeyField(parts[0].schema)
  let end = 0
  const keyed = parts.map(({ length, columns }) => {
    const values = keys.subarray(end, (end += length))
    return { schema, length, columns: [...columns, makeColumn(KEY.type, length, { values })] }
  })
  return scatter(keyed, splitters)
}

function columnAt({ schema, length, columns }: Batch, path: readonly string[]): Column {
  return path.reduce(
    (parent, name) => structField(parent, fieldIndex(parent.type as StructType, name)),
    makeColumn(schema, length, { children: columns }),
  )
}
