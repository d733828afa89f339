import {
  andBits,
  type Batch,
  type Bitmap,
  type Column,
  constantColumn,
  countBits,
  type Field,
  filterBatch,
  isValid,
  makeColumn,
  retype,
  type Scalar,
  setBit,
  setPositions,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { type Bound, evaluate, matchingRows } from '@siltlake/expr/internal'
import { decodeRowGroup } from '@siltlake/parquet-io/internal'
import type { RowGroupParts } from './cached-columns.ts'
import type { DataFile } from './open-file.ts'

/** A column that is the same in every row of a file. */
export interface Constant {
  readonly field: Field
  readonly value: Scalar
}

/** What fills the nulls of the two last data columns, which hold row ids and row commit versions. */
export interface RowDefaults {
  readonly firstRowId: bigint | undefined
  readonly commitVersion: bigint | undefined
}

export type RowOrigin = Pick<DataFile, 'baseRowId' | 'defaultRowCommitVersion'>

/** For the rows of a file from `firstRow` on. */
export function rowDefaultsOf(
  { baseRowId, defaultRowCommitVersion: version }: RowOrigin,
  firstRow: number,
): RowDefaults {
  return {
    firstRowId: baseRowId === undefined ? undefined : baseRowId + BigInt(firstRow),
    commitVersion: version === undefined ? undefined : BigInt(version),
  }
}

export interface ReadInput {
  readonly parts: RowGroupParts
  /** Their columns, by the names that users see. */
  readonly dataSchema: StructType
  readonly constants: readonly Constant[]
  readonly rowDefaults?: RowDefaults
  /** The rows of the row group to read; null for all. */
  readonly live: Bitmap | null
  readonly predicate?: Bound
  /** The columns that `output` needs, so that those of the predicate alone are not filtered. */
  readonly keep: readonly string[]
  readonly output: readonly Bound[]
  readonly outputSchema: StructType
  readonly wantsPositions: boolean
}

export interface ReadOutput {
  readonly batch: Batch
  /** Where each row lies in the row group. Absent if not wanted, or if every row is there. */
  readonly positions?: Int32Array
}

/** Decodes, masks, filters and projects one row group. */
export async function run(input: ReadInput): Promise<ReadOutput> {
  const { dataSchema, constants, rowDefaults, live, predicate, keep, output, outputSchema } = input
  const { decoded, fetched } = input.parts
  const { length, columns: rest } = await decodeRowGroup(fetched)
  let next = 0
  const columns = dataSchema.fields.map(({ type }, index) => retype(decoded.at(index) ?? rest[next++], type))
  if (rowDefaults) {
    const [ids, versions] = columns.splice(-2)
    columns.push(fillNulls(ids, rowDefaults.firstRowId, 1n), fillNulls(versions, rowDefaults.commitVersion, 0n))
  }
  const all: Batch = {
    schema: structType([...dataSchema.fields, ...constants.map(({ field }) => field)]),
    length,
    columns: [...columns, ...constants.map(({ field, value }) => constantColumn(field.type, value, length))],
  }

  const selected = predicate ? selectRows(predicate, all, live) : live
  const kept = all.schema.fields.flatMap(({ name }, index) => (keep.includes(name) ? [index] : []))
  const needed = {
    schema: structType(kept.map((i) => all.schema.fields[i])),
    length,
    columns: kept.map((i) => all.columns[i]),
  }
  const rows = selected ? filterBatch(needed, selected) : needed
  const batch = { schema: outputSchema, length: rows.length, columns: output.map((expr) => evaluate(expr, rows)) }
  return {
    batch,
    positions: input.wantsPositions && selected && rows.length < length ? setPositions(selected, length) : undefined,
  }
}

function selectRows(predicate: Bound, batch: Batch, live: Bitmap | null): Bitmap {
  if (live === null || countBits(live, batch.length) === batch.length) return matchingRows(predicate, batch)
  try {
    return andBits(live, matchingRows(predicate, batch), batch.length) as Bitmap
  } catch {
    // A deleted row must not make the predicate fail. If a live one did, this fails again.
    const matches = matchingRows(predicate, filterBatch(batch, live))
    const positions = setPositions(live, batch.length)
    const selected = new Uint8Array(live.length)
    for (const index of setPositions(matches, positions.length)) setBit(selected, positions[index])
    return selected
  }
}

function fillNulls(stored: Column, first: bigint | undefined, step: bigint): Column {
  if (first === undefined || stored.validity === null) return stored
  const values = new BigInt64Array(stored.length)
  for (let row = 0, value = first; row < values.length; row++, value += step) {
    values[row] = isValid(stored, row) ? (stored.values[row] as bigint) : value
  }
  return makeColumn(stored.type, stored.length, { values })
}
