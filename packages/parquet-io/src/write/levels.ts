import { type Bitmap, type Column, countBits, DeltaError, formatPath, formatType } from '@siltlake/core/internal'
import type { SchemaNode } from './schema-tree.ts'
import { scratchBytes, scratchWords, withScratch } from './scratch.ts'

/** The definition level of an entry that no null or empty list has ended. Real levels stay below it. */
export const PRESENT = 0xff

/** The entries of a column chunk, as far as the nodes from the root to one column decide them. */
export interface Levels {
  readonly length: number
  /** Null when every entry is `PRESENT`. */
  readonly definitions: Uint8Array | null
  /** Null outside arrays and maps. */
  readonly repetitions: Uint8Array | null
  /** The column's row for each `PRESENT` entry, in order. Null for all of its rows. */
  readonly rows: Int32Array | null
  /** A set bit for each `PRESENT` entry, where one column's validity says just that. */
  readonly presence?: Bitmap
}

/** `levels` is in scratch memory, and valid during the call. */
export type LeafVisitor = (leaf: SchemaNode, column: Column, levels: Levels) => void

/** Visits the leaves of a top-level column in order. Whatever lies under a null is never reached. */
export function forEachLeaf(node: SchemaNode, column: Column, visit: LeafVisitor): void {
  descend(node, column, { length: column.length, definitions: null, repetitions: null, rows: null }, visit)
}

function descend(node: SchemaNode, column: Column, above: Levels, visit: LeafVisitor): void {
  checkType(node, column)
  withScratch(() => {
    const own = withoutNulls(node, column, above)
    if (node.children.length === 0) return visit(node, column, own)
    const inner = node.repeatedGroup === undefined ? own : intoElements(node, column, own)
    node.children.forEach((child, index) => descend(child, column.children[index], inner, visit))
  })
}

function withoutNulls(node: SchemaNode, { validity, length }: Column, above: Levels): Levels {
  if (validity === null || countBits(validity, length) === length) return above
  const candidates = above.rows?.length ?? length
  const definitions = scratchBytes(above.length)
  const rows = scratchWords(candidates)
  const flat = above.definitions === null && above.rows === null
  const present = flat
    ? markAllRows(validity, node.definition - 1, definitions, rows)
    : markRows(validity, node.definition - 1, above, definitions, rows)
  if (present === candidates) return above
  if (!node.optional) {
    const column = formatPath(node.path)
    const message = `The column ${column} is NOT NULL, but the data has a null in it`
    throw new DeltaError('CONSTRAINT_VIOLATION', message, { column, constraint: 'NOT NULL' })
  }
  return { ...above, definitions, rows: rows.subarray(0, present), presence: flat ? validity : undefined }
}

/** `markRows` where entries and rows are the same. It has no branch, as scattered nulls would defeat prediction. */
function markAllRows(validity: Bitmap, nullLevel: number, definitions: Uint8Array, rows: Int32Array): number {
  let present = 0
  for (let row = 0; row < definitions.length; row++) {
    const bit = (validity[row >>> 3] >>> (row & 7)) & 1
    definitions[row] = nullLevel | (PRESENT * bit)
    rows[present] = row
    present += bit
  }
  return present
}

/** Ends the entries whose row is null, and returns how many stay `PRESENT`. */
function markRows(
  validity: Bitmap,
  nullLevel: number,
  above: Levels,
  definitions: Uint8Array,
  rows: Int32Array,
): number {
  let present = 0
  for (let entry = 0, next = 0; entry < definitions.length; entry++) {
    let level = above.definitions === null ? PRESENT : above.definitions[entry]
    if (level === PRESENT) {
      const row = above.rows === null ? next++ : above.rows[next++]
      if (validity[row >>> 3] & (1 << (row & 7))) rows[present++] = row
      else level = nullLevel
    }
    definitions[entry] = level
  }
  return present
}

/** Gives each element of an array or a map an entry. An empty one keeps its entry, which ends here. */
function intoElements(node: SchemaNode, { offsets, length: lists }: Column, above: Levels): Levels {
  const most = above.length + offsets[lists]
  const definitions = scratchBytes(most)
  const repetitions = scratchBytes(most)
  const rows = scratchWords(offsets[lists])
  const repetition = node.repetition + 1
  let length = 0
  let present = 0
  for (let entry = 0, next = 0; entry < above.length; entry++) {
    const first = length++
    repetitions[first] = above.repetitions === null ? 0 : above.repetitions[entry]
    definitions[first] = above.definitions === null ? PRESENT : above.definitions[entry]
    if (definitions[first] !== PRESENT) continue
    const row = above.rows === null ? next++ : above.rows[next++]
    const start = offsets[row]
    const end = offsets[row + 1]
    if (start === end) definitions[first] = node.definition
    else rows[present++] = start
    for (let element = start + 1; element < end; element++) {
      definitions[length] = PRESENT
      repetitions[length++] = repetition
      rows[present++] = element
    }
  }
  return {
    length,
    definitions: present === length ? null : definitions.subarray(0, length),
    repetitions: repetitions.subarray(0, length),
    rows: present === rows.length ? null : rows.subarray(0, present),
  }
}

function checkType({ type, path, children }: SchemaNode, { type: actual, children: columns }: Column): void {
  const fits =
    type.kind === 'decimal'
      ? actual.kind === 'decimal' && actual.scale === type.scale
      : actual.kind === type.kind && columns.length === children.length
  if (fits) return
  const column = formatPath(path)
  const message = `The column ${column} is ${formatType(type)}, but its data is ${formatType(actual)}`
  throw new DeltaError('SCHEMA_MISMATCH', message, { column })
}
