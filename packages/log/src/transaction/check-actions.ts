import { getProperty } from '@siltlake/config/internal'
import { DeltaError, type ErrorFacts, hasCode, messageOf, quote } from '@siltlake/core/internal'
import { type Action, type AddFile, isFileAction } from '../actions/actions.ts'
import { actionFromJson } from '../actions/from-json.ts'
import { partitionScalars } from '../files/partition-values.ts'
import { numRecords } from '../files/stats-json.ts'
import type { TableLayout } from '../layout.ts'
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

/**
 * Refuses actions that would make the log invalid, whoever built them. Gives copies that are just what a reader of the
 * commit will find, with no member that the protocol lacks.
 */
export function checkActions(txn: TableTransaction, given: readonly Action[]): Action[] {
  const { layout, table } = txn
  if (!Array.isArray(given)) refuse("A commit's actions must be an array")
  const actions = given.map(normalized)
  const seen = new Set<string>()
  const once = (key: string): boolean => !seen.has(key) && Boolean(seen.add(key))
  const checkAdd = addChecker(layout)

  for (const action of actions) {
    if (action.kind === 'domainMetadata') {
      if (!supports(layout.protocol, 'domainMetadata'))
        refuse('Metadata domains need the table feature domainMetadata', { feature: 'domainMetadata' })
      const isLeftOver = action.removed && !supports(layout.protocol, 'rowTracking')
      if (!once(`domain ${action.domain}`) || (action.domain === ROW_TRACKING_DOMAIN && !isLeftOver))
        refuse(`A commit cannot set the domain ${quote(action.domain)} again`)
    }
    if (!isFileAction(action)) continue
    const { path } = action
    if (!once(`${action.kind} ${table.root.pathKey(path)}`) || !once(`file ${table.root.fileKey(action)}`))
      refuse(`A commit names ${path} twice`, { path })
    if (action.kind === 'add') checkAdd(action)
  }
  if (actions.some((action) => action.kind === 'remove' && action.dataChange)) checkNotAppendOnly(txn)
  return actions
}

function refuse(message: string, facts?: ErrorFacts): never {
  throw new DeltaError('INVALID_ARGUMENT', message, facts)
}

function normalized(given: Action | undefined): Action {
  if (!given || !GIVEN_KINDS.includes(given.kind))
    refuse(`A commit takes ${GIVEN_KINDS.join(', ')} actions, not ${quote(String(given?.kind))}`)
  try {
    const action = actionFromJson({ [given.kind]: given as never }) as Action
    checkRanges(action)
    if (action.kind === 'add' || action.kind === 'cdc')
      return { ...action, partitionValues: { ...action.partitionValues } }
    // VACUUM would take a remove with no time for one that has long expired.
    return action.kind === 'remove' ? { ...action, deletionTimestamp: action.deletionTimestamp ?? Date.now() } : action
  } catch (error) {
    return refuse(`A commit has a malformed ${given.kind} action: ${messageOf(error)}`)
  }
}

/** JSON would turn NaN into null, and other engines read these members as whole numbers. */
function checkRanges(members: object): void {
  for (const [name, value] of Object.entries(members)) {
    const unfit =
      typeof value === 'number'
        ? !Number.isSafeInteger(value) || (value < 0 && !/Time/.test(name))
        : typeof value === 'bigint'
          ? BigInt.asIntN(64, value) !== value
          : name === 'path' && value === ''
    if (unfit) throw new Error(`${name} cannot be ${value === '' ? 'empty' : String(value)}`)
    if (name === 'deletionVector' && value) checkRanges(value as object)
  }
}

function addChecker(layout: TableLayout): (add: AddFile) => void {
  const partitionNames = layout.partitionFields.map((f) => layout.physicalName(f))
  const hasVectors = supports(layout.protocol, 'deletionVectors')
  return (add) => {
    const { path, partitionValues: values, deletionVector } = add
    if (deletionVector && !(hasVectors && numRecords(add) !== undefined)) {
      const needs = 'the table feature deletionVectors, and numRecords in the statistics'
      refuse(`A deletion vector on ${path} needs ${needs}`, { path })
    }
    // A file that is committed again keeps whatever its first writer gave it.
    if (!add.dataChange || deletionVector) return
    const fits =
      Object.keys(values).length === partitionNames.length && partitionNames.every((key) => Object.hasOwn(values, key))
    if (!fits) refuse(`The partition values of ${path} do not match the table's partition columns`, { path })
    try {
      partitionScalars(layout, add)
    } catch (error) {
      if (!hasCode(error, 'CORRUPT_LOG')) throw error
      const { column = '', value = '' } = error
      refuse(`The partition value ${quote(value)} of ${path} does not fit ${quote(column)}`, { path, column, value })
    }
  }
}
