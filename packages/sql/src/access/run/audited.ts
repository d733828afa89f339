import { DeltaError, messageOf, schema, Timestamp, types } from '@siltlake/core/internal'
import type { StatementContext } from '../../run/context.ts'
import { type Handler, listing, type Outcome } from '../../run/outcome.ts'
import { audit, readAudit } from '../audit.ts'

const DEFAULT_RECORDS = 1000
const MOST_RECORDS = 100_000

export function requireAdmin({ gate }: StatementContext, task: string): Promise<void> {
  return gate.allow({ action: 'own', on: { kind: 'administration', task } })
}

/** The outcome of a change to who may do what. It has been made, so a failure to record it is only a warning. */
export async function audited({ state, parsed }: StatementContext, detail: string): Promise<Outcome> {
  try {
    await audit(state.workspace, { event: parsed.statement.kind, principal: state.guard.user, detail })
    return {}
  } catch (error) {
    return { warnings: [{ code: 'NOT_AUDITED', message: `The change is made, but not recorded. ${messageOf(error)}` }] }
  }
}

export function timeOf(millis: number): Timestamp {
  return new Timestamp(BigInt(millis) * 1000n)
}

export const showAudit: Handler<'SHOW AUDIT LOG'> = listing(
  schema({ time: types.timestamp, event: types.string, principal: types.string, detail: types.string }),
  async ({ limit = DEFAULT_RECORDS }, context) => {
    await requireAdmin(context, 'read the audit log')
    if (limit > MOST_RECORDS)
      throw new DeltaError('LIMIT_EXCEEDED', `SHOW AUDIT LOG gives at most ${MOST_RECORDS} records; read its files`)
    const records = await readAudit(context.state.workspace, limit, context.signal)
    return records.map(({ time, event, principal, detail }) => ({
      time: timeOf(Date.parse(time)),
      event,
      principal,
      detail,
    }))
  },
)
