import { formatSize } from '@siltlake/config/internal'
import { types } from '@siltlake/core'
import { scan, type ScanPlan } from '@siltlake/scan'
import { openScan } from '@siltlake/scan/internal'
import { Option } from 'commander'
import type { CommandDefinition, Context } from '../context.ts'
import { addTable, addTimeTravel, type VersionFlags, wholeNumber } from '../flags.ts'
import { printBatches } from '../output/batches.ts'
import { printRecord, printRecords } from '../output/records.ts'

interface Flags extends VersionFlags {
  readonly columns?: string
  readonly where?: string
  readonly limit?: number
  readonly count?: boolean
  readonly explain?: boolean
}

const SHARE = types.struct({ total: types.long, read: types.long })
const PLAN = {
  version: types.long,
  columns: types.array(types.string),
  files: SHARE,
  rowGroups: SHARE,
  bytesToRead: types.long,
}
const CACHE = types.struct({ hitBytes: types.long, missBytes: types.long })

export default {
  examples: [
    'silt read ./orders --limit 10',
    `silt read ./orders --columns "id, amount * 2 AS twice" --where "country = 'NZ'"`,
    'silt read ./orders --version 3 --count',
    'silt read ./orders --timestamp 2025-03-01T09:00:00Z --format parquet > orders.parquet',
  ],

  declare: (command) =>
    addTimeTravel(addTable(command))
      .option('--columns <list>', 'a SQL select list')
      .option('--where <predicate>', 'only the rows that match this SQL predicate')
      .option('--limit <rows>', 'at most this many rows', wholeNumber)
      .addOption(new Option('--count', 'print the number of rows').conflicts('explain'))
      .option('--explain', 'print how much would be read and how much skipped'),

  async run(context, [location], { version, timestamp, columns, where, limit, count, explain }) {
    const table = context.table(location)
    const options = { version, timestamp, columns, where, limit, ...context.operation }
    if (explain) return printPlan(context, await scan(table, options).explain())
    if (count) return printRecords(context, { count: types.long }, [{ count: await scan(table, options).count() }])
    const { schema, batches } = await openScan(table, options)
    await printBatches(context, schema, batches)
  },
} satisfies CommandDefinition<[string], Flags>

function printPlan(context: Context, plan: ScanPlan): Promise<void> {
  const { version, columns, files, rowGroups, bytesToRead, cache } = plan
  return printRecord(context, cache ? { ...PLAN, cache: CACHE } : PLAN, plan, {
    Version: version,
    Columns: columns.join(', '),
    Files: `${files.read} of ${files.total}`,
    'Row groups': `${rowGroups.read} of ${rowGroups.total}`,
    'To read': formatSize(bytesToRead),
    Cache: cache && `has ${formatSize(cache.hitBytes)}, lacks ${formatSize(cache.missBytes)}`,
  })
}
