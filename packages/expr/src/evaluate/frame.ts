import {
  type Batch,
  type Bitmap,
  type Column,
  DeltaError,
  fieldIndex,
  formatPath,
  structField,
  takeColumn,
  type DataType,
  childTypes,
  isNested,
} from '@siltlake/core/internal'
import type { ColumnRef } from '../bound.ts'
import { mismatch } from '../failure.ts'
import { sameSqlType, sqlTypeName } from '../types/sql-types.ts'

/** The rows that an expression sees: a batch's or, inside a lambda, one for each element. */
export interface Frame {
  readonly length: number
  column(ref: ColumnRef): Column
  variable(id: number): Column
}

/**
 * Gives a value for each row of the frame. Only the `active` rows (null stands for all) may cause a failure; the result
 * holds anything at the others.
 */
export type Evaluator = (frame: Frame, active: Bitmap | null) => Column

export function batchFrame(batch: Batch): Frame {
  return {
    length: batch.length,
    column({ path, type }) {
      let column = batch.columns[indexIn(batch.schema, path, 0)]
      for (let step = 1; step < path.length; step++) column = structField(column, indexIn(column.type, path, step))
      return arranged(column, type, path)
    },
    variable() {
      throw new DeltaError('INVALID_ARGUMENT', 'The body of a lambda cannot be evaluated without its function')
    },
  }
}

/** A frame whose row `i` sees `variables` at `i` and everything else at the outer row `parents[i]`. */
export function lambdaFrame(outer: Frame, parents: Int32Array, variables: ReadonlyMap<number, Column>): Frame {
  return {
    length: parents.length,
    column: (ref) => takeColumn(outer.column(ref), parents),
    variable: (id) => variables.get(id) ?? takeColumn(outer.variable(id), parents),
  }
}

function indexIn(type: DataType, path: readonly string[], step: number): number {
  const index = type.kind === 'struct' ? fieldIndex(type, path[step]) : -1
  if (index >= 0) return index
  const column = formatPath(path)
  throw new DeltaError('COLUMN_NOT_FOUND', `The rows lack the column ${column}, which the expression needs`, { column })
}

/** The column with the fields of its structs in the order that the expression was bound to. */
export function arranged(column: Column, type: DataType, path: readonly string[]): Column {
  if (sameSqlType(column.type, type)) return column
  if (column.type.kind !== type.kind || !isNested(type)) {
    throw mismatch(
      `The column ${formatPath(path)} is ${sqlTypeName(column.type)}, not ${sqlTypeName(type)} as expected`,
    )
  }
  const children = childTypes(type).map((child, index) => {
    if (type.kind !== 'struct') return arranged(column.children[index], child, path)
    const inner = [...path, type.fields[index].name]
    return arranged(column.children[indexIn(column.type, inner, path.length)], child, inner)
  })
  return { ...column, type, children }
}
