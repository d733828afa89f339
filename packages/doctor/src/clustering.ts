import { type ColumnStats, formatPath } from '@siltlake/core/internal'
import { type AddFile, clusteringPaths, fileStatsReader, type TableSnapshot } from '@siltlake/log/internal'
import { cubeColumns, cubeOf, isClusteredOtherwise } from '@siltlake/optimize/internal'
import { amount, percent, silt } from './findings.ts'
import type { ClusteringSummary, Finding } from './report.ts'
import { FileSample, readShare } from './sample.ts'

const MOST_UNCLUSTERED_SHARE = 0.2

/** How much of a table is clustered, and how far the bounds of its files overlap. */
export class ClusteringSurvey {
  readonly #location: string
  readonly #paths: readonly string[][]
  readonly #cubeColumns: string
  readonly #sample: FileSample<ColumnStats[]>
  readonly #loose = { count: 0, bytes: 0 }
  #needsFull = false
  #bytes = 0

  constructor(snapshot: TableSnapshot) {
    this.#location = snapshot.location
    this.#paths = clusteringPaths(snapshot)
    this.#cubeColumns = cubeColumns(this.#paths)
    this.#sample = new FileSample(fileStatsReader(snapshot.layout, this.#paths))
  }

  add(file: AddFile): void {
    const otherwise = isClusteredOtherwise(file, this.#cubeColumns)
    this.#needsFull ||= otherwise
    this.#bytes += file.size
    if (otherwise || cubeOf(file) === undefined) {
      this.#loose.count++
      this.#loose.bytes += file.size
    }
    this.#sample.add(file)
  }

  summary(): ClusteringSummary {
    const columns = this.#paths.map((path, at) => ({
      name: formatPath(path),
      readShare: readShare(this.#sample.items.map((bounds) => bounds[at])),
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
