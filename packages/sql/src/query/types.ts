import type { Session } from '@siltlake/config'
import type { Batch, DataType, StructType, Timestamp } from '@siltlake/core/internal'
import type { Params } from '@siltlake/expr/internal'
import type { Snapshot } from '@siltlake/log'
import type { OpenRows } from '@siltlake/scan/internal'

/** A version, or the time of one. Text is ISO 8601, and UTC if it has no zone. */
export type VersionBound = number | Timestamp | string

/** A table as a query names it. Names of CTEs never get this far. */
export interface TableReference {
  /** The dotted name as written, without quotes: `['db', 't']`, or `['delta', '/data/t']`. */
  readonly parts: readonly string[]
  /** From `VERSION AS OF` or `@v3`. */
  readonly version?: number
  /** From `TIMESTAMP AS OF` or `@20240101000000000`. */
  readonly timestamp?: Timestamp | string
  /** From `table_changes('name', from, to)`. */
  readonly changes?: { readonly from: VersionBound; readonly to?: VersionBound }
}

/** The only way from a query to a table. It throws for a table that is missing or forbidden. */
export type Resolver = (reference: TableReference) => Promise<Relation>

export type Relation =
  | { readonly kind: 'snapshot'; readonly snapshot: Snapshot<unknown> }
  /** `columns` renames the query's columns in order. The view's own tables come from its own resolver. */
  | {
      readonly kind: 'view'
      readonly text: string
      readonly resolve: Resolver
      readonly columns?: readonly string[]
      /** Asked once its tables are resolved: whether the rows that it leaves out are kept from the user. */
      readonly hidesRows?: () => boolean
    }
  /** What `openChanges` gives. */
  | { readonly kind: 'changes'; readonly feed: OpenRows }
  | { readonly kind: 'rows'; readonly schema: StructType; readonly batches: Iterable<Batch> | AsyncIterable<Batch> }

export interface QueryContext {
  readonly resolve: Resolver
  /** Values for `:name` markers. */
  readonly params?: Params
  /** Values for `?` markers in order, or for `$1`, `$2` and so on. */
  readonly positional?: readonly unknown[]
  /** Interrupts the query, also while its rows are being read. */
  readonly signal?: AbortSignal
  readonly config?: Session
  /** The query can reach nothing but what `resolve` gives it: no file, setting, or table function that reads either. */
  readonly restricted?: boolean
  /** Functions without arguments that give these values, by lower-case name, such as `current_user`. */
  readonly constants?: Params
}

export interface QueryResult {
  /** Names may repeat, as in `SELECT a, a`. */
  readonly schema: StructType
  /** Can be read once. Reading to the end, or leaving the loop, closes the result. */
  readonly batches: AsyncIterable<Batch>
  /** What the statement reads, through views too: one for each table, and one for each other version that it names. */
  readonly snapshots: readonly Snapshot<unknown>[]
  /** Stops the query and frees what it holds. Needed only if `batches` is never read; harmless otherwise. */
  close(): Promise<void>
}

export interface QueryParameter {
  /** Without its colon. For a positional marker, its number from 1. */
  readonly name: string | number
  /** Undefined where the query does not say. */
  readonly type: DataType | undefined
}

export interface QueryDescription {
  readonly schema: StructType
  readonly parameters: readonly QueryParameter[]
}

/** Runs queries, any number at once. Each text is exactly one query: SELECT, WITH, VALUES, TABLE or FROM. */
export interface QueryEngine {
  run(text: string, context: QueryContext): Promise<QueryResult>
  /** Reads no data file. Parameters need no values, but those that are given decide their types. */
  describe(text: string, context: QueryContext): Promise<QueryDescription>
  /** The files that each table would read, and DuckDB's plan, as lines of text. */
  explain(text: string, context: QueryContext): Promise<string>
  /** Stops the running queries and frees DuckDB. A later call starts it again. */
  close(): Promise<void>
}
