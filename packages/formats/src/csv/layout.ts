import { findField, quote } from '@siltlake/core/internal'
import { extensionOf } from '../detect.ts'
import { fileError, type InputFile } from '../input.ts'
import { optionName, type ReadFilesOptions } from '../options.ts'
import { readText } from '../text/decode.ts'
import { filled, kindBelow, kindOf, looksLikeData, looksLikeUnits } from './row-kinds.ts'
import { type Dialect, showRow, endOfLines, isBlank, linesIn, type Row, rowParser } from './rows.ts'

/** Where a CSV file's table starts, and how its cells are separated. */
export interface Layout extends Dialect {
  readonly headerLine: number
}

/** The start of a file, as split by one delimiter. */
interface Trial extends Dialect {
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
  const candidates = DELIMITERS.filter(
    (each, at) => at === 0 || text.includes(each) || (each === '\t' && hasTabName(file)),
  )
  const trials = await Promise.all(
    (given ? [given] : candidates).map((each) => tryDelimiter(text.slice(skipped), whole, each)),
  )
  const trial = given ? trials[0] : chooseDelimiter(file, trials, firstLine)
  const { delimiter, spaced } = trial
  if (options.headerLine !== undefined || options.header === false || trial.rows.length === 0)
    return { delimiter, spaced, headerLine: firstLine }
  const lineOf = (row: Row): number => firstLine + linesIn(trial.all.slice(0, trial.all.indexOf(row)))
  const header = findHeader(file, trial, options, lineOf)
  const below = trial.rows.slice(trial.rows.indexOf(header) + 1)
  if (looksLikeUnits(below)) {
    const value = showRow(below[0], delimiter)
    const advice = `remove it, or set ${optionName('headerLine')} to ${lineOf(header)} to read it as data`
    throw fileError(file, `${quote(value)} looks like units or a second header; ${advice}`, {
      line: lineOf(below[0]),
      value,
    })
  }
  return { delimiter, spaced, headerLine: lineOf(header) }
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
  const plain = (await rowParser({ delimiter, spaced: false }))(text, whole)
  const later = plain.rows.slice(0, SAMPLE_ROWS).flatMap((row) => row.slice(1).filter((cell) => cell !== ''))
  const spaced = later[0]?.[0] === ' ' && later.filter((cell) => cell[0] === ' ').length > later.length * 0.8
  const { rows: all, fault } = spaced ? (await rowParser({ delimiter, spaced }))(text, whole) : plain
  const rows = all
    .slice(0, SAMPLE_ROWS * 5)
    .filter((row) => !isBlank(row))
    .slice(0, SAMPLE_ROWS)
  const counts = new Map<number, number>()
  for (const row of rows) counts.set(row.length, (counts.get(row.length) ?? 0) + 1)
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [1, 0]
  return { delimiter, spaced, all, rows, width, share: count / (rows.length + (fault ? 1 : 0) || 1) }
}

function hasTabName(file: InputFile): boolean {
  return ['tsv', 'tab'].includes(extensionOf(file))
}

function chooseDelimiter(file: InputFile, trials: readonly Trial[], line: number): Trial {
  const tabs = trials.find(({ delimiter }) => delimiter === '\t')
  // A delimiter that the first row lacks is one only if it splits a whole table below a title.
  const splitsTable = ({ rows, width }: Trial): boolean =>
    rows[0]?.length > 1 ||
    (width > 1 && rows.slice(rows.findIndex((row) => row.length === width)).every((row) => row.length === width))
  const score = (trial: Trial): number => (trial.width > 1 ? trial.share : 0)
  const [best, second] = trials.filter(splitsTable).sort((a, b) => score(b) - score(a) || b.width - a.width)
  if (tabs && hasTabName(file) && !(best?.share === 1 && tabs.width === 1)) return tabs
  if (!best) return trials[0]
  if (!second || score(second) < 1 || best.width > 2 * second.width - 1) return best
  if (tabs && score(tabs) === 1) return tabs
  const both = `${quote(best.delimiter)} and ${quote(second.delimiter)}`
  const value = showRow(best.rows[0], best.delimiter)
  throw fileError(
    file,
    `both ${both} split ${quote(value)} and the rows below evenly; set ${optionName('delimiter')}`,
    { line, value },
  )
}

function findHeader(file: InputFile, trial: Trial, { schema }: ReadFilesOptions, lineOf: (row: Row) => number): Row {
  const { rows, width, delimiter } = trial
  const first = rows[0]
  const refuse = (problem: string): never => {
    const value = showRow(first, delimiter)
    throw fileError(file, `${quote(value)} ${problem}`, { line: lineOf(first), value })
  }
  const known = (row: Row): number => row.filter((cell) => schema && findField(schema, cell.trim())).length
  // A saved pandas series has no name over its index.
  if (known(first) === filled(first) || (width === 2 && first.length === 2 && first[0] === '')) return first

  const widest = Math.max(...rows.filter((row) => row.length === width).map(filled))
  const mayBeTitle = (row: Row): boolean =>
    filled(row) < widest && (row.length < width || filled(row) <= Math.max(1, widest / 2))
  const index = rows.findIndex((row) => !mayBeTitle(row))
  if (index <= 0) {
    if (looksLikeData(rows))
      refuse(
        `looks like data, not a header; add a line of column names, set header to false (--no-header), or set ${optionName('headerLine')} to ${lineOf(first)}`,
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
