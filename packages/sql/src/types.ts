import type { ConfigValues, Session } from '@siltlake/config'
import type { OperationOptions, StructType, ValueStyle, Warning } from '@siltlake/core'
import type { Hook } from '@siltlake/log'
import type { LazyRows } from '@siltlake/scan'

/** The options of `sqlSession`. */
export interface SqlSessionOptions {
  /**
   * The folder or URL that holds the catalog and the managed tables: `SILT_WORKSPACE` by default, else
   * `./silt-warehouse`. Its `spark-defaults.conf` and init scripts are used only if it was named in one of the first two ways.
   */
  readonly workspace?: string
  /** Settings that override the workspace's. A `Session` is copied, so `SET` never changes it. */
  readonly config?: Session | ConfigValues
  /** `sc://host:port` runs statements on a Spark cluster, through Spark Connect. */
  readonly engine?: string
  /** What to run after each commit, besides auto compaction. */
  readonly hooks?: readonly Hook[]
  /** Cancels the init scripts. */
  readonly signal?: AbortSignal
}

/** Values for a statement's markers: an object for `:name`, an array for `?` or `$1`. They never become SQL text. */
export type SqlParams = Readonly<Record<string, unknown>> | readonly unknown[]

/** The options of one statement, or of each in a script. */
export interface ExecuteOptions extends OperationOptions {
  readonly params?: SqlParams
  /** How `rows` and `toArray` give values; `exact` by default. */
  readonly values?: ValueStyle
}

/** What a statement gave. A change is over by now; a query's rows stream as they are read, and can be read once. */
export interface SqlResult extends Omit<LazyRows, 'schema' | 'count'> {
  /** The kind of statement, such as `SELECT`, `INSERT` or `CREATE TABLE`. */
  readonly command: string
  /** It has no fields when the statement gives no rows. */
  readonly schema: StructType
  readonly warnings: readonly Warning[]
  /** The table's version after a change. */
  readonly version?: number
  /** A change's metrics, under the names that the table's history has. */
  readonly metrics?: Readonly<Record<string, number>>
  /** How many rows an `INSERT`, `UPDATE`, `DELETE`, `MERGE` or `CREATE TABLE AS` wrote or deleted. */
  readonly affectedRows?: number
  /** Lets go of rows that will not be read. Reading them to the end, or leaving a loop over them, does so too. */
  close(): Promise<void>
}

/** What a statement would give, and what it needs. */
export interface SqlDescription {
  readonly command: string
  readonly schema: StructType
  /** The names of the markers, in order of first use. Those of `?` and `$1` are `1`, `2` and so on. */
  readonly parameters: readonly string[]
}

/** Settings, a current schema and temporary views, which the statements of one user share. */
export interface SqlSession {
  /** The warnings about the settings that it started with, and those of the init scripts. */
  readonly warnings: readonly Warning[]
  /** Runs one statement. */
  execute(text: string, options?: ExecuteOptions): Promise<SqlResult>
  /**
   * Runs statements with semicolons between them, each when its result is asked for, and stops at the first that fails.
   * Moving on closes the result before. A syntax error in a Delta statement is found before any has run.
   */
  script(text: string, options?: ExecuteOptions): AsyncIterable<SqlResult>
  /** The columns that a statement would give, without running it. */
  describe(text: string, options?: ExecuteOptions): Promise<SqlDescription>
  /** Cancels what is running, and frees what the session holds. */
  close(): Promise<void>
}
