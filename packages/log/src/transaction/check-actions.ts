import { getProperty } from '@siltlake/config/internal'
import { DeltaError, type ErrorFacts, quote } from '@siltlake/core/internal'
import type { Action } from '../actions/actions.ts'
import { actionFromJson } from '../actions/from-json.ts'
import { numRecords } from '../files/stats-json.ts'
import { supports } from '../protocol/protocol.ts'
import { ROW_TRACKING_DOMAIN } from './row-ids.ts'
import type { TableTransaction } from './transaction.ts'

const GIVEN_KINDS = ['add', 'remove', 'cdc', 'domainMetadata']

/** Fails if the table forbids removing rows. Operations ask early, to spare the work. */
export function checkNotAppendOnly({ table, snapshot }: TableTransaction): void {
  if (!snapshot || !getProperty(table.session, snapshot.properties, 'delta.appendOnly')) return
  const message = `${table.location} is append-only, so rows cannot be changed or removed; to allow it, set delta.appendOnly to false`
  throw new DeltaError('APPEND_ONLY', message, { table: table.location, key: 'delta.appendOnly' })
}

/** Refuses actions that would make the log invalid, whoever built them. */
export function checkActions(txn: TableTransaction, actions: readonly Action[]): void {
  const { layout, table } = txn
  const refuse = (message: string, facts?: ErrorFacts): never => {
    throw new DeltaError('INVALID_ARGUMENT', message, { table: table.location, ...facts })
  }
  const partitionNames = layout.partitionFields.map((f) => layout.physicalName(f))
  const hasVectors = supports(layout.protocol, 'deletionVectors')
  const seen = new Set<string>()
  const once = (key: string): boolean => !seen.has(key) && Boolean(seen.add(key))

  for (const action of actions) {
    if (!GIVEN_KINDS.includes(action.kind))
      refuse(`A commit takes ${GIVEN_KINDS.join(', ')} actions, not ${quote(String(action.kind))}`)
    try {
      actionFromJson({ [action.kind]: action as never })
    } catch (error) {
      refuse(`A commit has a malformed ${action.kind} action: ${(error as Error).message}`)
    }
    if (action.kind === 'domainMetadata') {
      if (!supports(layout.protocol, 'domainMetadata'))
        refuse('Metadata domains need the table feature domainMetadata', { feature: 'domainMetadata' })
      if (!once(`domain ${action.domain}`) || action.domain === ROW_TRACKING_DOMAIN)
        refuse(`A commit cannot set the domain ${quote(action.domain)} again`)
    }
    if (action.kind !== 'add' && action.kind !== 'remove') continue
    const { path } = action
    if (!once(`${action.kind} ${table.root.pathKey(path)}`) || !once(`file ${table.root.fileKey(action)}`))
      refuse(`A commit names ${path} twice`, { path })
    if (action.kind === 'remove') continue
    const given = action.partitionValues ?? refuse(`${path} has no partitionValues`, { path })
    // A file that is committed again keeps whatever its first writer gave it.
    const misfit =
      Object.keys(given).length !== partitionNames.length || !partitionNames.every((name) => Object.hasOwn(given, name))
    if (misfit && action.dataChange && !action.deletionVector)
      refuse(`The partition values of ${path} do not match the table's partition columns`, { path })
    if (action.deletionVector && !(hasVectors && numRecords(action) !== undefined)) {
      refuse(`A deletion vector on ${path} needs the table feature deletionVectors, and numRecords in the statistics`, {
        path,
      })
    }
  }
  if (actions.some((action) => action.kind === 'remove' && action.dataChange)) checkNotAppendOnly(txn)
}
