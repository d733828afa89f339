import { mapOrdered } from '@siltlake/compute/internal'
import { type Scalar, sameType, type StructType } from '@siltlake/core/internal'
import type { Compression } from './codecs/index.ts'
import { Codec, PhysicalType } from './format.ts'
import { blame } from './read/faults.ts'
import type { FileField } from './read/fields.ts'
import { type ParquetFile, readRange } from './read/file.ts'
import { chunkInfo, writtenBefore } from './read/footer.ts'
import { type LeafPlan, planRead } from './read/plan.ts'
import { provenStatistics } from './read/stats.ts'
import type { ThriftStruct } from './read/thrift.ts'
import type { RowGroupBytes } from './write/encode-row-group.ts'
import type { ChunkMetadata } from './write/footer.ts'
import { storedType } from './write/physical-types.ts'
import { type SchemaNode, schemaTree } from './write/schema-tree.ts'

/** What a footer proves of one leaf in one row group. Absent means unknown; a float has a `max` only if it has no NaN. */
export interface SplicedLeaf {
  readonly path: readonly string[]
  readonly nullCount?: number
  readonly min?: Scalar
  readonly max?: Scalar
}

/** A row group that can go into another file undecoded. Its page indexes and bloom filters stay behind. */
export interface SplicedRowGroup extends Omit<RowGroupBytes, 'parts'> {
  readonly leaves: readonly SplicedLeaf[]
  /** Its bytes, a piece at a time. */
  read(signal?: AbortSignal): AsyncIterable<Uint8Array>
}

const PIECE_BYTES = 4 * 2 ** 20
const PIECES_AHEAD = 4
const CODECS: Record<Compression, number> = {
  uncompressed: Codec.UNCOMPRESSED,
  snappy: Codec.SNAPPY,
  gzip: Codec.GZIP,
  zstd: Codec.ZSTD,
  lz4_raw: Codec.LZ4_RAW,
}

/** A row group of `file` for a file of `schema`; undefined unless its pages would mean just the same there. */
export function spliceRowGroup(
  file: ParquetFile,
  index: number,
  schema: StructType,
  compression: Compression,
): SplicedRowGroup | undefined {
  const { fields, signature } = schemaTree(schema)
  // Readers mend the faults of these early versions only in files that name them.
  if (writtenBefore(file.createdBy, 'parquet-mr', [1, 8]) || !sameFields(file.root.children, fields)) return undefined
  const plans = planRead(file, schema).leaves
  const nodes = fields.flatMap(leavesOf)
  const { numRows, chunks: stored } = file.rowGroups[index]
  if (plans.length !== stored.length || plans.some(({ julian }) => julian)) return undefined

  const chunks: ChunkMetadata[] = []
  const leaves: SplicedLeaf[] = []
  const ranges: [start: number, end: number][] = []
  let byteLength = 0
  for (const plan of plans) {
    const moved = blame(file.source.name, plan.column, () => moveChunk(file, plan, stored[plan.index], byteLength))
    if (moved?.chunk.codec !== CODECS[compression]) return undefined
    const { start, chunk, bounds } = moved
    const { path, storedPath, repetition } = nodes[plan.index]
    if (repetition === 0 && chunk.numValues !== numRows) return undefined
    chunks.push({ ...chunk, path: storedPath })
    leaves.push({ path, nullCount: chunk.statistics?.nullCount, ...bounds })
    const last = ranges.at(-1)
    if (last?.[1] === start) last[1] += chunk.size
    else ranges.push([start, start + chunk.size])
    byteLength += chunk.size
  }
  return { numRows, byteLength, chunks, signature, leaves, read: (signal) => readRanges(file, ranges, signal) }
}

/** The bytes of ranges of a file in order, a piece at a time. */
export function readRanges(
  file: ParquetFile,
  ranges: readonly (readonly [number, number])[],
  signal?: AbortSignal,
): AsyncIterable<Uint8Array> {
  return mapOrdered(inPieces(ranges), ([start, end]) => readRange(file, start, end, signal), {
    concurrency: PIECES_AHEAD,
    weigh: ([start, end]) => end - start,
  })
}

/** Whether values and levels are stored alike. The names inside lists and maps are only in the footer, so may differ. */
function sameFields(stored: readonly FileField[], wanted: readonly SchemaNode[], named = true): boolean {
  return (
    stored.length === wanted.length &&
    wanted.every((node, index) => {
      const field = stored[index]
      const { definition, slotRepetition } = field.levels
      if (named && (field.name !== node.name || field.id !== node.fieldId)) return false
      if (definition !== node.definition || slotRepetition !== node.repetition) return false
      if (field.kind !== 'leaf') {
        const kind = node.type.kind === 'variant' ? 'struct' : node.type.kind
        return field.kind === kind && sameFields(field.children, node.children, kind === 'struct')
      }
      const { physical, width, own, form } = field.type
      const written = storedType(node.type)
      const sameWidth = physical !== PhysicalType.FIXED_LEN_BYTE_ARRAY || width === written.length
      return physical === written.physical && sameWidth && !form && own !== undefined && sameType(own, node.type)
    })
  )
}

function leavesOf(node: SchemaNode): SchemaNode[] {
  return node.children.length === 0 ? [node] : node.children.flatMap(leavesOf)
}

/** Describes a chunk as lying at `offset` in its row group. One that looks wrong is left for the reader to judge. */
function moveChunk(
  file: ParquetFile,
  leaf: LeafPlan,
  stored: ThriftStruct,
  offset: number,
): { start: number; chunk: Omit<ChunkMetadata, 'path'>; bounds: Pick<SplicedLeaf, 'min' | 'max'> } | undefined {
  const { physical, codec, entries, start, size, uncompressedSize, statistics } = chunkInfo(stored)
  const meta = stored.struct(3) as ThriftStruct
  const data = meta.count(9, "a chunk's offset")
  const encodings = meta.fields[2]
  const inside = start >= 4 && data >= start && data < start + size && start + size <= file.dataEnd
  if (!inside || physical !== leaf.stored.physical) return undefined
  if (!Array.isArray(encodings) || !encodings.every((encoding) => typeof encoding === 'number')) return undefined
  const proven = statistics && provenStatistics(file, leaf, statistics)
  const chunk = {
    type: physical,
    codec,
    encodings,
    pageCounts: meta.structs(13)?.map((pages) => ({
      type: pages.count(1, "a page's type"),
      encoding: pages.count(2, "a page's encoding"),
      count: pages.count(3, 'a number of pages'),
    })),
    numValues: entries,
    size,
    uncompressedSize,
    dictionaryOffset: start < data ? offset : undefined,
    dataOffset: offset + data - start,
    statistics: proven?.stored,
  }
  return { start, chunk, bounds: proven?.bounds ?? {} }
}

function* inPieces(ranges: readonly (readonly [number, number])[]): Generator<[number, number]> {
  for (const [start, end] of ranges) {
    for (let at = start; at < end; at += PIECE_BYTES) yield [at, Math.min(end, at + PIECE_BYTES)]
  }
}
