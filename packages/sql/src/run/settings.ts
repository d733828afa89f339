import { canonicalKey, type ConfigEntry, explainConfig, ownValues, type Session } from '@siltlake/config/internal'
import { schema, type StructType, types } from '@siltlake/core/internal'
import { type Handler, records } from './outcome.ts'

export const KEYS_AND_VALUES: StructType = schema({ key: types.string, value: types.string })
const WITH_SOURCES = schema({ key: types.string, value: types.string, source: types.string })

export const set: Handler<'SET'> = {
  describe: ({ verbose }) => Promise.resolve({ schema: verbose ? WITH_SOURCES : KEYS_AND_VALUES }),
  async run({ key, value, verbose }, { gate, state: { config } }) {
    if (key !== undefined) {
      await gate.setting(key, value === undefined ? 'describe' : 'modify')
      const warnings = value === undefined ? [] : config.set(key, value)
      return { ...records(KEYS_AND_VALUES, [{ key: canonicalKey(key), value: config.get(key) }]), warnings }
    }
    const isRestricted = await gate.isRestricted()
    const all = settingsOf(config).map(({ key: own, value: text, source }) => ({
      key: own,
      value: text,
      source: isRestricted ? withoutPath(source) : source,
    }))
    const shown = (await gate.visibleSettings(all)).sort((a, b) => (a.key < b.key ? -1 : 1))
    if (verbose) return records(WITH_SOURCES, shown)
    const given = shown.filter(({ source }) => source !== 'built-in')
    return records(
      KEYS_AND_VALUES,
      given.map((entry) => ({ key: entry.key, value: entry.value })),
    )
  },
}

/** Under the keys that SET takes. Only Delta's own properties have a default that a session can set. */
export function settingsOf(config: Session): ConfigEntry[] {
  return explainConfig(config)
    .filter(({ kind, key }) => kind !== 'property' || key.startsWith('delta.'))
    .map((entry) => ({ ...entry, key: entry.key.replace(/^delta\./, 'spark.databricks.delta.properties.defaults.') }))
}

/** A value from a file has `path:line` as its source, perhaps in parentheses. */
function withoutPath(source: string): string {
  return source.replace(/^(global default \()?.*:\d+(\)?)$/s, '$1config file$2')
}

/** Goes back to what the session started with. */
export const reset: Handler<'RESET'> = {
  async run({ key }, { gate, state: { config, initialConfig } }) {
    const [initial, current] = [ownValues(initialConfig), ownValues(config)]
    if (key !== undefined) await gate.setting(key, 'modify')
    for (const each of key === undefined ? current.keys() : [canonicalKey(key)]) {
      const value = initial.get(each)
      if (value === undefined) config.unset(each)
      else config.set(each, value)
    }
    return {}
  },
}
