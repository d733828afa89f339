import { openChanges } from '@siltlake/cdf/internal'
import type { CommandDefinition } from '../context.ts'
import { addTable, wholeNumber } from '../flags.ts'
import { printBatches } from '../output/batches.ts'
import { UsageError } from '../output/messages.ts'

interface Flags {
  readonly from?: number | string
  readonly to?: number | string
  readonly columns?: string
  readonly where?: string
  readonly limit?: number
  readonly follow?: boolean
  readonly checkpoint?: string
}

function versionOrTime(text: string): number | string {
  return /^-?\d+$/.test(text) ? wholeNumber(text) : text
}

export default {
  examples: [
    'silt changes ./orders --from 3',
    'silt changes ./orders --from 2025-03-01T09:00:00Z --to 12 --format jsonl',
    `silt changes ./orders --from 0 --columns "id, _commit_version" --where "_change_type = 'delete'"`,
    'silt changes ./orders --follow --checkpoint ./orders-progress --format jsonl',
  ],

  declare: (command) =>
    addTable(command)
      .option('--from <version|time>', 'the first version, or a time: ISO 8601, UTC if it has no zone', versionOrTime)
      .option('--to <version|time>', 'the last version, or a time; the newest by default', versionOrTime)
      .option('--columns <list>', 'a SQL select list')
      .option('--where <predicate>', 'only the changes that match this SQL predicate')
      .option('--limit <rows>', 'at most this many rows', wholeNumber)
      .option('--follow', 'go on printing changes as they are committed')
      .option('--checkpoint <folder>', 'remember what has been printed, and print only what is new'),

  async run(context, [location], { from, to, columns, where, limit, follow, checkpoint }) {
    if (follow || checkpoint !== undefined) {
      if (to !== undefined || limit !== undefined)
        throw new UsageError('--to and --limit cannot go with --follow or --checkpoint')
      const { printChangeStream } = await import('../output/change-stream.ts')
      return printChangeStream(context, context.table(location), { from, columns, where, follow, checkpoint })
    }
    if (from === undefined) throw new UsageError('changes needs --from, --follow or --checkpoint')
    const options = { from, to, columns, where, limit, ...context.operation }
    const { schema, batches } = await openChanges(context.table(location), options)
    await printBatches(context, schema, batches)
  },
} satisfies CommandDefinition<[string], Flags>
