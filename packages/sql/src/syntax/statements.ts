// Statements as plain data. `kind` is the name that a result gives as its `command`.
import type { ColumnChange, ColumnPosition } from '@siltlake/alter'
import type { Field } from '@siltlake/core'
import type { Expr } from '@siltlake/expr/internal'
import type { AccessStatement } from '../access/syntax/statements.ts'
import type { CopyInto } from './copy-into.ts'
import type { Fragment, SqlText } from './text.ts'

/** A dotted name without its quotes: `['db', 't']`, or `['delta', '/data/t']`. */
export type Name = readonly string[]
export type Properties = Readonly<Record<string, string>>
export type ColumnPath = readonly string[]

/** At most one of the two is given. */
export interface TimeTravel {
  readonly version?: Fragment | number
  readonly timestamp?: Fragment | string
}

export interface Query {
  readonly text: SqlText
  /** Present when the query is just `VALUES`, with no subquery. */
  readonly rows?: readonly (readonly Expr[])[]
  /** The names that those rows' own alias gives their columns. */
  readonly columns?: readonly string[]
}

/** What to do if the name is taken, or free: `replace` needs it taken, and `ignore` leaves it alone. */
export type CreateMode = 'create' | 'ignore' | 'replace' | 'create or replace'

export interface TableClauses {
  readonly partitionBy?: readonly string[]
  readonly clusterBy?: readonly ColumnPath[]
  readonly location?: string
  readonly comment?: string
  readonly properties: Properties
}

export interface CreateTable extends TableClauses {
  readonly kind: 'CREATE TABLE'
  readonly name: Name
  readonly mode: CreateMode
  readonly columns?: readonly Field[]
  /** The table declares a primary, foreign or unique key. */
  readonly hasKeys?: boolean
  readonly like?: Name
  readonly query?: Query
}

export interface Clone extends TimeTravel, Pick<TableClauses, 'location' | 'properties'> {
  readonly kind: 'CLONE'
  readonly name: Name
  readonly mode: CreateMode
  readonly source: Name
  readonly shallow: boolean
}

export interface CreateView {
  readonly kind: 'CREATE VIEW'
  readonly name: Name
  readonly mode: CreateMode
  readonly temporary: boolean
  readonly columns?: readonly string[]
  readonly comment?: string
  readonly properties?: Properties
  readonly query: SqlText
}

export interface NewColumn {
  readonly field: Field
  readonly parent?: ColumnPath
  readonly position?: ColumnPosition
}

export interface ChangedColumn {
  readonly column: ColumnPath
  readonly change: ColumnChange
}

export type Alteration =
  | { readonly kind: 'set properties'; readonly properties: Properties }
  | { readonly kind: 'unset properties'; readonly keys: readonly string[]; readonly ifExists: boolean }
  | { readonly kind: 'comment'; readonly comment: string | null }
  | { readonly kind: 'add columns'; readonly columns: readonly NewColumn[] }
  | { readonly kind: 'alter columns'; readonly columns: readonly ChangedColumn[] }
  | { readonly kind: 'replace columns'; readonly columns: readonly Field[] }
  | { readonly kind: 'rename column'; readonly column: ColumnPath; readonly to: string }
  | { readonly kind: 'drop columns'; readonly columns: readonly ColumnPath[]; readonly ifExists: boolean }
  | { readonly kind: 'sync identity'; readonly column: string }
  | { readonly kind: 'add constraint'; readonly name: string; readonly sql: string }
  | { readonly kind: 'add key' }
  | { readonly kind: 'drop constraint'; readonly name: string; readonly ifExists: boolean }
  | { readonly kind: 'drop feature'; readonly name: string; readonly truncateHistory: boolean }
  | { readonly kind: 'cluster by'; readonly columns: readonly ColumnPath[] }

/** A partition column, with its value unless the rows give it. */
export interface PartitionValue {
  readonly column: string
  readonly value?: Fragment
}

export interface Insert {
  readonly kind: 'INSERT'
  readonly name: Name
  readonly overwrite: boolean
  readonly evolves: boolean
  readonly partition: readonly PartitionValue[]
  /** `by name` takes the query's own names. */
  readonly columns?: readonly string[] | 'by name'
  readonly replaceWhere?: Fragment
  readonly replaceUsing?: readonly string[]
  readonly query: Query
}

export interface Assignment {
  readonly column: ColumnPath
  readonly value: Fragment
}

export interface Target {
  readonly name: Name
  readonly alias?: string
}

export interface RowChange extends Target {
  readonly kind: 'UPDATE' | 'DELETE'
  /** Empty in a DELETE. */
  readonly set: readonly Assignment[]
  readonly where?: Fragment
}

export interface MergeClause {
  readonly list: 'whenMatched' | 'whenNotMatched' | 'whenNotMatchedBySource'
  readonly where?: Fragment
  readonly action: 'update' | 'insert' | 'delete'
  readonly values: readonly Assignment[] | { readonly allBut: readonly string[] }
}

export interface MergeSource extends TimeTravel {
  /** The source as a FROM clause takes it, without its alias. */
  readonly text: SqlText
  readonly name?: Name
  readonly query?: Query
  readonly alias?: string
  readonly columns?: readonly string[]
}

export interface Merge extends Target {
  readonly kind: 'MERGE'
  readonly evolves: boolean
  readonly source: MergeSource
  readonly on: Fragment
  readonly clauses: readonly MergeClause[]
}

type Tagged<Kind extends string, Members = object> = Readonly<{ kind: Kind } & Members>
type Named<Kind extends string, Members = object> = Tagged<Kind, { name: Name } & Members>
type Listing<Kind extends string> = Tagged<Kind, { schema?: Name; pattern?: string }>

export type Statement =
  | Tagged<'SELECT', { query: SqlText }>
  | Tagged<'CACHE SELECT', { query: SqlText }>
  | Tagged<'EXPLAIN', { statement: Statement }>
  | Tagged<'SET', { key?: string; value?: string; verbose?: boolean }>
  | Tagged<'RESET', { key?: string }>
  | Named<'USE'>
  | Named<'USE CATALOG'>
  | CreateTable
  | Clone
  | CreateView
  | Named<'CREATE SCHEMA', { ifNotExists: boolean; comment?: string; properties: Properties }>
  | Named<'ALTER SCHEMA', { comment?: string | null; properties?: Properties }>
  | Named<'DROP SCHEMA', { ifExists: boolean; cascade: boolean }>
  | Named<'DROP TABLE', { ifExists: boolean }>
  | Named<'DROP VIEW', { ifExists: boolean }>
  | Named<'RENAME', { what: 'table' | 'view'; to: Name }>
  | Named<'SET LOCATION', { location: string }>
  | Named<'ALTER VIEW', { query: SqlText }>
  | Named<'ALTER TABLE', { alteration: Alteration }>
  | Named<'TRUNCATE', { partition: readonly PartitionValue[] }>
  | Named<'REFRESH'>
  | Insert
  | RowChange
  | Merge
  | CopyInto
  | Named<'OPTIMIZE', { where?: Fragment; zOrderBy?: readonly ColumnPath[]; full: boolean }>
  | Named<'REORG', { where?: Fragment; apply: 'purge' | 'shredVariant' | 'upgradeUniform'; compatVersion?: number }>
  | Named<'VACUUM', { retainHours?: number; lite: boolean; dryRun: boolean }>
  | Named<'RESTORE', TimeTravel>
  | Named<'CONVERT', { partitionBy?: readonly Field[] }>
  | Named<'DESCRIBE', { extended: boolean; column?: ColumnPath }>
  | Tagged<'DESCRIBE QUERY', { query: SqlText }>
  | Named<'DESCRIBE SCHEMA', { extended: boolean }>
  | Named<'DESCRIBE HISTORY', { limit?: number }>
  | Named<'DESCRIBE DETAIL'>
  | Listing<'SHOW TABLES'>
  | Listing<'SHOW VIEWS'>
  | Listing<'SHOW SCHEMAS'>
  | Listing<'SHOW CATALOGS'>
  | Listing<'SHOW FUNCTIONS'>
  | Tagged<'SHOW CURRENT SCHEMA'>
  | Named<'SHOW COLUMNS'>
  | Named<'SHOW PARTITIONS', { partition: readonly PartitionValue[] }>
  | Named<'SHOW TBLPROPERTIES', { key?: string }>
  | Named<'SHOW CREATE TABLE'>
  | AccessStatement

export type StatementOf<Kind extends Statement['kind']> = Statement & { readonly kind: Kind }

export interface ParsedStatement {
  readonly statement: Statement
  /** All of it, without the semicolon. */
  readonly source: SqlText
  /** The `WITH` clause before an INSERT, UPDATE, DELETE or MERGE. */
  readonly ctes?: SqlText
  /** The names of its markers, in order of first use. */
  readonly parameters: readonly string[]
}
