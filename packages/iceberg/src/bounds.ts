// https://iceberg.apache.org/spec/#binary-single-value-serialization
import {
  type DataType,
  encodeUtf8,
  type Field,
  isFloating,
  isNested,
  type Scalar,
  type StructType,
  viewOf,
} from '@siltlake/core/internal'
import { type AddFile, fileStatsReader, NAN_AWARE_TAG, type TableLayout } from '@siltlake/log/internal'
import { idOf } from './schema.ts'

type ById<Value> = { key: number; value: Value }[]

export interface ColumnMetrics {
  readonly value_counts?: ById<bigint>
  readonly null_value_counts?: ById<bigint>
  readonly lower_bounds?: ById<Uint8Array>
  readonly upper_bounds?: ById<Uint8Array>
}

const LONE_SURROGATE = /\p{Surrogate}/u

/** Turns the log's statistics of a file into Iceberg's. Null counts are given where they skip files: none, or all. */
export function metricsReader(layout: TableLayout): (file: AddFile, rows: bigint) => ColumnMetrics {
  const leaves = leavesOf(layout.schema, [])
  const statsOf = fileStatsReader(
    layout,
    leaves.map(({ path }) => path),
  )
  return (file, rows) => {
    const metrics: Required<ColumnMetrics> = {
      value_counts: [],
      null_value_counts: [],
      lower_bounds: [],
      upper_bounds: [],
    }
    for (const [index, { min, max, mayHaveNulls, mayHaveValues }] of statsOf(file).entries()) {
      const { field } = leaves[index]
      const key = idOf(field)
      if (!mayHaveNulls || !mayHaveValues) {
        metrics.value_counts.push({ key, value: rows })
        metrics.null_value_counts.push({ key, value: mayHaveNulls ? rows : 0n })
      }
      // Other writers may leave NaN out of a maximum, and an engine takes NaN for the greatest value.
      const hidesNan = isFloating(field.type) && !file.tags?.[NAN_AWARE_TAG]
      const [lower, upper] = [
        toBound(field.type, min, 'lower'),
        hidesNan ? undefined : toBound(field.type, max, 'upper'),
      ]
      if (lower) metrics.lower_bounds.push({ key, value: lower })
      if (upper) metrics.upper_bounds.push({ key, value: upper })
    }
    return metrics
  }
}

function leavesOf({ fields }: StructType, parent: readonly string[]): { field: Field; path: string[] }[] {
  return fields.flatMap((field) => {
    const path = [...parent, field.name]
    if (field.type.kind === 'struct') return leavesOf(field.type, path)
    return isNested(field.type) || field.type.kind === 'variant' ? [] : [{ field, path }]
  })
}

/** Undefined for a value that cannot be a bound. */
export function toBound(type: DataType, value: Scalar | undefined, side: 'lower' | 'upper'): Uint8Array | undefined {
  if (value === undefined || value === null || Number.isNaN(value)) return undefined
  // Iceberg orders -0 before 0, and the log does not tell them apart.
  const number = (value === 0 ? (side === 'lower' ? -0 : 0) : value) as number
  switch (type.kind) {
    case 'boolean':
      return Uint8Array.of(Number(value))
    case 'byte':
    case 'short':
    case 'integer':
    case 'date':
      return filled(4, (view) => view.setInt32(0, number, true))
    case 'long':
    case 'timestamp':
    case 'timestamp_ntz':
      if (BigInt.asIntN(64, value as bigint) !== value) return undefined
      return filled(8, (view) => view.setBigInt64(0, value, true))
    case 'float':
      return filled(4, (view) => view.setFloat32(0, number, true))
    case 'double':
      return filled(8, (view) => view.setFloat64(0, number, true))
    case 'decimal':
      return twosComplement(value as bigint)
    case 'string':
      return LONE_SURROGATE.test(value as string) ? undefined : encodeUtf8(value as string)
    default:
      return value instanceof Uint8Array ? value : undefined
  }
}

function filled(length: number, write: (view: DataView) => void): Uint8Array {
  const bytes = new Uint8Array(length)
  write(viewOf(bytes))
  return bytes
}

/** Big-endian, in as few bytes as hold it. */
function twosComplement(value: bigint): Uint8Array {
  let length = 1
  while (BigInt.asIntN(length * 8, value) !== value) length++
  return Uint8Array.from({ length }, (_, index) => Number(BigInt.asUintN(8, value >> BigInt(8 * (length - 1 - index)))))
}
