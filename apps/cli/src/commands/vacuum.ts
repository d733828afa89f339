import { formatInterval, formatSize } from '@siltlake/config/internal'
import { types } from '@siltlake/core'
import { vacuum, type VacuumRetention } from '@siltlake/vacuum'
import { InvalidArgumentError } from 'commander'
import type { CommandDefinition, Context } from '../context.ts'
import { addEngine, type EngineFlags, onCluster } from '../engine.ts'
import { addTable } from '../flags.ts'
import { printChange, printRecord, printRecords } from '../output/records.ts'

interface Flags extends EngineFlags {
  readonly retainHours?: number
  readonly lite?: boolean
  readonly dryRun?: boolean
}

const FILE = { path: types.string, size: types.long }
const RESULT = {
  version: types.long,
  committed: types.boolean,
  numDeletedFiles: types.long,
  sizeOfDeletedData: types.long,
  numDeletedDirectories: types.long,
  numVacuumedDirectories: types.long,
  retentionMillis: types.long,
  retentionSource: types.string,
}

function hours(text: string): number {
  if (/^\d{1,9}(\.\d+)?$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a number of hours, 0 or more')
}

function describeRetention({ millis, source }: VacuumRetention): string {
  const why = source === 'retainHours' ? '--retain-hours' : `delta.deletedFileRetentionDuration, ${source}`
  return `${formatInterval(millis).replace(/^interval /, '')} (${why})`
}

export default {
  examples: [
    'silt vacuum ./orders --dry-run',
    'silt vacuum ./orders',
    'silt vacuum ./orders --lite --retain-hours 720',
  ],

  declare: (command) =>
    addEngine(addTable(command))
      .option('--retain-hours <hours>', "keep this much history, in place of the table's retention", hours)
      .option('--lite', 'find the files in the log, without listing them')
      .option('--dry-run', 'print the files that would go, and delete nothing'),

  async run(context, [location], { retainHours, lite, dryRun, engine }) {
    if (engine !== undefined)
      return runOnSpark(context, engine, context.table(location).location, { retainHours, lite, dryRun })
    const result = await vacuum(context.table(location), { retainHours, lite, dryRun, ...context.operation })
    const { version, committed, metrics, plan } = result
    const { retention } = plan
    const Retention = describeRetention(retention)
    context.terminal.warn(result.warnings)
    if (dryRun) {
      if (context.format !== 'table' || plan.files.length > 0)
        await printRecords(context, FILE, plan.files, { path: ({ path }) => path, size: ({ size }) => size })
      const facts = { 'Would delete': amount(plan.files.length, plan.bytes), Retention }
      return context.format === 'table' ? printRecord(context, {}, {}, facts) : undefined
    }
    const record = {
      version,
      committed,
      ...metrics,
      retentionMillis: retention.millis,
      retentionSource: retention.source,
    }
    const facts = { Deleted: amount(metrics.numDeletedFiles, metrics.sizeOfDeletedData), Retention, Version: version }
    return printRecord(context, RESULT, record, facts)
  },
} satisfies CommandDefinition<[string], Flags>

async function runOnSpark(
  context: Context,
  engine: string,
  location: string,
  { dryRun, ...flags }: Flags,
): Promise<void> {
  const options = { ...flags, ...context.operation }
  await onCluster(context, engine, async (cluster, spark) => {
    if (!dryRun) return printChange(context, await spark.vacuumOnSpark(cluster, location, options))
    const { files, warnings } = await spark.listVacuumOnSpark(cluster, location, options)
    context.terminal.warn(warnings)
    return printRecords(context, { path: types.string }, files)
  })
}

function amount(files: number, bytes: number): string {
  return `${files} ${files === 1 ? 'file' : 'files'}, ${formatSize(bytes)}`
}
