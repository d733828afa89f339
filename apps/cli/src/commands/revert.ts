import { revert } from '@siltlake/clone'
import type { CommandDefinition } from '../context.ts'
import { addTable, wholeNumber } from '../flags.ts'
import { DRY_RUN_HELP, type DryRunFlags, printPlanned } from '../output/plans.ts'

export default {
  examples: ['silt revert ./orders --version 12'],

  declare(command) {
    addTable(command)
      .requiredOption('--version <number>', 'the commit to undo', wholeNumber)
      .option('--dry-run', DRY_RUN_HELP)
  },

  async run(context, [location], flags) {
    const { version, dryRun } = flags
    await printPlanned(context, await revert(context.table(location), { version, dryRun, ...context.operation }), flags)
  },
} satisfies CommandDefinition<[string], DryRunFlags & { readonly version: number }>
