import {
  type ColumnStats,
  compareScalars,
  fieldIndex,
  floorDiv,
  halfToFloat,
  isFloating,
  MICROS_PER_DAY,
  pow10,
  type Scalar,
  type StructType,
  viewOf,
} from '@siltlake/core/internal'
import { PhysicalType } from '../format.ts'
import type { ChunkStatistics } from '../write/footer.ts'
import { blame } from './faults.ts'
import { rowGroupAt } from './fetch.ts'
import type { ParquetFile } from './file.ts'
import { chunkInfo, writtenBefore } from './footer.ts'
import { isEarly } from './julian.ts'
import type { LeafType } from './leaf-type.ts'
import type { ColumnPlan, LeafPlan, ReadPlan } from './plan.ts'
import type { ThriftStruct } from './thrift.ts'

type Bound = Exclude<Scalar, null> | undefined

/** The field ids of `Statistics`. */
const Stat = { OLD_MAX: 1, OLD_MIN: 2, NULLS: 3, MAX: 5, MIN: 6, MAX_EXACT: 7, MIN_EXACT: 8, NANS: 9 } as const
/** The members of `ColumnOrder`. */
const Order = { TYPE_DEFINED: 1, IEEE_754_TOTAL: 2 } as const

export const ALL_NULL: ColumnStats = { mayHaveNulls: true, mayHaveValues: false }
const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

/** What the footer proves of a primitive field, reached through structs, in its wanted type. */
export function columnStats(
  file: ParquetFile,
  plan: ReadPlan,
  rowGroup: number,
  path: readonly string[],
): ColumnStats | undefined {
  const leaf = findColumn(plan.schema, plan.columns, path)
  if (leaf?.kind === 'null') return ALL_NULL
  return leaf?.kind === 'leaf' ? leafStats(file, plan, rowGroup, leaf) : undefined
}

export function leafStats(file: ParquetFile, plan: ReadPlan, rowGroup: number, leaf: LeafPlan): ColumnStats {
  const { chunks, numRows } = rowGroupAt(file, rowGroup)
  const { statistics } = blame(plan.path, leaf.column, () => chunkInfo(chunks[leaf.index]))
  const nulls = leaf.levels.definition === 0 ? 0 : statistics?.number(Stat.NULLS)
  const bounds = statistics && readBounds(file, leaf, statistics)
  const hasBounds = statistics?.has(Stat.MIN) === true || statistics?.has(Stat.OLD_MIN) === true
  return { ...bounds, mayHaveNulls: nulls !== 0, mayHaveValues: nulls !== numRows || hasBounds }
}

/** The part of a chunk's statistics that holds in a file by any writer: as values, and as a footer stores it. */
export function provenStatistics(
  file: ParquetFile,
  leaf: LeafPlan,
  statistics: ThriftStruct,
): { bounds: Pick<ColumnStats, 'min' | 'max'>; stored: ChunkStatistics } {
  const [nullCount, nanCount] = [Stat.NULLS, Stat.NANS].map((id) => {
    const count = statistics.number(id)
    return count !== undefined && count >= 0 ? count : undefined
  })
  const [minExact, maxExact] = [statistics.boolean(Stat.MIN_EXACT), statistics.boolean(Stat.MAX_EXACT)]
  const isText = leaf.type.kind === 'string' || leaf.type.kind === 'binary'
  // Some engines answer MIN and MAX of numbers from the log, so a bound that is not a value must not get there.
  const bounds = isText || (minExact !== false && maxExact !== false) ? readBounds(file, leaf, statistics) : {}
  const [min, max] = trustedFields(file, leaf, statistics)?.map((id) => statistics.bytes(id)?.slice()) ?? []
  const whole = min && max && bounds.min !== undefined && (isFloating(leaf.type) ? !nanCount : bounds.max !== undefined)
  const stored = whole ? { min: { bytes: min, exact: minExact }, max: { bytes: max, exact: maxExact } } : {}
  return { bounds, stored: { nullCount, nanCount, ...stored } }
}

/** How many rows of a row group have no value in a primitive field, if the footer says. */
export function columnNulls(
  file: ParquetFile,
  plan: ReadPlan,
  rowGroup: number,
  path: readonly string[],
): number | undefined {
  const leaf = findColumn(plan.schema, plan.columns, path)
  const { chunks, numRows } = rowGroupAt(file, rowGroup)
  if (leaf?.kind !== 'leaf') return leaf?.kind === 'null' ? numRows : undefined
  if (leaf.levels.definition === 0) return 0
  return blame(plan.path, leaf.column, () => chunkInfo(chunks[leaf.index])).statistics?.number(Stat.NULLS)
}

export function findColumn(
  struct: StructType,
  columns: readonly ColumnPlan[],
  path: readonly string[],
): ColumnPlan | undefined {
  const column: ColumnPlan | undefined = path.length > 0 ? columns[fieldIndex(struct, path[0])] : undefined
  if (!column || path.length === 1) return column
  if (column.type.kind !== 'struct') return undefined
  return column.kind === 'group' ? findColumn(column.type, column.children, path.slice(1)) : column
}

function readBounds(file: ParquetFile, leaf: LeafPlan, statistics: ThriftStruct): Pick<ColumnStats, 'min' | 'max'> {
  const ids = trustedFields(file, leaf, statistics)
  if (!ids) return {}
  let [min, max] = ids.map((id) => toBound(statistics.bytes(id), leaf))
  if (isFloating(leaf.stored.own ?? leaf.type)) {
    // A writer that let NaN into one bound compared with it, and may have spoilt the other.
    if (Number.isNaN(min) || Number.isNaN(max)) return {}
    // NaN is the highest value, and writers leave it out.
    if (statistics.number(Stat.NANS) !== 0) max = undefined
    if (min === 0) min = -0
    if (max === 0) max = 0
  }
  if (min !== undefined && max !== undefined && compareScalars(min, max) > 0) return {}
  return { ...(min !== undefined && { min }), ...(max !== undefined && { max }) }
}

/** The ids of the minimum and maximum, if they were computed in the type's own order. */
function trustedFields(file: ParquetFile, { stored, index }: LeafPlan, statistics: ThriftStruct): number[] | undefined {
  const { physical, form, own } = stored
  if (!own || form === 'int96' || hasBadWriter(file.createdBy, stored)) return undefined
  // The deprecated fields, and the new ones where no order is stated, are only right for signed numbers.
  const signed = physical < PhysicalType.BYTE_ARRAY && form !== 'unsigned'
  if (!statistics.has(Stat.MIN) && !statistics.has(Stat.MAX)) return signed ? [Stat.OLD_MIN, Stat.OLD_MAX] : undefined
  const order = file.columnOrders?.[index]
  const known = order === Order.TYPE_DEFINED || (order === Order.IEEE_754_TOTAL && isFloating(own))
  const cut = statistics.boolean(Stat.MIN_EXACT) === false || statistics.boolean(Stat.MAX_EXACT) === false
  if (cut && own.kind === 'decimal') return undefined
  return known || (order === undefined && signed) ? [Stat.MIN, Stat.MAX] : undefined
}

function hasBadWriter(createdBy: string, { physical, own }: LeafType): boolean {
  const isDecimal = own?.kind === 'decimal'
  // https://github.com/hyparam/hyparquet-writer/issues/38, and the name carries no version.
  if (isDecimal && createdBy.startsWith('hyparquet')) return true
  if (physical < PhysicalType.BYTE_ARRAY) return false
  return (
    // https://issues.apache.org/jira/browse/PARQUET-251
    writtenBefore(createdBy, 'parquet-mr', [1, 8]) ||
    // https://issues.apache.org/jira/browse/PARQUET-1655
    writtenBefore(createdBy, 'parquet-cpp', isDecimal ? [4] : [1, 3])
  )
}

function toBound(bytes: Uint8Array | undefined, { stored, type, julian }: LeafPlan): Bound {
  if (!bytes) return undefined
  if (type.kind === 'binary') return bytes.slice()
  if (type.kind === 'string') return toText(bytes)
  if (bytes.length === 0 || (stored.width > 0 && bytes.length !== stored.width)) return undefined
  if (type.kind === 'boolean') return bytes[0] !== 0
  const value = toNumber(bytes, stored)
  if (julian && isEarly(value)) return undefined
  switch (type.kind) {
    case 'decimal':
      return BigInt(value) * pow10(type.scale - (stored.own?.kind === 'decimal' ? stored.own.scale : 0))
    case 'long':
    case 'timestamp':
    case 'timestamp_ntz':
      return BigInt(value) * (stored.own?.kind === 'date' ? MICROS_PER_DAY : 1n)
    default:
      return value
  }
}

/** A bound that was cut inside a character is no string. */
function toText(bytes: Uint8Array): string | undefined {
  try {
    return strictUtf8.decode(bytes)
  } catch {
    return undefined
  }
}

function toNumber(bytes: Uint8Array, { physical, form }: LeafType): number | bigint {
  const view = viewOf(bytes)
  switch (physical) {
    case PhysicalType.INT32:
      return form === 'unsigned' ? view.getUint32(0, true) : view.getInt32(0, true)
    case PhysicalType.INT64: {
      const value = form === 'unsigned' ? view.getBigUint64(0, true) : view.getBigInt64(0, true)
      return form === 'millis' ? value * 1000n : form === 'nanos' ? floorDiv(value, 1000n) : value
    }
    case PhysicalType.FLOAT:
      return view.getFloat32(0, true)
    case PhysicalType.DOUBLE:
      return view.getFloat64(0, true)
    default:
      if (form === 'half') return halfToFloat(view.getUint16(0, true))
      return bytes
        .subarray(1)
        .reduce((sum, byte) => BigInt.asIntN(136, sum * 256n + BigInt(byte)), BigInt(view.getInt8(0)))
  }
}
