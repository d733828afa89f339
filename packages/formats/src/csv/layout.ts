import { findField, quote } from '@siltlake/core/internal'
import { extensionOf } from '../detect.ts'
import { fileError, type InputFile } from '../input.ts'
import { optionName, type ReadFilesOptions } from '../options.ts'
import { isoTime } from '../text/dates.ts'
import { readText } from '../text/decode.ts'
import { plainNumber } from '../text/numbers.ts'
import { endOfLines, isBlank, linesIn, QUOTED_EMPTY, type Row, rowParser } from './rows.ts'

/** Where a CSV file's table starts, and how its cells are separated. */
export interface Layout {
  readonly delimiter: string
  readonly headerLine: number
}

/** The start of a file, as split by one delimiter. */
interface Trial {
  readonly delimiter: string
  readonly all: readonly Row[]
  /** The rows that are not blank. */
  readonly rows: readonly Row[]
  /** The commonest number of cells. */
  readonly width: number
  /** The share of rows that have that many. */
  readonly share: number
}

const DELIMITERS = [',', ';', '\t', '|']
const SAMPLE_LENGTH = 2 ** 16
const SAMPLE_ROWS = 200

export async function findLayout(file: InputFile, options: ReadFilesOptions): Promise<Layout> {
  const { text, whole } = await readSample(file, options)
  const declared = /^"?sep=([^"\r\n])"?[,;\t]*(?:\r|\n|$)/i.exec(text)?.[1]
  const firstLine = options.headerLine ?? (declared ? 2 : 1)
  const skipped = text.split(/(?<=\n|\r(?!\n))/, firstLine - 1).join('').length
  const given = options.delimiter ?? declared
  const trials = await Promise.all(
    (given ? [given] : DELIMITERS).map((each) => tryDelimiter(text.slice(skipped), whole, each)),
  )
  const trial = given ? trials[0] : chooseDelimiter(file, trials, firstLine)
  const { delimiter } = trial
  if (options.headerLine !== undefined || trial.rows.length === 0) return { delimiter, headerLine: firstLine }
  const lineOf = (row: Row): number => firstLine + linesIn(trial.all.slice(0, trial.all.indexOf(row)))
  return { delimiter, headerLine: lineOf(findHeader(file, trial, options, lineOf)) }
}

async function readSample(file: InputFile, options: ReadFilesOptions): Promise<{ text: string; whole: boolean }> {
  let text = ''
  for await (const piece of readText(file, options)) {
    text += piece
    const enough =
      text.length >= SAMPLE_LENGTH * 16 || (text.length >= SAMPLE_LENGTH && text.split('\n', 20).length === 20)
    if (enough) return { text: text.slice(0, endOfLines(text)), whole: false }
  }
  return { text, whole: true }
}

async function tryDelimiter(text: string, whole: boolean, delimiter: string): Promise<Trial> {
  const { rows: all, fault } = (await rowParser(delimiter))(text, whole)
  const rows = all
    .slice(0, SAMPLE_ROWS * 5)
    .filter((row) => !isBlank(row))
    .slice(0, SAMPLE_ROWS)
  const counts = new Map<number, number>()
  for (const row of rows) counts.set(row.length, (counts.get(row.length) ?? 0) + 1)
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [1, 0]
  return { delimiter, all, rows, width, share: count / (rows.length + (fault ? 1 : 0) || 1) }
}

function chooseDelimiter(file: InputFile, trials: readonly Trial[], line: number): Trial {
  const tabs = trials[DELIMITERS.indexOf('\t')]
  const namedTabs = ['tsv', 'tab'].includes(extensionOf(file))
  // A delimiter that the first row lacks is one only if it splits a whole table below a title.
  const splitsTable = ({ rows, width }: Trial): boolean =>
    rows[0]?.length > 1 ||
    (width > 1 && rows.slice(rows.findIndex((row) => row.length === width)).every((row) => row.length === width))
  const score = (trial: Trial): number => (trial.width > 1 ? trial.share : 0)
  const [best, second] = trials.filter(splitsTable).sort((a, b) => score(b) - score(a) || b.width - a.width)
  if (namedTabs && !(best?.share === 1 && tabs.width === 1)) return tabs
  if (!best) return trials[0]
  if (!second || score(second) < 1 || best.width > 2 * second.width - 1) return best
  if (score(tabs) === 1) return tabs
  const both = `${quote(best.delimiter)} and ${quote(second.delimiter)}`
  const value = best.rows[0].join(best.delimiter)
  throw fileError(
    file,
    `both ${both} split ${quote(value)} and the rows below evenly; set ${optionName('delimiter')}`,
    { line, value },
  )
}

function kindOf(cell: string): 'empty' | 'number' | 'date' | 'boolean' | 'text' {
  const text = cell.trim()
  if (text === '' || text === QUOTED_EMPTY) return 'empty'
  if (plainNumber(text, '.') ?? plainNumber(text, ',')) return 'number'
  if (isoTime(text, 'dmy', false) ?? isoTime(text, 'mdy', false)) return 'date'
  return /^(true|false)$/i.test(text) ? 'boolean' : 'text'
}

function filled(row: Row): number {
  return row.filter((cell) => kindOf(cell) !== 'empty').length
}

/** The kind that all values of a column share, if that is not text. */
function kindBelow(rows: readonly Row[], column: number): string | undefined {
  const kinds = new Set(rows.map((row) => kindOf(row[column] ?? '')))
  kinds.delete('empty')
  return kinds.size === 1 && !kinds.has('text') ? [...kinds][0] : undefined
}

function findHeader(file: InputFile, trial: Trial, { schema }: ReadFilesOptions, lineOf: (row: Row) => number): Row {
  const { rows, width, delimiter } = trial
  const first = rows[0]
  const refuse = (problem: string): never => {
    const value = first.join(delimiter).replaceAll(QUOTED_EMPTY, '""')
    throw fileError(file, `${quote(value)} ${problem}`, { line: lineOf(first), value })
  }
  const known = (row: Row): number => row.filter((cell) => schema && findField(schema, cell.trim())).length
  if (known(first) === filled(first)) return first

  const widest = Math.max(...rows.filter((row) => row.length === width).map(filled))
  const mayBeTitle = (row: Row): boolean =>
    filled(row) < widest && (row.length < width || filled(row) <= Math.max(1, widest / 2))
  const index = rows.findIndex((row) => !mayBeTitle(row))
  if (index <= 0) {
    if (looksLikeData(rows))
      refuse(
        `looks like data, not a header; add a line of column names, or set ${optionName('headerLine')} to ${lineOf(first)}`,
      )
    return first
  }
  const header = rows[index]
  const named = header.every((cell) => ['text', 'empty'].includes(kindOf(cell)))
  const typedBelow = header.some((cell, column) => kindOf(cell) === 'text' && kindBelow(rows.slice(index + 1), column))
  const setApart =
    isBlank(trial.all[trial.all.indexOf(header) - 1]) && rows.slice(0, index).every((row) => filled(row) === 1)
  if (named && (typedBelow || setApart || known(header) > 1)) return header
  // A header that is plainly one, above a row with too many cells, is reported with that row.
  if (filled(first) > 1 && filled(first) === first.length && !named) return first
  return refuse(
    `has fewer cells than line ${lineOf(header)}, so it may be a title or the header; set ${optionName('headerLine')}, or ${optionName('delimiter')} if it is not ${quote(delimiter)}`,
  )
}

/** Whether the first row has numbers or dates wherever the rows below do. Years are common as column names. */
function looksLikeData([first, ...below]: readonly Row[]): boolean {
  const typed = first
    .map((cell, column) => ({ cell, kind: kindBelow(below, column) }))
    .filter(({ cell, kind }) => kind && cell !== '')
  return typed.every(({ cell, kind }) => kindOf(cell) === kind) && typed.some(({ cell }) => !/^(19|20)\d\d$/.test(cell))
}
