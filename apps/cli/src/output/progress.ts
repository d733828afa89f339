import type { Progress } from '@siltlake/core'

const FIRST_DRAW_MILLIS = 300
const REDRAW_MILLIS = 100
const BAR_CELLS = 24
const CLEAR_LINE = '\r\x1b[K'

/** One line on a terminal, which a quick command never draws. */
export class ProgressBar {
  readonly #stream: NodeJS.WriteStream
  #due = performance.now() + FIRST_DRAW_MILLIS
  #shown: Progress | undefined
  #drawn = false

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream
  }

  update(progress: Progress): void {
    // Reading and writing report in turns; the one that knows its end says more.
    const shown = this.#shown
    if (progress.total === undefined && shown?.total !== undefined && shown.done < shown.total) return
    this.#shown = progress
    if (performance.now() < this.#due) return
    this.#due = performance.now() + REDRAW_MILLIS
    this.#drawn = true
    // A line that wraps could not be cleared.
    this.#stream.write(CLEAR_LINE + describe(progress).slice(0, (this.#stream.columns || 80) - 1))
  }

  /** Clears the line for good. */
  end(): void {
    this.#due = Infinity
    this.clear()
  }

  clear(): void {
    if (this.#drawn) this.#stream.write(CLEAR_LINE)
    this.#drawn = false
  }
}

function describe({ phase, unit, done, total }: Progress): string {
  const amount = (count: number): string => (unit === 'bytes' ? (count / 2 ** 20).toFixed(1) : String(count))
  const name = unit === 'bytes' ? 'MiB' : unit
  if (!total) return `${phase} ${amount(done)} ${name}`
  const share = Math.min(1, done / total)
  const bar = '█'.repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, '░')
  return `${phase} ${bar} ${Math.floor(share * 100)}%  ${amount(done)} of ${amount(total)} ${name}`
}
