import {
  type Batch,
  castBatchExactly,
  castExactly,
  type Column,
  concatColumns,
  type DataType,
  DeltaError,
  fieldIndex,
  findField,
  formatPath,
  makeColumn,
  nullColumn,
  scalarReader,
  sliceColumn,
  structField,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { jsonFormatter } from './text/format.ts'

type Path = readonly string[]

/** What a batch's rows held that its columns could not. */
export class Rescued {
  /** By row, the members of a JSON object: each a column's path and its value. */
  readonly rows = new Map<number, string[]>()
  /** Why the first value did not fit, unless all were only in columns that the schema lacks. */
  reason: string | undefined

  add(row: number, path: Path, json: string, explain?: () => string): void {
    const members = this.rows.get(row) ?? []
    members.push(`${JSON.stringify(path.length === 1 ? path[0] : formatPath(path))}:${json}`)
    this.rows.set(row, members)
    this.reason ??= explain?.()
  }
}

export interface FileBatch extends Batch {
  readonly rescued?: Rescued
  /** Each column of numbers that had a cell such as `007`, with the first such cell. */
  readonly zeroLed?: readonly (readonly [column: string, cell: string])[]
}

/** Casts a typed file's rows. With `rescue`, what would change or has no column becomes null and is kept beside them. */
export function fitBatch(batch: Batch, wanted: StructType, rescue: unknown): FileBatch {
  if (!rescue) return castBatchExactly(batch, wanted)
  const rescued = new Rescued()
  const whole = makeColumn(batch.schema, batch.length, { children: batch.columns })
  return { schema: wanted, length: batch.length, columns: fit(whole, wanted, [], rescued).children, rescued }
}

/** A struct's type without the top-level columns that `known` lacks. */
export function onlyKnown(own: StructType, known: StructType | undefined): StructType {
  return structType(own.fields.filter(({ name }) => known && findField(known, name)))
}

function fit(column: Column, type: DataType, path: Path, rescued: Rescued): Column {
  const { type: from, length, validity } = column
  if (from.kind !== 'struct' || type.kind !== 'struct') return fitRows(column, 0, type, path, rescued)
  from.fields.forEach(({ name }, at) => {
    if (!findField(type, name)) keep(structField(column, at), 0, [...path, name], rescued)
  })
  const children = type.fields.map((f) => {
    const at = fieldIndex(from, f.name)
    return at < 0 ? nullColumn(f.type, length) : fit(structField(column, at), f.type, [...path, f.name], rescued)
  })
  return makeColumn(type, length, { validity, children })
}

/** Halves the rows until those that fail stand alone. */
function fitRows(column: Column, firstRow: number, type: DataType, path: Path, rescued: Rescued): Column {
  const { length } = column
  try {
    return castExactly(column, type, path)
  } catch (error) {
    if (!(error instanceof DeltaError)) throw error
    const noneFits = error.code === 'SCHEMA_MISMATCH' && column.children.length === 0
    if (length <= 1 || noneFits) {
      keep(column, firstRow, path, rescued, () => error.message)
      return nullColumn(type, length)
    }
  }
  const half = length >> 1
  return concatColumns([
    fitRows(sliceColumn(column, 0, half), firstRow, type, path, rescued),
    fitRows(sliceColumn(column, half, length), firstRow + half, type, path, rescued),
  ])
}

function keep(column: Column, firstRow: number, path: Path, rescued: Rescued, explain?: () => string): void {
  const [read, format] = [scalarReader(column), jsonFormatter(column.type)]
  for (let row = 0; row < column.length; row++) {
    const scalar = read(row)
    if (scalar !== null) rescued.add(firstRow + row, path, format(scalar), explain)
  }
}
