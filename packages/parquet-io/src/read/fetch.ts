import { mapAll } from '@siltlake/compute/internal'
import { allocateValues, DeltaError, someType, throwIfAborted } from '@siltlake/core/internal'
import { nameOf, PhysicalType } from '../format.ts'
import { blame, corrupt } from './faults.ts'
import { type ParquetFile, readRange } from './file.ts'
import { type ChunkInfo, chunkInfo, type RowGroup, writtenBefore } from './footer.ts'
import type { ColumnPlan, LeafPlan, ReadPlan } from './plan.ts'
import type { ThriftStruct } from './thrift.ts'

/** All that decoding a row group needs. Plain data, whose buffers may move to another thread. */
export interface FetchedRowGroup {
  readonly plan: ReadPlan
  readonly numRows: number
  readonly chunks: readonly FetchedChunk[]
}

export interface FetchedChunk {
  /** Its place among the file's columns. */
  readonly index: number
  readonly codec: number
  readonly entries: number
  readonly bytes: Uint8Array
}

interface Located extends ChunkInfo {
  readonly leaf: LeafPlan
  readonly end: number
}

interface Range {
  readonly start: number
  end: number
  readonly chunks: Located[]
}

/** Reading this much that is not needed costs less than another request. */
const MAX_GAP = 2 ** 15
/** Past this, two requests at once are faster than one. */
const MAX_RANGE = 2 ** 24
const CONCURRENT_READS = 8
/** Before 1.2.9, parquet-mr left the header of the dictionary out of a chunk's size. */
const UNCOUNTED_HEADER = 100

/** The bytes that reading a row group fetches, and an estimate of its size in Arrow. */
export function rowGroupSize(
  file: ParquetFile,
  plan: ReadPlan,
  rowGroup: number,
): { fetched: number; decoded: number } {
  const chunks = locateChunks(file, plan, rowGroup)
  const missing = sum(plan.columns.filter(({ kind }) => kind === 'null').map(slotSize))
  // Unshredding holds the columns and the variants that are made of them, each with its own copy of the keys.
  const copies = someType(plan.schema, ({ kind }) => kind === 'variant') ? 2 : 1
  return {
    fetched: sum(coalesce(chunks).map(({ start, end }) => end - start)),
    decoded: copies * sum(chunks.map(decodedSize)) + missing * file.rowGroups[rowGroup].numRows,
  }
}

export async function fetchRowGroup(
  file: ParquetFile,
  plan: ReadPlan,
  rowGroup: number,
  signal?: AbortSignal,
): Promise<FetchedRowGroup> {
  throwIfAborted(signal)
  const ranges = coalesce(locateChunks(file, plan, rowGroup))
  const fetched = await mapAll(ranges, CONCURRENT_READS, async (range) => {
    const bytes = await readRange(file, range.start, range.end, signal)
    return range.chunks.map(({ leaf, codec, entries, start, end }) => {
      return { index: leaf.index, codec, entries, bytes: bytes.subarray(start - range.start, end - range.start) }
    })
  })
  return { plan, numRows: file.rowGroups[rowGroup].numRows, chunks: fetched.flat() }
}

export function rowGroupAt({ rowGroups, source }: ParquetFile, index: number): RowGroup {
  if (index in rowGroups) return rowGroups[index]
  throw new DeltaError('INVALID_ARGUMENT', `${source.name} has no row group ${index}`, { path: source.name })
}

/** Where the chunks of a plan's columns lie in a row group. */
export function chunkRanges(file: ParquetFile, plan: ReadPlan, rowGroup: number): { start: number; end: number }[] {
  return locateChunks(file, plan, rowGroup)
}

export function locateChunk(file: ParquetFile, chunk: ThriftStruct): ChunkInfo & { end: number } {
  const info = chunkInfo(chunk)
  const end = info.start + info.size
  if (info.start < 4 || end > file.dataEnd) corrupt(`a chunk lies at bytes ${info.start} to ${end}, outside the data`)
  const padding = writtenBefore(file.createdBy, 'parquet-mr', [1, 2, 9]) ? UNCOUNTED_HEADER : 0
  return Object.assign(info, { end: Math.min(end + padding, file.dataEnd) })
}

function locateChunks(file: ParquetFile, plan: ReadPlan, rowGroup: number): Located[] {
  const { chunks, numRows } = rowGroupAt(file, rowGroup)
  if (numRows === 0) return []
  return plan.leaves.map((leaf) =>
    blame(plan.path, leaf.column, () => {
      const info = locateChunk(file, chunks[leaf.index])
      if (info.physical !== leaf.stored.physical) {
        corrupt(`a chunk holds ${nameOf(PhysicalType, info.physical)}, which is not the schema's type`)
      }
      return Object.assign(info, { leaf })
    }),
  )
}

function coalesce(chunks: readonly Located[]): Range[] {
  const ranges: Range[] = []
  for (const chunk of chunks.toSorted((a, b) => a.start - b.start)) {
    const last = ranges.at(-1)
    const near = last && chunk.start - last.end <= MAX_GAP && chunk.end - last.start <= MAX_RANGE
    if (last && (near || chunk.start < last.end)) {
      last.end = Math.max(last.end, chunk.end)
      last.chunks.push(chunk)
    } else ranges.push({ start: chunk.start, end: chunk.end, chunks: [chunk] })
  }
  return ranges
}

/** A dictionary hides how long its strings are. Unless the writer says, they are taken to be at least this long. */
const USUAL_LENGTH = 8

function decodedSize({ leaf, entries, uncompressedSize, byteArraySize }: Located): number {
  const slots = entries * (slotSize(leaf) + 4 * leaf.levels.slotRepetition)
  if (leaf.type.kind !== 'string' && leaf.type.kind !== 'binary') return slots
  if (leaf.stored.width > 0) return slots + entries * leaf.stored.width
  return slots + Math.max(0, byteArraySize ?? Math.max(uncompressedSize, entries * USUAL_LENGTH))
}

function slotSize({ type }: ColumnPlan): number {
  return allocateValues(type, 1).byteLength || 4
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0)
}
