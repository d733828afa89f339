// The three engines behind one shape, so that a test can run with their roles swapped.
import { type Table, tableFromIPC, tableToIPC } from 'apache-arrow'
import { checkpoint, type Row, scan, write } from 'siltlake'
import { rowsOf } from './arrow-rows.ts'
import { identifiers, literal, literals } from './literal.ts'
import { call } from './process.ts'

export interface Definition {
  /** Columns as DDL. */
  readonly schema: string
  readonly partitionBy?: string[]
  readonly properties?: Record<string, string>
}

/** Its SQL must suit every engine that is asked. */
export interface Query {
  readonly columns?: string
  readonly where?: string
  readonly version?: number
}

export interface Engine {
  readonly name: string
  create(table: string, definition: Definition): Promise<unknown>
  /** The rows must all have the same keys. */
  append(table: string, rows: Row[]): Promise<unknown>
  checkpoint(table: string): Promise<unknown>
  read(table: string, query?: Query): Promise<Row[]>
}

/** How Spark sees a table when it opens it afresh. A missing version is -1. */
export interface Inspection {
  readonly version: number
  /** The checkpoint that it starts from. */
  readonly checkpoint: number
  /** The version that it finds in `_last_checkpoint`. */
  readonly lastCheckpoint: number
  /** The version has a checksum file, and it agrees with the state that Spark works out from the log. */
  readonly checksumVerified: boolean
}

/** Spark settings for one statement. */
type Conf = Record<string, string>

/** A table's name in Spark SQL. */
export function ref(table: string): string {
  return `delta.\`${table}\``
}

export const siltlake: Engine = {
  name: 'Siltlake',
  create: (table, definition) => write(table, [], definition),
  append: (table, rows) => write(table, rows),
  checkpoint: (table) => checkpoint(table),
  read: (table, query) => scan(table, query).toArray(),
}

export const spark = {
  name: 'Spark',
  sql: (sql: string, conf: Conf = {}) => call('spark_sql', { sql, conf, rows: false }),
  arrow: async (sql: string, conf: Conf = {}) => fromBase64(await call('spark_sql', { sql, conf, rows: true })),
  query: async (sql: string, conf: Conf = {}): Promise<Row[]> => rowsOf(await spark.arrow(sql, conf)),

  create(table: string, { schema, partitionBy, properties = {} }: Definition): Promise<void> {
    const pairs = Object.entries(properties).map(([key, value]) => `'${key}' = '${value}'`)
    const partitioning = partitionBy ? `PARTITIONED BY (${identifiers(partitionBy)})` : ''
    const settings = pairs.length > 0 ? `TBLPROPERTIES (${pairs.join(', ')})` : ''
    return spark.sql(`CREATE TABLE ${ref(table)} (${schema}) USING delta ${partitioning} ${settings}`)
  },
  /** Creates a table from fields in the log's JSON form, for column metadata that has no SQL. */
  createFromFields: (path: string, fields: object[]) =>
    call('spark_create', { path, schema: { type: 'struct', fields } }),
  append: (table: string, rows: Row[], conf: Conf = {}): Promise<void> =>
    spark.sql(`INSERT INTO ${ref(table)} (${identifiers(Object.keys(rows[0]))}) ${values(rows)}`, conf),
  /** Replaces the partitions that the rows fall in. Their keys must be in the schema's order. */
  overwritePartitions: (table: string, rows: Row[]): Promise<void> =>
    spark.sql(`INSERT OVERWRITE ${ref(table)} ${values(rows)}`, {
      'spark.sql.sources.partitionOverwriteMode': 'dynamic',
    }),
  checkpoint: (path: string) => call('spark_checkpoint', { path }),
  read: (table: string, query: Query = {}): Promise<Row[]> =>
    spark.query(select(ref(table) + (query.version === undefined ? '' : ` VERSION AS OF ${query.version}`), query)),

  /** The change feed from a version on, without commit times. */
  changes: (table: string, from: number): Promise<Row[]> =>
    spark.query(`SELECT * EXCEPT (_commit_timestamp) FROM table_changes("${ref(table)}", ${from})`),
  /** How many data files are left to read after skipping. */
  countFiles: (table: string, query: Query) => call<number>('spark_count_files', { sql: select(ref(table), query) }),
  inspect: (path: string) => call<Inspection>('spark_inspect', { path }),
  /** Drops Spark's cached snapshots, as is needed after log files are deleted behind its back. */
  forget: () => call('spark_forget'),
}

export const deltaRs = {
  name: 'delta-rs',
  /** `options` are those of `write_deltalake`, and `compression`. */
  write: (path: string, data: Table, options: object = {}) =>
    call('rs_write', { path, data: Buffer.from(tableToIPC(data)).toString('base64'), options }),
  /** Calls a method of Python's `DeltaTable`, such as `history` or `optimize.compact`. */
  call: <Result = unknown>(path: string, method: string, options: object = {}) =>
    call<Result>('rs_call', { path, method, options }),
  checkpoint: (table: string): Promise<unknown> => deltaRs.call(table, 'create_checkpoint'),
  read: async (path: string, query: Query = {}): Promise<Row[]> =>
    rowsOf(fromBase64(await call('rs_query', { path, sql: select('t', query), version: query.version }))),
}

/** Iceberg's own Spark runtime, which knows nothing of the Delta log. */
export const icebergSpark = {
  name: "Iceberg's Spark runtime",
  read: async (path: string, { columns = '*', where = 'true' }: Query = {}): Promise<Row[]> =>
    rowsOf(fromBase64(await call('spark_iceberg', { path, columns: columns.split(', '), where }))),
}

export const pyIceberg = {
  name: 'PyIceberg',
  /** The rows, and how many data files were left to read after skipping. */
  async scan(path: string, where = 'true'): Promise<{ rows: Row[]; files: number }> {
    const { rows, files } = await call<{ rows: string; files: number }>('pyiceberg_scan', { path, where })
    return { rows: rowsOf(fromBase64(rows)), files }
  },
  read: async (path: string, query: Query = {}): Promise<Row[]> => (await pyIceberg.scan(path, query.where)).rows,
}

/** Rows as a VALUES clause. */
export function values(rows: Row[]): string {
  return `VALUES ${rows.map((row) => `(${literals(Object.values(row))})`).join(', ')}`
}

/** Rows as Arrow for delta-rs, typed by Spark. Their keys must be in the schema's order. */
export function toArrow(schema: string, rows: Row[]): Promise<Table> {
  return spark.arrow(`SELECT inline(CAST(${literal(rows)} AS array<struct<${schema}>>))`)
}

function select(source: string, { columns = '*', where = 'true' }: Query): string {
  return `SELECT ${columns} FROM ${source} WHERE ${where}`
}

function fromBase64(text: string): Table {
  return tableFromIPC(new Uint8Array(Buffer.from(text, 'base64')))
}
