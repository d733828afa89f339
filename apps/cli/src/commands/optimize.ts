import { formatSize, readSize } from '@siltlake/config/internal'
import { types } from '@siltlake/core'
import { optimize, type OptimizePlan, reorg } from '@siltlake/optimize'
import { InvalidArgumentError, Option } from 'commander'
import { columnPaths } from '../column-paths.ts'
import type { CommandDefinition, Context } from '../context.ts'
import { addEngine, type EngineFlags, onCluster } from '../engine.ts'
import { addTable } from '../flags.ts'
import { pairs, printChange, printRecord, TEXT_MAP } from '../output/records.ts'

interface Flags extends EngineFlags {
  readonly where?: string
  readonly zorderBy?: string[][]
  readonly targetSize?: number
  readonly full?: boolean
  readonly purge?: boolean
  readonly shredVariant?: boolean
  readonly upgradeUniform?: boolean
  readonly dryRun?: boolean
}

/** The flags that ask for a REORG instead, by the value of `apply` that each stands for. */
const REORGS = {
  purge: ['--purge', 'hold deleted rows or dropped columns'],
  shredVariant: ['--shred-variant', 'have a VARIANT column that is not shredded'],
  upgradeUniform: ['--upgrade-uniform', 'Iceberg readers would misread'],
} as const
const APPLIES = Object.keys(REORGS) as (keyof typeof REORGS)[]

const PLAN = {
  version: types.long,
  mode: types.string,
  columns: types.array(types.string),
  targetSize: types.struct({ bytes: types.long, reason: types.string }),
  groups: types.array(types.struct({ partition: TEXT_MAP, paths: types.array(types.string), bytes: types.long })),
}

export default {
  examples: [
    'silt optimize ./orders',
    `silt optimize ./orders --where "country = 'NZ'" --zorder-by customer,day`,
    'silt optimize ./orders --target-size 128m --dry-run',
    'silt optimize ./orders --purge',
    'silt optimize /mnt/lake/orders --engine sc://spark.example.com:15002',
  ],

  declare(command) {
    addTable(command)
      .option('--where <predicate>', 'only the partitions that match')
      .option('--zorder-by <columns>', 'order the rows by these columns, between commas', columnPaths)
      .option('--target-size <size>', 'the size of new files, such as 128m', size)
      .option('--full', 'of a clustered table, also rewrite files that are clustered by earlier columns')
    for (const apply of APPLIES) {
      const [flag, which] = REORGS[apply]
      const others = ['zorderBy', 'targetSize', 'full', ...APPLIES.filter((other) => other !== apply)]
      command.addOption(new Option(flag, `instead, rewrite the files that ${which}`).conflicts(others))
    }
    command.option('--dry-run', 'print the plan and change nothing')
    addEngine(command, ['dryRun', 'shredVariant', 'upgradeUniform'])
  },

  async run(context, [location], { where, zorderBy, targetSize, full, dryRun, engine, ...flags }) {
    const apply = APPLIES.find((name) => flags[name])
    const table = context.table(location)
    if (engine !== undefined) {
      if (targetSize) context.session.set('spark.databricks.delta.optimize.maxFileSize', targetSize)
      const remote = { where, zOrderBy: zorderBy, full, purge: flags.purge, ...context.operation }
      return printChange(
        context,
        await onCluster(context, engine, (cluster, spark) => spark.optimizeOnSpark(cluster, table.location, remote)),
      )
    }
    const options = { where, dryRun, ...context.operation }
    const result = await (apply
      ? reorg(table, { ...options, apply })
      : optimize(table, { ...options, zOrderBy: zorderBy, targetSize, full }))
    await (dryRun ? printPlan(context, result.plan) : printChange(context, result))
  },
} satisfies CommandDefinition<[string], Flags>

function size(text: string): number {
  const bytes = readSize(text)
  if (bytes) return bytes
  throw new InvalidArgumentError('Give a size above 0, such as 134217728 or 128m')
}

function printPlan(context: Context, plan: OptimizePlan): Promise<void> {
  const groups = plan.groups.map(({ partition, paths, bytes }) =>
    [...pairs(partition), `${paths.length} ${paths.length === 1 ? 'file' : 'files'}`, formatSize(bytes)].join(', '),
  )
  return printRecord(context, PLAN, plan, {
    Version: plan.version,
    Mode: plan.mode,
    Columns: plan.columns.join(', ') || undefined,
    'Target size': `${formatSize(plan.targetSize.bytes)} (${plan.targetSize.reason})`,
    Rewrites: groups.length > 0 ? groups : 'nothing',
  })
}
