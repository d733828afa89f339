import { convert } from '@siltlake/clone'
import type { CommandDefinition } from '../context.ts'
import { keyValue, type Pair } from '../flags.ts'
import { DRY_RUN_HELP, type DryRunFlags, printPlanned } from '../output/plans.ts'

interface Flags extends DryRunFlags {
  readonly partitionBy?: string
  readonly property?: readonly Pair[]
}

export default {
  examples: ['silt convert ./exports', 'silt convert ./exports --partition-by "day DATE, shop STRING"'],

  declare(command) {
    command
      .argument('<folder>', 'a folder of Parquet files')
      .option('--partition-by <ddl>', 'the partition columns and their types, in place of inferring them')
      .option('--property <key=value>', 'a property of the new table (repeatable)', keyValue)
      .option('--dry-run', DRY_RUN_HELP)
  },

  async run(context, [folder], flags) {
    const { partitionBy, property, dryRun } = flags
    const options = { partitionBy, properties: property && Object.fromEntries(property), dryRun, ...context.operation }
    await printPlanned(context, await convert(context.table(folder), options), flags)
  },
} satisfies CommandDefinition<[string], Flags>
