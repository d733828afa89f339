import type { DataType } from '@siltlake/core/internal'
import { type Bound, unitsOf } from '@siltlake/expr/internal'
import { memberNames, quoteText } from '../duck/types.ts'
import type { Order } from '../syntax/ast.ts'

export interface SortKey extends Omit<Order, 'expr'> {
  readonly expr: Bound
}

export function sortSql(keys: readonly SortKey[], emit: (expr: Bound) => string): string {
  const key = ({ expr, descending, nullsFirst }: SortKey): string =>
    `${sortable(emit(expr), expr.type)} ${descending ? 'DESC' : 'ASC'} NULLS ${nullsFirst ? 'FIRST' : 'LAST'}`
  return keys.length > 0 ? ` ORDER BY ${keys.map(key).join(', ')}` : ''
}

/** A null inside an array or a struct is the least value in Spark and the greatest in DuckDB, so a flag goes before it. */
export function sortable(sql: string, type: DataType, depth = 0): string {
  const flagged = (part: string, of: DataType): string => `${part} IS NOT NULL, ${sortable(part, of, depth + 1)}`
  if (type.kind === 'array')
    return `list_transform(${sql}, lambda key${depth}: row(${flagged(`key${depth}`, type.elementType)}))`
  if (type.kind !== 'struct' || type.fields.length === 0 || unitsOf(type)) return sql
  const parts = memberNames(type).map((name, at) =>
    flagged(`struct_extract(${sql}, ${quoteText(name)})`, type.fields[at].type),
  )
  return `CASE WHEN ${sql} IS NOT NULL THEN row(${parts.join(', ')}) END`
}
