import { deleteRows } from '@siltlake/dml'
import type { CommandDefinition } from '../context.ts'
import { addRowChangeFlags, addTable, type RowChangeFlags } from '../flags.ts'
import { printChange } from '../output/records.ts'

interface Flags extends RowChangeFlags {
  readonly where?: string
}

export default {
  examples: [
    `silt delete ./orders --where "status = 'cancelled'"`,
    'silt delete ./orders --where "id < 100" --dry-run',
  ],

  declare(command) {
    addRowChangeFlags(addTable(command).option('--where <predicate>', 'the rows to delete; all of them by default'))
  },

  async run(context, [location], { where, dryRun, retries }) {
    const options = { ...(where !== undefined && { where }), dryRun, retries, ...context.operation }
    await printChange(context, await deleteRows(context.table(location), options))
  },
} satisfies CommandDefinition<[string], Flags>
