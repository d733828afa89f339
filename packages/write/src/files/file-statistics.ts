import {
  type Batch,
  type Column,
  compareScalars,
  encodeUtf8,
  fieldIndex,
  getOwn,
  isFloating,
  type JsonValue,
  nullCount,
  type Scalar,
  setOwn,
  stringifyJson,
  structField,
  type StructType,
} from '@siltlake/core/internal'
import { hasBounds, NAN_AWARE_TAG, type StatsColumn, statsToJson, type StringMap } from '@siltlake/log/internal'
import type { LeafSummary, SplicedLeaf } from '@siltlake/parquet-io/internal'

export interface StatsPolicy {
  readonly columns: readonly StatsColumn[]
  /** Longer string bounds are cut to this many characters. */
  readonly prefixLength: number
  /** Say that the bounds are tight, as a table with deletion vectors expects. */
  readonly tightBounds: boolean
}

interface ColumnState {
  /** NaN when some row group's count is unknown. */
  nulls: number
  /** Some rows had, or may have had, a NaN or another value above `max`. */
  exceedsMax: boolean
  /** Some rows had values but no bounds. */
  unbounded: boolean
  min?: Scalar
  max?: Scalar
}

/** A leaf's string bound of this many bytes may itself be a prefix. */
const CUT_LEAF_BYTES = 256
const HIGHEST = '\u{10ffff}'

/** The null count of each column that has statistics, which must be taken before the batch leaves this thread. */
export function countNulls(policy: StatsPolicy, batch: Batch): number[] {
  return policy.columns.map(({ path: [first, ...rest] }) => {
    const top = batch.columns[fieldIndex(batch.schema, first)]
    return nullCount(
      rest.reduce((parent: Column, name) => structField(parent, fieldIndex(parent.type as StructType, name)), top),
    )
  })
}

/** As `countNulls`, from a footer. NaN where it does not say, as a leaf in a list counts null elements too. */
export function footerNulls(policy: StatsPolicy, leaves: readonly SplicedLeaf[]): number[] {
  return policy.columns.map(({ path, type }) => {
    const count = leaves.find((leaf) => path.every((name, index) => leaf.path[index] === name))?.nullCount
    return count === 0 || (type.kind !== 'array' && type.kind !== 'map') ? (count ?? NaN) : NaN
  })
}

/** Gathers the statistics of one file from those of its row groups. */
export class FileStatistics {
  readonly #policy: StatsPolicy
  readonly #states: ColumnState[]
  rows = 0

  constructor(policy: StatsPolicy) {
    this.#policy = policy
    this.#states = policy.columns.map(() => ({ nulls: 0, exceedsMax: false, unbounded: false }))
  }

  add(
    rows: number,
    nulls: readonly number[],
    leaves: readonly (SplicedLeaf & Partial<Pick<LeafSummary, 'nanCount'>>)[],
  ): void {
    const byPath = new Map(leaves.map((leaf) => [leaf.path.join('\0'), leaf]))
    this.rows += rows
    this.#states.forEach((state, index) => {
      const leaf = byPath.get(this.#policy.columns[index].path.join('\0'))
      const { min, max = min, nanCount = 0 } = leaf ?? {}
      state.nulls += nulls[index]
      state.exceedsMax ||= nanCount > 0 || (min !== undefined && leaf?.max === undefined)
      if (min === undefined || max === undefined) {
        state.unbounded ||= nulls[index] + nanCount !== rows
        return
      }
      if (state.min === undefined || compareScalars(min, state.min) < 0 || (state.min === 0 && Object.is(min, -0)))
        state.min = min
      if (state.max === undefined || compareScalars(max, state.max) > 0 || (state.max === 0 && Object.is(max, 0)))
        state.max = max
    })
  }

  finish(): { stats: string; tags?: StringMap } {
    const { columns, prefixLength, tightBounds } = this.#policy
    const [minValues, maxValues, nullCounts] = [{}, {}, {}]
    let floatMaximum = false
    for (const [index, { path, type }] of columns.entries()) {
      const { nulls, exceedsMax, unbounded, min, max } = this.#states[index]
      place(nullCounts, path, Number.isNaN(nulls) ? undefined : nulls)
      if (!hasBounds(type) || unbounded || min === undefined || max === undefined) continue
      const isText = type.kind === 'string'
      place(
        minValues,
        path,
        isText
          ? characters(min as string)
              .slice(0, prefixLength)
              .join('')
          : statsToJson(type, min),
      )
      // NaN is the greatest value, and JSON has no way to say it that every engine reads.
      if (exceedsMax) continue
      place(maxValues, path, isText ? textMaximum(max as string, prefixLength) : statsToJson(type, max))
      floatMaximum ||= isFloating(type)
    }
    const perColumn = columns.length > 0 ? { minValues, maxValues, nullCount: nullCounts } : {}
    const stats = stringifyJson({ numRecords: this.rows, ...perColumn, tightBounds: tightBounds || undefined })
    return { stats, tags: floatMaximum ? { [NAN_AWARE_TAG]: 'true' } : undefined }
  }
}

function place(into: Record<string, unknown>, [name, ...rest]: readonly string[], value: JsonValue | undefined): void {
  if (value === undefined) return
  if (rest.length === 0) return setOwn(into, name, value)
  if (getOwn(into, name) === undefined) setOwn(into, name, {})
  place(getOwn(into, name) as Record<string, unknown>, rest, value)
}

function characters(text: string): string[] {
  return Array.from(text)
}

/** A short text that is at least `max` in UTF-8 order; undefined if there is none. */
function textMaximum(max: string, prefixLength: number): string | undefined {
  const all = characters(max)
  if (all.length <= prefixLength && encodeUtf8(max).length < CUT_LEAF_BYTES) return max
  for (let cut = Math.min(prefixLength, all.length - 1); cut < all.length && cut < 2 * prefixLength; cut++) {
    if (all[cut] !== HIGHEST) return all.slice(0, cut).join('') + (all[cut] < '\x7f' ? '\x7f' : HIGHEST)
  }
  return undefined
}
