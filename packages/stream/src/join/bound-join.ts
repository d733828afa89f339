import { type Join, type Pairs, type StoredRows } from '@siltlake/compute/internal'
import {
  type Batch,
  field,
  findField,
  formatPath,
  nullColumn,
  sameName,
  structType,
  type StructType,
  takeBatch,
} from '@siltlake/core/internal'
import { type JoinCondition, Scope, splitCondition } from '@siltlake/dml/internal'
import { argsOf, type Bound, evaluate, matchingRows, type NamedExpr } from '@siltlake/expr/internal'
import { invalid } from '../stream.ts'
import { type JoinOptions, type JoinSide, keepsUnmatched } from './options.ts'

export type Sides<Value> = Readonly<Record<JoinSide, Value>>

export const SIDES = ['left', 'right'] as const
export const OTHER: Sides<JoinSide> = { left: 'right', right: 'left' }
/** The right side is the one whose files can be skipped, like the target of a merge. */
const ROLE = { left: 'source', right: 'target' } as const
const ROLES = [ROLE.left, ROLE.right]

export function bySide<Value>(make: (side: JoinSide) => Value): Sides<Value> {
  return { left: make('left'), right: make('right') }
}

/** A join's SQL, bound to the columns that its sides have now. Rows may carry further columns, which it ignores. */
export class BoundJoin {
  readonly on: Bound
  readonly condition: JoinCondition
  readonly aliases: Sides<string>
  readonly schema: StructType
  readonly #inputs: Sides<StructType>
  readonly #scope: Scope
  readonly #select: readonly NamedExpr[]

  constructor(inputs: Sides<StructType>, options: JoinOptions) {
    const { on, columns, params, leftAlias = 'l', rightAlias = 'r' } = options
    this.aliases = { left: leftAlias, right: rightAlias }
    this.#inputs = bySide((side) => (keepsUnmatched(options, OTHER[side]) ? nullable(inputs[side]) : inputs[side]))
    const { left, right } = bySide((side) => ({ alias: this.aliases[side], schema: this.#inputs[side] }))
    this.#scope = new Scope(right, left, { params })
    this.on = this.#scope.condition(on, ROLES)
    this.condition = splitCondition(this.#scope, this.on)
    this.#select = this.#scope.select(columns ?? this.#everyColumn(options), ROLES)
    this.schema = structType(this.#select.map(({ name, expr }) => field(name, expr.type, expr.nullable)))
  }

  /** The columns of a side that the join uses. */
  columnsOf(side: JoinSide): string[] {
    return this.#scope.columnsIn(ROLE[side], [this.on, ...this.#select.map(({ expr }) => expr)])
  }

  /** What `hashJoin` needs to match rows of one side, which it holds, with the other's. */
  matching(side: JoinSide, build: StoredRows, probeSchema: StructType): Omit<Join, 'probe' | 'wantsUnmatched'> {
    const { keys, residual, targetFilter } = this.condition
    const keysOf = (of: JoinSide) => (batch: Batch) => keys.map((key) => evaluate(key[ROLE[of]], batch))
    const rest = targetFilter ? this.on : residual
    return {
      build,
      buildKeys: keysOf(side),
      probeSchema,
      probeKeys: keysOf(OTHER[side]),
      nullSafe: keys.map(({ nullSafe }) => nullSafe),
      filter: rest && ((pairs) => matchingRows(rest, this.#paired(side, pairs, [rest]))),
      enoughPairs: Infinity,
    }
  }

  /** The output for pairs whose build rows are of `side`. */
  matched(side: JoinSide, pairs: Pairs): Batch {
    const exprs = this.#select.map(({ expr }) => expr)
    return this.#project(this.#paired(side, pairs, exprs))
  }

  unmatched(side: JoinSide, rows: Batch): Batch {
    const { length } = rows
    const schema = this.#inputs[OTHER[side]]
    const nulls = { schema, length, columns: schema.fields.map(({ type }) => nullColumn(type, length)) }
    return this.#project(side === 'left' ? this.#scope.join(nulls, rows) : this.#scope.join(rows, nulls))
  }

  #project(joined: Batch): Batch {
    const columns = this.#select.map(({ expr }) => evaluate(expr, joined))
    return { schema: this.schema, length: joined.length, columns }
  }

  #paired(buildSide: JoinSide, pairs: Pairs, exprs: readonly Bound[]): Batch {
    const { left, right } = bySide((side) => {
      const [batch, rows] = side === buildSide ? [pairs.build, pairs.buildRows] : [pairs.probe, pairs.probeRows]
      return takeBatch(only(batch, this.#scope.columnsIn(ROLE[side], exprs)), rows)
    })
    return this.#scope.join(right, left)
  }

  #everyColumn(options: JoinOptions): string {
    const { left, right } = this.#inputs
    const ref = (side: JoinSide, name: string): string => formatPath([this.aliases[side], name])
    const ofLeft = left.fields.map(({ name }) => {
      const [own, twin] = [ref('left', name), ref('right', name)]
      if (!findField(right, name)) return own
      if (!this.condition.keys.some(({ source, target }) => isColumn(source, name) && isColumn(target, name)))
        invalid(
          `Both sides have the column ${formatPath([name])}; choose with columns, as in '${own}, ${twin} AS other'`,
        )
      return keepsUnmatched(options, 'right') ? `coalesce(${own}, ${twin}) AS ${formatPath([name])}` : own
    })
    const ofRight = right.fields.filter(({ name }) => !findField(left, name)).map(({ name }) => ref('right', name))
    return [...ofLeft, ...ofRight].join(', ')
  }
}

function isColumn(key: Bound, name: string): boolean {
  const [expr] = argsOf(key, 'cast') ?? [key]
  return expr.op === 'column' && expr.path.length === 1 && sameName(expr.path[0], name)
}

function nullable({ fields }: StructType): StructType {
  return structType(fields.map((member) => ({ ...member, nullable: true })))
}

function only({ schema, length, columns }: Batch, names: readonly string[]): Batch {
  const kept = [...schema.fields.keys()].filter((at) => names.includes(schema.fields[at].name))
  return { schema: structType(kept.map((at) => schema.fields[at])), length, columns: kept.map((at) => columns[at]) }
}
