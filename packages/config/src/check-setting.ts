import { editDistance, getOwn, nearest, quote, type Warning } from '@siltlake/core/internal'
import { checkProperty, unknownKey } from './check-property.ts'
import { afterPrefix, DEFAULTS_PREFIX, globalKeyOf, PROPERTY_PREFIX, RUNTIME_PREFIX } from './definition.ts'
import type { SettingDefinition } from './definition.ts'
import { canonicalKey, KNOWN_SETTINGS, SETTABLE_PROPERTIES, SETTING_ALIASES } from './keys.ts'
import { FIXED_SETTINGS, LEGACY_PREFIX, TUNING_SETTINGS } from './other-keys.ts'
import { SETTINGS } from './settings.ts'
import { BOOLEAN, checkValue, configError } from './value-types.ts'

/** This many slips from a known key, a foreign key is taken for a misspelling: ignoring one could change a result. */
const MOST_SLIPS = 2
/** Only Delta's own properties have global defaults. */
const DEFAULTED_PROPERTIES = SETTABLE_PROPERTIES.filter((key) => key.startsWith(PROPERTY_PREFIX))

export interface CheckedSetting {
  readonly key: string
  readonly value: string
  readonly warnings: Warning[]
}

/** What a session keeps for a key and value that a user set. Throws unless it takes effect or is harmless. */
export function checkSetting(given: string, text: string): CheckedSetting {
  const key = settingKey(given)
  const definition = getOwn<SettingDefinition>(SETTINGS, key)
  if (definition) {
    const { value, stored } = checkValue(key, definition.type, text)
    const { risk } = definition
    const warnings = risk && risk.value === value ? [{ code: 'RISKY_SETTING', message: risk.message }] : []
    return { key, value: stored, warnings }
  }
  if (key.startsWith(DEFAULTS_PREFIX)) {
    const value = checkProperty(PROPERTY_PREFIX + key.slice(DEFAULTS_PREFIX.length), text, key)
    if (value === undefined) throw unknownKey('setting', key, DEFAULTED_PROPERTIES.map(globalKeyOf))
    return { key, value, warnings: [] }
  }
  const fixed = getOwn(FIXED_SETTINGS, key)
  if (fixed) {
    const value = fixed.find((allowed) => allowed.toLowerCase() === text.trim().toLowerCase())
    if (value === undefined) throw fixedError(key, fixed[0], text)
    return { key, value, warnings: [] }
  }
  if (afterPrefix(key, LEGACY_PREFIX) !== undefined && BOOLEAN.read(text) !== false)
    throw fixedError(key, 'false', text)
  return {
    key,
    value: text,
    warnings: [{ code: 'IGNORED_SETTING', message: `${quote(key)} has no effect in Siltlake` }],
  }
}

/** The canonical form of a key that a session can hold. Throws on a misspelt one. */
export function settingKey(given: string): string {
  if (typeof given !== 'string') throw configError(String(given), 'The key of a setting must be a string')
  const key = canonicalKey(given)
  if (KNOWN_SETTINGS.includes(key) || key.startsWith(DEFAULTS_PREFIX) || isTuning(key) || isForeign(key)) return key
  if (SETTABLE_PROPERTIES.includes(key)) {
    throw configError(
      key,
      `${key} is a table property. Set it on a table${DEFAULTED_PROPERTIES.includes(key) ? `, or set ${globalKeyOf(key)}` : ''}`,
    )
  }
  if (key.startsWith(PROPERTY_PREFIX))
    throw unknownKey('setting', key, [globalKeyOf(nearest(key, DEFAULTED_PROPERTIES) as string)])
  const settings = [...Object.keys(SETTINGS), ...DEFAULTED_PROPERTIES.map(globalKeyOf)]
  // A key that lacks its prefix is far from the right one by edit distance.
  const completed = settings.filter((known) => known.toLowerCase().endsWith(`.${key.toLowerCase()}`))
  throw unknownKey(
    'setting',
    key,
    completed.length > 0 ? completed : [...settings, ...KNOWN_SETTINGS, ...SETTING_ALIASES],
  )
}

function isTuning(key: string): boolean {
  return TUNING_SETTINGS.some((known) => {
    const rest = afterPrefix(key, known)
    return known.endsWith('.') ? rest !== undefined : rest === ''
  })
}

function isForeign(key: string): boolean {
  const lower = key.toLowerCase()
  if (!lower.startsWith('spark.') || lower.startsWith(RUNTIME_PREFIX)) return false
  const isNear = (known: string, text: string): boolean =>
    Math.abs(known.length - text.length) <= MOST_SLIPS && editDistance(known.toLowerCase(), text) <= MOST_SLIPS
  return (
    !isNear(DEFAULTS_PREFIX, lower.slice(0, DEFAULTS_PREFIX.length)) &&
    ![...KNOWN_SETTINGS, ...SETTING_ALIASES].some((known) => isNear(known, lower))
  )
}

function fixedError(key: string, fixed: string, text: string): Error {
  const message = `Siltlake always works as if ${quote(key)} were ${fixed}, so it cannot be ${quote(text)}. Remove the setting`
  return configError(key, message, text)
}
