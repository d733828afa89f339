// The two precedence rules. Reading a value and explaining it share them, so they cannot disagree.
import { getOwn } from '@siltlake/core/internal'
import { DEFAULTS_PREFIX, globalKeyOf, PROPERTY_PREFIX } from './definition.ts'
import type { PropertyDefinition, SettingDefinition, ValueOf } from './definition.ts'
import { PROPERTIES, type PropertyKey, type RetentionKey } from './properties.ts'
import { assignmentsOf, builtInSetting, type Session, type SourcedValue } from './session.ts'
import { type SettingKey, SETTINGS } from './settings.ts'

export type TableProperties = Readonly<Record<string, string>>

/** A value that could apply to a key. */
export interface Candidate extends SourcedValue {
  /** Why it does not apply, although it has precedence. */
  readonly skipped?: string
}

export interface Retention {
  /** Infinity when the stored value cannot be read. Undefined when the key has no built-in value and none applies. */
  readonly millis: number | undefined
  readonly source: string
}

export const BUILT_IN = 'built-in'
export const TABLE = 'table'
const RETENTION_CHECK = 'spark.databricks.delta.retentionDurationCheck.enabled'

/** A setting's value: from the session, else the config file, else the built-in one. */
export function getSetting<K extends SettingKey>(session: Session, key: K): ValueOf<(typeof SETTINGS)[K]> {
  const { type, default: builtIn }: SettingDefinition = SETTINGS[key]
  const text = assignmentsOf(session).get(key)?.[0].value ?? builtIn
  return (text === undefined ? undefined : type.read(text)) as ValueOf<(typeof SETTINGS)[K]>
}

/**
 * A property's value: from the table, else the global default, else the built-in one. Intervals are in milliseconds and
 * sizes in bytes. Code that deletes anything asks `getRetention` instead.
 */
export function getProperty<K extends PropertyKey>(
  session: Session,
  table: TableProperties,
  key: K,
): ValueOf<(typeof PROPERTIES)[K]> {
  return valueOf(key, inEffect(propertyCandidates(session, table, key))) as ValueOf<(typeof PROPERTIES)[K]>
}

/** As `getProperty`, but passing over a global default that would delete what other engines count on. */
export function getRetention(session: Session, table: TableProperties, key: RetentionKey): Retention {
  const chosen = inEffect(retentionCandidates(session, table, key))
  return { millis: valueOf(key, chosen) as number | undefined, source: chosen?.source ?? BUILT_IN }
}

/** The global defaults under their `delta.` keys, to copy into a new table. */
export function defaultProperties(session: Session): Record<string, string> {
  const defaults = [...assignmentsOf(session)].filter(([key]) => key.startsWith(DEFAULTS_PREFIX))
  return Object.fromEntries(
    defaults.map(([key, [{ value }]]) => [PROPERTY_PREFIX + key.slice(DEFAULTS_PREFIX.length), value]),
  )
}

export function inEffect(candidates: readonly Candidate[]): Candidate | undefined {
  return candidates.find(({ skipped }) => skipped === undefined)
}

export function settingCandidates(session: Session, key: string): Candidate[] {
  return [...(assignmentsOf(session).get(key) ?? []), ...builtInCandidates(builtInSetting(key))]
}

/** In order of precedence. Without `table`, they are those of a table that is yet to be created. */
export function propertyCandidates(session: Session, table: TableProperties | undefined, key: string): Candidate[] {
  const definition = getOwn<PropertyDefinition>(PROPERTIES, key)
  const appliesHere = table === undefined || (definition !== undefined && !definition.structural)
  const globals = (assignmentsOf(session).get(globalKeyOf(key)) ?? []).map(({ value, source }) => ({
    value,
    source: `global default (${source})`,
    skipped: appliesHere ? undefined : 'it applies to new tables only',
  }))
  return [...storedCandidates(table ?? {}, key, definition), ...globals, ...builtInCandidates(definition?.default)]
}

export function retentionCandidates(session: Session, table: TableProperties, key: RetentionKey): Candidate[] {
  const candidates = propertyCandidates(session, table, key)
  if (!getSetting(session, RETENTION_CHECK)) return candidates
  const { type, default: builtIn }: PropertyDefinition<number> = PROPERTIES[key]
  const isGlobal = ({ source }: Candidate): boolean => source !== TABLE && source !== BUILT_IN
  const global = candidates.find(isGlobal)
  const safe = builtIn === undefined ? Infinity : type.read(builtIn)!
  if (global === undefined || type.read(global.value)! >= safe) return candidates
  const skipped = 'other engines count on the longer built-in retention; set it on the table'
  return candidates.map((candidate) => (isGlobal(candidate) ? { ...candidate, skipped } : candidate))
}

function storedCandidates(table: TableProperties, key: string, definition?: PropertyDefinition): Candidate[] {
  const value = getOwn(table, key) ?? (definition?.alias === undefined ? undefined : getOwn(table, definition.alias))
  // Some writers store null for a property.
  if (value == null) return []
  const usable = !definition || definition.whenUnreadable !== undefined || definition.type.read(value) !== undefined
  return [{ value, source: TABLE, skipped: usable ? undefined : `it is not ${definition.type.expected}` }]
}

function builtInCandidates(value: string | undefined): Candidate[] {
  return value === undefined ? [] : [{ value, source: BUILT_IN }]
}

function valueOf(key: PropertyKey, candidate: Candidate | undefined): unknown {
  const { type, whenUnreadable }: PropertyDefinition = PROPERTIES[key]
  return candidate && (type.read(candidate.value) ?? whenUnreadable)
}
