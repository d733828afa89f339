import { findField, requireField, schema, type StructType, types } from '@siltlake/core/internal'
import { merge, type MergeOptions } from '@siltlake/dml'
import { openScan } from '@siltlake/scan/internal'
import { resolverOf } from '../resolver.ts'
import type { Merge, MergeClause, MergeSource } from '../syntax/statements.ts'
import { type Edit, expressionText, type Fragment, queryText, quoteName } from '../syntax/text.ts'
import type { StatementContext } from './context.ts'
import { lookUpSubqueries } from './merge-subqueries.ts'
import { changed, type Handler, records } from './outcome.ts'
import { aliasOf, assignedKey, assignments, qualifierEdits, targetText } from './qualifiers.ts'
import { asData, openQuery, renamed, type Rows, withRows } from './sources.ts'

/** The target or the source. */
export interface Side {
  readonly alias: string
  readonly schema: StructType
  /** As a FROM clause takes it, with its alias. */
  readonly from: string
}

export interface Sides {
  readonly target: Side
  readonly source: Side
}

const COUNTS = schema({
  num_affected_rows: types.long,
  num_updated_rows: types.long,
  num_deleted_rows: types.long,
  num_inserted_rows: types.long,
})

export const mergeRows: Handler<'MERGE'> = {
  columns: COUNTS,
  async run(statement, context) {
    const table = await context.gate.table(statement.name, 'modify')
    const snapshot = await table.snapshot({ signal: context.signal })
    const result = await withRows(openSource(statement.source, context), async (opened) => {
      const rows = renamed(opened, statement.source.columns)
      const sides = sidesOf(statement, snapshot.schema, rows.schema, context.state.currentSchema)
      const { edits, params } = await lookUpSubqueries(statement, sides, context)
      const options = { ...mergeOptions(statement, sides, edits), params: { ...context.params, ...params } }
      return merge(table, asData(rows), { ...options, ...(await context.changing(table)) })
    })
    const {
      numTargetRowsUpdated: updated,
      numTargetRowsDeleted: deleted,
      numTargetRowsInserted: inserted,
    } = result.metrics
    const count = updated + deleted + inserted
    const row = {
      num_affected_rows: count,
      num_updated_rows: updated,
      num_deleted_rows: deleted,
      num_inserted_rows: inserted,
    }
    return { ...changed(result, count), ...records(COUNTS, [row]) }
  },
}

/** A plain table is read without DuckDB. */
async function openSource(source: MergeSource, context: StatementContext): Promise<Rows> {
  const { name, query, text } = source
  if (query) return openQuery(query, context)
  if (name && !context.parsed.ctes) {
    const relation = await resolverOf(context.gate, context.signal)({ parts: name, ...context.versionOptions(source) })
    if (relation.kind === 'snapshot') return openScan(relation.snapshot, { signal: context.signal })
  }
  return context.query(`SELECT * FROM ${queryText(text)}`)
}

function sidesOf(statement: Merge, target: StructType, source: StructType, currentSchema: string): Sides {
  const { name, alias, text, query, columns } = statement.source
  const targetAlias = aliasOf(statement)
  const own = alias ?? name?.at(-1)
  const sourceAlias = own === undefined || (!alias && own.toLowerCase() === targetAlias.toLowerCase()) ? '#source' : own
  const relation = query ? `(${queryText(query.text)})` : queryText(text)
  const names = columns || query?.rows ? ` (${source.fields.map((column) => quoteName(column.name)).join(', ')})` : ''
  return {
    target: {
      alias: targetAlias,
      schema: target,
      from: targetText(statement, currentSchema),
    },
    source: { alias: sourceAlias, schema: source, from: `${relation} AS ${quoteName(sourceAlias)}${names}` },
  }
}

function mergeOptions(statement: Merge, sides: Sides, edits: readonly Edit[]): MergeOptions {
  const { target, source } = sides
  const { name, alias } = statement.source
  const text = (fragment: Fragment): string =>
    expressionText(fragment, [
      ...edits,
      ...qualifierEdits(fragment, statement, target.schema, 1),
      ...(name && source.alias !== '#source' ? qualifierEdits(fragment, { name, alias }, source.schema, 1) : []),
    ])
  const clauseOf = ({ where, action, values }: MergeClause): object => {
    const condition = where && { where: text(where) }
    if (action === 'delete') return { ...condition, delete: true }
    if ('allBut' in values) return { ...condition, [action]: star(values.allBut, statement, sides) }
    const pairs = values.map(
      ({ column, value }) => [assignedKey(column, statement, target.schema), text(value)] as const,
    )
    return { ...condition, [action]: assignments(pairs) }
  }
  const listOf = (list: MergeClause['list']): never[] =>
    statement.clauses.filter((clause) => clause.list === list).map(clauseOf) as never[]
  return {
    on: text(statement.on),
    whenMatched: listOf('whenMatched'),
    whenNotMatched: listOf('whenNotMatched'),
    whenNotMatchedBySource: listOf('whenNotMatchedBySource'),
    mergeSchema: statement.evolves || undefined,
    targetAlias: target.alias,
    sourceAlias: source.alias,
  }
}

function star(except: readonly string[], { evolves }: Merge, { target, source }: Sides): '*' | Record<string, string> {
  if (except.length === 0) return '*'
  const columns = evolves ? source.schema : target.schema
  const left = except.map((name) => findField(columns, name) ?? requireField(target.schema, name))
  const kept = columns.fields.filter((column) => !left.includes(column))
  return Object.fromEntries(kept.map(({ name }) => [quoteName(name), quoteName(source.alias, name)]))
}
