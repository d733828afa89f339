import { DeltaError } from '@siltlake/core/internal'
import type { Action, AppTransaction, DomainMetadata, Metadata, Protocol } from '../actions/actions.ts'

/** Everything that a version holds but its files. */
export interface TableState {
  readonly protocol: Protocol
  readonly metadata: Metadata
  readonly transactions: ReadonlyMap<string, AppTransaction>
  /** Without the removed ones. */
  readonly domains: ReadonlyMap<string, DomainMetadata>
}

/** The state after some more actions. */
export function applyActions(
  before: TableState | undefined,
  actions: readonly Action[],
  table: string,
  version: number,
): TableState {
  let protocol = before?.protocol
  let metadata = before?.metadata
  const transactions = new Map(before?.transactions)
  const domains = new Map(before?.domains)
  for (const action of actions) {
    if (action.kind === 'protocol') protocol = action
    else if (action.kind === 'metaData') metadata = action
    else if (action.kind === 'txn') transactions.set(action.appId, action)
    else if (action.kind === 'domainMetadata' && action.removed) domains.delete(action.domain)
    else if (action.kind === 'domainMetadata') domains.set(action.domain, action)
  }
  if (protocol && metadata) return { protocol, metadata, transactions, domains }
  const message = `The log of ${table} has no ${protocol ? 'metaData' : 'protocol'} action up to version ${version}`
  throw new DeltaError('CORRUPT_LOG', message, { table, version })
}
