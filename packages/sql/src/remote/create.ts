// Tables that Spark makes. The catalog chooses the folder, and names the table once it is there.
import { DeltaError, type StructType } from '@siltlake/core/internal'
import { notOnSpark, sparkTable } from '@siltlake/spark/internal'
import type { StatementContext } from '../run/context.ts'
import { definitionOf, fill } from '../run/create-table.ts'
import type { Outcome } from '../run/outcome.ts'
import { createInCatalog, type Destination } from '../run/placement.ts'
import { columnText, commentText, propertiesText } from '../run/show-create.ts'
import type { Clone, CreateTable, Properties, StatementOf } from '../syntax/statements.ts'
import { checkExternalPlace } from '../workspace/managed.ts'
import type { Sender } from './dispatch.ts'
import { checkProperties, clauses, pathList } from './statements.ts'
import type { Translator } from './translator.ts'

export async function createTable(
  to: Translator,
  send: Sender,
  statement: CreateTable,
  context: StatementContext,
): Promise<Outcome> {
  const { query, hasKeys } = statement
  if (hasKeys) throw notOnSpark('primary, foreign or unique key')
  checkProperties(statement.properties)
  return createInCatalog(statement, context, async (destination) => {
    // Naming a table that exists changes only the catalog, and the local engine says what a bare name lacks.
    const isBare = !statement.columns && !statement.like
    if (!query && (isBare || (destination.adopt && (await destination.table.exists(context.operation)))))
      return fill(statement, destination, context)
    const { schema, partitionBy = [], clusterBy = [], description, properties } = await definitionOf(statement, context)
    const rest = clauses(
      !isBare && `(${(schema as StructType).fields.map(columnText).join(', ')})`,
      'USING DELTA',
      partitionBy.length > 0 && `PARTITIONED BY ${pathList(partitionBy)}`,
      clusterBy.length > 0 && `CLUSTER BY ${pathList(clusterBy)}`,
      commentText(description),
      propertiesText(properties as Properties),
      query && `AS ${await to.text(query.text)}`,
    )
    return create(send, destination, rest, context)
  })
}

export async function cloneTable(
  to: Translator,
  send: Sender,
  statement: Clone,
  context: StatementContext,
): Promise<Outcome> {
  if (!statement.shallow) throw notOnSpark('DEEP CLONE', 'Use SHALLOW CLONE, or run it without an engine')
  checkProperties(statement.properties)
  const { table, entry } = await context.gate.findTable(statement.source, 'read')
  const rest = clauses(
    `SHALLOW CLONE ${sparkTable(table.location)}${await to.travel(statement)}`,
    propertiesText(statement.properties),
  )
  return createInCatalog({ ...statement, dependsOn: entry }, context, (destination) =>
    create(send, destination, rest, context),
  )
}

export async function convertFolder(
  to: Translator,
  send: Sender,
  { name, partitionBy }: StatementOf<'CONVERT'>,
  { gate, state }: StatementContext,
): Promise<Outcome> {
  const path = await gate.asPath(name)
  if (path) await checkExternalPlace(state.workspace, await gate.catalog(), await gate.path(path.location, 'create'))
  return send.change(
    clauses(
      `CONVERT TO DELTA ${await to.table(name)}`,
      partitionBy && `PARTITIONED BY (${partitionBy.map(columnText).join(', ')})`,
    ),
  )
}

async function create(
  send: Sender,
  { table, replace }: Destination,
  rest: string,
  { operation }: StatementContext,
): Promise<Outcome> {
  const outcome = await send.change(`CREATE ${replace ? 'OR REPLACE ' : ''}TABLE ${sparkTable(table.location)} ${rest}`)
  if (await table.exists(operation)) return outcome
  const message = `Spark made the table at ${table.location}, but it cannot be seen from here. Put the workspace or the LOCATION on storage that the cluster shares`
  throw new DeltaError('TABLE_NOT_FOUND', message, { table: table.location })
}
