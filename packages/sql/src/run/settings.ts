import { canonicalKey, explainConfig, ownValues } from '@siltlake/config/internal'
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
    const all = explainConfig(config).map((entry) => ({
      key:
        entry.kind === 'property'
          ? entry.key.replace(/^delta\./, 'spark.databricks.delta.properties.defaults.')
          : entry.key,
      value: entry.value,
      source: entry.source,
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
