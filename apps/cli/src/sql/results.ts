import { type Batch, BATCHES, type BatchSource } from '@siltlake/core/internal'
import type { ExecuteOptions, SqlResult } from '@siltlake/sql'
import { type OpenSession, parseScript } from '@siltlake/sql/internal'
import type { Context } from '../context.ts'
import { printBatches } from '../output/batches.ts'
import { escapeControls } from '../output/escape.ts'

/** Their one value is lines of text, which a grid would escape. */
const TEXTS = ['EXPLAIN', 'SHOW CREATE TABLE']

/** Prints each statement's result in turn. A binary format holds only one, so there it is the last statement's. */
export async function printScript(
  context: Context,
  session: OpenSession,
  text: string,
  options: ExecuteOptions,
): Promise<void> {
  const isBinary = context.format === 'arrow' || context.format === 'parquet'
  const statements = parseScript(text)
  let left = statements.length
  for await (const result of session.runAll(statements, options)) {
    context.terminal.warn(result.warnings)
    if (--left === 0 || !isBinary) await printResult(context, result)
    else await drain(result)
  }
}

async function printResult(context: Context, result: SqlResult): Promise<void> {
  const { format, terminal } = context
  if (result.schema.fields.length === 0) {
    if (format === 'table' && terminal.interactive) await terminal.write(`${summaryOf(result)}\n`)
  } else if (format === 'table' && TEXTS.includes(result.command)) {
    for await (const row of result.rows()) {
      const lines = String(Object.values(row)[0]).split('\n')
      await terminal.write(`${lines.map(escapeControls).join('\n')}\n`)
    }
  } else await printBatches(context, result.schema, await batchesOf(result))
}

function summaryOf({ command, affectedRows, version }: SqlResult): string {
  const rows = affectedRows === undefined ? [] : [`${affectedRows} row${affectedRows === 1 ? '' : 's'}`]
  const facts = [...rows, ...(version === undefined ? [] : [`version ${version}`])]
  return facts.length > 0 ? `${command}: ${facts.join(', ')}` : command
}

async function batchesOf(result: SqlResult): Promise<AsyncIterable<Batch>> {
  return (await (result as SqlResult & BatchSource)[BATCHES]()).batches
}

/** A query that fails must stop the script, whether or not its rows are printed. */
async function drain(result: SqlResult): Promise<void> {
  const batches = (await batchesOf(result))[Symbol.asyncIterator]()
  while (!(await batches.next()).done);
}
