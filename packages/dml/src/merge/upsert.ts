import { Spool } from '@siltlake/compute/internal'
import {
  DeltaError,
  findField,
  formatPath,
  requireField,
  type Row,
  type RowInput,
  structType,
  type StructType,
  unknownColumn,
} from '@siltlake/core/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import type { WriteOptions } from '@siltlake/write'
import { asNewColumns, chunksOf, TableDefinition, type WriteData } from '@siltlake/write/internal'
import type { MergeMetrics } from '../metrics.ts'
import { checkChangeOptions, checkFlag, invalid, type RowChangeOptions } from '../options.ts'
import { withJsonAsText } from './json-text.ts'
import { keepLatest } from './latest-rows.ts'
import { stageMerge } from './merge-run.ts'
import { runWithSource } from './merge.ts'
import { type MergeOptions, parametersOf } from './options.ts'
import { follow, planMerge } from './plan.ts'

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
    const chunks = chunksOf(data, { signal: options.signal, known: () => known })
    const source = await readSource(withJsonAsText(chunks, known, definition.follows, txn.warnings), known)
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
    await keepLatest(txn, source, latest, keys, options.latestBy)
    const asMerge = mergeOptions(keys, options)
    const input = { source: latest, columns, before: schema, evolves: false, mayLack: ['insert', 'update'] }
    const plan = planMerge(txn, asMerge, input)
    const matched = plan.matched.map((clause) => ({ ...clause, skipsIdentical: true }))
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

function mergeOptions(keys: readonly string[], options: UpsertOptions): MergeOptions {
  const time = options.latestBy === undefined ? undefined : quoted(options.latestBy)
  return {
    on: keys.map((name) => `t.${quoted(name)} <=> s.${quoted(name)}`).join(' AND '),
    whenMatched: [{ where: time && `t.${time} IS NULL OR s.${time} >= t.${time}`, update: '*' }],
    whenNotMatched: [{ insert: '*' }],
    whenNotMatchedBySource: options.deleteMissing ? [{ delete: true }] : [],
  }
}
