// The `PARTITION (column = value, ...)` clause.
import { DeltaError, type Field, formatPath, requireField } from '@siltlake/core/internal'
import { stored } from '@siltlake/dml/internal'
import { type Bound, sqlTypeName } from '@siltlake/expr/internal'
import type { Snapshot } from '@siltlake/log'
import type { PartitionValue } from '../syntax/statements.ts'
import { expressionText, quoteName } from '../syntax/text.ts'
import type { StatementContext } from './context.ts'

/** The columns that the clause gives a value. */
export function fixedPartitions(
  clause: readonly PartitionValue[],
  snapshot: Snapshot,
  context: StatementContext,
): Map<Field, Bound> {
  const columns = columnsOf(clause, snapshot)
  return new Map(
    clause.flatMap(({ value }, at) => {
      const { name, type } = columns[at]
      return value ? [[columns[at], stored(context.constant(value.expr), type, [name])] as const] : []
    }),
  )
}

/** True of the rows in the partitions that the clause names; undefined if it gives no value. */
export function partitionPredicate(clause: readonly PartitionValue[], snapshot: Snapshot): string | undefined {
  const tests = columnsOf(clause, snapshot).flatMap(({ name, type }, at) => {
    const { value } = clause[at]
    return value ? [`${quoteName(name)} <=> CAST(${expressionText(value)} AS ${sqlTypeName(type)})`] : []
  })
  return tests.length > 0 ? tests.join(' AND ') : undefined
}

function columnsOf(clause: readonly PartitionValue[], { schema, partitionColumns }: Snapshot): Field[] {
  const columns = clause.map(({ column }) => requireField(schema, column))
  for (const [at, { name }] of columns.entries()) {
    const isRepeated = columns.indexOf(columns[at]) < at
    if (partitionColumns.includes(name) && !isRepeated) continue
    const column = formatPath([name])
    const problem = isRepeated ? 'is in PARTITION twice' : 'is not a partition column'
    throw new DeltaError('INVALID_ARGUMENT', `${column} ${problem}`, { column })
  }
  return columns
}
