import { lastByKey, Spool } from '@siltlake/compute/internal'
import {
  type Batch,
  castBatchExactly,
  DeltaError,
  type Field,
  fieldIndex,
  findField,
  formatPath,
  isRecord,
  isValid,
  requireField,
  type Row,
  type RowInput,
  structType,
  type StructType,
  unknownColumn,
} from '@siltlake/core/internal'
import { type Bound, evaluate, GREATER, LESS, parseExpression, rowOrder } from '@siltlake/expr/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import type { TableLayout } from '@siltlake/log/internal'
import type { WriteOptions } from '@siltlake/write'
import { asNewColumns, type Chunk, chunksOf, TableDefinition, type WriteData } from '@siltlake/write/internal'
import type { Members, Whole } from '../clauses/assignments.ts'
import type { MergeMetrics } from '../metrics.ts'
import { checkChangeOptions, checkFlag, invalid, type RowChangeOptions } from '../options.ts'
import { stageMerge } from './merge-run.ts'
import { runWithSource } from './merge.ts'
import { type MergeOptions, parametersOf } from './options.ts'
import { follow, type MergePlan, planMerge } from './plan.ts'
import type { Source } from './source.ts'

/** The options of `upsert`. Those that define a table are `write`'s. */
export interface UpsertOptions<Output = Row>
  extends
    RowChangeOptions,
    Pick<WriteOptions<Output>, 'schema' | 'partitionBy' | 'clusterBy' | 'properties' | 'mergeSchema'> {
  /** The column, or columns, that identify a row. Null is a value like any other. */
  readonly key: (keyof Output & string) | readonly (keyof Output & string)[]
  /** Of the rows for one key, the table's included, the one with the greatest value here wins. Else the last does. */
  readonly latestBy?: keyof Output & string
  /** Also deletes the table's rows whose keys are not among the given ones. */
  readonly deleteMissing?: boolean
}

/**
 * Inserts rows with new keys and replaces those with known ones, in one commit, and creates the table if it is missing.
 * Rows that would not change are left alone. As in `write`, a value that its column cannot hold exactly is an error.
 */
export function upsert<Output = Row, Input = RowInput<Output>>(
  table: TableRef<Output, Input>,
  rows: WriteData<NoInfer<Input>>,
  options: UpsertOptions<NoInfer<Output>>,
): Promise<ChangeResult<MergeMetrics>>
export async function upsert(
  table: TableRef,
  data: unknown,
  options: UpsertOptions,
): Promise<ChangeResult<MergeMetrics>> {
  const keys = checkUpsertOptions(options)
  let latest: Spool | undefined
  const result = runWithSource(table, options, async (txn, readSource) => {
    const definition = new TableDefinition(txn, options)
    const known = definition.schema ?? structType([])
    const source = await readSource(
      withJsonAsText(chunksOf(data, { signal: options.signal, known: () => known }), known),
      known,
    )
    if (!definition.schema && source.columns.fields.length === 0)
      throw new DeltaError(
        'INVALID_SCHEMA',
        'There are no rows to take the columns of the table from; give it a schema',
      )
    if (definition.follows) follow(definition, source.columns)
    const { schema } = txn.layout
    const named = [...keys, ...(options.latestBy === undefined ? [] : [options.latestBy])]
    const needed = named.map((name) => requireField(schema, name))
    for (const field of needed) {
      if (source.length === 0) source.extend(structType([field]))
      if (findField(source.columns, field.name)) continue
      const column = formatPath([field.name])
      throw new DeltaError('COLUMN_NOT_FOUND', `The rows have no column ${column} to upsert by`, { column })
    }

    const columns = tableColumns(source.columns, schema)
    await latest?.close()
    latest = new Spool(structType([...columns.fields, ...source.schema.fields.slice(columns.fields.length)]))
    const asMerge = mergeOptions(txn.layout, keys, options)
    const input = { source: latest, columns, before: schema, evolves: false, mayLack: ['insert', 'update'] }
    const plan = planMerge(txn, asMerge, input)
    const keyColumns = plan.on.keys.map((key) => key.source)
    await keepLatest(source, latest, keyColumns, options.latestBy)
    const matched = plan.matched.map((clause) => ({
      ...clause,
      unlessHolding: asReadBack(txn.layout, plan, clause.values),
    }))
    const about = { parameters: parametersOf(asMerge), sourceRows: source.length, dryRun: options.dryRun }
    return stageMerge(txn, { ...plan, matched }, about)
  })
  return result.finally(() => latest?.close())
}

function checkUpsertOptions(options: UpsertOptions): readonly string[] {
  const own = ['key', 'latestBy', 'deleteMissing', 'schema', 'partitionBy', 'clusterBy', 'properties', 'mergeSchema']
  checkChangeOptions('upsert', options, own)
  const { key, latestBy = '', partitionBy = [] } = options
  const keys = typeof key === 'string' ? [key] : key
  const areNames = (names: unknown): boolean => Array.isArray(names) && names.every((name) => typeof name === 'string')
  if (!areNames(keys) || keys.length === 0) invalid('upsert needs key, the name of a column or an array of names')
  if (typeof latestBy !== 'string') invalid('latestBy must be the name of a column')
  if (!areNames(partitionBy)) invalid('partitionBy must be an array of column names')
  checkFlag('deleteMissing', options.deleteMissing)
  checkFlag('mergeSchema', options.mergeSchema)
  return keys
}

/** Database drivers give json and jsonb parsed, and a string column holds them as text again. */
async function* withJsonAsText(chunks: AsyncIterable<Chunk>, schema: StructType): AsyncGenerator<Chunk> {
  const isJson = (name: string, value: unknown): boolean =>
    typeof value === 'object' &&
    (Array.isArray(value) || isRecord(value)) &&
    findField(schema, name)?.type.kind === 'string'
  const convert = (row: unknown): unknown => {
    if (!isRecord(row) || !Object.keys(row).some((name) => isJson(name, row[name]))) return row
    return Object.fromEntries(
      Object.entries(row).map(([name, value]) => [name, isJson(name, value) ? JSON.stringify(value) : value]),
    )
  }
  for await (const chunk of chunks) yield 'rows' in chunk ? { rows: chunk.rows.map(convert) } : chunk
}

/** The source's columns, with the table's types. */
function tableColumns(given: StructType, schema: StructType): StructType {
  const fields = given.fields.map(({ name }) => {
    const field = findField(schema, name)
    if (field) return field
    throw unknownColumn(schema, [], name)
  })
  return asNewColumns(structType(fields))
}

function quoted(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``
}

/** SQL for a source column as the table would give it back: an empty partition value is stored as null. */
function readBack({ partitionFields }: TableLayout, field: Field): string {
  const column = `s.${quoted(field.name)}`
  return field.type.kind === 'string' && partitionFields.includes(field) ? `nullif(${column}, '')` : column
}

function asReadBack(layout: TableLayout, { scope }: MergePlan, values: Members): Members {
  return layout.schema.fields.map(
    (field, index) =>
      values[index] && {
        ...(values[index] as Whole),
        expr: scope.bind(parseExpression(readBack(layout, field)), ['source']),
      },
  )
}

function mergeOptions(layout: TableLayout, keys: readonly string[], options: UpsertOptions): MergeOptions {
  const equal = (name: string): string => `t.${quoted(name)} <=> ${readBack(layout, requireField(layout.schema, name))}`
  const time = options.latestBy === undefined ? undefined : quoted(options.latestBy)
  return {
    on: keys.map(equal).join(' AND '),
    whenMatched: [{ where: time && `t.${time} IS NULL OR s.${time} >= t.${time}`, update: '*' }],
    whenNotMatched: [{ insert: '*' }],
    whenNotMatchedBySource: options.deleteMissing ? [{ delete: true }] : [],
  }
}

/** Fills `latest` with one row for each key, in its own types. */
async function keepLatest(source: Source, latest: Spool, keys: readonly Bound[], latestBy?: string): Promise<void> {
  const { schema } = latest
  async function* batches(): AsyncGenerator<Batch> {
    for await (const batch of source.batches()) yield castBatchExactly(batch, schema)
  }
  function order({ columns }: Batch): (a: number, b: number) => number {
    if (latestBy === undefined) return () => 0
    const column = columns[fieldIndex(schema, latestBy)]
    const compare = rowOrder(column, column)
    return (a, b) => {
      if (!isValid(column, a) || !isValid(column, b)) return Number(isValid(column, a)) - Number(isValid(column, b))
      const found = compare(a, b)
      return found === LESS ? -1 : found === GREATER ? 1 : 0
    }
  }
  const rows = { schema, length: source.length, bytes: source.bytes, batches }
  for await (const batch of lastByKey(rows, (some) => keys.map((key) => evaluate(key, some)), order))
    await latest.add(batch)
}
