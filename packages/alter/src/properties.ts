import { canonicalKey, type ConfigValues, PROPERTIES } from '@siltlake/config/internal'
import { DeltaError, didYouMean, getOwn, isRecord, quote, sameName } from '@siltlake/core/internal'
import type { ChangeOptions, ChangeResult, TableRef } from '@siltlake/log'
import {
  type InternalCommit,
  publishesIceberg,
  resolveTable,
  supports,
  TableLayout,
  type TableTransaction,
} from '@siltlake/log/internal'
import { alterTable, checkArgument, checkChangeOptions, checkDropOptions, type DropOptions } from './alteration.ts'
import { isConstraintKey } from './constraints.ts'
import { withFilesForIceberg } from './iceberg.ts'
import { alterWithRowIds } from './row-tracking.ts'

const FEATURE_PREFIX = 'delta.feature.'

/**
 * Sets table properties, and adds the table features that they need. Turning on `delta.enableRowTracking` first gives
 * ids to the rows that exist, in commits of its own. Turning on Iceberg metadata goes on to rewrite the files that
 * Iceberg readers would misread.
 */
export async function setProperties(
  table: TableRef,
  properties: ConfigValues,
  options: ChangeOptions = {},
): Promise<ChangeResult> {
  checkChangeOptions('setProperties', options)
  checkArgument(isRecord(properties), 'Table properties must be a plain object of keys and values')
  const constraint = Object.keys(properties).find(isConstraintKey)
  if (constraint !== undefined) {
    refuseKey(constraint, 'is a constraint; use addConstraint, which checks the rows that exist')
  }
  const handle = resolveTable(table)
  let startsIceberg = false
  const result = await alterWithRowIds(handle, options, (txn) => {
    const commit = applyProperties(txn, properties)
    startsIceberg = publishesIceberg(txn.layout) && !publishesIceberg(txn.requireSnapshot())
    return commit
  })
  return startsIceberg ? withFilesForIceberg(handle, result, options) : result
}

function applyProperties(txn: TableTransaction, properties: ConfigValues): InternalCommit {
  const wasClustered = supports(txn.layout.protocol, 'clustering')
  txn.updateMetadata({ properties })
  if (!wasClustered && supports(txn.layout.protocol, 'clustering')) {
    refuseKey(`${FEATURE_PREFIX}clustering`, 'cannot be set by itself: the feature comes with clustering columns')
  }
  const stored = Object.entries(properties).map(([given, value]) => {
    const key = getOwn(txn.layout.properties, given) === undefined ? canonicalKey(given) : given
    return [key, getOwn(txn.layout.properties, key) ?? String(value)] as const
  })
  return { operation: 'SET TBLPROPERTIES', parameters: { properties: Object.fromEntries(stored) } }
}

/** Removes table properties. The features that they turned on stay in the protocol. */
export async function unsetProperties(
  table: TableRef,
  keys: string | readonly string[],
  options: DropOptions = {},
): Promise<ChangeResult> {
  checkDropOptions('unsetProperties', options)
  const { ifExists = false } = options
  const given = typeof keys === 'string' ? [keys] : keys
  checkArgument(
    Array.isArray(given) && given.every((key) => typeof key === 'string'),
    'unsetProperties takes a key or an array of keys',
  )
  return alterTable(table, options, (txn) => {
    const stored = Object.keys(txn.layout.properties)
    const unset = given.flatMap((key) => {
      const found = stored.filter((other) => isSameKey(key, other))
      if (found.length > 0) checkRemovable(canonicalKey(key))
      else if (sameName(key.slice(0, FEATURE_PREFIX.length), FEATURE_PREFIX)) {
        refuseKey(key, 'stands for a table feature, which cannot be removed as a property')
      } else if (!ifExists) refuseKey(key, `is not set on this table.${didYouMean(key, stored)}`)
      return found
    })
    if (unset.length > 0) txn.updateMetadata({ unset })
    return { operation: 'UNSET TBLPROPERTIES', parameters: { properties: given.map(canonicalKey), ifExists } }
  })
}

/** Adds a table feature, such as `deletionVectors`, to the protocol. Engines that lack it can then no longer write, or read, the table. */
export async function addFeature(table: TableRef, name: string, options: ChangeOptions = {}): Promise<ChangeResult> {
  checkChangeOptions('addFeature', options)
  checkArgument(typeof name === 'string', "addFeature takes a feature's name")
  return setProperties(table, { [FEATURE_PREFIX + name]: 'supported' }, options)
}

/** Sets the table's description, which SQL calls its comment. `null` removes it. */
export async function setComment(
  table: TableRef,
  comment: string | null,
  options: ChangeOptions = {},
): Promise<ChangeResult> {
  checkChangeOptions('setComment', options)
  checkArgument(comment === null || typeof comment === 'string', 'The comment must be a string, or null to remove it')
  return alterTable(table, options, (txn) => {
    const { metadata, protocol } = txn.layout
    txn.adoptDefinition(new TableLayout({ ...metadata, description: comment ?? undefined }, protocol))
    return { operation: 'SET TBLPROPERTIES', parameters: { properties: { comment: comment ?? '' } } }
  })
}

function isSameKey(a: string, b: string): boolean {
  return isConstraintKey(a) ? sameName(a, b) : canonicalKey(a) === canonicalKey(b)
}

function checkRemovable(key: string): void {
  const definition = getOwn<object>(PROPERTIES, key)
  if (definition && 'internal' in definition) refuseKey(key, 'is maintained by the table itself and cannot be removed')
}

function refuseKey(key: string, reason: string): never {
  throw new DeltaError('INVALID_CONFIG', `${quote(key)} ${reason}`, { key })
}
