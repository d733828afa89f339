import { type DataType, DeltaError, type JsonObject, sameName } from '@siltlake/core/internal'
import { bindPart, type Bound, childrenOf, type ColumnRef, type Expr, replaceParts } from '@siltlake/expr/internal'
import type { Emitter } from '../emit/emitter.ts'

export interface PlanColumn {
  /** Unique in the statement. The generated SQL uses no name that a user wrote. */
  readonly id: string
  readonly name: string
  readonly type: DataType
  /** The relation's name, any tail of which may stand before the column's. */
  readonly qualifier?: readonly string[]
  /** Reached only through its qualifier, as are the two sides of a USING join's key. */
  readonly hidden?: boolean
  /** Also hidden, but reached by its name alone, and never by `t.*`. */
  readonly implicit?: boolean
  readonly metadata?: JsonObject
}

/** What lets a relation give fewer rows. It may ignore all of it. */
export interface Hints {
  /** The consumer drops the rows for which one of these is not true. */
  readonly filters: readonly Bound[]
  /** Any this many rows are enough. */
  readonly limit?: number
}

/** A relation whose names and types are settled. */
export interface Plan {
  readonly columns: readonly PlanColumn[]
  /** An item for FROM. It may lack columns that the emitter has not seen used, so consumers write their SQL first. */
  sql(out: Emitter, hints: Hints): string
}

export const NO_HINTS: Hints = { filters: [] }
export const NO_COLUMNS = { kind: 'struct', fields: [] } as const

export function refOf({ id, type }: Pick<PlanColumn, 'id' | 'type'>): ColumnRef {
  return { op: 'column', path: [id], type, nullable: true }
}

export function visible(columns: readonly PlanColumn[]): PlanColumn[] {
  return columns.filter(({ hidden }) => !hidden)
}

export function asExpr(bound: Bound, label = ''): Expr {
  return { kind: 'foreign', label, bound }
}

/** A call of one of `expr`'s functions. */
export function applied(name: string, ...args: Bound[]): Bound {
  return bindPart({ kind: 'call', name, args: args.map((arg) => asExpr(arg)) }, NO_COLUMNS)
}

export function converted(of: Bound, type: DataType, lenient = false): Bound {
  return bindPart({ kind: 'cast', of: asExpr(of), type, lenient }, NO_COLUMNS)
}

export function member(of: Bound, name: string): Bound {
  return bindPart({ kind: 'field', of: asExpr(of), name }, NO_COLUMNS)
}

export function idsIn(expr: Bound, ids = new Set<string>()): Set<string> {
  if (expr.op === 'column') ids.add(expr.path[0])
  for (const child of childrenOf(expr)) idsIn(child, ids)
  return ids
}

/** Those of the filters that use only defined columns, in terms of the definitions. */
export function restated(filters: readonly Bound[], definitions: ReadonlyMap<string, Bound>): Bound[] {
  const restate = (part: Bound): Bound | undefined =>
    part.op === 'column' ? part.path.slice(1).reduce(member, definitions.get(part.path[0]) as Bound) : undefined
  return filters
    .filter((filter) => [...idsIn(filter)].every((id) => definitions.has(id)))
    .map((filter) => replaceParts(filter, restate))
}

export function renamed(plan: Plan, qualifier: readonly string[], names: readonly string[] = []): Plan {
  const columns = visible(plan.columns)
  if (names.length > columns.length) {
    const problem = `${qualifier.join('.') || 'The relation'} has ${columns.length} columns, and cannot take ${names.length} names`
    throw invalidQuery(problem, 'ASSIGNMENT_ARITY_MISMATCH')
  }
  const named = columns.map((column, at) => ({ ...column, name: names[at] ?? column.name }))
  const implicit = plan.columns.filter((column) => column.implicit)
  return { ...plan, columns: [...named, ...implicit].map((column) => ({ ...column, qualifier })) }
}

export function isQualifiedBy({ qualifier = [] }: PlanColumn, parts: readonly string[]): boolean {
  const start = qualifier.length - parts.length
  return start >= 0 && parts.every((part, index) => sameName(part, qualifier[start + index]))
}

export function invalidQuery(message: string, condition: string): DeltaError {
  return new DeltaError('TYPE_MISMATCH', message, { condition })
}

export function unsupported(what: string): DeltaError {
  return new DeltaError('UNSUPPORTED_FEATURE', `${what} is not supported in a query`, { feature: what })
}
