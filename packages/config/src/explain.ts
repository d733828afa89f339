import { getOwn, quote } from '@siltlake/core/internal'
import type { PropertyDefinition } from './definition.ts'
import { FIXED_SETTINGS } from './other-keys.ts'
import { PROPERTIES, RETENTION_KEYS } from './properties.ts'
import { BUILT_IN, defaultProperties, inEffect, propertyCandidates } from './resolve.ts'
import { type Candidate, retentionCandidates, settingCandidates, type TableProperties } from './resolve.ts'
import { assignmentsOf, type Session, type SourcedValue } from './session.ts'
import { SETTINGS } from './settings.ts'

/** One setting or table property, with the reason for its value. */
export interface ConfigEntry {
  readonly key: string
  /** `spark` for `spark.sql.*`, `runtime` for `spark.databricks.delta.*` and `silt.*`, `property` for a table's. */
  readonly kind: 'spark' | 'runtime' | 'property'
  /** Undefined when the key is unset and has no built-in value. */
  readonly value: string | undefined
  /** `table`, `session`, a config file's `name:line`, `global default (…)` with one of those two, or `built-in`. */
  readonly source: string
  /** The values of lower precedence, highest first. */
  readonly overrides: readonly SourcedValue[]
  /** Present when a value was passed over or cannot be read, and says why. */
  readonly note?: string
}

/**
 * Every setting and table property, with where its value came from and what it overrode. Without `tableProperties`, the
 * properties are those that a new table would get. Spark keys that have no effect are left out, as they may hold secrets.
 */
export function explainConfig(session: Session, tableProperties?: Readonly<Record<string, string>>): ConfigEntry[] {
  const fixed = [...assignmentsOf(session).keys()].filter((key) => Object.hasOwn(FIXED_SETTINGS, key))
  const settings = [...Object.keys(SETTINGS), ...fixed].map((key) =>
    entryOf(key, key.startsWith('spark.sql.') ? 'spark' : 'runtime', settingCandidates(session, key)),
  )
  const settable = Object.entries<PropertyDefinition>(PROPERTIES).flatMap(([key, { internal }]) =>
    internal ? [] : key,
  )
  const keys = new Set([...settable, ...Object.keys(defaultProperties(session)), ...Object.keys(tableProperties ?? {})])
  return [...settings, ...Array.from(keys, (key) => explainProperty(session, tableProperties, key))]
}

function explainProperty(session: Session, table: TableProperties | undefined, key: string): ConfigEntry {
  const retention = RETENTION_KEYS.find((known) => known === key)
  const candidates =
    table && retention ? retentionCandidates(session, table, retention) : propertyCandidates(session, table, key)
  const entry = entryOf(key, 'property', candidates)
  const type = getOwn<PropertyDefinition>(PROPERTIES, key)?.type
  if (!type || entry.value === undefined || type.read(entry.value) !== undefined) return entry
  return { ...entry, note: `Nothing expires, because the value is not ${type.expected}` }
}

function entryOf(key: string, kind: ConfigEntry['kind'], candidates: readonly Candidate[]): ConfigEntry {
  const chosen = inEffect(candidates)
  const lower = chosen ? candidates.slice(candidates.indexOf(chosen) + 1) : []
  const overrides = lower.map(({ value, source }) => ({ value, source }))
  const entry = { key, kind, value: chosen?.value, source: chosen?.source ?? BUILT_IN, overrides }
  const [first] = candidates
  if (first?.skipped === undefined) return entry
  return { ...entry, note: `${quote(first.value)} from ${first.source} is not used: ${first.skipped}` }
}
