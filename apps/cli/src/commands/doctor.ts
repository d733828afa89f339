import { formatSize } from '@siltlake/config/internal'
import { types } from '@siltlake/core'
import { doctor, type DoctorReport, type Finding, type SizeBucket, type TableSummary } from '@siltlake/doctor'
import type { CommandDefinition } from '../context.ts'
import { addTable } from '../flags.ts'
import { escapeControls } from '../output/escape.ts'
import { type Fact, printRecord, printRecords } from '../output/records.ts'
import type { Style } from '../output/style.ts'

const FINDING = {
  severity: types.string,
  code: types.string,
  message: types.string,
  command: types.string,
  advice: types.string,
  facts: types.struct({
    count: types.long,
    paths: types.array(types.string),
    version: types.long,
    bytes: types.long,
    share: types.double,
  }),
}

const BAR_WIDTH = 30
const MOST_PATHS_SHOWN = 20
const MARGIN = ' '.repeat('warning  '.length)

export default {
  examples: ['silt doctor ./orders', 'silt doctor ./orders --format json'],

  declare: addTable,

  async run(context, [location]) {
    const report = await doctor(context.table(location), context.operation)
    // Set first, so that it holds even if the reader closes the pipe.
    if (report.damaged) process.exitCode = 1
    if (context.format !== 'table') return printRecords(context, FINDING, report.findings)
    const { terminal } = context
    await printRecord(context, {}, {}, overview(report))
    const blocks = report.findings.map((finding) => showFinding(finding, terminal.style))
    await terminal.write(`\n${blocks.join('\n\n') || 'Nothing to mend.'}\n`)
  },
} satisfies CommandDefinition<[string]>

function overview({ location, version, summary }: DoctorReport): Record<string, Fact> {
  return { Location: location, Version: version, ...(summary && shape(summary)) }
}

function shape(summary: TableSummary): Record<string, Fact> {
  const { numFiles, sizeInBytes, numRows, numDeletedRows, clustering } = summary
  const percent = (share: number): string => `${Math.round(share * 100)}%`
  return {
    Files: `${numFiles}, ${formatSize(sizeInBytes)} in all; the target is ${formatSize(summary.targetFileSize)} each`,
    Rows: numRows,
    'Deleted rows': numDeletedRows || undefined,
    Clustering: clustering && [
      `${percent(clustering.clusteredShare)} of the data`,
      ...clustering.columns.map(
        ({ name, readShare }) => `one value of ${name} reads ${percent(readShare)} of the files`,
      ),
    ],
    'File sizes': histogram(summary.fileSizes),
  }
}

/** From the first bucket that has a file to the last. */
function histogram(buckets: readonly SizeBucket[]): string[] {
  const isUsed = ({ numFiles }: SizeBucket): boolean => numFiles > 0
  const shown = buckets.slice(buckets.findIndex(isUsed), buckets.findLastIndex(isUsed) + 1)
  const most = Math.max(...shown.map(({ numFiles }) => numFiles))
  const labels = shown.map(({ from, to }) => (to === undefined ? `≥ ${formatSize(from)}` : `< ${formatSize(to)}`))
  const width = Math.max(...labels.map((label) => label.length))
  return shown.map(({ numFiles }, at) => {
    const bar = '█'.repeat(Math.ceil((numFiles / most) * BAR_WIDTH))
    return `${labels[at].padStart(width)} │${bar} ${numFiles}`
  })
}

function showFinding({ severity, message, facts, command, advice }: Finding, style: Style): string {
  const paths = facts.paths ?? []
  const listed = paths.length > 1 ? paths.slice(0, MOST_PATHS_SHOWN) : []
  const more = listed.length < paths.length && listed.length > 0 ? ['and more; --format json names up to 100'] : []
  const details = [...listed, ...more].map((line) => style.dim(escapeControls(line)))
  const remedy = command === undefined ? escapeControls(advice ?? '') : style.accent(`$ ${escapeControls(command)}`)
  const heading = `${style.bold(severity.padEnd(MARGIN.length))}${escapeControls(message)}`
  return [heading, ...details, remedy].join(`\n${MARGIN}`)
}
