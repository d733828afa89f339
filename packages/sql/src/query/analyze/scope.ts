import { DeltaError, didYouMean, formatPath, getOwn, isNested, sameName } from '@siltlake/core/internal'
import { bindPart, type Bound, type Expr, isDeterministic, type NamedExpr, type Params } from '@siltlake/expr/internal'
import type { Window } from '../syntax/ast.ts'
import type { Resolver } from '../types.ts'
import type { Analysis } from './analysis.ts'
import {
  asExpr,
  invalidQuery,
  isQualifiedBy,
  member,
  NO_COLUMNS,
  type Plan,
  type PlanColumn,
  refOf,
  unsupported,
  visible,
} from './plan.ts'

/** What names mean at one place in a query. */
export interface Scope {
  readonly analysis: Analysis
  readonly resolve: Resolver
  readonly params: Params
  readonly constants: Params
  /** By lower-case name. Each call gives a new reference. */
  readonly ctes: ReadonlyMap<string, () => Plan>
  /** How many views this place is inside. */
  readonly viewDepth: number
  readonly columns: readonly PlanColumn[]
  /** The select list so far. A column of the same name wins, unless `prefersAliases`. */
  readonly aliases?: readonly NamedExpr[]
  readonly prefersAliases?: boolean
  /** Set in the select list itself, where an alias stands for its expression, computed again. */
  readonly repeatsAliases?: boolean
  readonly windows?: ReadonlyMap<string, Window>
  /** The keys of GROUP BY, as written. */
  readonly groupKeys?: readonly Expr[]
  /** Set in a cell of PIVOT: aggregates take only the rows of which it is true. */
  readonly aggregateFilter?: Bound
  /** What `window(...)` gives in this SELECT. */
  readonly timeWindow?: Bound
  readonly outer?: Scope
}

/** An expression, and how a column's name shows it. */
export interface Resolved {
  readonly bound: Bound
  readonly label: string
}

/** The scope inside a relation of `outer`, whose own names stay in reach. */
export function innerScope(outer: Scope, columns: readonly PlanColumn[] = []): Scope {
  return {
    ...outer,
    columns,
    aliases: undefined,
    prefersAliases: false,
    repeatsAliases: false,
    windows: undefined,
    groupKeys: undefined,
    aggregateFilter: undefined,
    timeWindow: undefined,
    outer,
  }
}

/** The value of a function such as `current_user`, by its lower-case name. */
export function constantOf(name: string, { constants }: Scope): unknown {
  return getOwn(constants, name === 'user' || name === 'session_user' ? 'current_user' : name)
}

export function findName(scope: Scope, parts: readonly string[]): Resolved | undefined {
  const [first, second] = scope.prefersAliases ? [findAlias, findColumn] : [findColumn, findAlias]
  return first(scope, parts) ?? second(scope, parts) ?? (scope.outer && findName(scope.outer, parts))
}

function findColumn({ columns }: Scope, parts: readonly string[]): Resolved | undefined {
  for (let at = parts.length - 1; at >= 0; at--) {
    const qualifier = parts.slice(0, at)
    const named = columns.filter((column) => sameName(column.name, parts[at]) && isQualifiedBy(column, qualifier))
    const plain = named.filter(({ hidden, implicit }) => !implicit && (at > 0 || !hidden))
    const found = plain.length > 0 ? plain : named.filter(({ implicit }) => implicit)
    if (found.length > 1) throw ambiguous(parts)
    // In `status.id`, `status` may be an outer table as well as a plain column here.
    if (found.length === 1 && (at === parts.length - 1 || isNested(found[0].type)))
      return inside(refOf(found[0]), parts.slice(at))
  }
  return undefined
}

function findAlias({ aliases = [], analysis, repeatsAliases }: Scope, parts: readonly string[]): Resolved | undefined {
  const found = aliases.filter(({ name }) => sameName(name, parts[0]))
  if (new Set(found.map(({ expr }) => analysis.keyOf(expr))).size > 1) throw ambiguous(parts)
  if (repeatsAliases && !found.every(({ expr }) => isDeterministic(expr)))
    throw unsupported(`Using the random column ${formatPath(parts)} in its own select list`)
  return found.length > 0 ? inside(found[0].expr, parts) : undefined
}

function inside(of: Bound, path: readonly string[]): Resolved {
  const expr = path
    .slice(1)
    .reduce((parent: Expr, name): Expr => ({ kind: 'field', of: parent, name }), asExpr(of, path[0]))
  return { bound: path.length > 1 ? bindPart(expr, NO_COLUMNS) : of, label: path.join('.') }
}

function ambiguous(parts: readonly string[]): DeltaError {
  return invalidQuery(`${formatPath(parts)} names more than one column; say which table's`, 'AMBIGUOUS_REFERENCE')
}

export function unknownColumn(parts: readonly string[], known: readonly { readonly name: string }[]): DeltaError {
  const column = formatPath(parts)
  const hint = didYouMean(
    parts[parts.length - 1],
    known.map(({ name }) => name),
  )
  return new DeltaError('COLUMN_NOT_FOUND', `There is no column ${column}.${hint}`, {
    column,
    condition: 'UNRESOLVED_COLUMN',
  })
}

/** The columns of `*` or `t.*`, or the fields of `s.*`. */
export function expandStar(scope: Scope, parts: readonly string[], except: readonly string[]): NamedExpr[] {
  const columns =
    parts.length === 0
      ? visible(scope.columns)
      : scope.columns.filter((column) => !column.implicit && isQualifiedBy(column, parts))
  const all =
    columns.length > 0 ? columns.map((column) => ({ name: column.name, expr: refOf(column) })) : fieldsOf(scope, parts)
  const missing = except.find((omitted) => !all.some(({ name }) => sameName(name, omitted)))
  if (missing !== undefined) throw unknownColumn([missing], all)
  return all.filter(({ name }) => !except.some((omitted) => sameName(name, omitted)))
}

function fieldsOf(scope: Scope, parts: readonly string[]): NamedExpr[] {
  if (parts.length === 0) throw invalidQuery("'*' needs a FROM clause with columns", 'INVALID_USAGE_OF_STAR_OR_REGEX')
  const bound = findName(scope, parts)?.bound
  if (!bound) throw unknownColumn(parts, scope.columns)
  if (bound.type.kind !== 'struct')
    throw invalidQuery(`${formatPath(parts)}.* needs a table or a struct`, 'CANNOT_RESOLVE_STAR_EXPAND')
  return bound.type.fields.map(({ name }) => ({ name, expr: member(bound, name) }))
}
