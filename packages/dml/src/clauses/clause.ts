import {
  type Batch,
  type Bitmap,
  bitmapBytes,
  type Column,
  type Field,
  FIELD_KEYS,
  fieldIndex,
  filterBatch,
  notBits,
  sameType,
  setPositions,
  type StructType,
} from '@siltlake/core/internal'
import { type Bound, matchingRows } from '@siltlake/expr/internal'
import { expressionsOf, type Members } from './assignments.ts'
import { markDifferences, newValues } from './new-values.ts'
import { type Scope, targetOf } from './scope.ts'

/** What to do with the joined rows that meet a condition. */
export interface Clause {
  readonly action: 'update' | 'delete' | 'insert'
  readonly condition?: Bound
  readonly values: Members
  /** Passes over the target rows that hold its values already. */
  readonly skipsIdentical?: boolean
}

export interface Choice {
  readonly clause: Clause
  readonly rows: Batch
  /** Where the rows were among those given. */
  readonly indices: Int32Array
}

/** Gives each row to the first clause that takes it. Later conditions do not see that row, so cannot fail on it. */
export function* choose(clauses: readonly Clause[], joined: Batch, schema: StructType): Generator<Choice> {
  let rows = joined
  let indices: Int32Array = new Int32Array(rows.length).map((_, row) => row)
  const pick = (bits: Bitmap): [Batch, Int32Array] => [
    filterBatch(rows, bits),
    setPositions(bits, rows.length).map((row) => indices[row]),
  ]
  for (const clause of clauses) {
    const meets = clause.condition && matchingRows(clause.condition, rows)
    const rest = meets && clause !== clauses.at(-1) ? pick(notBits(meets, rows.length)) : undefined
    if (meets) [rows, indices] = pick(meets)
    if (clause.skipsIdentical) [rows, indices] = pick(differingRows(clause.values, rows, schema))
    if (rows.length > 0) yield { clause, rows, indices }
    if (!rest) return
    ;[rows, indices] = rest
  }
}

function differingRows(values: Members, rows: Batch, schema: StructType): Bitmap {
  const different = new Uint8Array(bitmapBytes(rows.length))
  schema.fields.forEach((field, index) => {
    if (!values[index]) return
    const old = targetColumn(rows, field) as Column
    const follows = isGenerated(field) ? omittedRows(values[index], rows) : null
    markDifferences(old, newValues(values[index], field.type, old, rows), follows, different)
  })
  return different
}

export function isGenerated({ metadata }: Field): boolean {
  return FIELD_KEYS.generatedAs in metadata
}

export function omittedRows(value: Members[number], rows: Batch): Bitmap | null {
  return value && !Array.isArray(value) && value.omittedWhen ? matchingRows(value.omittedWhen, rows) : null
}

/** A column of the target's half of joined rows, if it was read. */
export function targetColumn(rows: Batch, { name }: Field): Column | undefined {
  const { schema, columns } = targetOf(rows)
  return columns[fieldIndex(schema, name)]
}

/** The target columns that decide which clause takes a row. */
export function decidingColumns(scope: Scope, clauses: readonly Clause[]): string[] {
  const compared = scope.target.schema.fields
    .filter((_, index) => clauses.some(({ skipsIdentical, values }) => skipsIdentical && values[index]))
    .map(({ name }) => scope.column('target', name))
  return scope.columnsIn('target', [...clauses.flatMap(({ condition }) => condition ?? []), ...compared])
}

/** Whether an update's new row depends on the old one. */
export function buildsOnTarget(scope: Scope, { action, values }: Clause): boolean {
  const keepsSome = (field: Field, index: number): boolean => {
    const value = values[index]
    if (!value) return !isGenerated(field)
    return Array.isArray(value) || (value.keepsRest === true && !sameType(value.expr.type, field.type))
  }
  return (
    action === 'update' &&
    (scope.target.schema.fields.some(keepsSome) || scope.columnsIn('target', expressionsOf(values)).length > 0)
  )
}
