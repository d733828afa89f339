import { DeltaError, schema, types } from '@siltlake/core/internal'
import { deleteRows, update } from '@siltlake/dml'
import type { TableHandle } from '@siltlake/log/internal'
import type { RowChange } from '../syntax/statements.ts'
import type { Fragment } from '../syntax/text.ts'
import { changeByJoin, type RowChangeResult } from './change-by-join.ts'
import type { StatementContext } from './context.ts'
import { changed, type Handler, records } from './outcome.ts'
import { partitionPredicate } from './partitions.ts'
import { newValues, plainExpression } from './qualifiers.ts'

const AFFECTED = schema({ num_affected_rows: types.long })

export const changeRows: Handler<'UPDATE' | 'DELETE'> = {
  columns: AFFECTED,
  async run(statement, context) {
    const table = await context.gate.table(statement.name, 'modify')
    const hasSubquery = [statement.where, ...statement.set.map(({ value }) => value)].some(
      (each) => each?.subqueries.length,
    )
    const result = await (hasSubquery ? changeByJoin : changeDirectly)(statement, table, context)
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

async function changeDirectly(
  statement: RowChange,
  table: TableHandle,
  context: StatementContext,
): Promise<RowChangeResult> {
  const { schema: columns } = await table.snapshot({ signal: context.signal })
  const text = (fragment: Fragment): string => plainExpression(fragment, statement, columns)
  const { where } = statement
  const options = { ...context.operation, params: context.params, ...(where && { where: text(where) }) }
  if (statement.kind === 'DELETE') return deleteRows(table, options)
  return update(table, { ...options, set: newValues(statement, columns, text) })
}
