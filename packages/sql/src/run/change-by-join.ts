// UPDATE and DELETE with subqueries. The join's source has a row for each tuple of keys that the condition is true of,
// with the subqueries' values. Each subquery runs once, since one with a LIMIT may not give the same rows twice.
import { DeltaError, formatPath, sameName, type StructType } from '@siltlake/core/internal'
import { mergeAs } from '@siltlake/dml/internal'
import type { ChangeResult, TableHandle } from '@siltlake/log/internal'
import type { RowChange } from '../syntax/statements.ts'
import {
  type Edit,
  expressionText,
  type Fragment,
  queryText,
  quoteName,
  type Subquery,
  textOf,
} from '../syntax/text.ts'
import type { StatementContext } from './context.ts'
import { aliasOf, newValues, qualifierEdits, targetText } from './qualifiers.ts'
import { asData, withRows } from './sources.ts'
import { keysAmong, outerNames, standsAlone, subqueryText } from './subqueries.ts'

export type RowChangeResult = ChangeResult<{ readonly numDeletedRows?: number; readonly numUpdatedRows?: number }>

/** A value of the table's rows, as a query and as an expression spell it. */
interface Key {
  readonly query: string
  readonly expression: string
}

interface Join {
  readonly statement: RowChange
  readonly columns: StructType
  /** The table with its alias. */
  readonly from: string
  readonly alias: string
}

const SOURCE = '#subqueries'

export async function changeByJoin(
  statement: RowChange,
  table: TableHandle,
  context: StatementContext,
): Promise<RowChangeResult> {
  const { kind, where, set } = statement
  const { schema: columns } = await context.gate.pin(table)
  const alias = quoteName(aliasOf(statement))
  const join = { statement, columns, alias, from: targetText(statement, context.state.currentSchema) }
  const subqueries = [where ?? [], set.map(({ value }) => value)].flat().flatMap((fragment) => fragment.subqueries)
  const found = await Promise.all(subqueries.map((subquery) => keysOf(subquery, join, context)))
  const keys = [...new Map(found.flat().map((key) => [key.query, key])).values()]

  const edits = valueEdits(subqueries, SOURCE)
  const text = (fragment: Fragment): string =>
    expressionText(fragment, [...edits, ...qualifierEdits(fragment, statement, columns, 1)])
  const on = keys.map(({ expression }, at) => `${expression} <=> ${quoteName(SOURCE, `#key${at}`)}`)
  const options = {
    on: [...on, where ? `(${text(where)})` : 'true'].join(' AND '),
    whenMatched: [kind === 'DELETE' ? ({ delete: true } as const) : { update: newValues(statement, columns, text) }],
    targetAlias: aliasOf(statement),
    sourceAlias: SOURCE,
    mergeSchema: false,
    params: context.params,
  }
  return withRows(context.query(sourceQuery(join, keys, subqueries)), async (rows) =>
    mergeAs(
      table,
      asData(rows),
      { ...options, ...(await context.changing(table)) },
      {
        operation: kind,
        parameters: () => ({ predicate: where ? [textOf(where)] : [] }),
        metrics: ({ numTargetRowsDeleted: numDeletedRows, numTargetRowsUpdated: numUpdatedRows }, files) =>
          kind === 'DELETE' ? { numDeletedRows, ...files } : { numUpdatedRows, ...files },
      },
    ),
  )
}

function valueEdits(subqueries: readonly Subquery[], relation: string): Edit[] {
  return subqueries.map(({ start, end }, at) => ({ start, end, text: quoteName(relation, `#value${at}`) }))
}

/** The condition's subqueries come first among `subqueries`. The others are worked out only for the rows that meet it. */
function sourceQuery(
  { statement, columns, from, alias }: Join,
  keys: readonly Key[],
  subqueries: readonly Subquery[],
): string {
  const { where } = statement
  const valueNames = subqueries.map((_, at) => quoteName(`#value${at}`))
  const values = subqueries.map((subquery, at) => `${subqueryText(subquery)} AS ${valueNames[at]}`)
  if (keys.length === 0) return `SELECT ${values.join(', ')}`
  const tested = where?.subqueries.length ?? 0
  const rows = tested > 0 ? `(SELECT ${alias}.*, ${values.slice(0, tested).join(', ')} FROM ${from}) AS ${alias}` : from
  const edits = where && [
    ...valueEdits(where.subqueries, aliasOf(statement)),
    ...qualifierEdits(where, statement, columns, 1),
  ]
  const keyNames = keys.map((_, at) => quoteName(`#key${at}`))
  const list = [
    ...keys.map(({ query }, at) => `${query} AS ${keyNames[at]}`),
    ...valueNames.slice(0, tested),
    ...values.slice(tested),
  ]
  const all = `SELECT ${list.join(', ')} FROM ${rows}${where ? ` WHERE ${queryText(where, edits)}` : ''}`
  // A value may be a map or a variant, which DISTINCT cannot compare.
  return `SELECT * FROM (${all}) AS answers QUALIFY row_number() OVER (PARTITION BY ${keyNames.join(', ')} ORDER BY 1) = 1`
}

/** What the subquery's value depends on. */
async function keysOf(subquery: Subquery, { columns, from, alias }: Join, context: StatementContext): Promise<Key[]> {
  const names = await outerNames(subquery, context)
  const usable = keysAmong(columns, names)
  const keys = usable.map(({ name }) => `${alias}.${quoteName(name)}`).map((key) => ({ query: key, expression: key }))
  const other = columns.fields.find(
    (column) => !usable.includes(column) && names.some((name) => sameName(name, column.name)),
  )
  if (!other) return keys
  const { kind, query, start, operator } = subquery
  const narrowed = `(SELECT ${[...keys.map((key) => key.query), '1 AS `#one`'].join(', ')} FROM ${from}) AS ${alias}`
  if (await standsAlone(`SELECT ${subqueryText(subquery)} FROM ${narrowed}`, context)) return keys
  if (kind === 'in' && (await standsAlone(queryText(query), context))) {
    const value = { ...query, start, end: operator }
    return [{ query: `(${queryText(value)}\n)`, expression: `(${expressionText(value)}\n)` }]
  }
  await context.describeQuery(`SELECT ${subqueryText(subquery)} FROM ${from}`)
  const column = formatPath([other.name])
  const message = `A subquery cannot use ${column} of the outer row, as it holds a map or a variant; use MERGE`
  throw new DeltaError('UNSUPPORTED_FEATURE', message, { column })
}
