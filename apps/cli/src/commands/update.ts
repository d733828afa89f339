import { update } from '@siltlake/dml'
import type { CommandDefinition } from '../context.ts'
import { addRowChangeFlags, addTable, keyValue, type Pair, type RowChangeFlags } from '../flags.ts'
import { UsageError } from '../output/messages.ts'
import { printChange } from '../output/records.ts'

interface Flags extends RowChangeFlags {
  readonly set: readonly Pair[]
  readonly where?: string
}

export default {
  examples: [
    `silt update ./orders --set "status='shipped'" --where "id = 7"`,
    'silt update ./prices --set "price=price * 1.1" --set "changed=current_date" --dry-run',
  ],

  declare(command) {
    addTable(command)
      .requiredOption('--set <column=expression>', "a column's new value, in SQL (repeatable)", keyValue)
      .option('--where <predicate>', 'the rows to change; all of them by default')
    addRowChangeFlags(command)
  },

  async run(context, [location], { set: pairs, where, dryRun, retries }) {
    const twice = pairs.find(([name], at) => pairs.findIndex(([other]) => other === name) < at)
    if (twice) throw new UsageError(`--set gives ${twice[0]} more than one value`, 'update')
    const options = { set: Object.fromEntries(pairs), ...(where !== undefined && { where }), dryRun, retries }
    await printChange(context, await update(context.table(location), { ...options, ...context.operation }))
  },
} satisfies CommandDefinition<[string], Flags>
