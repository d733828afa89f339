import { type BucketRows, scatter } from '@siltlake/compute/internal'
import {
  type Batch,
  type Column,
  concatBatches,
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
export function run({ parts, paths, curve, splitters }: KeyInput): BucketRows[] {
  const batch = concatBatches(parts)
  const { schema, length, columns } = batch
  const ordering = paths.map((path) => columnAt(batch, path))
  const keys = makeColumn(KEY.type, length, { values: curveKeys(curve, ordering) })
  return scatter({ schema: withKeyField(schema), length, columns: [...columns, keys] }, splitters)
}

function columnAt({ schema, length, columns }: Batch, path: readonly string[]): Column {
  return path.reduce(
    (parent, name) => structField(parent, fieldIndex(parent.type as StructType, name)),
    makeColumn(schema, length, { children: columns }),
  )
}
