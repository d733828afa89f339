// SELECT, CACHE SELECT and EXPLAIN.
import { formatSize } from '@siltlake/config/internal'
import { formatPath, schema, types } from '@siltlake/core/internal'
import { activeCache } from '@siltlake/log/internal'
import { scan } from '@siltlake/scan'
import type { Insert, CreateTable, RowChange, Statement } from '../syntax/statements.ts'
import { queryText } from '../syntax/text.ts'
import type { StatementContext } from './context.ts'
import { type Handler, listing } from './outcome.ts'
import { plainExpression } from './qualifiers.ts'
import { rewrite } from './upkeep.ts'

export const select: Handler<'SELECT'> = {
  async describe({ query }, context) {
    const { schema: columns, parameters } = await context.describeQuery(query)
    return { schema: columns, parameters: parameters.map(({ name }) => String(name)) }
  },
  async run({ query }, context) {
    const result = await context.query(query)
    return { schema: result.schema, batches: result.batches, close: () => result.close() }
  },
}

/** A query has fetched all that it needs before it gives its first row, so none is asked for. */
export const cacheSelect: Handler<'CACHE SELECT'> = {
  async run({ query }, context) {
    const cache = await activeCache(context.state.config)
    if (cache) await (await context.query(query)).close()
    else await context.describeQuery(query)
    await cache?.idle()
    return {}
  },
}

export const explain: Handler<'EXPLAIN'> = listing(schema({ plan: types.string }), async ({ statement }, context) => {
  if (statement.kind === 'SELECT') return [{ plan: await context.explainQuery(statement.query) }]
  const title = 'name' in statement ? `${statement.kind} ${formatPath(statement.name)}` : statement.kind
  return [{ plan: [title, ...(await stepsOf(statement, context))].join('\n') }]
})

/** What a change would read. Nothing is written. */
async function stepsOf(statement: Statement, context: StatementContext): Promise<string[]> {
  const { gate } = context
  switch (statement.kind) {
    case 'INSERT':
      await gate.table(statement.name, 'modify')
      return querySteps(statement, context)
    case 'CACHE SELECT':
      return [await context.explainQuery(statement.query)]
    case 'CREATE TABLE':
      return querySteps(statement, context)
    case 'UPDATE':
    case 'DELETE':
      return rowChangeSteps(statement, context)
    case 'MERGE': {
      await gate.table(statement.name, 'modify')
      const { query, text } = statement.source
      const source = await context.explainQuery(query?.text ?? `SELECT * FROM ${queryText(text)}`)
      return [`Join on ${queryText(statement.on)}, in the files that the source's keys can reach. Source:`, source]
    }
    case 'OPTIMIZE':
    case 'REORG': {
      const { plan } = await rewrite(statement, await gate.table(statement.name, 'modify'), context, true)
      const files = plan.groups.flatMap((group) => group.paths)
      return [`Rewrites ${files.length} files in ${plan.groups.length} groups`]
    }
    default:
      return ['Reads no rows']
  }
}

async function querySteps({ query }: Insert | CreateTable, context: StatementContext): Promise<string[]> {
  if (!query) return ['Reads no rows']
  return [query.rows ? `Writes ${query.rows.length} rows of VALUES` : await context.explainQuery(query.text)]
}

async function rowChangeSteps(statement: RowChange, { gate, params, signal }: StatementContext): Promise<string[]> {
  const snapshot = await gate.pin(await gate.table(statement.name, 'modify'))
  const { where } = statement
  if (where?.subqueries.length) return ['Joins the table with the answers that DuckDB gives to the subqueries']
  const options = { where: where && plainExpression(where, statement, snapshot.schema), params, signal }
  const { files, bytesToRead } = await scan(snapshot, options).explain()
  return [
    `Reads at most ${files.read} of ${files.total} files of version ${snapshot.version}, ${formatSize(bytesToRead)}`,
  ]
}
