import {
  type Batch,
  type Bitmap,
  bytesOf,
  type Column,
  type DataType,
  fieldIndex,
  getBit,
  isValid,
  layoutOf,
  makeColumn,
  nullColumn,
  setBit,
  storedChildTypes,
  structField,
} from '@siltlake/core/internal'
import { evaluate } from '@siltlake/expr/internal'
import type { Members } from './assignments.ts'

/** A column after an assignment over joined rows. `old` is what it holds, if there is a target row and that was read. */
export function newValues(value: Members[number], type: DataType, old: Column | undefined, rows: Batch): Column {
  if (!value) return old ?? nullColumn(type, rows.length)
  if (!Array.isArray(value)) return completed(evaluate(value.expr, rows), type, value.keepsRest ? old : undefined)
  // As in Spark, setting a field of a null struct makes a struct whose other fields are null.
  const children = storedChildTypes(type).map((child, at) =>
    newValues(value[at], child, old && structField(old, at), rows),
  )
  return makeColumn(type, rows.length, { children })
}

/** Adds the struct fields that a column lacks. A null struct stays null. */
function completed(column: Column, type: DataType, old: Column | undefined): Column {
  const children = storedChildTypes(type).map((child, at) => {
    if (type.kind !== 'struct' || column.type.kind !== 'struct') return completed(column.children[at], child, undefined)
    const index = fieldIndex(column.type, type.fields[at].name)
    const before = old && structField(old, at)
    return index < 0 ? (before ?? nullColumn(child, column.length)) : completed(column.children[index], child, before)
  })
  return { ...column, type, children }
}

/** Sets the bits of the rows in which two columns of one type would not read back the same. Unlike SQL, -0 is not 0. */
export function markDifferences(a: Column, b: Column, ignored: Bitmap | null, different: Bitmap): void {
  const same = sameCell(a, b)
  for (let row = 0; row < a.length; row++) {
    if (!getBit(different, row) && !(ignored && getBit(ignored, row)) && !same(row, row)) setBit(different, row)
  }
}

type CellTest = (i: number, j: number) => boolean

function sameCell(a: Column, b: Column): CellTest {
  const same = sameValue(a, b)
  return (i, j) => (isValid(a, i) ? isValid(b, j) && same(i, j) : !isValid(b, j))
}

function sameValue(a: Column, b: Column): CellTest {
  const [x, y] = [bytesOf(a.values), bytesOf(b.values)]
  const children = a.children.map((child, at) => sameCell(child, b.children[at]))
  const sameChildren: CellTest = (i, j) => children.every((same) => same(i, j))
  const sameByte: CellTest = (i, j) => x[i] === y[j]
  const sameRun = (same: CellTest, i: number, j: number, size: number): boolean => {
    for (let at = 0; at < size; at++) if (!same(i + at, j + at)) return false
    return true
  }
  const layout = layoutOf(a.type)
  switch (layout) {
    case 'bits':
      return (i, j) => getBit(x, i) === getBit(y, j)
    case 'fixed': {
      const width = x.length / a.length
      return (i, j) => sameRun(sameByte, i * width, j * width, width)
    }
    case 'bytes':
    case 'list':
      return (i, j) => {
        const size = a.offsets[i + 1] - a.offsets[i]
        const same = layout === 'list' ? sameChildren : sameByte
        return size === b.offsets[j + 1] - b.offsets[j] && sameRun(same, a.offsets[i], b.offsets[j], size)
      }
    default:
      return sameChildren
  }
}
