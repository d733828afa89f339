import { DeltaError, schema, type StructType, types } from '@siltlake/core/internal'
import { deleteRows, update } from '@siltlake/dml'
import { mergeAs } from '@siltlake/dml/internal'
import type { ChangeResult, TableHandle } from '@siltlake/log/internal'
import type { RowChange } from '../syntax/statements.ts'
import { expressionText, type Fragment, queryText, quoteName, type Subquery, textOf } from '../syntax/text.ts'
import type { StatementContext } from './context.ts'
import { changed, type Handler, records } from './outcome.ts'
import { partitionPredicate } from './partitions.ts'
import { aliasOf, assignedKey, assignments, plainExpression, qualifierEdits } from './qualifiers.ts'
import { asData, withRows } from './sources.ts'
import { keysAmong, outerNames, subqueryText } from './subqueries.ts'

type Result = ChangeResult<{ readonly numDeletedRows?: number; readonly numUpdatedRows?: number }>

const AFFECTED = schema({ num_affected_rows: types.long })
const SUBQUERIES = '#subqueries'

export const changeRows: Handler<'UPDATE' | 'DELETE'> = {
  columns: AFFECTED,
  async run(statement, context) {
    const table = await context.gate.table(statement.name, 'modify')
    const fragments = [statement.where ?? [], statement.set.map(({ value }) => value)].flat()
    const subqueries = fragments.flatMap((fragment) => fragment.subqueries)
    const result = await (subqueries.length > 0
      ? changeByJoin(statement, table, subqueries, context)
      : changeDirectly(statement, table, context))
    const count = result.metrics.numDeletedRows ?? result.metrics.numUpdatedRows
    return { ...changed(result, count), ...records(AFFECTED, [{ num_affected_rows: count }]) }
  },
}

export const truncate: Handler<'TRUNCATE'> = {
  async run({ name, partition }, { gate, operation, params, signal }) {
    const table = await gate.table(name, 'modify')
    if (partition.some(({ value }) => !value))
      throw new DeltaError('INVALID_ARGUMENT', 'TRUNCATE needs a value for each column in PARTITION')
    const where = partitionPredicate(partition, await table.snapshot({ signal }))
    const result = await deleteRows(table, { ...operation, ...(where && { where, params }) })
    return changed(result, result.metrics.numDeletedRows)
  },
}

async function changeDirectly(statement: RowChange, table: TableHandle, context: StatementContext): Promise<Result> {
  const { schema: columns } = await table.snapshot({ signal: context.signal })
  const text = (fragment: Fragment): string => plainExpression(fragment, statement, columns)
  const { where } = statement
  const options = { ...context.operation, params: context.params, ...(where && { where: text(where) }) }
  if (statement.kind === 'DELETE') return deleteRows(table, options)
  return update(table, { ...options, set: newValues(statement, columns, text) })
}

function newValues(
  statement: RowChange,
  columns: StructType,
  text: (value: Fragment) => string,
): Record<string, string> {
  return assignments(statement.set.map(({ column, value }) => [assignedKey(column, statement, columns), text(value)]))
}

/** The join's source has a row for each tuple of keys that the condition can be true of, with the subqueries' values. */
async function changeByJoin(
  statement: RowChange,
  table: TableHandle,
  subqueries: readonly Subquery[],
  context: StatementContext,
): Promise<Result> {
  const { kind, where } = statement
  const { schema: columns } = await context.gate.pin(table)
  const names = await Promise.all(subqueries.map((subquery) => outerNames(subquery, context)))
  const keys = keysAmong(columns, names.flat()).map(({ name }) => quoteName(name))
  const alias = quoteName(aliasOf(statement))
  const selected = [...keys.map((key) => `${alias}.${key}`), ...subqueries.map(subqueryText)]
  const filter = where ? ` WHERE ${queryText(where, qualifierEdits(where, statement, columns, 1))}` : ''
  const outer = `SELECT DISTINCT ${keys.join(', ')} FROM ${quoteName(...statement.name)} AS ${alias}${filter}`
  const list = selected.map((value, at) => `${value} AS ${quoteName(`#${at}`)}`).join(', ')
  const source = (at: number): string => quoteName(SUBQUERIES, `#${at}`)
  const edits = subqueries.map(({ start, end }, at) => ({ start, end, text: source(keys.length + at) }))
  const text = (fragment: Fragment): string =>
    expressionText(fragment, [...edits, ...qualifierEdits(fragment, statement, columns, 1)])
  const on = [...keys.map((key, at) => `${alias}.${key} <=> ${source(at)}`), where ? `(${text(where)})` : 'true']
  const clause = kind === 'DELETE' ? ({ delete: true } as const) : { update: newValues(statement, columns, text) }
  const join = { on: on.join(' AND '), whenMatched: [clause], targetAlias: aliasOf(statement), sourceAlias: SUBQUERIES }
  return withRows(
    context.query(keys.length > 0 ? `SELECT ${list} FROM (${outer}) AS ${alias}` : `SELECT ${list}`),
    async (rows) => {
      const options = { ...join, mergeSchema: false, params: context.params, ...(await context.changing(table)) }
      return mergeAs(table, asData(rows), options, {
        operation: kind,
        parameters: () => ({ predicate: where ? [textOf(where)] : [] }),
        metrics: ({ numTargetRowsDeleted: numDeletedRows, numTargetRowsUpdated: numUpdatedRows }, files) =>
          kind === 'DELETE' ? { numDeletedRows, ...files } : { numUpdatedRows, ...files },
      })
    },
  )
}
