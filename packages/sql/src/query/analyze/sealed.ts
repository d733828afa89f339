import { mayFail } from '../emit/conditions.ts'
import type { Analysis } from './analysis.ts'
import { blockPlan, copyItems } from './block.ts'
import { type Plan, visible } from './plan.ts'

/** DuckDB moves no filter past a LIMIT. */
const ALL_ROWS = 2n ** 61n

/**
 * The same rows, but no expression of the consumer meets a row that the plan leaves out, whose value its error could
 * quote. Filters that cannot fail still skip files.
 */
export function sealed(plan: Plan, analysis: Analysis): Plan {
  const copy = blockPlan({ items: copyItems(visible(plan.columns), analysis), from: plan })
  return {
    columns: copy.columns,
    sql(out, hints) {
      const filters = hints.filters.filter((filter) => !mayFail(filter))
      return `(SELECT * FROM ${copy.sql(out, { ...hints, filters })} LIMIT ${ALL_ROWS})`
    },
  }
}
