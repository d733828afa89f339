import {
  type DataType,
  DeltaError,
  fitsPrecision,
  formatPath,
  formatType,
  getBit,
  isFloating,
  type Scalar,
  viewOf,
} from '@siltlake/core/internal'
import { arena } from './arena.ts'
import { ByteSink } from './byte-sink.ts'
import { type Bound, lowerBound, summaryText, upperBound } from './byte-bounds.ts'
import { findExtremes } from './extremes.ts'
import type { ChunkStatistics } from './footer.ts'
import type { ByteValues, LeafValues } from './leaf-values.ts'
import { writePlain } from './plain.ts'
import type { SchemaNode } from './schema-tree.ts'

/** What one Parquet leaf holds in one row group. */
export interface LeafSummary {
  /** Field names, with `element`, `key` and `value` as the steps into arrays and maps. */
  readonly path: string[]
  /** Whether the leaf is inside an array or a map. */
  readonly repeated: boolean
  /** Includes null ancestors, and in a repeated leaf empty ones too. */
  readonly nullCount: number
  readonly nanCount: number
  /**
   * The least value, with NaN left out. A long string is cut to whole characters after 256 bytes or more. Absent when
   * there is no value, for the halves of a variant, and for a string that is not UTF-8.
   */
  readonly min?: Scalar
  /** As `min`. A string that was cut is a prefix of the greatest value, and so is below it. */
  readonly max?: Scalar
}

const sink = new ByteSink()

/** `distinct` has each of `values` at least once; a dictionary's entries are quicker to search. */
export function summarize(
  leaf: SchemaNode,
  values: LeafValues,
  distinct: LeafValues,
  nullCount: number,
): { summary: LeafSummary; statistics: ChunkStatistics } {
  const { type } = leaf
  const found = leaf.unordered ? { extremes: null, nanCount: 0 } : findExtremes(distinct, type)
  const nanCount = found.nanCount > 0 && distinct !== values ? findExtremes(values, type).nanCount : found.nanCount
  const summary = { path: [...leaf.path], repeated: leaf.repetition > 0, nullCount, nanCount }
  const counts = { nullCount, nanCount: isFloating(type) ? nanCount : undefined }
  if (found.extremes === null) return { summary, statistics: counts }
  const [min, max] = found.extremes.map((at) => checkRange(leaf, scalarAt(distinct, at, type)))
  // Engines that order NaN highest would skip a chunk by a bound that leaves it out.
  const bounds = nanCount > 0 ? {} : footerBounds(distinct, found.extremes[0], found.extremes[1], type)
  return { summary: { ...summary, min, max }, statistics: { ...counts, ...bounds } }
}

function scalarAt(values: LeafValues, at: number, type: DataType): Scalar | undefined {
  if (values.kind === 'bits') return getBit(values.bits, at)
  if (values.kind === 'bytes') {
    return type.kind === 'string' ? summaryText(bytesAt(values, at)) : new Uint8Array(bytesAt(values, at))
  }
  const view = viewOf(arena.view(values.words + at * values.width, values.width))
  if (values.width === 16) return (view.getBigInt64(8, true) << 64n) | view.getBigUint64(0, true)
  if (values.width === 8) return isFloating(type) ? view.getFloat64(0, true) : view.getBigInt64(0, true)
  return isFloating(type) ? view.getFloat32(0, true) : view.getInt32(0, true)
}

/** Pages keep only the bytes that a decimal's precision needs, so a larger value would wrap. */
function checkRange({ type, path }: SchemaNode, extreme: Scalar | undefined): Scalar | undefined {
  if (type.kind !== 'decimal' || fitsPrecision(extreme as bigint, type.precision)) return extreme
  const [column, value] = [formatPath(path), `${extreme as bigint}e-${type.scale}`]
  const message = `The value ${value} does not fit the column ${column}, which is ${formatType(type)}`
  throw new DeltaError('INVALID_VALUE', message, { column, value })
}

function footerBounds(
  values: LeafValues,
  least: number,
  greatest: number,
  type: DataType,
): { min?: Bound; max?: Bound } {
  if (values.kind === 'bytes') {
    const text = type.kind === 'string'
    const max = upperBound(bytesAt(values, greatest), text)
    return max ? { min: lowerBound(bytesAt(values, least), text), max } : {}
  }
  const bound = (at: number, zeroSign: number): Bound => {
    writePlain(sink, values, at, at + 1)
    const bytes = sink.take()
    // The two zeros are equal, so a zero bound must cover both: -0 below and +0 above.
    if (isFloating(type) && scalarAt(values, at, type) === 0) bytes[bytes.length - 1] = zeroSign
    return { bytes, exact: true }
  }
  return { min: bound(least, 0x80), max: bound(greatest, 0) }
}

function bytesAt({ bytes, starts, ends }: ByteValues, at: number): Uint8Array {
  const start = arena.word(starts, at)
  return arena.view(bytes + start, arena.word(ends, at) - start)
}
