import { parseSchema } from '@siltlake/expr'
import { write } from '@siltlake/write'
import { Option } from 'commander'
import { columnPaths } from '../column-paths.ts'
import type { CommandDefinition } from '../context.ts'
import { addTable, columnNames, keyValue, type Pair } from '../flags.ts'
import { addInputFlags, type InputFlags, withInputs } from '../inputs.ts'
import { UsageError } from '../output/messages.ts'
import { printChange } from '../output/records.ts'

interface Flags extends InputFlags {
  readonly mode?: 'append' | 'overwrite'
  readonly partitionBy?: string[]
  readonly clusterBy?: string[][]
  readonly replaceWhere?: string
  readonly mergeSchema?: boolean
  readonly overwriteSchema?: boolean
  readonly schema?: string
  readonly property?: readonly Pair[]
}

export default {
  examples: [
    'silt write ./orders january.csv february.csv.gz --partition-by country',
    `silt write ./orders march.parquet --replace-where "day >= '2025-03-01'"`,
    'silt write ./prices prices.csv --schema "sku STRING NOT NULL, price DECIMAL(9,2)"',
    'cat events.jsonl | silt write ./events - --merge-schema',
  ],

  declare(command) {
    addTable(command)
      .argument('<file...>', 'CSV, JSON, JSON Lines, Parquet or Arrow files; - is standard input')
      .addOption(new Option('--mode <mode>', 'append by default').choices(['append', 'overwrite']))
      .option('--partition-by <columns>', "a new table's partition columns, between commas", columnNames)
      .option('--cluster-by <columns>', "a new table's clustering columns, between commas", columnPaths)
      .option('--replace-where <predicate>', 'overwrite only the rows that match')
      .option('--merge-schema', 'add the columns that the table lacks')
      .option('--overwrite-schema', 'with --mode overwrite, replace the columns and partitioning too')
      .option('--schema <ddl>', 'the columns and their types, in place of inferring them')
      .option('--property <key=value>', 'a property of a new table (repeatable)', keyValue)
    addInputFlags(command)
  },

  async run(context, [location, paths], flags) {
    const { partitionBy, clusterBy, replaceWhere, mergeSchema, overwriteSchema, property } = flags
    const { mode = replaceWhere === undefined ? 'append' : 'overwrite' } = flags
    if (mode === 'append' && (overwriteSchema || replaceWhere !== undefined))
      throw new UsageError(
        `${overwriteSchema ? '--overwrite-schema' : '--replace-where'} needs --mode overwrite`,
        'write',
      )

    const table = context.table(location)
    const schema = flags.schema === undefined ? undefined : parseSchema(flags.schema)
    const useStored = !schema && !overwriteSchema && (await table.exists(context.operation))
    const target = useStored ? (await table.snapshot(context.operation)).schema : schema
    const properties = property && Object.fromEntries(property)
    const options = { mode, partitionBy, clusterBy, replaceWhere, mergeSchema, overwriteSchema, schema, properties }
    const result = await withInputs(context, paths, flags, target, (data) =>
      write(table, data, { ...options, ...context.operation }),
    )
    await printChange(context, result)
  },
} satisfies CommandDefinition<[string, string[]], Flags>
