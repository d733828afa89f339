// A subquery's value depends only on the columns of the outer row that it names: its keys. DuckDB works it out once
// for each distinct tuple of them, and the table operation then joins on those, or looks them up.
import { DeltaError, type Field, sameName, someType, type StructType } from '@siltlake/core/internal'
import { isName } from '../syntax/parser.ts'
import { queryText, type Subquery } from '../syntax/text.ts'
import type { StatementContext } from './context.ts'

/** The subquery with all that belongs to it, as a value in a query. */
export function subqueryText({ query, start, end }: Subquery): string {
  return `(${queryText({ ...query, start, end })})`
}

/** Whether a query can be run as it is. If not, it may lack an outer row; any other fault shows when it runs with one. */
export async function standsAlone(text: string, context: StatementContext): Promise<boolean> {
  try {
    await context.describeQuery(text)
    return true
  } catch (error) {
    if (error instanceof DeltaError && error.code !== 'ABORTED') return false
    throw error
  }
}

/** Every name in a subquery that could be a column of the outer row. One too many costs only time. */
export async function outerNames(subquery: Subquery, context: StatementContext): Promise<string[]> {
  const { query, tokens } = subquery
  const outer = (await standsAlone(queryText(query), context)) ? tokens.filter(({ end }) => end <= query.start) : tokens
  return outer.filter(isName).map(({ text }) => text)
}

/** Maps and variants cannot be compared, so a subquery cannot see those of the outer row. */
export function keysAmong({ fields }: StructType, names: readonly string[]): Field[] {
  const isComparable = ({ type }: Field): boolean => !someType(type, ({ kind }) => kind === 'map' || kind === 'variant')
  return fields.filter((column) => isComparable(column) && names.some((name) => sameName(name, column.name)))
}
