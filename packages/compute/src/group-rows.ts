import { bytesOf, type Column, getBit, isValid, layoutOf } from '@siltlake/core/internal'

/** Rows sorted into groups of equal values, numbered in the order in which they first appear. */
export interface RowGroups {
  /** The group of each row. */
  readonly groupOf: Int32Array
  readonly firstRows: readonly number[]
}

const FNV_PRIME = 16777619

/** Where each row's bytes lie: from `offsets`, or at a fixed `width`. */
interface Cells {
  readonly column: Column
  readonly bytes: Uint8Array
  readonly width: number
}

function cellsOf(column: Column): Cells {
  const { values, length } = column
  const layout = layoutOf(column.type)
  if (layout === 'bits')
    return {
      column,
      width: 1,
      bytes: Uint8Array.from({ length }, (_, row) => Number(getBit(values as Uint8Array, row))),
    }
  return { column, bytes: bytesOf(values), width: layout === 'fixed' ? values.byteLength / length : 0 }
}

function startOf({ column, width }: Cells, row: number): number {
  return width > 0 ? row * width : column.offsets[row]
}

/** Groups rows by the bits of their values, which must not be nested. Null equals null. */
export function groupRows(columns: readonly Column[], length: number): RowGroups {
  const cells = columns.map(cellsOf)
  const hashes = new Int32Array(length)
  for (const cell of cells) addToHashes(cell, hashes)
  const groupOf = new Int32Array(length)
  const firstRows: number[] = []
  const mask = 2 ** Math.ceil(Math.log2(length * 2 + 2)) - 1
  // A slot holds its group's number plus one, so that zero is empty.
  const slots = new Int32Array(mask + 1)
  for (let row = 0; row < length; row++) {
    const hash = hashes[row]
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      if (slots[slot] === 0) slots[slot] = firstRows.push(row)
      const first = firstRows[slots[slot] - 1]
      if (hashes[first] !== hash || !sameRow(cells, first, row)) continue
      groupOf[row] = slots[slot] - 1
      break
    }
  }
  return { groupOf, firstRows }
}

function addToHashes(cells: Cells, hashes: Int32Array): void {
  for (let row = 0; row < hashes.length; row++) {
    let hash = Math.imul(hashes[row] + 1, FNV_PRIME)
    const end = isValid(cells.column, row) ? startOf(cells, row + 1) : 0
    for (let at = startOf(cells, row); at < end; at++) hash = Math.imul(hash ^ cells.bytes[at], FNV_PRIME)
    hashes[row] = hash
  }
}

function sameRow(all: readonly Cells[], a: number, b: number): boolean {
  for (const cells of all) {
    if (isValid(cells.column, a) !== isValid(cells.column, b)) return false
    if (!isValid(cells.column, a)) continue
    const x = startOf(cells, a)
    const y = startOf(cells, b)
    const size = startOf(cells, a + 1) - x
    if (size !== startOf(cells, b + 1) - y) return false
    for (let i = 0; i < size; i++) if (cells.bytes[x + i] !== cells.bytes[y + i]) return false
  }
  return true
}

/** The rows of each group, in their order. */
export function rowsByGroup(groupOf: Int32Array, groups: number): Int32Array[] {
  const ends = new Int32Array(groups + 1)
  for (let row = 0; row < groupOf.length; row++) ends[groupOf[row] + 1]++
  for (let group = 0; group < groups; group++) ends[group + 1] += ends[group]
  const rows = new Int32Array(groupOf.length)
  const lists = Array.from({ length: groups }, (_, group) => rows.subarray(ends[group], ends[group + 1]))
  for (let row = 0; row < groupOf.length; row++) rows[ends[groupOf[row]]++] = row
  return lists
}
