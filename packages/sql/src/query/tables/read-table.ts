import { mapOrdered } from '@siltlake/compute/internal'
import { type Batch, hasCode, type StructType } from '@siltlake/core/internal'
import { allOf, type Bound, type NamedExpr } from '@siltlake/expr/internal'
import {
  type AddFile,
  explainMissingFile,
  fileFilter,
  numRecords,
  partitionScalar,
  type TableSnapshot,
} from '@siltlake/log/internal'
import {
  addCacheUse,
  type CacheUse,
  type OpenFile,
  openFiles,
  planQuery,
  type Query,
  readFiles,
} from '@siltlake/scan/internal'
import { castSql } from '../duck/types.ts'
import type { Bind } from './by-file.ts'
import { directColumns, shapeOf } from './direct.ts'
import { FileGroup, type GroupColumn } from './file-group.ts'
import { localFile, type Pins } from './local-file.ts'
import { withMetadata } from './row-metadata.ts'
import { canName, type Output, selectList, stage } from './staging.ts'

/** What a query needs of a table, in the table's own names. */
export interface Demand {
  /** Each is named by its id in the generated SQL. */
  readonly select: readonly NamedExpr[]
  /** Rows that fail one of these may be left out. */
  readonly filters: readonly Bound[]
  /** Any this many rows are enough. */
  readonly limit?: number
  /** Set if the column `_metadata` is wanted too. */
  readonly metadata?: Output & { readonly type: StructType }
}

export interface TableRead {
  readonly sql: string
  readonly files: { readonly total: number; readonly read: number; readonly staged: number }
  /** In a dry run, for a table that is read through the disk cache. */
  readonly cache?: CacheUse
}

export interface ReadContext extends Pins {
  readonly bind: Bind
  /** Plan only: nothing is copied or staged. */
  readonly dryRun: boolean
}

const COPIES_AT_ONCE = 4

/** The SQL that gives the live rows of the files that the demand cannot rule out. */
export async function readTable(snapshot: TableSnapshot, demand: Demand, context: ReadContext): Promise<TableRead> {
  const query = planQuery(snapshot.layout, { select: demand.select })
  const files = { total: 0, read: 0, staged: 0 }
  const { groups, others, cache } = await groupFiles(
    snapshot,
    query,
    demand,
    candidates(snapshot, demand, files, context),
    context,
  )
  const branches = groups.map((group) => group.sql(context.bind))
  if (others.length > 0 && !context.dryRun) branches.push(await stageFiles(snapshot, demand, others, context))
  const nothing = selectList(outputsOf(demand).map(({ id, type }) => `${castSql('NULL', type)} AS ${id}`))
  const sql = branches.length > 0 ? unionAll(branches) : `SELECT ${nothing} WHERE false`
  return { sql, files: { ...files, staged: others.length }, cache }
}

function outputsOf({ select, metadata }: Demand): Output[] {
  return [...select.map(({ name, expr }) => ({ id: name, type: expr.type })), ...(metadata ? [metadata] : [])]
}

/** Balanced, since DuckDB limits how deep a query nests. */
export function unionAll(branches: readonly string[]): string {
  if (branches.length === 1) return branches[0]
  const half = branches.length >> 1
  return `(${unionAll(branches.slice(0, half))}) UNION ALL (${unionAll(branches.slice(half))})`
}

async function* candidates(
  snapshot: TableSnapshot,
  { filters, limit = Infinity }: Demand,
  counts: { total: number; read: number },
  { signal }: Pins,
): AsyncGenerator<AddFile> {
  const filter = fileFilter(snapshot.layout, filters.length > 0 ? allOf(filters) : undefined)
  let rows = 0
  for await (const page of snapshot.filePages(signal)) {
    counts.total += page.length
    for (const file of filter(page)) {
      if (rows >= limit) break
      if (limit < Infinity) rows += Math.max(0, (numRecords(file) ?? 0) - (file.deletionVector?.cardinality ?? 0))
      counts.read++
      yield file
    }
  }
}

async function groupFiles(
  snapshot: TableSnapshot,
  query: Query,
  demand: Demand,
  files: AsyncIterable<AddFile>,
  context: ReadContext,
): Promise<{ groups: FileGroup[]; others: AddFile[]; cache?: CacheUse }> {
  const { layout, table, version } = snapshot
  const groups: FileGroup[] = []
  const others: AddFile[] = []
  if (demand.metadata || demand.select.some(({ expr }) => expr.op !== 'column')) {
    for await (const file of files) others.push(file)
    return { groups, others }
  }
  const locate = async (source: OpenFile<AddFile>): Promise<[OpenFile<AddFile>, string[]?, string?]> => {
    const columns = directColumns(source.parquet, source.plan, query.dataSchema)
    if (!columns || (context.dryRun && !table.root.store.url.startsWith('file:'))) return [source]
    const path = await localFile(table.root, source, context).catch((error: unknown) =>
      Promise.reject(explainMissingFile(error, table.root, version)),
    )
    return canName(path) ? [source, columns, path] : [source]
  }
  const byShape = new Map<string, FileGroup>()
  const sources = openFiles(snapshot, query, files, { signal: context.signal, rowsOf: () => null })
  const concurrency = table.root.atOnce(COPIES_AT_ONCE)
  let cache: CacheUse | undefined
  for await (const [source, columns, path] of mapOrdered(sources, locate, { concurrency })) {
    if (context.dryRun) cache = addCacheUse(cache, source)
    const { file, parquet, deleted } = source
    if (!columns || !path) others.push(file)
    else if (parquet.numRows > 0) {
      const shape = JSON.stringify([deleted !== null, columns, shapeOf(parquet.root)])
      let group = byShape.get(shape)
      if (!group || group.full) groups.push((group = new FileGroup(groupColumns(query, demand, columns))))
      byShape.set(shape, group)
      group.add(
        path,
        query.partitionFields.map((field) => partitionScalar(layout, field, file)),
        deleted,
      )
    }
  }
  return { groups, others, cache }
}

function groupColumns(
  { dataSchema, partitionFields }: Query,
  { select }: Demand,
  sql: readonly string[],
): GroupColumn[] {
  return select.map(({ name: id, expr }) => {
    const isIt = ({ name }: { name: string }): boolean => expr.op === 'column' && name === expr.path[0]
    const partition = partitionFields.findIndex(isIt)
    return partition >= 0 ? { id, partition, type: expr.type } : { id, sql: sql[dataSchema.fields.findIndex(isIt)] }
  })
}

async function stageFiles(
  snapshot: TableSnapshot,
  demand: Demand,
  files: readonly AddFile[],
  pins: Pins,
): Promise<string> {
  const { select, filters, limit = Infinity, metadata } = demand
  async function* rows(predicate: Bound | undefined): AsyncGenerator<Batch> {
    const query = planQuery(snapshot.layout, { select, predicate, rowIds: metadata !== undefined })
    const options = { signal: pins.signal, lazy: limit < Infinity, positions: metadata !== undefined }
    let count = 0
    for await (const read of readFiles(snapshot, query, files, options)) {
      yield* metadata ? withMetadata(read, select.length, metadata.type, snapshot) : [read.batch]
      if ((count += read.batch.length) >= limit) return
    }
  }
  const outputs = outputsOf(demand)
  try {
    return await stage(outputs, rows(filters.length > 0 ? allOf(filters) : undefined), pins)
  } catch (error) {
    // The filter may fail on a row that the query would never show it.
    if (filters.length === 0 || !hasCode(error, 'EVALUATION_FAILED')) throw error
    return stage(outputs, rows(undefined), pins)
  }
}
