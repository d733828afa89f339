// Where the grid's cells lie, and where each key takes the cursor.
import type { Rows } from '../api/client.ts'
import { cellText } from '../format.ts'

export const ROW_HEIGHT = 30
export const HEADER_HEIGHT = 46
export const GUTTER_WIDTH = 60

const CHARACTER_WIDTH = 7.6
const MEASURED_ROWS = 100

/** The header is row -1. */
export interface Cursor {
  readonly row: number
  readonly column: number
}

export function columnWidths({ columns, rows }: Rows): number[] {
  const measured = rows.slice(0, MEASURED_ROWS)
  return columns.map(({ name, type }, at) => {
    const lengths = measured.map((row) => cellText(row[at]).length)
    const longest = Math.max(name.length + 3, Math.min(type.length, 16), 6, ...lengths)
    return Math.ceil(Math.min(longest, 44) * CHARACTER_WIDTH) + 28
  })
}

/** Undefined for a key that moves nothing. */
export function moved(event: KeyboardEvent, from: Cursor, last: Cursor, pageRows: number): Cursor | undefined {
  const far = event.ctrlKey || event.metaKey ? Infinity : 0
  const steps: Record<string, readonly [number, number] | undefined> = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    PageUp: [-pageRows, 0],
    PageDown: [pageRows, 0],
    Home: [-far, -Infinity],
    End: [far, Infinity],
  }
  const step = event.altKey ? undefined : steps[event.key]
  const within = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value))
  return (
    step && { row: within(from.row + step[0], -1, last.row), column: within(from.column + step[1], 0, last.column) }
  )
}

/** Scrolls no more than it takes to bring a cell out from behind the header, the gutter and the edges. */
export function reveal(view: HTMLElement, { row, column }: Cursor): void {
  const top = Math.max(0, row) * ROW_HEIGHT
  view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + ROW_HEIGHT + HEADER_HEIGHT - view.clientHeight))
  const { offsetLeft, offsetWidth } = view.querySelectorAll<HTMLElement>('[role=columnheader]')[column + 1]
  const rightAligned = offsetLeft + offsetWidth - view.clientWidth
  view.scrollLeft = Math.min(offsetLeft - GUTTER_WIDTH, Math.max(view.scrollLeft, rightAligned))
}
