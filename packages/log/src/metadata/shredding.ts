import { getSetting, type Session } from '@siltlake/config/internal'
import { type DataType, DeltaError, type Warning } from '@siltlake/core/internal'
import type { Protocol, StringMap } from '../actions/actions.ts'
import type { TableLayout } from '../layout.ts'
import { keepsIceberg, storedProperty, type TableShape } from '../protocol/features.ts'
import { supports } from '../protocol/protocol.ts'

export const SHREDDING_KEY = 'delta.enableVariantShredding'
export const ICEBERG_SHREDDING_KEY = 'iceberg.enableVariantShredding'
export const SHREDDING_SWITCH = 'silt.variantShredding.enabled'
const BOTH_KEYS = [SHREDDING_KEY, ICEBERG_SHREDDING_KEY]

/** Whether new data files of a table, given as a snapshot or a layout, are to have their VARIANT columns shredded. */
export function shredsVariants(
  session: Session,
  { protocol, properties }: Pick<TableLayout, 'protocol' | 'properties'>,
): boolean {
  if (getSetting(session, SHREDDING_SWITCH) === false || !supports(protocol, 'variantShredding')) return false
  const choices = storedChoices(properties)
  return choices.includes('true') && !choices.includes('false')
}

/** How many VARIANT columns can be shredded: those that no array or map holds. */
export function countShreddable(type: DataType): number {
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + countShreddable(field.type), 0)
  return type.kind === 'variant' ? 1 : 0
}

/**
 * The shredding properties that a change sets, beyond the `given` ones. `kept` has the new schema and the properties
 * that stay; `before` is absent for a table that is created or replaced.
 */
export function shreddingProperties(
  session: Session,
  kept: TableShape,
  given: StringMap,
  before: TableLayout | undefined,
): StringMap {
  const workspace = getSetting(session, SHREDDING_SWITCH)
  const properties = { ...kept.properties, ...given }
  const [key, other] = BOTH_KEYS.filter((name) => Object.hasOwn(given, name))
  if (key === undefined) {
    const gains = countShreddable(kept.schema) > (before ? countShreddable(before.schema) : 0)
    return workspace && gains && !storedChoices(properties).includes('false') ? { [SHREDDING_KEY]: 'true' } : {}
  }
  const value = given[key]
  if (other !== undefined && given[other] !== value) refuse(key, `and ${other} are one switch, so they cannot differ`)
  if (Object.hasOwn(given, ICEBERG_SHREDDING_KEY) && !keepsIceberg(properties))
    refuse(ICEBERG_SHREDDING_KEY, `is for tables with Iceberg metadata; on this one, set ${SHREDDING_KEY}`)
  if (value === 'true' && workspace === false) refuse(key, `cannot be turned on while ${SHREDDING_SWITCH} is false`)
  // Other Delta writers know only the Delta key.
  const hasBoth = keepsIceberg(properties) && storedProperty(properties, ICEBERG_SHREDDING_KEY) !== undefined
  return { [SHREDDING_KEY]: value, ...(hasBoth && { [ICEBERG_SHREDDING_KEY]: value }) }
}

/** REPLACE drops a table's properties, but the workspace switch must not then undo a choice to opt out. */
export function lastingOptOut(session: Session, properties: StringMap, givenKeys: readonly string[]): StringMap {
  const isOverridden = BOTH_KEYS.some((key) => givenKeys.includes(key))
  const lasts = !isOverridden && getSetting(session, SHREDDING_SWITCH) && storedChoices(properties).includes('false')
  return lasts ? { [SHREDDING_KEY]: 'false' } : {}
}

/** The keys that are removed when `key` is. */
export function linkedKeys(key: string, table: TableLayout | undefined): string[] {
  return table && BOTH_KEYS.includes(key) && keepsIceberg(table.properties) ? BOTH_KEYS : [key]
}

export function shreddingWarnings(protocol: Protocol, before: Protocol | undefined): Warning[] {
  if (!supports(protocol, 'variantShredding') || (before && supports(before, 'variantShredding'))) return []
  const message =
    'The table now has the feature for shredded VARIANT, so delta-rs and Databricks Runtime before 17.2 cannot open it. Dropping the feature variantShredding undoes that'
  return [{ code: 'VARIANT_SHREDDING_ENABLED', message }]
}

function storedChoices(properties: StringMap): (string | undefined)[] {
  return (keepsIceberg(properties) ? BOTH_KEYS : [SHREDDING_KEY]).map((key) => storedProperty(properties, key))
}

function refuse(key: string, reason: string): never {
  throw new DeltaError('INVALID_CONFIG', `${key} ${reason}`, { key })
}
