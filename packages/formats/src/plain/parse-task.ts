import { type Column, encodeUtf8 } from '@siltlake/core/internal'
import { type Arena, loadArena } from '../kernels/kernels.ts'
import { isUtf8 } from '../text/decode.ts'
import type { NumberRange } from '../text/numbers.ts'
import { convertColumn, type PlainColumn } from './columns.ts'

export interface Plan {
  readonly columns: readonly PlainColumn[]
  /** Absent for JSON Lines. `firstName` is the header's first cell, by which a repeated header shows. */
  readonly csv?: { readonly delimiter: number; readonly firstName: string }
  /** Whether a point in a number is sure to be the decimal mark. */
  readonly points: boolean
}

export interface Parsed {
  readonly length: number
  readonly columns: readonly Column[]
  /** What the numbers of each inferred column need of a type. */
  readonly ranges: readonly (Partial<NumberRange> | undefined)[]
  /** Whether any row has each column, if only as a null. */
  readonly seen: readonly boolean[]
}

const CELL_BYTES = 8
const MOST_CELLS = 2 ** 23

/** Parses whole lines straight to column buffers. Undefined when anything in them is not plain. */
export async function run({ plan, parts }: { plan: Plan; parts: readonly Uint8Array[] }): Promise<Parsed | undefined> {
  const arena = await loadArena()
  arena.clear()
  const [start, end] = arena.load(parts)
  const width = plan.columns.length
  const lines = arena.kernels.countLines(start, end)
  const isText = arena.kernels.isAscii(start, end) || isUtf8(arena.bytes.subarray(start, end))
  if (lines * width > MOST_CELLS || !isText) return undefined
  const table = arena.allocate(lines * width * CELL_BYTES)
  const rows = split(arena, plan, [start, end], table, lines)
  if (rows < 0) return undefined

  const [out, list] = [arena.allocate(Math.max(end - start, rows * 16)), arena.allocate(rows * 4 + 4)]
  const shared = { arena, stride: width * CELL_BYTES, rows, isJson: !plan.csv, points: plan.points, out, list }
  const words = arena.words(table, rows * width * 2)
  const parsed = {
    length: rows,
    columns: [] as Column[],
    ranges: [] as Parsed['ranges'][number][],
    seen: [] as boolean[],
  }
  for (const [at, wanted] of plan.columns.entries()) {
    const converted = convertColumn({ ...shared, first: table + at * CELL_BYTES }, wanted)
    if (!converted) return undefined
    let mark = at * 2 + 1
    while (mark < words.length && words[mark] === 0) mark += width * 2
    parsed.columns.push(converted.column)
    parsed.ranges.push(converted.range)
    parsed.seen.push(mark < words.length)
  }
  return parsed
}

function split(arena: Arena, { csv, columns }: Plan, text: [number, number], table: number, lines: number): number {
  const names = (csv ? [csv.firstName] : columns.map(({ name }) => name)).map((name) => arena.load([encodeUtf8(name)]))
  const [[start, end]] = names
  if (csv) return arena.kernels.splitCsv(...text, table, columns.length, csv.delimiter, start, end - start)
  const keys = arena.allocate(columns.length * CELL_BYTES)
  arena.words(keys, columns.length * 2).set(names.flat())
  arena.bytes.fill(0, table, table + lines * columns.length * CELL_BYTES)
  return arena.kernels.splitJson(...text, table, columns.length, keys)
}
