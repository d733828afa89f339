import { getOwn, quote, setOwn, type Warning } from '@siltlake/core/internal'
import { checkProperty, unknownKey } from './check-property.ts'
import { afterPrefix, PROPERTY_PREFIX } from './definition.ts'
import { formatInterval } from './interval.ts'
import { canonicalKey, KNOWN_SETTINGS, SETTABLE_PROPERTIES } from './keys.ts'
import { CONSTRAINT_PREFIX, PROPERTIES } from './properties.ts'
import { getRetention, getSetting, type TableProperties } from './resolve.ts'
import { type ConfigValues, entriesOf, type Session } from './session.ts'
import { configError } from './value-types.ts'

const LOG_RETENTION = 'delta.logRetentionDuration'
const FILE_RETENTION = 'delta.deletedFileRetentionDuration'

export interface CheckedProperties {
  /** The given properties only, with canonical keys and in the form to store. */
  readonly properties: Record<string, string>
  readonly warnings: Warning[]
}

/** Checks what a user sets on a table. What `existing` already holds is never refused. */
export function checkProperties(session: Session, given: ConfigValues, existing: TableProperties): CheckedProperties {
  const properties: Record<string, string> = {}
  const warnings: Warning[] = []
  for (const [name, text] of entriesOf(given, 'Table properties')) {
    if (name.trim() === '') throw configError(name, 'A table property needs a name')
    const isReserved = afterPrefix(name, PROPERTY_PREFIX) !== undefined || Object.hasOwn(PROPERTIES, canonicalKey(name))
    const key = isReserved ? canonicalKey(name) : name
    const checked = isReserved && !key.startsWith(CONSTRAINT_PREFIX) ? checkProperty(key, text, key) : text
    if (checked === undefined && !getSetting(session, 'spark.databricks.delta.allowArbitraryProperties.enabled')) {
      throw unknownKey('table property', key, SETTABLE_PROPERTIES)
    }
    const value = checked ?? text
    const earlier = getOwn(properties, key)
    if (earlier !== undefined && earlier !== value) {
      throw configError(key, `${quote(key)} is given twice, as ${quote(earlier)} and as ${quote(value)}`)
    }
    setOwn(properties, key, value)
    const reason = checked === undefined ? 'Siltlake does not know it' : mistakenKey(key)
    if (reason === undefined) continue
    warnings.push({ code: 'IGNORED_PROPERTY', message: `${quote(key)} is stored but has no effect: ${reason}` })
  }
  if (LOG_RETENTION in properties || FILE_RETENTION in properties) {
    checkRetentions(
      session,
      { ...existing, ...properties },
      LOG_RETENTION in properties ? LOG_RETENTION : FILE_RETENTION,
    )
  }
  return { properties, warnings }
}

/** Any key outside `delta.` is the user's to choose, but these were probably meant to do something. */
function mistakenKey(key: string): string | undefined {
  if (KNOWN_SETTINGS.includes(canonicalKey(key))) return 'it is a setting of the session'
  const prefixed = canonicalKey(PROPERTY_PREFIX + key)
  return SETTABLE_PROPERTIES.includes(prefixed) ? `the table property is ${prefixed}` : undefined
}

/** A removed file is known only through the log, so the log must outlive it. */
function checkRetentions(session: Session, table: TableProperties, blamed: string): void {
  const log = getRetention(session, table, LOG_RETENTION).millis!
  const files = getRetention(session, table, FILE_RETENTION).millis!
  if (log >= files || files === Infinity) return
  const shown = (key: string, millis: number): string => `${key} (${getOwn(table, key) ?? formatInterval(millis)})`
  const message = `${shown(LOG_RETENTION, log)} must be at least ${shown(FILE_RETENTION, files)}. Set both together`
  throw configError(blamed, message, table[blamed])
}
