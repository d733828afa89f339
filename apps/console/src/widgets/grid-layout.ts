// Where the grid's cells lie, and where each key takes the cursor.
import type { Rows } from '../api/client.ts'
import { cellText } from '../format.ts'

export const ROW_HEIGHT = 30
export const HEADER_HEIGHT = 46

const GUTTER_WIDTH = 60
const SPARE_WIDTH = 1000
const CHARACTER_WIDTH = 7.6
const MEASURED_ROWS = 100

/** The header is row -1. */
export interface Cursor {
  readonly row: number
  readonly column: number
}

/** Where each column starts, and then where the last one ends, in pixels after the gutter. */
export function columnEdges({ columns, rows }: Rows): number[] {
  const measured = rows.slice(0, MEASURED_ROWS)
  const edges = [0]
  for (const [at, { name, type }] of columns.entries()) {
    const lengths = measured.map((row) => cellText(row[at]).length)
    const longest = Math.max(name.length + 3, Math.min(type.length, 16), 6, ...lengths)
    edges.push(edges[at] + Math.ceil(Math.min(longest, 44) * CHARACTER_WIDTH) + 28)
  }
  return edges
}

/** The columns to draw, and a row's tracks: the gutter, room for those before, these, and room for the rest. */
export function columnsNear(
  edges: readonly number[],
  left: number,
  right: number,
): { near: number[]; gridTemplateColumns: string } {
  const near = edges
    .slice(1)
    .flatMap((end, at) => (end > left - SPARE_WIDTH && edges[at] < right + SPARE_WIDTH ? at : []))
  const [first = 0] = near
  const after = edges[edges.length - 1] - edges[first + near.length]
  const tracks = [GUTTER_WIDTH, edges[first], ...near.map((at) => edges[at + 1] - edges[at]), after]
  return { near, gridTemplateColumns: tracks.map((width) => `${width}px`).join(' ') }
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
export function reveal(view: HTMLElement, edges: readonly number[], { row, column }: Cursor): void {
  const top = Math.max(0, row) * ROW_HEIGHT
  view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + ROW_HEIGHT + HEADER_HEIGHT - view.clientHeight))
  const rightAligned = GUTTER_WIDTH + edges[column + 1] - view.clientWidth
  view.scrollLeft = Math.min(edges[column], Math.max(view.scrollLeft, rightAligned))
}
