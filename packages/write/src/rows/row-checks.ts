import {
  andBits,
  type Batch,
  type Bitmap,
  type Column,
  countBits,
  type DataType,
  DeltaError,
  type ErrorFacts,
  formatPath,
  getBit,
  layoutOf,
  quote,
  rowReader,
  visibleElements,
} from '@siltlake/core/internal'
import { type Bound, matchingRows } from '@siltlake/expr/internal'
import { bindConstraint, constraintsOf, type TableLayout } from '@siltlake/log/internal'

/** Something that every row must make true. */
export interface RowCheck {
  readonly predicate: Bound
  /** Completes "A row …". */
  readonly fault: string
  readonly facts: ErrorFacts
}

export function constraintChecks(layout: TableLayout): RowCheck[] {
  return constraintsOf(layout).map((constraint) => ({
    predicate: bindConstraint(constraint, layout.schema),
    fault: `breaks the constraint ${quote(constraint.name)} (${constraint.sql})`,
    facts: { constraint: constraint.name },
  }))
}

export function violation(batch: Batch, index: number, fault: string, facts: ErrorFacts): DeltaError {
  const shown = JSON.stringify(rowReader(batch, 'json')(index))
  const message = `A row ${fault}: ${shown.length > 300 ? `${shown.slice(0, 300).toWellFormed()}…` : shown}`
  return new DeltaError('CONSTRAINT_VIOLATION', message, { ...facts, row: rowReader(batch)(index) })
}

/** A null result fails too, as the protocol says. */
export function runChecks(checks: readonly RowCheck[], batch: Batch): void {
  for (const { predicate, fault, facts } of checks) {
    const failed = firstUnset(matchingRows(predicate, batch), null, batch.length)
    if (failed >= 0) throw violation(batch, failed, fault, facts)
  }
}

/** NOT NULL at every depth. A field of a struct that is itself null is not a null of that field. */
export function checkNotNull(batch: Batch): void {
  function check(
    column: Column,
    type: DataType,
    nullable: boolean,
    visible: Bitmap | null,
    path: readonly string[],
    rowOf: (index: number) => number,
  ): void {
    const index = nullable || column.validity === null ? -1 : firstUnset(column.validity, visible, column.length)
    if (index >= 0) {
      const name = formatPath(path)
      throw violation(batch, rowOf(index), `has a null in the NOT NULL column ${name}`, {
        column: name,
        constraint: 'NOT NULL',
      })
    }
    const members = membersOf(type)
    if (members.length === 0) return
    const shown = andBits(visible, column.validity, column.length)
    const isList = layoutOf(type) === 'list'
    const inside = isList ? visibleElements({ ...column, validity: shown }) : shown
    const parentRow = isList
      ? (element: number): number => rowOf(column.offsets.findIndex((end) => end > element) - 1)
      : rowOf
    members.forEach((member, at) =>
      check(column.children[at], member.type, member.nullable, inside, [...path, member.name], parentRow),
    )
  }

  batch.schema.fields.forEach(({ name, type, nullable }, at) =>
    check(batch.columns[at], type, nullable, null, [name], (index) => index),
  )
}

function membersOf(type: DataType): readonly { name: string; type: DataType; nullable: boolean }[] {
  if (type.kind === 'struct') return type.fields
  if (type.kind === 'array') return [{ name: 'element', type: type.elementType, nullable: type.containsNull }]
  if (type.kind !== 'map') return []
  return [
    { name: 'key', type: type.keyType, nullable: false },
    { name: 'value', type: type.valueType, nullable: type.valueContainsNull },
  ]
}

/** The first index, of those `among`, whose bit is not set; -1 when there is none. */
function firstUnset(bits: Bitmap, among: Bitmap | null, length: number): number {
  if (countBits(andBits(bits, among, length) as Bitmap, length) === (among ? countBits(among, length) : length))
    return -1
  let index = 0
  while (getBit(bits, index) || (among && !getBit(among, index))) index++
  return index
}
