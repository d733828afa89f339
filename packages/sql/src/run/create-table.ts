import { clone } from '@siltlake/clone'
import { canonicalKey, PROPERTIES } from '@siltlake/config/internal'
import { DeltaError, getOwn, schema, structType, types, type Warning } from '@siltlake/core/internal'
import { clusteringPaths, type TableSnapshot } from '@siltlake/log/internal'
import { checkDefinition, createTable, type CreateTableOptions } from '@siltlake/write/internal'
import type { CreateTable } from '../syntax/statements.ts'
import type { StatementContext } from './context.ts'
import { changed, type Handler, type Outcome, records } from './outcome.ts'
import { createInCatalog, type Destination } from './placement.ts'
import { asData, openQuery, withRows } from './sources.ts'

export const KEYS_IGNORED: Warning = {
  code: 'KEY_NOT_ENFORCED',
  message: 'Delta neither enforces nor stores primary, foreign and unique keys',
}

const CLONED = schema({
  source_table_size: types.long,
  source_num_of_files: types.long,
  num_removed_files: types.long,
  num_copied_files: types.long,
  removed_files_size: types.long,
  copied_files_size: types.long,
})

export const create: Handler<'CREATE TABLE'> = {
  async run(statement, context) {
    const outcome = await createInCatalog(statement, context, (destination) => fill(statement, destination, context))
    return statement.hasKeys ? { ...outcome, warnings: [...(outcome.warnings ?? []), KEYS_IGNORED] } : outcome
  },
}

export async function fill(
  statement: CreateTable,
  destination: Destination,
  context: StatementContext,
): Promise<Outcome> {
  const { table, replace, isManaged, adopt } = destination
  const { query } = statement
  const options = { ...(await definitionOf(statement, context)), replace, isManaged }
  const existing = adopt && !query ? await table.latest({ signal: context.signal, fresh: true }) : undefined
  if (existing) {
    checkDefinition(existing, options)
    return { version: existing.version }
  }
  if (!query && !options.schema) {
    const message =
      isManaged || replace
        ? 'A new table needs columns or a query'
        : `There is no table at ${table.location}; give the new one columns or a query`
    throw new DeltaError('INVALID_SCHEMA', message)
  }
  if (!query) return changed(await createTable(table, { ...options, ...context.operation }))
  return withRows(openQuery(query, context), async (rows) => {
    const result = await createTable(table, { ...options, rows: asData(rows), ...(await context.changing(table)) })
    return changed(result, result.metrics.numOutputRows)
  })
}

export async function definitionOf(statement: CreateTable, { gate }: StatementContext): Promise<CreateTableOptions> {
  const { columns, like, partitionBy, clusterBy, properties: given } = statement
  // Spark keeps this key for the table's comment.
  const { comment = statement.comment, ...properties } = given
  const model = like && modelOf(await gate.pin(await gate.table(like, 'describe')))
  return {
    schema: columns ? structType(columns) : model?.schema,
    partitionBy: partitionBy ?? (clusterBy ? undefined : model?.partitionBy),
    clusterBy: clusterBy ?? (partitionBy ? undefined : model?.clusterBy),
    description: comment ?? model?.description,
    properties: { ...model?.properties, ...properties },
  }
}

/** What another table needs to be like this one, with the features that no property or column stands for. */
export function modelOf(snapshot: TableSnapshot): CreateTableOptions & { properties: Record<string, string> } {
  const isOwn = (key: string): boolean => 'internal' in (getOwn<object>(PROPERTIES, canonicalKey(key)) ?? {})
  const features = ['allowColumnDefaults'].filter((name) => snapshot.features.includes(name))
  return {
    schema: snapshot.schema,
    partitionBy: snapshot.partitionColumns,
    clusterBy: clusteringPaths(snapshot),
    description: snapshot.metadata.description,
    properties: Object.fromEntries([
      ...Object.entries(snapshot.properties).filter(([key]) => !isOwn(key)),
      ...features.map((name) => [`delta.feature.${name}`, 'supported']),
    ]),
  }
}

export const cloneTable: Handler<'CLONE'> = {
  columns: CLONED,
  async run(statement, context) {
    const { shallow, properties } = statement
    const source = await context.gate.findTable(statement.source, 'read')
    const options = { shallow, properties, ...context.versionOptions(statement), ...context.operation }
    const placement = { ...statement, dependsOn: shallow ? source.entry : undefined }
    const outcome = await createInCatalog(placement, context, async ({ table, replace }) =>
      changed(await clone(source.table, table, { ...options, replace })),
    )
    return { ...outcome, ...records(CLONED, outcome.metrics ? [snakeCased(outcome.metrics)] : []) }
  },
}

/** Metrics under the names of Spark's result columns. */
export function snakeCased(metrics: object): object {
  const entries = Object.entries(metrics)
  return Object.fromEntries(
    entries.map(([key, value]) => [key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`), value]),
  )
}
