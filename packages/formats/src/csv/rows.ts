import { fileError, type InputFile, MAX_RECORD_LENGTH } from '../input.ts'
import { countLines } from '../text/decode.ts'

/** A cell written as `""`, which the parser alone would not tell from an empty one. Decoded text never has it. */
export const QUOTED_EMPTY = '\ud800'

export type Row = readonly string[]

export interface Dialect {
  readonly delimiter: string
  /** Whether spaces after a delimiter are only layout, as in `1, "a"`. */
  readonly spaced: boolean
}

export interface Rows {
  readonly rows: readonly Row[]
  /** The line on which one of these rows starts. */
  lineOf(row: Row): number
}

export interface Parsed {
  /** Those before the first fault. */
  readonly rows: Row[]
  /** The text of an unfinished last row. */
  readonly rest: string
  readonly fault?: string
}

/** Parses text that starts a row, and that ends a line unless it is the last of the file. */
export type RowParser = (text: string, last: boolean) => Parsed

interface PapaResult {
  readonly data: Row[]
  readonly errors: readonly { readonly code: string; readonly row: number }[]
  readonly meta: { readonly cursor: number }
}

export async function rowParser({ delimiter, spaced }: Dialect): Promise<RowParser> {
  const { default: Papa } = await import('papaparse')
  const escaped = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`
  const quotedCell = `"(?<=(?:^|[\\r\\n]|${escaped}${spaced ? ' *' : ''})")[^"]*(?:""[^"]*)*(?:"|$)`
  const special = new RegExp(`${quotedCell}|\\r\\n?${spaced ? `|${escaped} +` : ''}`, 'g')
  const maybeEmpty = new RegExp(`""(?<![^${escaped}\\r\\n]"")(?!")`)
  const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: false })

  // Papa Parse knows one kind of line end at a time, and those inside quotes must stay as they are.
  function normalise(text: string): string {
    if (!spaced && !text.includes('"')) return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text
    if (!spaced && !text.includes('\r') && !maybeEmpty.test(text)) return text
    return text.replace(special, (found) => {
      if (found[0] === '"') return found === '""' ? QUOTED_EMPTY : found
      return found[0] === '\r' ? '\n' : delimiter
    })
  }

  return (raw, last) => {
    const text = normalise(last && raw !== '' && !/[\r\n]/.test(raw.slice(-1)) ? `${raw}\n` : raw)
    const { data, errors, meta } = parser.parse(text, 0, true) as PapaResult
    const rest = text.slice(meta.cursor)
    // A cell such as ""x has lost its quotes to QUOTED_EMPTY, so the parser cannot see the fault.
    const stray = text.includes(QUOTED_EMPTY)
      ? data.findIndex((row) => row.some((cell) => cell.length > 1 && cell[0] === QUOTED_EMPTY))
      : -1
    const faulty = Math.min(errors[0]?.row ?? Infinity, stray < 0 ? Infinity : stray)
    if (faulty < Infinity) {
      return {
        rows: data.slice(0, faulty),
        rest,
        fault: 'text follows the closing quote of a cell; inside quotes, write a quote as ""',
      }
    }
    return {
      rows: data,
      rest,
      fault: last && rest !== '' ? 'a quote is never closed; the file may be cut off' : undefined,
    }
  }
}

export function linesIn(rows: readonly Row[]): number {
  return rows.reduce((lines, row) => row.reduce((sum, cell) => sum + countLines(cell), lines + 1), 0)
}

/** A row for a message. */
export function showRow(row: Row, delimiter: string): string {
  return row.join(delimiter).replaceAll(QUOTED_EMPTY, '""')
}

export function isBlank(row: Row): boolean {
  return row.every((cell) => cell === '' || cell.trim() === '')
}

/** Where the last whole line ends. A final `\r` may be half of a line end. */
export function endOfLines(text: string): number {
  const newline = text.lastIndexOf('\n')
  return 1 + (newline >= 0 || text.length < 2 ? newline : text.lastIndexOf('\r', text.length - 2))
}

/** Splits text into rows, from the line `firstLine` on. Lines above it need not be valid CSV. */
export async function* readRows(
  file: InputFile,
  pieces: AsyncIterable<string>,
  dialect: Dialect,
  firstLine: number,
): AsyncGenerator<Rows> {
  const parse = await rowParser(dialect)
  let pending = ''
  let line = 1
  let retryAt = 0

  function take(last: boolean): Rows {
    const end = last ? pending.length : endOfLines(pending)
    let text = pending.slice(0, end)
    for (let skipped; line < firstLine && (skipped = /\r\n?|\n/.exec(text)); line++)
      text = text.slice(skipped.index + skipped[0].length)
    const { rows, rest, fault } = parse(text, last)
    const start = line
    if (fault) throw fileError(file, fault, { line: start + linesIn(rows) })
    line +=
      text.includes('"') && (text.includes('\r') || countLines(text) !== rows.length) ? linesIn(rows) : rows.length
    pending = rest + pending.slice(end)
    if (pending.length > MAX_RECORD_LENGTH) {
      throw fileError(
        file,
        `a row is over ${MAX_RECORD_LENGTH} characters long, or a quote is never closed`,
        { line },
        'LIMIT_EXCEEDED',
      )
    }
    // Waiting for twice as much keeps the time for a very long row linear.
    retryAt = Math.min(pending.length * 2, MAX_RECORD_LENGTH)
    return { rows, lineOf: (row) => start + linesIn(rows.slice(0, rows.indexOf(row))) }
  }

  for await (const piece of pieces) {
    pending += piece
    if (pending.length > retryAt) yield take(false)
  }
  yield take(true)
}
