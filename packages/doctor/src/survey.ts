import { formatSize } from '@siltlake/config/internal'
import {
  type AddFile,
  numRecords,
  partitionKey,
  type TableSnapshot,
  targetFileSize,
  type Totals,
} from '@siltlake/log/internal'
import { cubeOf } from '@siltlake/optimize/internal'
import { ClusteringSurvey } from './clustering.ts'
import { amount, percent, silt } from './findings.ts'
import type { Finding, TableSummary } from './report.ts'

/** From 16 KiB to 1 GiB, each four times the last. */
const BUCKET_STARTS = [0, ...Array.from({ length: 9 }, (_, step) => 2 ** 14 * 4 ** step)]
/** A file is small under this share of the target size. */
const SMALL_SHARE = 1 / 4
const FEWEST_FILES_TO_SAVE = 10
const MOST_DELETED_SHARE = 0.1

/** Gathers the shape of a table from its files as they stream past. It keeps a few numbers for each partition. */
export class Survey {
  readonly totals: Totals
  readonly #snapshot: TableSnapshot
  readonly #target: number
  readonly #clustering: ClusteringSurvey | undefined
  readonly #buckets = BUCKET_STARTS.map((from, at) => ({ from, to: BUCKET_STARTS.at(at + 1), numFiles: 0, bytes: 0 }))
  readonly #small = new Map<string, { count: number; bytes: number }>()
  readonly #cubes = new Set<string>()
  #rows = 0
  #deleted = 0
  #allCounted = true

  constructor(snapshot: TableSnapshot, totals: Totals) {
    this.totals = totals
    this.#snapshot = snapshot
    this.#target = targetFileSize(snapshot.table.session, snapshot.properties, totals.sizeInBytes).bytes
    this.#clustering = snapshot.clusteringColumns.length > 0 ? new ClusteringSurvey(snapshot) : undefined
  }

  add(file: AddFile): void {
    const bucket = this.#buckets.findLast(({ from }) => from <= file.size) ?? this.#buckets[0]
    bucket.numFiles++
    bucket.bytes += file.size
    const [rows, deleted] = [numRecords(file), file.deletionVector?.cardinality ?? 0]
    this.#allCounted &&= rows !== undefined
    this.#rows += rows ?? deleted
    this.#deleted += deleted
    this.#clustering?.add(file)
    if (file.size < this.#target * SMALL_SHARE) this.#addSmall(file)
  }

  summary(): TableSummary {
    return {
      ...this.totals,
      numRows: this.#allCounted ? this.#rows - this.#deleted : undefined,
      numDeletedRows: this.#deleted,
      targetFileSize: this.#target,
      fileSizes: this.#buckets,
      clustering: this.#clustering?.summary(),
    }
  }

  /** In the order in which their commands do the least work. */
  findings(): Finding[] {
    return [...(this.#clustering?.findings() ?? []), ...this.#smallFiles(), ...this.#deletedRows()]
  }

  #addSmall(file: AddFile): void {
    // Clustering merges whole cubes, and leaves a lone one as it is.
    const cube = this.#clustering && cubeOf(file)
    if (cube !== undefined && this.#cubes.size === this.#cubes.add(cube).size) return
    const key = partitionKey(this.#snapshot.layout, file)
    const { count = 0, bytes = 0 } = this.#small.get(key) ?? {}
    this.#small.set(key, { count: count + 1, bytes: bytes + file.size })
  }

  #smallFiles(): Finding[] {
    let [count, bytes, after] = [0, 0, 0]
    for (const partition of this.#small.values()) {
      if (partition.count < 2) continue
      count += partition.count
      bytes += partition.bytes
      after += Math.max(1, Math.ceil(partition.bytes / this.#target))
    }
    if (count - after < FEWEST_FILES_TO_SAVE) return []
    const message = `${count} files are under ${formatSize(this.#target * SMALL_SHARE)}, and could be merged into ${after}`
    const command = this.#clustering?.command() ?? silt('optimize', this.#snapshot.location)
    return [{ code: 'SMALL_FILES', severity: 'warning', message, facts: { count, bytes }, command }]
  }

  #deletedRows(): Finding[] {
    const [count, share] = [this.#deleted, this.#deleted / (this.#rows || 1)]
    if (share < MOST_DELETED_SHARE) return []
    const message = `Files still hold ${amount(count, 'deleted row')}, ${percent(share)} of what a scan reads`
    const command = silt('optimize', this.#snapshot.location, '--purge')
    return [{ code: 'DELETED_ROWS', severity: 'warning', message, facts: { count, share }, command }]
  }
}
