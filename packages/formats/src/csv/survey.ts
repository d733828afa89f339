import { type DataType, isNumeric, quote, type Warning } from '@siltlake/core/internal'
import { ALL_NULL, type Guess, numberGuess } from '../guess.ts'
import { fileError, type InputFile } from '../input.ts'
import { type DateOrder, type DecimalMark, optionName, type ReadFilesOptions } from '../options.ts'
import { isTime, type Spelling } from '../text/cells.ts'
import { commonDays, commonMicros, isoTime } from '../text/dates.ts'
import { NOT_FINITE, NumberRange, plainNumber, shortScale } from '../text/numbers.ts'
import { QUOTED_EMPTY, type Row, type Rows } from './rows.ts'

/** The first value that shows something about a column. */
interface Witness {
  readonly line: number
  readonly value: string
}

export interface Verdict {
  readonly type: Guess
  readonly spelling: Spelling
}

/** Text that a number would change: leading zeros, telephone numbers and IP addresses. */
const CODE = /^[-+]?0\d|^\+[\d ]{7,}$|^\d{3}( \d{3}){2,}$|^[12]\d\d(\.[0-2]\d\d){3}$|^\d\d?(\.[12]\d\d){3}$/
const BOOLEAN = /^(true|false)$/i

/** What a person takes for a number or a date, such as `$5`, `(12)`, `3-`, `5%` or `2024-02-30`. */
const FIGURE =
  /^[-+−(]?\p{Sc}? ?-?\p{Nd}[\p{Nd}.,．]*\s?[-)%\p{Sc}]?$|^\d{4}-\d\d-\d\d(?:[ T]\d\d:|$)|^\d\d?[./]\d\d?[./]\d{4}\b/u
const SAMPLED_VALUES = 100

/** Follows every reading of one column, and drops each when a value rules it out. */
export class ColumnSurvey {
  readonly name: string
  readonly declared: DataType | undefined
  hasValues = false
  marks: DecimalMark[]
  orders: DateOrder[]
  /** A number that the two marks read differently. */
  twoNumbers?: Witness
  /** A number that only a decimal comma explains. */
  commaNumber?: Witness
  twoDates?: Witness
  readonly ranges = { '.': new NumberRange(), ',': new NumberRange() }
  hasDigits = false
  hasClock = false
  isBoolean: boolean
  /** The value that ruled out the last reading other than text. */
  firstText?: Witness
  /** How many of the first values have been looked at, and how many of those are figures. */
  sampled = 0
  figures = 0
  readonly #stated: boolean

  constructor(name: string, declared: DataType | undefined, { decimalMark, dateOrder }: ReadFilesOptions) {
    this.name = name
    this.declared = declared
    this.marks = declared && !isNumeric(declared) ? [] : decimalMark ? [decimalMark] : ['.', ',']
    this.orders = declared && !isTime(declared) ? [] : dateOrder ? [dateOrder] : ['dmy', 'mdy']
    this.isBoolean = !declared
    this.#stated = dateOrder !== undefined
  }

  add(chunk: Rows, column: number): void {
    for (const row of chunk.rows) {
      if (this.firstText && this.sampled === SAMPLED_VALUES) return
      const cell = row[column] ?? ''
      const text = cell.trim()
      if (text === '' || text === QUOTED_EMPTY) continue
      this.hasValues = true
      this.isBoolean &&= text === 'true' || text === 'false' || BOOLEAN.test(text)
      if (this.marks.length > 0) this.#addNumber(text, chunk, row)
      if (this.orders.length > 0) this.#addTime(text, chunk, row)
      if (!this.isBoolean && this.marks.length === 0 && this.orders.length === 0)
        this.firstText ??= { line: chunk.lineOf(row), value: text }
      if (this.sampled === SAMPLED_VALUES) continue
      this.sampled++
      if (text.length <= 40 && FIGURE.test(text)) this.figures++
    }
  }

  #addNumber(text: string, chunk: Rows, row: Row): void {
    const scale = shortScale(text)
    if (scale === 0 || (scale > 0 && this.marks.length === 1 && this.marks[0] === '.')) {
      this.hasDigits = true
      this.ranges['.'].addShort(text, scale)
      if (this.marks.length > 1 || this.marks[0] === ',') this.ranges[','].addShort(text, scale)
      return
    }
    const special = NOT_FINITE.test(text)
    const readings = this.marks.map((mark) =>
      special ? text : CODE.test(text) && !this.declared ? undefined : plainNumber(text, mark),
    )
    const marks = this.marks.filter((_, at) => readings[at] !== undefined)
    // A declared column's bad value is reported when it is converted, and says nothing about the others.
    if (marks.length === 0 && this.declared) return
    this.hasDigits ||= !special
    readings.forEach((reading, at) => reading !== undefined && this.ranges[this.marks[at]].add(reading))
    if (marks.length === 2 && readings[0] !== readings[1]) this.twoNumbers ??= { line: chunk.lineOf(row), value: text }
    if (this.marks.length === 2 && marks[0] === ',') this.commaNumber = { line: chunk.lineOf(row), value: text }
    this.marks = marks
  }

  #addTime(text: string, chunk: Rows, row: Row): void {
    if (!Number.isNaN(text.length === 10 ? commonDays(text) : commonMicros(text))) {
      this.hasClock ||= text.length > 10
      return
    }
    const readings = this.orders.map((order) => isoTime(text, order, this.#stated))
    const orders = this.orders.filter((_, at) => readings[at] !== undefined)
    if (orders.length === 0 && this.declared) return
    this.hasClock ||= text.includes(':')
    if (orders.length === 2 && readings[0] !== readings[1]) this.twoDates ??= { line: chunk.lineOf(row), value: text }
    this.orders = orders
  }
}

/** The one choice that all columns which show any agree on. */
function agreed<Choice>(remaining: readonly (readonly Choice[])[]): Choice | undefined {
  const shown = new Set(remaining.filter((choices) => choices.length === 1).map(([choice]) => choice))
  return shown.size === 1 ? [...shown][0] : undefined
}

/** Each column's type and spelling. A column that leaves its spelling open follows the rest of the file. */
export function judge(
  file: InputFile,
  columns: readonly ColumnSurvey[],
  delimiter: string,
  options: ReadFilesOptions,
): Verdict[] {
  const fileMark = agreed(columns.map((column) => column.marks))
  const fileOrder = agreed(columns.map((column) => column.orders))
  const hasPoints = columns.some(({ marks }) => marks.length === 1 && marks[0] === '.')

  function refuse(column: ColumnSurvey, witness: Witness, problem: string): never {
    throw fileError(file, `${quote(witness.value)} in the column ${quote(column.name)} ${problem}`, {
      ...witness,
      column: column.name,
    })
  }

  function markOf(column: ColumnSurvey): DecimalMark | undefined {
    const { marks, twoNumbers, commaNumber } = column
    const advice = `set ${optionName('decimalMark')} to '.' or ','`
    if (marks[0] === ',' && commaNumber && delimiter === ',') {
      return hasPoints
        ? undefined
        : refuse(column, commaNumber, `may be text or a number with a decimal comma; ${advice}`)
    }
    if (marks.length < 2 || !twoNumbers) return marks[0]
    if (fileMark) return fileMark
    // Semicolons are what spreadsheets write where the comma is the decimal mark.
    if (delimiter !== ';' && !twoNumbers.value.includes(',')) return '.'
    return refuse(column, twoNumbers, `may have thousands or a fraction; ${advice}`)
  }

  function orderOf(column: ColumnSurvey): DateOrder | undefined {
    if (column.orders.length < 2 || !column.twoDates) return column.orders[0]
    return (
      fileOrder ??
      refuse(
        column,
        column.twoDates,
        `may have the day or the month first; set ${optionName('dateOrder')} to dmy or mdy`,
      )
    )
  }

  return columns.map((column) => {
    const spelling = { mark: markOf(column), order: orderOf(column), stated: options.dateOrder !== undefined }
    return { type: column.declared ?? guessType(column, spelling), spelling }
  })
}

/** One stray value makes a column of numbers or dates text. Nothing is lost, but it is rarely what was meant. */
export function textWarnings(file: InputFile, columns: readonly ColumnSurvey[]): Map<string, Warning> {
  const warnings = new Map<string, Warning>()
  for (const { name, declared, firstText, figures, sampled } of columns) {
    if (declared || !firstText || figures * 2 < sampled || CODE.test(firstText.value)) continue
    const cause = `${quote(firstText.value)} makes ${quote(name)} a string column, though it looks like numbers or dates`
    const message = `${file.name}, line ${firstText.line}: ${cause}; correct the value, or declare the type in a schema`
    warnings.set(name.toLowerCase(), { code: 'COLUMN_READ_AS_TEXT', message })
  }
  return warnings
}

function guessType(column: ColumnSurvey, { mark, order }: Spelling): Guess {
  if (!column.hasValues) return ALL_NULL
  if (column.isBoolean) return { kind: 'boolean' }
  if (order) return { kind: column.hasClock ? 'timestamp' : 'date' }
  const number = mark && column.hasDigits ? numberGuess(column.ranges[mark]) : undefined
  return number ?? (column.firstText ? { kind: 'string' } : { kind: 'string', open: true })
}
