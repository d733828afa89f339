import { upsert } from '@siltlake/dml'
import type { ChangeResult } from '@siltlake/log'
import type { CommandDefinition } from '../context.ts'
import { addEngine, type EngineFlags, onCluster } from '../engine.ts'
import { addRowChangeFlags, addTable, columnNames, type RowChangeFlags } from '../flags.ts'
import { addInputFlags, type InputFlags, withInputs } from '../inputs.ts'
import { printChange } from '../output/records.ts'

interface Flags extends InputFlags, RowChangeFlags, EngineFlags {
  readonly on: string[]
  readonly latestBy?: string
  readonly deleteMissing?: boolean
  readonly mergeSchema?: boolean
}

export default {
  examples: [
    'silt merge ./customers changes.csv --on id',
    'silt merge ./stock export.parquet --on shop,sku --latest-by updated_at --delete-missing',
  ],

  declare(command) {
    addTable(command)
      .argument('<file...>', 'CSV, JSON, JSON Lines, Parquet or Arrow files; - is standard input')
      .requiredOption('--on <columns>', 'the columns that identify a row, between commas', columnNames)
      .option('--latest-by <column>', 'of the rows for one key, keep the one with the greatest value here')
      .option('--delete-missing', 'also delete the rows whose keys are not in the files')
      .option('--merge-schema', 'add the columns that the table lacks')
    addInputFlags(addEngine(addRowChangeFlags(command), ['dryRun']))
  },

  async run(context, [location, paths], flags) {
    const { on: key, latestBy, deleteMissing, mergeSchema, dryRun, retries, engine } = flags
    const { operation } = context
    const table = context.table(location)
    const stored = (await table.exists(operation)) ? await table.snapshot(operation) : undefined
    const options = { key, latestBy, deleteMissing, mergeSchema, retries, ...operation }
    const result = await withInputs<ChangeResult<object>>(context, paths, flags, stored?.schema, (data) =>
      engine === undefined
        ? upsert(table, data, { ...options, dryRun })
        : onCluster(context, engine, (cluster, spark) =>
            spark.upsertOnSpark(cluster, table.location, data, { ...options, stored: stored?.schema }),
          ),
    )
    await printChange(context, result)
  },
} satisfies CommandDefinition<[string, string[]], Flags>
