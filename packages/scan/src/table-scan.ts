import {
  type Batch,
  checkCount,
  checkOptions,
  DeltaError,
  formatPath,
  quote,
  sliceBatch,
  type StructType,
} from '@siltlake/core/internal'
import { bindPredicate, referencedPaths } from '@siltlake/expr/internal'
import type { Snapshot, TableRef } from '@siltlake/log'
import {
  type AddFile,
  fileFilter,
  isPartitionOnly,
  keepsHotColumns,
  matchingPartitions,
  numRecords,
  resolveSnapshot,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { rowGroupSize } from '@siltlake/parquet-io/internal'
import { addCacheUse, type CacheUse } from './cached-columns.ts'
import type { ScanOptions, ScanPlan } from './options.ts'
import { bindColumns, planQuery, type Query } from './query.ts'
import { openFiles, readFiles } from './read-files.ts'

/** A scan's options, bound to one version of the table. */
export class TableScan {
  readonly #snapshot: TableSnapshot
  readonly #query: Query
  readonly #options: ScanOptions
  #totalFiles: number | undefined

  constructor(snapshot: TableSnapshot, options: ScanOptions) {
    const { columns, where, params } = options
    const { schema, layout } = snapshot
    this.#snapshot = snapshot
    this.#options = options
    this.#query = planQuery(layout, {
      select: columns === undefined ? undefined : bindColumns(columns, schema, params),
      predicate: where === undefined ? undefined : bindPredicate(where, schema, { params }),
    })
  }

  get schema(): StructType {
    return this.#query.outputSchema
  }

  get batches(): AsyncIterable<Batch> {
    return this.#read(this.#query, this.#files())
  }

  async count(): Promise<number> {
    const { layout } = this.#snapshot
    const { pruneBy: predicate } = this.#query
    const { limit = Infinity } = this.#options
    const byPartition = !predicate || isPartitionOnly(layout, predicate)
    const pages = this.#pages()
    let count = 0
    async function* uncounted(): AsyncGenerator<AddFile> {
      for await (const page of pages) {
        // Pruning keeps a partition on which the predicate fails; here that failure is the answer.
        if (predicate && byPartition) matchingPartitions(layout, predicate, page)
        for (const file of page) {
          const rows = byPartition ? numRecords(file) : undefined
          const deleted = file.deletionVector?.cardinality ?? 0
          if (rows === undefined || rows < deleted) yield file
          else count += rows - deleted
        }
      }
    }
    for await (const { length } of this.#read(planQuery(layout, { select: [], predicate }), uncounted()))
      count += length
    return Math.min(count, limit)
  }

  async explain(): Promise<ScanPlan> {
    const { output, predicate } = this.#query
    const files = { total: 0, read: 0 }
    const rowGroups = { total: 0, read: 0 }
    let bytesToRead = 0
    let cache: CacheUse | undefined
    const candidates = this.#files((listed) => (files.total += listed))
    for await (const source of openFiles(this.#snapshot, this.#query, candidates, this.#options)) {
      const { parquet, plan, rowGroups: kept } = source
      cache = addCacheUse(cache, source)
      files.read++
      rowGroups.total += parquet.rowGroups.length
      rowGroups.read += kept.length
      for (const { index } of kept) bytesToRead += rowGroupSize(parquet, plan, index).fetched
    }
    const nameOf = (path: readonly string[]): string =>
      this.#snapshot.layout.fieldsOn(path.slice(0, -1))?.at(-1)?.type.kind === 'variant'
        ? `${formatPath(path.slice(0, -1))}:${path[path.length - 1].replace(/^\$\.?/, '')}`
        : formatPath(path)
    const columns = new Set([...output, ...(predicate ? [predicate] : [])].flatMap(referencedPaths).map(nameOf))
    return {
      version: this.#snapshot.version,
      columns: [...columns],
      files,
      rowGroups,
      bytesToRead,
      ...(cache && { cache }),
    }
  }

  async *#pages(onListed?: (files: number) => void): AsyncGenerator<readonly AddFile[]> {
    const filter = fileFilter(this.#snapshot.layout, this.#query.pruneBy)
    for await (const page of this.#snapshot.filePages(this.#options.signal)) {
      onListed?.(page.length)
      yield filter(page)
    }
  }

  /** The files to read. Progress has a total from the moment that the log has been read to its end. */
  async *#files(onListed?: (files: number) => void): AsyncGenerator<AddFile> {
    let waiting: readonly AddFile[] = []
    let count = 0
    for await (const page of this.#pages(onListed)) {
      yield* waiting
      waiting = page
      count += page.length
    }
    this.#totalFiles = count
    yield* waiting
  }

  async *#read(query: Query, files: AsyncIterable<AddFile>): AsyncGenerator<Batch> {
    const { limit = Infinity, signal, onProgress } = this.#options
    let left = limit
    let done = 0
    let current: AddFile | undefined
    if (left === 0) return
    const options = { signal, lazy: limit < Infinity, keepsHot: keepsHotColumns(this.#snapshot.table.session) }
    for await (const { batch, source } of readFiles(this.#snapshot, query, files, options)) {
      if (current && current !== source.file)
        onProgress?.({ phase: 'scan', unit: 'files', done: ++done, total: this.#totalFiles })
      current = source.file
      yield batch.length > left ? sliceBatch(batch, 0, left) : batch
      if ((left -= batch.length) <= 0) break
    }
    const total = this.#totalFiles ?? done + 1
    onProgress?.({ phase: 'scan', unit: 'files', done: total, total })
  }
}

/** Checks the options that every read has. `others` names the rest of this operation's. */
export function checkReadOptions(operation: string, options: ScanOptions, others: readonly string[]): void {
  checkOptions(operation, options, [...others, 'columns', 'where', 'params', 'limit', 'values'])
  checkCount('limit', options.limit)
  const { values = 'exact', where = '' } = options
  if (values !== 'exact' && values !== 'json')
    throw new DeltaError('INVALID_ARGUMENT', `values must be 'exact' or 'json', not ${quote(String(values))}`)
  if (typeof where !== 'string') throw new DeltaError('INVALID_ARGUMENT', 'where must be a SQL predicate, as a string')
}

export async function openScan(table: TableRef | Snapshot<unknown>, options: ScanOptions = {}): Promise<TableScan> {
  checkReadOptions('scan', options, ['version', 'timestamp'])
  return new TableScan(await resolveSnapshot(table, options), options)
}
