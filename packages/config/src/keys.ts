import { afterPrefix, DEFAULTS_PREFIX, globalKeyOf, keyFinder, PROPERTY_PREFIX } from './definition.ts'
import type { PropertyDefinition, SettingDefinition } from './definition.ts'
import { FIXED_SETTINGS, UNSUPPORTED_PROPERTIES } from './other-keys.ts'
import { CONSTRAINT_PREFIX, FEATURE_PREFIX, PROPERTIES, PROTOCOL_KEYS } from './properties.ts'
import { SETTINGS } from './settings.ts'

const definitions = Object.entries<PropertyDefinition>(PROPERTIES)
const settings = Object.entries<SettingDefinition>(SETTINGS)
const aliases = new Map(
  [...definitions, ...settings].flatMap(([key, { alias }]) => (alias ? [[alias.toLowerCase(), key]] : [])),
)

/** The keys to offer in place of a misspelt property. */
export const SETTABLE_PROPERTIES: readonly string[] = [
  ...definitions.filter(([, { internal }]) => !internal).map(([key]) => key),
  ...PROTOCOL_KEYS,
]

export const KNOWN_SETTINGS: readonly string[] = [...Object.keys(SETTINGS), ...Object.keys(FIXED_SETTINGS)]

export const SETTING_ALIASES: readonly string[] = settings.flatMap(([, { alias }]) => alias ?? [])

const findKey = keyFinder([
  ...KNOWN_SETTINGS,
  ...Object.keys(PROPERTIES),
  ...PROTOCOL_KEYS,
  ...Object.keys(UNSUPPORTED_PROPERTIES),
])

/** The registry's spelling of a setting or property given in any case or by an alias. Other keys stay as they are. */
export function canonicalKey(key: string): string {
  const property = afterPrefix(key, DEFAULTS_PREFIX)
  if (property !== undefined) return globalKeyOf(canonicalKey(PROPERTY_PREFIX + property))
  for (const prefix of [FEATURE_PREFIX, CONSTRAINT_PREFIX]) {
    const name = afterPrefix(key, prefix)
    if (name !== undefined) return prefix + name
  }
  return findKey(key) ?? aliases.get(key.toLowerCase()) ?? key
}
