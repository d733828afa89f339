// What a row looks like, to tell a table's data from what people put around it.
import { isoTime } from '../text/dates.ts'
import { plainNumber } from '../text/numbers.ts'
import { QUOTED_EMPTY, type Row } from './rows.ts'

const TOTAL = /^((grand |sub)?totals?|totale|totaal|sum|summe|gesamt(summe)?):?$/i

export function kindOf(cell: string): 'empty' | 'number' | 'date' | 'boolean' | 'text' {
  const text = cell.trim()
  if (text === '' || text === QUOTED_EMPTY) return 'empty'
  if (plainNumber(text, '.') ?? plainNumber(text, ',')) return 'number'
  if (isoTime(text, 'dmy', false) ?? isoTime(text, 'mdy', false)) return 'date'
  return /^(true|false)$/i.test(text) ? 'boolean' : 'text'
}

export function filled(row: Row): number {
  return row.filter((cell) => kindOf(cell) !== 'empty').length
}

/** The kind that all values of a column share, if that is not text. */
export function kindBelow(rows: readonly Row[], column: number): string | undefined {
  let shared: string | undefined
  for (const row of rows) {
    const kind = kindOf(row[column] ?? '')
    if (kind === 'empty') continue
    if (kind === 'text' || kind !== (shared ??= kind)) return undefined
  }
  return shared
}

/** Whether the first row has numbers or dates wherever the rows below do. Years are common as column names. */
export function looksLikeData([first, ...below]: readonly Row[]): boolean {
  const typed = first
    .map((cell, column) => ({ cell, kind: kindBelow(below, column) }))
    .filter(({ cell, kind }) => kind && cell !== '')
  return typed.every(({ cell, kind }) => kindOf(cell) === kind) && typed.some(({ cell }) => !/^(19|20)\d\d$/.test(cell))
}

/** Whether the first row has nothing but text where those below have several columns of numbers or dates. */
export function looksLikeUnits([first = [], ...below]: readonly Row[]): boolean {
  if (!first.some((cell, column) => kindOf(cell) === 'text' && kindBelow(below, column))) return false
  const kinds = first.filter((_, column) => kindBelow(below, column)).map(kindOf)
  return below.length > 1 && kinds.length > 1 && kinds.every((kind) => kind === 'text' || kind === 'empty')
}

/** Whether the last row is a label such as Total and some sums, where the row above is not of that form. */
export function looksLikeTotal(last: Row, above: Row): boolean {
  const label = last.findIndex((cell) => kindOf(cell) !== 'empty')
  if (label < 0 || !TOTAL.test(last[label].trim())) return false
  const kinds = last.map(kindOf)
  const onlySums =
    kinds.includes('number') && kinds.slice(label + 1).every((kind) => kind === 'number' || kind === 'empty')
  return onlySums && (kindOf(above[label] ?? '') !== 'text' || filled(last) < filled(above))
}
