import { restore } from '@siltlake/clone'
import type { CommandDefinition } from '../context.ts'
import { addTable, addTimeTravel, type VersionFlags } from '../flags.ts'
import { UsageError } from '../output/messages.ts'
import { DRY_RUN_HELP, type DryRunFlags, printPlanned } from '../output/plans.ts'

export default {
  examples: ['silt restore ./orders --version 12', 'silt restore ./orders --timestamp 2025-03-01T09:00 --dry-run'],

  declare: (command) => addTimeTravel(addTable(command)).option('--dry-run', DRY_RUN_HELP),

  async run(context, [location], flags) {
    const { version, timestamp, dryRun } = flags
    if (version === undefined && timestamp === undefined)
      throw new UsageError('restore needs --version or --timestamp', 'restore')
    const result = await restore(context.table(location), { version, timestamp, dryRun, ...context.operation })
    await printPlanned(context, result, flags)
  },
} satisfies CommandDefinition<[string], VersionFlags & DryRunFlags>
