import { explainConfig } from '@siltlake/config'
import { types } from '@siltlake/core'
import type { CommandDefinition } from '../context.ts'
import { printRecords } from '../output/records.ts'

const ENTRY = {
  key: types.string,
  kind: types.string,
  value: types.string,
  source: types.string,
  overrides: types.array(types.struct({ value: types.string, source: types.string })),
  note: types.string,
}

export default {
  examples: [
    'silt config ./orders',
    'silt config --properties-file spark-defaults.conf --conf spark.databricks.delta.snapshotPartitions=4',
  ],

  declare: (command) => command.argument('[table]', "a table's path or URL; without one, what a new table would get"),

  async run(context, [location]) {
    const snapshot = location === undefined ? undefined : await context.table(location).snapshot(context.operation)
    await printRecords(context, ENTRY, explainConfig(context.session, snapshot?.properties), {
      key: (entry) => entry.key,
      value: (entry) => entry.value ?? '(unset)',
      source: ({ source, overrides, note }) => {
        const lower = overrides.map((other) => `, over ${other.value} from ${other.source}`)
        return `${source}${lower.join('')}${note ? `. ${note}` : ''}`
      },
    })
  },
} satisfies CommandDefinition<[string | undefined]>
