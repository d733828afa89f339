import { type ColumnStats, compareScalars } from '@siltlake/core/internal'
import type { AddFile } from '@siltlake/log/internal'

const MOST_SAMPLED_FILES = 1024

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

/** The share of files whose bounds admit a value, on average over the values at which files begin and end. */
export function readShare(files: readonly ColumnStats[]): number {
  const probes = files.flatMap(({ min, max }) => [min, max]).filter((value) => value !== undefined)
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
