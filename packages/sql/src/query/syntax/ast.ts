import type { Expr } from '@siltlake/expr/internal'

export interface Order {
  readonly expr: Expr
  readonly descending: boolean
  readonly nullsFirst: boolean
}

export interface CommonTable {
  readonly name: string
  readonly columns?: readonly string[]
  readonly query: Query
}

export interface Query {
  readonly ctes?: readonly CommonTable[]
  readonly recursive?: boolean
  readonly body: Select | SetOperation | Values | { readonly kind: 'nested'; readonly query: Query }
  readonly orderBy?: readonly Order[]
  readonly limit?: Expr
  readonly offset?: Expr
}

export interface SetOperation {
  readonly kind: 'set'
  readonly operator: 'UNION' | 'INTERSECT' | 'EXCEPT'
  readonly all: boolean
  readonly byName: boolean
  readonly operands: readonly Query[]
}

export interface Values {
  readonly kind: 'values'
  readonly rows: readonly (readonly Expr[])[]
}

export interface Item {
  readonly expr: Expr
  /** A generator such as `explode` of a map takes several. */
  readonly aliases?: readonly string[]
  /** From `* REPLACE (...)`. */
  readonly replacements?: readonly Item[]
  /** From `* RENAME (...)`. */
  readonly renames?: readonly (readonly [from: string, to: string])[]
}

/** GROUP BY as the sets that it stands for: positions in `keys`. There are no sets where it is a plain list. */
export interface Grouping {
  readonly keys: readonly Expr[]
  readonly sets?: readonly (readonly number[])[]
}

export interface Select {
  readonly kind: 'select'
  readonly distinct?: boolean
  readonly distinctOn?: readonly Expr[]
  readonly items: readonly Item[]
  readonly from?: From
  readonly where?: Expr
  readonly groupBy?: Grouping | 'all'
  readonly having?: Expr
  readonly windows?: ReadonlyMap<string, Window>
  readonly qualify?: Expr
}

export type JoinType = 'INNER' | 'LEFT' | 'RIGHT' | 'FULL' | 'SEMI' | 'ANTI'

export interface Join {
  readonly kind: 'join'
  readonly type: JoinType
  readonly left: From
  readonly right: From
  readonly on?: Expr
  readonly using?: readonly string[] | 'natural'
  /** Each left row joins only the nearest right row. */
  readonly asOf?: boolean
}

export interface Labelled {
  readonly expr: Expr
  readonly label?: string
}

export interface Pivot {
  readonly kind: 'pivot'
  readonly of: From
  /** DuckDB's `PIVOT t ON ...`, and not the clause that follows a relation. */
  readonly isQuery: boolean
  readonly aggregates: readonly Labelled[]
  readonly keys: readonly Expr[]
  /** The values of the keys that become columns. */
  readonly cells: readonly Labelled[]
  readonly groupBy?: readonly Expr[]
}

export interface Unpivot {
  readonly kind: 'unpivot'
  readonly of: From
  /** The new column that names each set. */
  readonly name: string
  /** The new columns that take the sets' values. */
  readonly values: readonly string[]
  readonly sets: readonly Labelled[]
  readonly keepsNulls: boolean
}

export interface TableName {
  readonly kind: 'table'
  readonly parts: readonly string[]
  readonly version?: Expr
  readonly timestamp?: Expr
}

export interface TableFunction {
  readonly kind: 'function'
  readonly name: string
  readonly args: readonly Expr[]
  readonly named: readonly (readonly [string, Expr])[]
}

export type From =
  | Join
  | Pivot
  | Unpivot
  | TableName
  | TableFunction
  | { readonly kind: 'subquery'; readonly query: Query; readonly lateral: boolean }
  | { readonly kind: 'alias'; readonly of: From; readonly name: string; readonly columns?: readonly string[] }
  | {
      readonly kind: 'sample'
      readonly of: From
      readonly amount: Expr
      readonly unit: 'PERCENT' | 'ROWS' | 'RANDOM ROWS'
    }

export interface FrameBound {
  /** Such as `CURRENT ROW`, or `PRECEDING` after an offset. */
  readonly words: string
  readonly offset?: Expr
}

export interface Window {
  /** The named window that this one adds to. */
  readonly base?: string
  readonly partitionBy?: readonly Expr[]
  readonly orderBy?: readonly Order[]
  readonly frame?: {
    readonly unit: string
    readonly from: FrameBound
    readonly to: FrameBound
    readonly exclude?: string
  }
}

/** A call of a function that is no row function of `expr`. */
export interface QueryCall {
  readonly form: 'call'
  readonly name: string
  readonly args: readonly Expr[]
  readonly distinct?: boolean
  readonly orderBy?: readonly Order[]
  readonly filter?: Expr
  readonly ignoreNulls?: boolean
  readonly over?: Window
  /** The window as written, for the name of the column. */
  readonly overText?: string
}

export type Subquery =
  | { readonly form: 'scalar' | 'exists'; readonly query: Query }
  /** `operator`, such as `> ALL`, stands in the place of IN. */
  | { readonly form: 'in'; readonly value: Expr; readonly query: Query; readonly operator?: string }

/** `ANY (query)` or `ALL (query)` after one of the `COMPARISONS`. */
export interface Quantified {
  readonly form: 'quantified'
  readonly all: boolean
  readonly query: Query
}

export const COMPARISONS: ReadonlySet<string> = new Set(['=', '==', '!=', '<>', '<', '<=', '>', '>='])

/** `COLUMNS(pick)`. */
export interface Columns {
  readonly form: 'columns'
  readonly pick: Expr
}

/** The `node` of a foreign expression. */
export type QueryExpr = QueryCall | Subquery | Quantified | Columns

export const STAR: Item = { expr: { kind: 'star', parts: [], except: [] } }

export function selectAll(from: From): Select {
  return { kind: 'select', items: [STAR], from }
}
