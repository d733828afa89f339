import {
  type ColumnStats,
  type Field,
  getOwn,
  isJsonObject,
  isNested,
  type JsonObject,
  type JsonValue,
  type Scalar,
  UNKNOWN_STATS,
} from '@siltlake/core/internal'
import type { AddFile } from '../actions/actions.ts'
import type { TableLayout } from '../layout.ts'
import { wasFloat } from '../protocol/widening.ts'
import { partitionScalar } from './partition-values.ts'
import { parseBound, parseStats, type Side } from './stats-json.ts'

/**
 * On the files that Siltlake writes with a floating-point maximum. Some writers leave NaN out of the maximum, though it
 * is the greatest value, so without this tag a file may hold NaN whatever its bounds say.
 */
export const NAN_AWARE_TAG = 'siltlake.nanAware'

/** Until 1972 some zones had offsets with seconds, which Spark drops when it writes statistics. */
const LAST_ODD_OFFSET = 63_750_000_000_000n
const MINUTE = 60_000_000n
const DIGITS_IN_A_DOUBLE = 10n ** 15n
const USUAL_PREFIX_LENGTH = 32
const HIGHEST_TEXT = '\u{10ffff}\u{10ffff}'

/** Reads what the log knows about some columns of a file, as bounds that hold whichever engine wrote them. */
export function fileStatsReader(
  layout: TableLayout,
  paths: readonly (readonly string[])[],
): (file: AddFile) => ColumnStats[] {
  const columns = paths.map((path) => {
    const fields = layout.fieldsOn(path) ?? []
    const field = fields.at(-1)
    return {
      field,
      physical: fields.map((f) => layout.physicalName(f)),
      partition: layout.partitionFields.includes(fields[0]),
    }
  })
  const needsJson = columns.some(({ partition }) => !partition)
  const hasDecimals = columns.some(({ field }) => field?.type.kind === 'decimal')
  return (file) => {
    let json = needsJson ? parseStats(file.stats, hasDecimals) : undefined
    return columns.map(({ field, physical, partition }) => {
      if (field && partition) return exactStats(partitionScalar(layout, field, file))
      if (!field || !json || isNested(field.type)) return UNKNOWN_STATS
      if (
        field.type.kind === 'long' &&
        (isRounded(dig(json.minValues, physical)) || isRounded(dig(json.maxValues, physical)))
      ) {
        json = parseStats(file.stats, true) as JsonObject
      }
      const nulls = dig(json.nullCount, physical)
      return {
        min: safeBound(field, dig(json.minValues, physical), 'min'),
        max: safeBound(field, dig(json.maxValues, physical), 'max'),
        mayHaveNulls: nulls !== 0,
        mayHaveValues: typeof nulls !== 'number' || nulls !== json.numRecords,
      }
    })
  }
}

export function exactStats(value: Scalar): ColumnStats {
  return value === null
    ? { mayHaveNulls: true, mayHaveValues: false }
    : { min: value, max: value, mayHaveNulls: false, mayHaveValues: true }
}

function isRounded(json: JsonValue | undefined): boolean {
  return typeof json === 'number' && !Number.isSafeInteger(json)
}

function dig(json: JsonValue | undefined, path: readonly string[]): JsonValue | undefined {
  for (const name of path) json = isJsonObject(json) ? getOwn(json, name) : undefined
  return json
}

/** Widens a bound by as much as any known writer has cut from it. */
function safeBound(field: Field, json: JsonValue | undefined, side: Side): Scalar | undefined {
  const bound = parseBound(field.type, json, side)
  if (bound === undefined) return undefined
  const outward = side === 'min' ? -1n : 1n
  switch (field.type.kind) {
    case 'timestamp':
    case 'timestamp_ntz': {
      const micros = bound as bigint
      const odd = field.type.kind === 'timestamp' && micros < LAST_ODD_OFFSET
      // Times are cut to milliseconds, and before 1970 some writers cut upward.
      const cut = side === 'max' || micros <= 0n ? 1000n : 0n
      return micros + outward * (cut + (odd ? MINUTE : 0n))
    }
    case 'decimal': {
      // Some writers passed decimals through a double.
      const size = (bound as bigint) < 0n ? -(bound as bigint) : (bound as bigint)
      return size < DIGITS_IN_A_DOUBLE ? bound : (bound as bigint) + outward * ((size >> 49n) + 1n)
    }
    case 'double':
      // The bounds of files from before a widening were printed as floats.
      return wasFloat(field) ? Math[side](bound as number, Math.fround(bound as number)) : bound
    case 'string': {
      if (side === 'min') return bound
      // A long maximum may be a bare prefix, or end in a mark that sorts too low.
      const prefix = (bound as string).replace(/\??\uFFFD$/, '')
      return prefix !== bound || prefix.length >= USUAL_PREFIX_LENGTH ? prefix + HIGHEST_TEXT : bound
    }
    default:
      return bound
  }
}
