import type { SharedLog } from '@siltlake/log/internal'
import type { QueryEngine, Relation, TableReference } from './query/types.ts'
import type { StatementContext } from './run/context.ts'

/** What a server lends to each of its sessions. */
export interface Host {
  /** It serves every session, so that one memory limit holds for all. No session closes it. */
  engine(): Promise<QueryEngine>
  /** The same for every session's handle of the table there. */
  sharedLog(location: string): SharedLog
  /** A table that describes the workspace, such as `information_schema.tables`. Undefined for any other name. */
  systemTable(reference: TableReference, context: StatementContext): Relation | undefined
}
