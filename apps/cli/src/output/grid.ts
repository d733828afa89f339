import type { Style } from './style.ts'
import { displayWidth } from './width.ts'

/** Text that is safe for a terminal, or a null value. */
export type Cell = string | null

export interface Heading {
  readonly text: string
  readonly alignRight: boolean
}

/** A longer value is printed whole and pushes the rest of its row along, so that it does not widen every row. */
const WIDEST_COLUMN = 100

/** Lays out rows a page at a time. The headings are printed again whenever a page needs wider columns. */
export function gridLayout(headings: readonly Heading[], style: Style): (rows: readonly (readonly Cell[])[]) => string {
  const widths = headings.map(({ text }) => displayWidth(text))
  let headed = false

  function line(cells: readonly Cell[], paint?: (text: string) => string): string {
    const padded = cells.map((cell, at) => {
      const padding = ' '.repeat(Math.max(0, widths[at] - displayWidth(cell ?? 'null')))
      const shown = cell === null ? style.dim('null') : (paint?.(cell) ?? cell)
      if (headings[at].alignRight) return padding + shown
      return at === cells.length - 1 ? shown : shown + padding
    })
    return `${padded.join('  ').trimEnd()}\n`
  }

  return (rows) => {
    let widened = false
    for (const row of rows) {
      row.forEach((cell, at) => {
        const width = Math.min(WIDEST_COLUMN, displayWidth(cell ?? 'null'))
        if (width > widths[at]) [widths[at], widened] = [width, true]
      })
    }
    let text = ''
    if (widened || !headed) {
      const [names, rules] = [headings.map((heading) => heading.text), widths.map((width) => '─'.repeat(width))]
      text = (headed ? '\n' : '') + line(names, style.bold) + line(rules, style.dim)
      headed = true
    }
    for (const row of rows) text += line(row)
    return text
  }
}
