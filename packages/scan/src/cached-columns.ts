// Columns that the disk cache has, or is to have, in decoded form. One is hot, and kept so, when it is read again.
import { columnsFromBytes, columnsToBytes, mapAll, runTask } from '@siltlake/compute/internal'
import { type Column, structType } from '@siltlake/core/internal'
import {
  chunkRanges,
  decodeTask,
  type FetchedRowGroup,
  fetchRowGroup,
  planRead,
  type ReadPlan,
  rowGroupSize,
} from '@siltlake/parquet-io/internal'
import type { OpenFile } from './open-file.ts'
import type { ScanPlan } from './options.ts'

/** A row group's columns, some decoded and the rest as they are stored. */
export interface RowGroupParts {
  /** By their places in the file's plan. `fetched` has those that are missing here, in order. */
  readonly decoded: readonly (Column | undefined)[]
  readonly fetched: FetchedRowGroup
}

export interface PartOptions {
  readonly keepsHot: boolean
  readonly inline: boolean
  readonly signal?: AbortSignal
}

export type CacheUse = NonNullable<ScanPlan['cache']>

interface FileColumn {
  /** Reads this column alone. */
  readonly plan: ReadPlan
  /** All that its decoded form depends on, besides the file and the row group. */
  readonly key: string
}

/** Raise it when the layout of decoded columns changes, or a fix changes what any file decodes to. */
const DECODED_FORMAT = 1
/** Smaller columns are decoded in less time than files of their own take to open. */
const LEAST_COLUMN_BYTES = 16 * 2 ** 10
const COLUMNS_AT_ONCE = 16

const columnsByPlan = new WeakMap<ReadPlan, FileColumn[]>()

export async function rowGroupParts(source: OpenFile, group: number, options: PartOptions): Promise<RowGroupParts> {
  const { parquet, plan, cached } = source
  const { signal } = options
  if (!cached?.isWarm || rowGroupSize(parquet, plan, group).decoded < plan.columns.length * LEAST_COLUMN_BYTES)
    return { decoded: [], fetched: await fetchRowGroup(parquet, plan, group, signal) }
  const columns = columnsOf(source)
  const decoded = await mapAll(columns, COLUMNS_AT_ONCE, async (column): Promise<Column | undefined> => {
    const bytes = await cached.readDecoded(keyOf(column, group))
    return bytes && columnsFromBytes([column.plan.columns[0].type], bytes)[0]
  })
  const missing = (): number[] => decoded.flatMap((column, at) => (column ? [] : [at]))
  const hot = options.keepsHot ? missing().filter((at) => isHot(source, columns[at], group)) : []
  if (hot.length > 0) {
    const fetched = await fetchRowGroup(parquet, planOf(source, hot), group, signal)
    const batch = await runTask(decodeTask, fetched, { inline: options.inline, move: true, signal })
    await mapAll(hot.entries(), COLUMNS_AT_ONCE, ([index, at]) => {
      decoded[at] = batch.columns[index]
      return cached.keepDecoded(keyOf(columns[at], group), columnsToBytes([batch.columns[index]]))
    })
  }
  return { decoded, fetched: await fetchRowGroup(parquet, planOf(source, missing()), group, signal) }
}

/** Adds a file's wanted chunks to a total, if the file is read through the cache. */
export function addCacheUse(total: CacheUse | undefined, source: OpenFile): CacheUse | undefined {
  const { cached, rowGroups } = source
  if (!cached) return total
  const use = { hitBytes: 0, missBytes: 0, ...total }
  for (const { index } of rowGroups) {
    for (const column of columnsOf(source)) {
      const { hitBytes, missBytes } = storedUse(source, column, index)
      use.hitBytes += hitBytes
      use[cached.hasDecoded(keyOf(column, index)) ? 'hitBytes' : 'missBytes'] += missBytes
    }
  }
  return use
}

function storedUse({ parquet, cached }: OpenFile, { plan }: FileColumn, group: number): CacheUse {
  let [hitBytes, missBytes] = [0, 0]
  for (const { start, end } of chunkRanges(parquet, plan, group)) {
    const held = cached?.heldBytes(start, end) ?? 0
    hitBytes += held
    missBytes += end - start - held
  }
  return { hitBytes, missBytes }
}

function isHot(source: OpenFile, column: FileColumn, group: number): boolean {
  const { hitBytes, missBytes } = storedUse(source, column, group)
  return hitBytes > 0 && missBytes === 0
}

function keyOf({ key }: FileColumn, group: number): string {
  return `${DECODED_FORMAT} ${group} ${key}`
}

function columnsOf(source: OpenFile): FileColumn[] {
  const columns =
    columnsByPlan.get(source.plan) ??
    source.plan.columns.map((column, at) => ({ plan: planOf(source, [at]), key: JSON.stringify(column, withBigints) }))
  columnsByPlan.set(source.plan, columns)
  return columns
}

function planOf({ parquet, plan, planOptions }: OpenFile, places: readonly number[]): ReadPlan {
  const { fields } = plan.schema
  if (places.length === fields.length) return plan
  return planRead(parquet, structType(places.map((at) => fields[at])), planOptions)
}

/** The metadata of a nested field can hold one. */
function withBigints(_: string, value: unknown): unknown {
  return typeof value === 'bigint' ? String(value) : value
}
