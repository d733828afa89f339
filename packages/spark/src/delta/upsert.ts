import { getSetting } from '@siltlake/config/internal'
import {
  BATCHES,
  type BatchSource,
  checkNames,
  DeltaError,
  type Field,
  FIELD_KEYS,
  findField,
  formatPath,
  hasCode,
  isFloating,
  type OperationOptions,
  requireField,
  someType,
  structType,
  type StructType,
  unknownColumn,
} from '@siltlake/core/internal'
import type { ChangeResult } from '@siltlake/log'
import { asNewColumns, mergeSchemas } from '@siltlake/write/internal'
import type { Cluster } from './cluster.ts'
import { sparkName, sparkTable } from './text.ts'
import { type Upload, upload } from './upload.ts'

/** As for `upsert`. */
export interface SparkUpsertOptions extends OperationOptions {
  /** The table's schema, or undefined to create the table. */
  readonly stored: StructType | undefined
  readonly key: readonly string[]
  readonly latestBy?: string
  readonly deleteMissing?: boolean
  readonly mergeSchema?: boolean
  readonly retries?: number
}

/** The given columns as the table has them, or will. */
interface Columns {
  readonly all: readonly Field[]
  readonly keys: readonly Field[]
  readonly time: Field | undefined
  readonly evolves: boolean
}

/** `upsert`, with the rows sent to the cluster and the table changed there. `data` is what `readFiles` or `scan` gives. */
export async function upsertOnSpark(
  cluster: Cluster,
  location: string,
  data: object,
  options: SparkUpsertOptions,
): Promise<ChangeResult> {
  const { stored, retries = 0, signal, onProgress } = options
  const table = sparkTable(location)
  const rows = await (data as BatchSource)[BATCHES]()
  const mergeSchema =
    options.mergeSchema ?? getSetting(cluster.config, 'spark.databricks.delta.schema.autoMerge.enabled')
  const columns = columnsOf(rows.schema, { ...options, mergeSchema })
  const sent = await upload(cluster.connection, rows, asNewColumns(structType(columns.all)), { signal, onProgress })
  const source = latestRows(sent, columns)
  const statement = stored
    ? mergeStatement(table, source, columns, options)
    : `CREATE TABLE ${table} USING DELTA AS ${source}`
  for (let attempt = 0; ; attempt++) {
    try {
      const { result, ...outcome } = await cluster.run(statement, { signal, onProgress, isChange: true })
      await result.close()
      return await cluster.report(table, outcome)
    } catch (error) {
      const lostRace = hasCode(error, 'SPARK_FAILED') && error.retryable
      if (!lostRace || attempt >= retries) throw error
    }
  }
}

function columnsOf(given: StructType, { stored, key, latestBy, mergeSchema }: SparkUpsertOptions): Columns {
  checkNames(given)
  const evolves = Boolean(mergeSchema)
  const schema = stored && !evolves ? stored : mergeSchemas(stored ?? structType([]), given, { widen: false })
  const needed = (name: string): Field => {
    const found = requireField(schema, name)
    if (findField(given, name)) return found
    const column = formatPath([found.name])
    throw new DeltaError('COLUMN_NOT_FOUND', `The rows have no column ${column} to upsert by`, { column })
  }
  const all = given.fields.map(({ name }) => {
    const found = findField(schema, name)
    if (!found) throw unknownColumn(schema, [], name)
    if (!someType(found.type, ({ kind }) => kind === 'void')) return found
    const column = formatPath([name])
    throw new DeltaError('INVALID_SCHEMA', `The column ${column} has no value to take a type from`, { column })
  })
  return { all, keys: key.map(needed), time: latestBy === undefined ? undefined : needed(latestBy), evolves }
}

/** A query for the one row of each key that wins. */
function latestRows({ view, position }: Upload, { all, keys, time }: Columns): string {
  const order = [time && `${sparkName(time.name)} DESC NULLS LAST`, `${position} DESC`].filter(Boolean).join(', ')
  const rank = `row_number() OVER (PARTITION BY ${keys.map(asStored).join(', ')} ORDER BY ${order})`
  const list = all.map((column) => `${asStored(column)} AS ${sparkName(column.name)}`).join(', ')
  return `SELECT ${list} FROM (SELECT *, ${rank} AS ${view}_rank FROM ${view}) WHERE ${view}_rank = 1`
}

/** CHAR pads and VARCHAR trims, and a key that is stored in another form would never match itself. */
function asStored({ name, metadata }: Field): string {
  const column = sparkName(name)
  const declared = metadata[FIELD_KEYS.charType]
  const [, varying, length] = (typeof declared === 'string' && /^(var)?char\((\d+)\)$/i.exec(declared)) || []
  if (!length) return column
  return `if(length(rtrim(${column})) <= ${length}, ${varying ? 'left' : 'rpad'}(${column}, ${length}), ${column})`
}

function mergeStatement(
  table: string,
  source: string,
  columns: Columns,
  { deleteMissing }: SparkUpsertOptions,
): string {
  const { all, keys, time, evolves } = columns
  const each = (fields: readonly Field[], text: (name: string) => string, separator = ', '): string =>
    fields.map(({ name }) => text(sparkName(name))).join(separator)
  const areSame = (fields: readonly Field[]): string => each(fields, (name) => `t.${name} <=> s.${name}`, ' AND ')
  const conditions = [
    time && each([time], (name) => `(t.${name} IS NULL OR s.${name} >= t.${name})`),
    !evolves && all.every(comparesExactly) && `NOT (${areSame(all)})`,
  ]
  return [
    `MERGE ${evolves ? 'WITH SCHEMA EVOLUTION ' : ''}INTO ${table} AS t USING (${source}) AS s ON ${areSame(keys)}`,
    ['WHEN MATCHED', ...conditions.filter(Boolean)].join(' AND '),
    `THEN UPDATE SET ${each(all, (name) => `${name} = s.${name}`)}`,
    `WHEN NOT MATCHED THEN INSERT (${each(all, (name) => name)}) VALUES (${each(all, (name) => `s.${name}`)})`,
    ...(deleteMissing ? ['WHEN NOT MATCHED BY SOURCE THEN DELETE'] : []),
  ].join(' ')
}

/** Spark cannot compare maps and VARIANTs, and takes -0 for 0. */
function comparesExactly({ type }: Field): boolean {
  return !someType(type, (part) => part.kind === 'map' || part.kind === 'variant' || isFloating(part))
}
