import { type ColumnStats, compareScalars, type Scalar } from '@siltlake/core/internal'
import type { AddFile } from '@siltlake/log/internal'

const MOST_SAMPLED_FILES = 1024
const HIGHEST_CHARACTER = '\u{10ffff}'

/** What `read` gives for every file of a small table, and for every so many files of a large one. */
export class FileSample<Item> {
  items: Item[] = []
  readonly #read: (file: AddFile) => Item
  #seen = 0
  #stride = 1

  constructor(read: (file: AddFile) => Item) {
    this.#read = read
  }

  add(file: AddFile): void {
    if (this.#seen++ % this.#stride > 0 || this.items.push(this.#read(file)) < MOST_SAMPLED_FILES) return
    this.items = this.items.filter((_, at) => at % 2 === 0)
    this.#stride *= 2
  }
}

/**
 * The share of files whose bounds admit a value, on average over two values from inside each file's range. The bounds
 * themselves would not do: of files that all span a column, only half admit any one file's least value.
 */
export function readShare(files: readonly ColumnStats[]): number {
  const probes = files.flatMap(quartiles)
  if (probes.length === 0) return 1
  let hits = 0
  for (const { min, max, mayHaveValues } of files) {
    if (!mayHaveValues) continue
    for (const probe of probes) {
      if (
        (min === undefined || compareScalars(min, probe) <= 0) &&
        (max === undefined || compareScalars(probe, max) <= 0)
      )
        hits++
    }
  }
  return hits / probes.length / files.length
}

function quartiles({ min, max }: ColumnStats): Scalar[] {
  if (min === undefined || max === undefined) return [min, max].filter((value) => value !== undefined)
  const middle = between(min, max)
  return [between(min, middle), between(middle, max)]
}

/** A value near the middle of a range, and never outside it. */
function between(low: Scalar, high: Scalar): Scalar {
  if (typeof low === 'bigint') return (low + (high as bigint)) / 2n
  if (typeof low === 'string') return betweenTexts(low, high as string)
  if (typeof low !== 'number') return low
  const middle = low / 2 + (high as number) / 2
  return Number.isFinite(middle) ? middle : low
}

function betweenTexts(low: string, high: string): string {
  const [from, to] = [low, high].map((text) => Array.from(text, (character) => character.codePointAt(0) as number))
  const at = from.findIndex((point, index) => point !== to[index])
  if (at < 0 || at >= to.length) return low
  const points = [...from.slice(0, at), Math.floor((from[at] + to[at]) / 2)]
  return points.map((point) => String.fromCodePoint(point)).join('') + HIGHEST_CHARACTER
}
