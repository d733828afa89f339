import { loadFiles, type LoadMetrics, type LoadFilesOptions, watchFiles } from '@siltlake/autoloader'
import { parseSize } from '@siltlake/config/internal'
import { type Batch, batchFromRows, schema, types } from '@siltlake/core/internal'
import type { ChangeResult } from '@siltlake/log'
import { InvalidArgumentError, Option } from 'commander'
import { columnPaths } from '../column-paths.ts'
import type { CommandDefinition, Context } from '../context.ts'
import { addTable, columnNames, keyValue, type Pair, wholeNumber } from '../flags.ts'
import { addInputFlags, type InputFlags, readOptionsOf } from '../inputs.ts'
import { printBatches } from '../output/batches.ts'
import { gridLayout } from '../output/grid.ts'
import { UsageError } from '../output/messages.ts'
import { printChange } from '../output/records.ts'

type Passed = Pick<
  LoadFilesOptions,
  | 'checkpoint'
  | 'glob'
  | 'reload'
  | 'schemaHints'
  | 'newColumns'
  | 'rescuedColumn'
  | 'corruptFiles'
  | 'fileNameColumn'
  | 'variantColumn'
  | 'maxFilesPerBatch'
  | 'maxBytesPerBatch'
  | 'settleTime'
  | 'partitionBy'
  | 'clusterBy'
>

interface Flags extends InputFlags, Passed {
  readonly watch?: boolean
  readonly pollInterval?: number
  readonly property?: readonly Pair[]
}

const repeated = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text]

function milliseconds(text: string): number {
  if (/^\d{1,6}(\.\d+)?$/.test(text)) return Math.round(Number(text) * 1000)
  throw new InvalidArgumentError('Give a number of seconds, such as 5 or 0.5')
}

function size(text: string): number {
  try {
    return parseSize(text)
  } catch {
    throw new InvalidArgumentError('Give a size, such as 256mb')
  }
}

export default {
  examples: [
    'silt load ./orders ./landing',
    'silt load ./orders s3://landing/orders --glob "*.csv.gz" --schema-hints "price DECIMAL(9,2)" --watch',
    'silt load ./raw ./landing --variant-column event --file-name-column source --corrupt-files skip',
    'silt load ./orders ./landing --reload march.csv',
  ],

  declare(command) {
    addTable(command)
      .argument('<folder>', 'the path or URL of a folder of CSV, JSON, JSON Lines, Parquet or Arrow files')
      .option('--watch', 'keep loading new files until Ctrl-C')
      .option('--poll-interval <seconds>', 'with --watch, the time between listings; 1 by default', milliseconds)
      .option('--checkpoint <folder>', "where to record what is loaded; the table's _silt/load by default")
      .option('--glob <glob>', 'only the files that match (repeatable)', repeated)
      .option('--reload <glob>', 'load the files that match once more; their earlier rows stay (repeatable)', repeated)
      .option('--settle-time <seconds>', 'how long a file must have stayed unchanged; 2 on a local disk', milliseconds)
      .addOption(new Option('--corrupt-files <action>', 'stop by default').choices(['stop', 'skip']))
      .option('--max-files-per-batch <count>', 'the most files in one commit; 1000 by default', wholeNumber)
      .option('--max-bytes-per-batch <size>', 'the most bytes of files in one commit; 512mb by default', size)
      .optionsGroup('Options for columns:')
      .option('--schema-hints <ddl>', 'the types of some columns, in place of inferring them')
      .addOption(new Option('--new-columns <action>', 'add by default').choices(['add', 'rescue', 'refuse']))
      .option('--rescued-column <name>', 'the column for values that do not fit; _rescued_data by default')
      .option('--no-rescued-column', 'make a value that does not fit an error')
      .option('--file-name-column <name>', "a column for the path of each row's file")
      .option('--variant-column <name>', 'load each whole record as one VARIANT, into this column')
      .option('--partition-by <columns>', "a new table's partition columns, between commas", columnNames)
      .option('--cluster-by <columns>', "a new table's clustering columns, between commas", columnPaths)
      .option('--property <key=value>', 'a property of a new table (repeatable)', keyValue)
    addInputFlags(command)
  },

  async run(context, [location, folder], flags) {
    const { watch, pollInterval } = flags
    if (pollInterval !== undefined && !watch) throw new UsageError('--poll-interval needs --watch', 'load')
    if (watch && ['json', 'arrow', 'parquet'].includes(context.format))
      throw new UsageError('--watch prints each batch as it commits, so use --format table, jsonl or csv', 'load')
    const table = context.table(location)
    const options = { ...optionsOf(flags), ...context.operation }
    if (watch) return printEach(context, watchFiles(table, folder, { ...options, pollInterval }))
    await printChange(context, await loadFiles(table, folder, options))
  },
} satisfies CommandDefinition<[string, string], Flags>

function optionsOf(flags: Flags): LoadFilesOptions {
  const { checkpoint, glob, reload, settleTime, corruptFiles, maxFilesPerBatch, maxBytesPerBatch } = flags
  const { schemaHints, newColumns, rescuedColumn, fileNameColumn, variantColumn, partitionBy, clusterBy } = flags
  const files = { checkpoint, glob, reload, settleTime, corruptFiles, maxFilesPerBatch, maxBytesPerBatch }
  const columns = { schemaHints, newColumns, rescuedColumn, fileNameColumn, variantColumn, partitionBy, clusterBy }
  return {
    ...readOptionsOf(flags),
    ...files,
    ...columns,
    properties: flags.property && Object.fromEntries(flags.property),
  }
}

const BATCH = schema({
  version: types.long,
  numLoadedFiles: types.long,
  numSkippedFiles: types.long,
  numOutputRows: types.long,
  numRescuedRows: types.long,
})

async function printEach(context: Context, results: AsyncIterable<ChangeResult<LoadMetrics>>): Promise<void> {
  const { terminal } = context
  async function* batches(): AsyncGenerator<Batch> {
    for await (const { version, committed, metrics, warnings } of results) {
      terminal.warn(warnings)
      const { numBatches: _, ...counts } = metrics
      if (committed) yield batchFromRows(BATCH, [{ version, ...counts }])
    }
  }
  if (context.format !== 'table') return printBatches(context, BATCH, batches())
  const layOut = gridLayout(
    BATCH.fields.map(({ name }) => ({ text: name, alignRight: true })),
    terminal.style,
  )
  for await (const { columns } of batches())
    await terminal.write(layOut([columns.map(({ values }) => String(values[0]))]))
}
