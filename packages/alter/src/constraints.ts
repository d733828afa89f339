import { DeltaError, didYouMean, quote, sameName } from '@siltlake/core/internal'
import type { ChangeOptions, ChangeResult, StringMap, TableRef } from '@siltlake/log'
import { CONSTRAINT_PREFIX } from '@siltlake/log/internal'
import { alterTable, checkArgument, checkChangeOptions, checkDropOptions, type DropOptions } from './alteration.ts'
import { validateRows } from './validate-rows.ts'

/** Spark's own name for the checks on the length of CHAR and VARCHAR. */
const RESERVED_NAME = '__CHAR_VARCHAR_STRING_LENGTH_CHECK__'

/** Adds a CHECK constraint: a SQL predicate that is true, and not null, of every row now and later. */
export async function addConstraint(
  table: TableRef,
  name: string,
  sql: string,
  options: ChangeOptions = {},
): Promise<ChangeResult> {
  checkChangeOptions('addConstraint', options)
  checkName(name)
  checkArgument(!sameName(name, RESERVED_NAME), `The constraint name ${RESERVED_NAME} is reserved`)
  checkArgument(typeof sql === 'string', "A constraint's condition must be SQL text")
  return alterTable(table, options, async (txn) => {
    const { properties } = txn.layout
    const existing = keysOf(properties, name).at(0)
    if (existing === undefined) {
      txn.updateMetadata({ properties: { [CONSTRAINT_PREFIX + name.toLowerCase()]: sql } })
      await validateRows(txn, sql, `Cannot add the constraint ${quote(name)}, ${quote(sql)}`, { constraint: name })
    } else if (properties[existing] !== sql) {
      const message = `The constraint ${quote(name)} exists already, as ${quote(properties[existing])}; drop it first`
      throw new DeltaError('INVALID_ARGUMENT', message, { constraint: name })
    }
    return { operation: 'ADD CONSTRAINT', parameters: { name, expr: sql } }
  })
}

/** Removes a CHECK constraint. Names ignore case. */
export async function dropConstraint(table: TableRef, name: string, options: DropOptions = {}): Promise<ChangeResult> {
  checkDropOptions('dropConstraint', options)
  checkName(name)
  return alterTable(table, options, (txn) => {
    const { properties } = txn.layout
    const keys = keysOf(properties, name)
    if (keys.length > 0) txn.updateMetadata({ unset: keys })
    else if (!options.ifExists) {
      const names = Object.keys(properties).filter(isConstraintKey)
      const hint = didYouMean(
        name,
        names.map((key) => key.slice(CONSTRAINT_PREFIX.length)),
      )
      throw new DeltaError('INVALID_ARGUMENT', `There is no constraint ${quote(name)}.${hint}`, { constraint: name })
    }
    return { operation: 'DROP CONSTRAINT', parameters: { name, expr: properties[keys[0]], existed: true } }
  })
}

export function isConstraintKey(key: string): boolean {
  return key.toLowerCase().startsWith(CONSTRAINT_PREFIX)
}

function keysOf(properties: StringMap, name: string): string[] {
  return Object.keys(properties).filter((key) => sameName(key, CONSTRAINT_PREFIX + name))
}

function checkName(name: string): void {
  checkArgument(typeof name === 'string' && name.trim() !== '', 'A constraint needs a name')
}
