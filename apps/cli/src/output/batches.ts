import { type Batch, decodeUtf8, isNumeric, scalarReader, type StructType } from '@siltlake/core/internal'
import { cellFormatter, encodeBatches } from '@siltlake/formats/internal'
import type { Context } from '../context.ts'
import { escapeControls, showString } from './escape.ts'
import { type Cell, gridLayout } from './grid.ts'
import type { Style } from './style.ts'

type Batches = Iterable<Batch> | AsyncIterable<Batch>

/** The table view measures this much before it prints any of it. */
const PAGE_ROWS = 1000
const PAGE_LENGTH = 2 ** 22

/** Streams rows to stdout in the chosen format. */
export async function printBatches(context: Context, schema: StructType, batches: Batches): Promise<void> {
  const { format, escapeFormulas, terminal } = context
  if (format === 'table') {
    for await (const page of tableView(schema, batches, terminal.style)) await terminal.write(page)
    return
  }
  for await (const bytes of encodeBatches(schema, batches, format, { escapeFormulas })) {
    await terminal.write(terminal.interactive ? decodeUtf8(bytes).split(/\r?\n/).map(escapeControls).join('\n') : bytes)
  }
}

async function* tableView(schema: StructType, batches: Batches, style: Style): AsyncGenerator<string> {
  const headings = schema.fields.map(({ name, type }) => ({ text: showString(name), alignRight: isNumeric(type) }))
  const layOut = gridLayout(headings, style)
  const formatters = schema.fields.map(({ type }) => cellFormatter(type))
  const escapes = schema.fields.map(({ type }) => (type.kind === 'string' ? showString : escapeControls))
  let [page, pageLength]: [Cell[][], number] = [[], 0]
  for await (const { length, columns } of batches) {
    const readers = columns.map(scalarReader)
    for (let row = 0; row < length; row++) {
      const cells = readers.map((read, at) => {
        const scalar = read(row)
        return scalar === null ? null : escapes[at](formatters[at](scalar))
      })
      page.push(cells)
      for (const cell of cells) pageLength += cell?.length ?? 0
      if (page.length < PAGE_ROWS && pageLength < PAGE_LENGTH) continue
      yield layOut(page)
      ;[page, pageLength] = [[], 0]
    }
  }
  yield layOut(page)
}
