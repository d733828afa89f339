import { type ColumnStats, compareScalars, formatPath } from '@siltlake/core/internal'
import { type AddFile, clusteringPaths, fileStatsReader, type TableSnapshot } from '@siltlake/log/internal'
import { cubeColumns, cubeOf, isClusteredOtherwise } from '@siltlake/optimize/internal'
import { amount, percent, silt } from './findings.ts'
import type { ClusteringSummary, Finding } from './report.ts'

const MOST_SAMPLED_FILES = 1024
const MOST_UNCLUSTERED_SHARE = 0.2

/** How much of a table is clustered, and how far the bounds of its files overlap. */
export class ClusteringSurvey {
  readonly #location: string
  readonly #paths: readonly string[][]
  readonly #cubeColumns: string
  readonly #boundsOf: (file: AddFile) => ColumnStats[]
  readonly #loose = { count: 0, bytes: 0 }
  #needsFull = false
  #bytes = 0
  #seen = 0
  /** The bounds of every `#stride`th file. */
  #sample: ColumnStats[][] = []
  #stride = 1

  constructor(snapshot: TableSnapshot) {
    this.#location = snapshot.location
    this.#paths = clusteringPaths(snapshot)
    this.#cubeColumns = cubeColumns(this.#paths)
    this.#boundsOf = fileStatsReader(snapshot.layout, this.#paths)
  }

  add(file: AddFile): void {
    const otherwise = isClusteredOtherwise(file, this.#cubeColumns)
    this.#needsFull ||= otherwise
    this.#bytes += file.size
    if (otherwise || cubeOf(file) === undefined) {
      this.#loose.count++
      this.#loose.bytes += file.size
    }
    if (this.#seen++ % this.#stride > 0 || this.#sample.push(this.#boundsOf(file)) < MOST_SAMPLED_FILES) return
    this.#sample = this.#sample.filter((_, at) => at % 2 === 0)
    this.#stride *= 2
  }

  summary(): ClusteringSummary {
    const columns = this.#paths.map((path, at) => ({
      name: formatPath(path),
      readShare: readShare(this.#sample.map((bounds) => bounds[at])),
    }))
    return { clusteredShare: 1 - this.#looseShare, columns }
  }

  command(): string {
    return silt('optimize', this.#location, ...(this.#needsFull ? ['--full'] : []))
  }

  findings(): Finding[] {
    const share = this.#looseShare
    if (share < MOST_UNCLUSTERED_SHARE) return []
    const columns = this.#paths.map(formatPath).join(', ')
    const message = `${percent(share)} of the data, in ${amount(this.#loose.count, 'file')}, is not clustered by ${columns}`
    const facts = { ...this.#loose, share }
    return [{ code: 'POOR_CLUSTERING', severity: 'warning', message, facts, command: this.command() }]
  }

  get #looseShare(): number {
    return this.#loose.bytes / (this.#bytes || 1)
  }
}

/** The share of files whose bounds admit a value, on average over the values at which files begin and end. */
function readShare(files: readonly ColumnStats[]): number {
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
