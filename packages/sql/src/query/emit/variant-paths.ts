import { isNested } from '@siltlake/core/internal'
import { argsOf, asPathUse, type Bound, literal } from '@siltlake/expr/internal'
import type { Analysis } from '../analyze/analysis.ts'
import { applied, refOf, restated } from '../analyze/plan.ts'

/**
 * Has the scan follow a constant path into its VARIANT column, so that it reads only that path's Parquet columns.
 * The scan sees rows that the query may drop, so it computes only what cannot fail.
 */
export function pushedToScan(expr: Bound, analysis: Analysis): Bound | undefined {
  const operand = argsOf(expr, 'cast')?.[0]
  const isCast = operand !== undefined && !isNested(expr.type)
  const part = isCast ? operand : expr
  const use = asPathUse(part)
  const scan = use && analysis.scans.get(use.column.path[0])
  if (!scan || expr.op !== 'call') return undefined
  const inScan = (value: Bound): Bound => {
    const id = `p${analysis.keyOf(value)}`
    scan.definitions.set(id, restated([value], scan.definitions)[0])
    return refOf({ id, type: value.type })
  }
  if (!isCast || expr.lenient) return inScan(expr)
  const attempt = { ...expr, lenient: true }
  const unconverted = applied('if', applied('isnull', attempt), part, literal(part.type, null))
  return applied('coalesce', inScan(attempt), { ...expr, args: [inScan(unconverted)] })
}
