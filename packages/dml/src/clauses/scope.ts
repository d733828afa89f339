import {
  type Batch,
  type DataType,
  DeltaError,
  didYouMean,
  field,
  findField,
  formatPath,
  makeColumn,
  sameName,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import {
  bind,
  type BindOptions,
  bindPredicate,
  bindSelect,
  type Bound,
  columnRef,
  type Expr,
  isDeterministic,
  type NamedExpr,
  parseExpression,
  parseSelectList,
  referencedPaths,
} from '@siltlake/expr/internal'
import { invalid } from '../options.ts'

export type Side = 'target' | 'source'

export interface Relation {
  readonly alias?: string
  readonly schema: StructType
  /** The columns that SQL may name, if not all. */
  readonly visible?: StructType
}

const NO_COLUMNS = structType([])
const BARE_FUNCTION = /^current_(?:date|timestamp)$/i

/**
 * The names that a change's SQL can use. Its expressions run on joined rows, which have two struct columns: the
 * target's row, then the source's. Each struct needs only the fields that an expression uses.
 */
export class Scope {
  readonly target: Required<Relation>
  readonly source: Required<Relation>
  readonly #qualified: boolean
  readonly #schema: StructType
  readonly #options: BindOptions

  constructor(target: Relation, source: Relation | undefined, options: BindOptions) {
    this.target = { alias: 'row', visible: target.schema, ...target }
    this.source = { alias: 'source', schema: NO_COLUMNS, visible: source?.schema ?? NO_COLUMNS, ...source }
    this.#qualified = source !== undefined
    this.#schema = structType([this.target, this.source].map(({ alias, schema }) => field(alias, schema, false)))
    this.#options = options
  }

  bind(expr: Expr, sides: readonly Side[]): Bound {
    return bind(this.#qualify(expr, sides, []), this.#schema, this.#options)
  }

  condition(sql: string, sides: readonly Side[]): Bound {
    const expr = this.#qualify(parseExpression(sql), sides, [])
    return requireDeterministic(bindPredicate(expr, this.#schema, this.#options))
  }

  /** A select list over both sides. A bare `*` gives their columns in the order of `sides`. */
  select(sql: string, sides: readonly Side[]): NamedExpr[] {
    const items = parseSelectList(sql).flatMap(
      ({ expr, alias }) =>
        this.#expandStar(expr, sides)?.map((name) => ({ expr: name })) ?? {
          expr: this.#qualify(expr, sides, []),
          alias,
        },
    )
    return bindSelect(items, this.#schema, this.#options)
  }

  column(side: Side, name: string): Bound {
    return columnRef(this.#schema, [this[side].alias, name])
  }

  /** Whether a bare name is a column. */
  has(name: string, sides: readonly Side[]): boolean {
    return sides.some((side) => findField(this[side].visible, name))
  }

  /** The columns of one side that expressions use. */
  columnsIn(side: Side, exprs: readonly Bound[]): string[] {
    const paths = exprs.flatMap(referencedPaths).filter(([alias]) => alias === this[side].alias)
    return [...new Set(paths.map(([, name]) => name))]
  }

  join(target: Batch | undefined, source?: Batch): Batch {
    const { length } = (target ?? source) as Batch
    const columns = [target, source].map((rows) =>
      makeColumn(rows?.schema ?? NO_COLUMNS, length, { children: rows?.columns }),
    )
    return {
      schema: structType(this.#schema.fields.map(({ name }, at) => field(name, columns[at].type))),
      length,
      columns,
    }
  }

  #qualify(expr: Expr, sides: readonly Side[], variables: readonly string[]): Expr {
    switch (expr.kind) {
      case 'name':
      case 'star': {
        const isVariable = variables.some((name) => sameName(name, expr.parts[0] ?? ''))
        return isVariable ? expr : { ...expr, parts: this.#resolve(expr.parts, sides) }
      }
      case 'call': {
        const args = expr.args.flatMap((arg) => this.#expandStar(arg, sides) ?? this.#qualify(arg, sides, variables))
        return { ...expr, args }
      }
      case 'lambda':
        return { ...expr, of: this.#qualify(expr.of, sides, [...variables, ...expr.variables]) }
      default:
        return 'of' in expr ? { ...expr, of: this.#qualify(expr.of, sides, variables) } : expr
    }
  }

  /** The columns of `*`, `t.*` or `s.*`. */
  #expandStar(expr: Expr, sides: readonly Side[]): Expr[] | undefined {
    if (expr.kind !== 'star' || expr.parts.length > 1) return undefined
    const named = sides.filter((side) => expr.parts.length === 0 || this.#isAlias(side, expr.parts[0]))
    if (named.length === 0) return undefined
    return named.flatMap((side) =>
      this[side].visible.fields
        .filter(({ name }) => !expr.except.some((other) => sameName(name, other)))
        .map(({ name }): Expr => ({ kind: 'name', parts: [this[side].alias, name] })),
    )
  }

  #isAlias(side: Side, name: string): boolean {
    return this.#qualified && sameName(this[side].alias, name)
  }

  /** A source column that is null in every row has no type to say what fields it has, so any of them is that null. */
  #pathOn(side: Side, path: readonly string[]): string[] {
    const { alias, schema } = this[side]
    let type: DataType | undefined = schema
    let depth = 0
    while (depth < path.length && type?.kind === 'struct') type = findField(type, path[depth++])?.type
    return [alias, ...(side === 'source' && type?.kind === 'void' ? path.slice(0, depth) : path)]
  }

  /** As in Spark, an alias comes before a struct of that name, and a bare name must be on one side only. */
  #resolve(parts: readonly string[], sides: readonly Side[]): readonly string[] {
    const [first, ...rest] = parts
    if (first === undefined) return parts
    const aliased =
      rest.length > 0 ? (['target', 'source'] as const).find((side) => this.#isAlias(side, first)) : undefined
    if (aliased && sides.includes(aliased) && this.has(rest[0], [aliased])) return this.#pathOn(aliased, rest)
    const owners = sides.filter((side) => this.has(first, [side]))
    if (owners.length === 1) return this.#pathOn(owners[0], parts)
    const column = formatPath(parts)
    if (owners.length > 1) {
      const choices = owners.map((side) => formatPath([this[side].alias, ...parts])).join(' or ')
      const message = `Both sides have the column ${formatPath([first])}; write ${choices}`
      throw new DeltaError('INVALID_ARGUMENT', message, { column, condition: 'AMBIGUOUS_REFERENCE' })
    }
    if (rest.length === 0 && BARE_FUNCTION.test(first)) return parts
    const names = (aliased ? [aliased] : sides).flatMap((side) => this[side].visible.fields.map(({ name }) => name))
    const hint =
      aliased && !sides.includes(aliased)
        ? ` This clause has no ${aliased} row.`
        : didYouMean(aliased ? rest[0] : first, names)
    throw new DeltaError('COLUMN_NOT_FOUND', `There is no column ${column}.${hint}`, { column })
  }
}

/** An expression that uses one side only, for that side's own rows. */
export function unqualified(expr: Bound): Bound {
  if (expr.op === 'column') return { ...expr, path: expr.path.slice(1) }
  if (expr.op === 'call') return { ...expr, args: expr.args.map(unqualified) }
  return expr.op === 'lambda' ? { ...expr, body: unqualified(expr.body) } : expr
}

/** The target's half of joined rows. */
export function targetOf({ length, columns: [{ type, children }] }: Batch): Batch {
  return { schema: type as StructType, length, columns: children }
}

/** A condition is tested again on rows that another commit has added or moved. */
export function requireDeterministic(condition: Bound): Bound {
  return isDeterministic(condition) ? condition : invalid('A condition must give the same result each time')
}
