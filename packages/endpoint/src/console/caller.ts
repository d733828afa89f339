import type { OperationOptions } from '@siltlake/core/internal'
import { guarded, type OpenSession, parseScript, StatementContext } from '@siltlake/sql/internal'

/** Who asks. The gate is the one that SQL goes through, and the console's only way to a table. */
export interface Caller {
  readonly context: StatementContext
  readonly gate: StatementContext['gate']
  readonly operation: OperationOptions
  /** Only an admin is told where files are. */
  readonly isAdmin: boolean
}

/** Runs `work` as a statement of the session, one that needs no privilege but those which `work` asks the gate for. */
export function asCaller<T>(
  session: OpenSession,
  signal: AbortSignal,
  work: (caller: Caller) => Promise<T>,
): Promise<T> {
  const context = new StatementContext(session.state, parseScript('SHOW SCHEMAS')[0], { signal })
  const { gate, operation } = context
  return guarded(context, async () => work({ context, gate, operation, isAdmin: !(await gate.isRestricted()) }))
}
