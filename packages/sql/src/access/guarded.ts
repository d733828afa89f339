// What a statement needs besides that which its handler asks the gate for.
import type { Gate } from '../gate.ts'
import type { StatementContext } from '../run/context.ts'
import type { Name, Properties, Statement } from '../syntax/statements.ts'
import type { Discretion } from './discretion.ts'
import { namesPlace } from './safety.ts'

/** Does the work of a statement, if the login still holds, and keeps the places of files out of its errors. */
export async function guarded<Result>(
  { gate, state, parsed }: StatementContext,
  work: (discretion?: Discretion) => Promise<Result>,
): Promise<Result> {
  await state.guard.admit?.(await gate.catalog())
  const discretion = await gate.discretion()
  if (!discretion) return work()
  try {
    await allowExtras(parsed.statement, gate)
    return await work(discretion)
  } catch (error) {
    throw discretion.error(error)
  }
}

async function allowExtras(statement: Statement, gate: Gate): Promise<void> {
  if (statement.kind === 'EXPLAIN') return allowExtras(statement.statement, gate)
  const read = targetRead(statement)
  if (read) await gate.find(read, 'read')
  if ('evolves' in statement && statement.evolves) await gate.find(statement.name, 'own')
  if (Object.keys(propertiesSet(statement) ?? {}).some(namesPlace))
    await gate.allow({ action: 'own', on: { kind: 'administration', task: 'set a property that names a place' } })
}

/** The table of a change whose counts, errors or result tell of the rows that are there. It needs SELECT as well. */
function targetRead(statement: Statement): Name | undefined {
  switch (statement.kind) {
    case 'UPDATE':
    case 'MERGE':
    case 'RESTORE':
      return statement.name
    case 'DELETE':
    case 'OPTIMIZE':
    case 'REORG':
      return statement.where && statement.name
    case 'INSERT': {
      const { replaceWhere, replaceUsing, overwrite, partition, name } = statement
      return replaceWhere || replaceUsing || (overwrite && partition.some(({ value }) => value)) ? name : undefined
    }
    case 'TRUNCATE':
      return statement.partition.length > 0 ? statement.name : undefined
    case 'VACUUM':
      return statement.dryRun ? statement.name : undefined
    default:
      return undefined
  }
}

function propertiesSet(statement: Statement): Properties | undefined {
  if (statement.kind === 'CREATE TABLE' || statement.kind === 'CLONE') return statement.properties
  if (statement.kind !== 'ALTER TABLE') return undefined
  return statement.alteration.kind === 'set properties' ? statement.alteration.properties : undefined
}
