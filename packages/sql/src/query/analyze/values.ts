import { fromScalars, structType } from '@siltlake/core/internal'
import { commonType } from '@siltlake/expr/internal'
import type { Values } from '../syntax/ast.ts'
import { bindValue, checkPlace, inOrder } from './expression.ts'
import { converted, invalidQuery, type Plan } from './plan.ts'
import type { Scope } from './scope.ts'
import { rowsPlan } from './tables.ts'

/** More constant rows than this reach DuckDB faster as a file than as SQL. */
const MOST_INLINE_ROWS = 100

export async function planValues(values: Values, scope: Scope): Promise<Plan> {
  const given = await inOrder(values.rows, (row) => inOrder(row, (cell) => bindValue(cell, scope)))
  const odd = given.findIndex(({ length }) => length !== given[0].length)
  if (odd >= 0) {
    const message = `Row ${odd + 1} of VALUES has ${given[odd].length} values, and the first ${given[0].length}`
    throw invalidQuery(message, 'INVALID_INLINE_TABLE')
  }
  const columns = given[0].map((_, at) => {
    const written = values.rows[0][at]
    const name = written.kind === 'alias' ? written.name : `col${at + 1}`
    return scope.analysis.column({
      name,
      type: commonType(
        'VALUES',
        given.map((row) => row[at].type),
      ),
    })
  })
  const rows = given.map((row) => row.map((cell, at) => converted(cell, columns[at].type)))
  const cells = rows.flat()
  if (rows.length > MOST_INLINE_ROWS && cells.every(({ op }) => op === 'literal')) {
    const data = columns.map(({ type }, at) =>
      fromScalars(
        type,
        rows.map((row) => (row[at].op === 'literal' ? row[at].value : null)),
      ),
    )
    return rowsPlan(columns, () => [{ schema: structType([]), length: rows.length, columns: data }])
  }
  for (const cell of cells) checkPlace('VALUES', cell, scope)
  const names = `${scope.analysis.newId('t')}(${columns.map(({ id }) => id).join(', ')})`
  return {
    columns,
    sql: (out) => `(SELECT * FROM (VALUES ${rows.map((row) => `(${out.list(row)})`).join(', ')}) ${names})`,
  }
}
