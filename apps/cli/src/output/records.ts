import { type Batch, batchFromRows, type ColumnSpecs, schema, types } from '@siltlake/core/internal'
import type { ChangeResult } from '@siltlake/log'
import type { Context } from '../context.ts'
import { escapeControls } from './escape.ts'
import { gridLayout } from './grid.ts'

type Records<Item> = Iterable<Item> | AsyncIterable<Item>

/** A shorter form of records for the table view: headings, each with its text. Numbers are set to the right. */
export type Summary<Item> = Readonly<Record<string, (record: Item) => string | number | undefined>>

/** What one fact of a record looks like in the table view: a line, some lines, or nothing. */
export type Fact = string | number | readonly string[] | undefined

const PAGE_RECORDS = 1000
/** More are too wide for a terminal, so the table view lists them, without the zeros. */
const MOST_METRICS_IN_A_ROW = 6

export const TEXT_MAP = types.map(types.string, types.string)

/** Prints plain objects as rows of `columns`, in any format. */
export async function printRecords<Item extends object>(
  context: Context,
  columns: ColumnSpecs,
  records: Records<Item>,
  summary?: Summary<Item>,
): Promise<void> {
  if (summary && context.format === 'table') return printSummary(context, summary, records)
  const struct = schema(columns)
  async function* batches(): AsyncGenerator<Batch> {
    for await (const page of pages(records)) if (page.length > 0) yield batchFromRows(struct, page)
  }
  const { printBatches } = await import('./batches.ts')
  await printBatches(context, struct, batches())
}

/** Prints one object as a row of `columns`; in the table view, as `facts`, each on its own line. */
export async function printRecord(
  context: Context,
  columns: ColumnSpecs,
  record: object,
  facts: Readonly<Record<string, Fact>>,
): Promise<void> {
  if (context.format !== 'table') return printRecords(context, columns, [record])
  const { terminal } = context
  const indent = Math.max(...Object.keys(facts).map((label) => label.length)) + 2
  const lines = Object.entries(facts).flatMap(([label, fact]) =>
    [fact ?? []].flat().map((text, at) => {
      const margin = at === 0 ? terminal.style.bold(label.padEnd(indent)) : ' '.repeat(indent)
      return `${margin}${escapeControls(String(text))}\n`
    }),
  )
  await terminal.write(lines.join(''))
}

/** Prints a change's warnings, then one row: its version, whether it committed, and each metric. */
export function printChange(context: Context, result: ChangeResult<object>): Promise<void> {
  const { version, committed, metrics, warnings } = result
  context.terminal.warn(warnings)
  const counts = Object.fromEntries(Object.keys(metrics).map((name) => [name, types.long]))
  const columns = { version: types.long, committed: types.boolean, ...counts }
  const record = { version, committed, ...metrics }
  if (Object.keys(metrics).length <= MOST_METRICS_IN_A_ROW) return printRecords(context, columns, [record])
  const facts = Object.entries(metrics).filter(([, count]) => count !== 0)
  return printRecord(context, columns, record, { version, committed: String(committed), ...Object.fromEntries(facts) })
}

/** A map as `key=value` texts, for summaries and facts. */
export function pairs(map: Readonly<Record<string, string | null>>): string[] {
  return Object.entries(map).map(([key, value]) => `${key}=${value}`)
}

async function printSummary<Item>(
  { terminal }: Context,
  summary: Summary<Item>,
  records: Records<Item>,
): Promise<void> {
  let layOut: ReturnType<typeof gridLayout> | undefined
  for await (const page of pages(records)) {
    const rows = page.map((record) => Object.values(summary).map((show) => show(record) ?? ''))
    const headings = Object.keys(summary).map((text, at) => ({
      text,
      alignRight: rows.some((row) => typeof row[at] === 'number'),
    }))
    layOut ??= gridLayout(headings, terminal.style)
    await terminal.write(layOut(rows.map((row) => row.map((value) => escapeControls(String(value))))))
  }
}

/** The last page may be empty. */
async function* pages<Item>(records: Records<Item>): AsyncGenerator<Item[]> {
  let page: Item[] = []
  for await (const record of records) {
    if (page.push(record) < PAGE_RECORDS) continue
    yield page
    page = []
  }
  yield page
}
