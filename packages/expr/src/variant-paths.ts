import { type ColumnStats, type DataType, type Scalar, UNKNOWN_STATS } from '@siltlake/core/internal'
import { argsOf, type Bound, type ColumnRef } from './bound.ts'
import { canCast, keepsOrder } from './cast/rules.ts'
import { converter } from './cast/scalar-cast.ts'
import { sameSqlType } from './types/sql-types.ts'

/** A constant path into a VARIANT column, in the text that `formatVariantPath` gives. */
export interface PathUse {
  readonly column: ColumnRef
  readonly path: string
}

export function asPathUse(expr: Bound): PathUse | undefined {
  const [column, path] = argsOf(expr, 'variant_get') ?? []
  if (column?.op !== 'column' || path.op !== 'literal' || typeof path.value !== 'string') return undefined
  return { column, path: path.value }
}

/** The expression with the outermost parts for which `replace` gives something replaced by that. */
export function replaceParts(expr: Bound, replace: (part: Bound) => Bound | undefined): Bound {
  const replacement = replace(expr)
  if (replacement) return replacement
  if (expr.op === 'lambda') return { ...expr, body: replaceParts(expr.body, replace) }
  if (expr.op !== 'call') return expr
  const args = expr.args.map((arg) => replaceParts(arg, replace))
  return args.every((arg, index) => arg === expr.args[index]) ? expr : { ...expr, args }
}

/** What is known of variants that all have one type, once they are cast to another. */
export function castVariantStats(stats: ColumnStats, from: DataType, to: DataType): ColumnStats {
  if (!stats.mayHaveValues || sameSqlType(from, to)) return stats
  if (!canCast(from, to) || !keepsOrder(from, to)) return UNKNOWN_STATS
  const convert = converter(from, to)
  const moved = (bound: Scalar | undefined): Scalar | undefined =>
    bound == null ? undefined : (convert(bound) ?? undefined)
  const [min, max] = [moved(stats.min), moved(stats.max)]
  // Between two values that can be cast, all can.
  return { min, max, mayHaveValues: true, mayHaveNulls: stats.mayHaveNulls || min === undefined || max === undefined }
}
