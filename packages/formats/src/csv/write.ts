import { encodeUtf8, type StructType } from '@siltlake/core/internal'
import { cellFormatter, type Formatter } from '../text/format.ts'
import { type Batches, encodeRows } from '../text/lines.ts'

/** Besides what RFC 4180 quotes: the empty string, outer spaces, and whatever a reader might take for the delimiter. */
const NEEDS_QUOTES = /^$|^\s|\s$|[",;|\t\r\n]/
const FORMULA = /^[\t\r\n]|^\s*[=+\-@\uff1d\uff0b\uff0d\uff20]/

export async function* encodeCsv(
  schema: StructType,
  batches: Batches,
  escapeFormulas: boolean,
): AsyncGenerator<Uint8Array> {
  const textCell = (text: string): string => quoted(escapeFormulas && FORMULA.test(text) ? `'${text}` : text)
  const cells = schema.fields.map(({ type }): Formatter => {
    const format = cellFormatter(type)
    if (type.kind === 'string' || type.kind === 'binary') return (scalar) => textCell(format(scalar))
    return (scalar) => quoted(format(scalar))
  })
  // Readers skip a blank line. In a column that is not text, "" is null too, and keeps the row.
  const marked = schema.fields.findIndex(({ type }) => type.kind !== 'string' && type.kind !== 'binary')
  const nullRow = `${cells.map((_, at) => (at === marked ? '""' : '')).join(',')}\n`
  yield encodeUtf8(`${schema.fields.map((f) => textCell(f.name)).join(',')}\n`)
  yield* encodeRows(batches, (row) => {
    let line = ''
    for (let at = 0; at < row.length; at++) line += (at > 0 ? ',' : '') + (row[at] === null ? '' : cells[at](row[at]))
    return line.length < row.length ? nullRow : `${line}\n`
  })
}

function quoted(text: string): string {
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
