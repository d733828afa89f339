import {
  type DataType,
  DeltaError,
  field,
  findField,
  quote,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { fileError, type InputFile, MAX_COLUMNS, type Source } from '../input.ts'
import { type OpenOptions, optionName } from '../options.ts'
import type { FileBatch } from '../rescue.ts'
import { statedSpelling } from '../text/cells.ts'
import { readText } from '../text/decode.ts'
import { type Placed, toBatch } from './convert.ts'
import { findLayout, type Layout } from './layout.ts'
import { looksLikeTotal } from './row-kinds.ts'
import { showRow, isBlank, QUOTED_EMPTY, readRows, type Row, type Rows } from './rows.ts'
import { ColumnSurvey, judge, textWarnings } from './survey.ts'

export interface CsvFile extends Layout {
  readonly file: InputFile
  readonly options: OpenOptions
  readonly headings: readonly Heading[]
}

interface Heading {
  readonly name: string
  readonly unnamed: boolean
  readonly declared: DataType | undefined
}

const TEXT: DataType = { kind: 'string' }

export async function findTable(file: InputFile, options: OpenOptions): Promise<CsvFile> {
  const csv = { file, options, ...(await findLayout(file, options)) }
  return { ...csv, headings: await readHeadings(csv) }
}

export async function openCsv(csv: CsvFile): Promise<Source> {
  const { file, options, headings } = csv
  const isExtra = (position: number): boolean => options.rescue === 'columns' && !headings[position].declared
  const typeAt = (position: number): DataType | undefined => (isExtra(position) ? TEXT : headings[position].declared)
  let warnings: Source['warnings']

  async function survey(): Promise<Placed[]> {
    const columns = headings.map(({ name }, position) => new ColumnSurvey(name, typeAt(position), options))
    for await (const chunk of readBody(csv)) columns.forEach((column, position) => column.add(chunk, position))
    warnings = textWarnings(file, columns)
    return judge(file, columns, csv.delimiter, options)
      .map((verdict, position) => ({ ...verdict, name: headings[position].name, position, extra: isExtra(position) }))
      .filter(({ position }) => !headings[position].unnamed || columns[position].hasValues)
  }

  // With commas between cells and every type declared, one pass does, unless a value's spelling turns out to be open.
  let surveyed = csv.delimiter !== ',' || headings.some(({ declared }) => !declared)
  let placed: Placed[] = surveyed
    ? await survey()
    : headings.map(({ name, declared }, position) => ({
        name,
        position,
        type: declared as DataType,
        spelling: statedSpelling(options),
      }))

  return {
    schema: structType(placed.filter(({ extra }) => !extra).map(({ name, type }) => field(name, type))),
    warnings,
    async *batches(wanted) {
      for await (const chunk of readBody(csv)) {
        const convert = (): FileBatch => toBatch(file, chunk, wanted, placed, surveyed && options.rescue !== undefined)
        let batch: FileBatch
        try {
          batch = convert()
        } catch (error) {
          if (surveyed || !(error instanceof DeltaError)) throw error
          placed = await survey()
          surveyed = true
          batch = convert()
        }
        yield batch
      }
    },
  }
}

function allRows(csv: Omit<CsvFile, 'headings'>): AsyncGenerator<Rows> {
  return readRows(csv.file, readText(csv.file, csv.options), csv, csv.headerLine)
}

async function readHeadings(csv: Omit<CsvFile, 'headings'>): Promise<Heading[]> {
  const { file, options, headerLine: line } = csv
  for await (const { rows } of allRows(csv)) {
    if (rows.length === 0) continue
    const first = options.header === false ? rows.find((row) => !isBlank(row)) : rows[0]
    if (!first) continue
    if (isBlank(first)) break
    if (first.length > MAX_COLUMNS)
      throw fileError(file, `the header has over ${MAX_COLUMNS} columns`, { line }, 'LIMIT_EXCEEDED')
    if (options.header === false) return first.map((_, position) => headingAt(position, options.schema))
    const seen = new Map<string, string>()
    return first.map((cell, position) => {
      if (cell.includes('\0'))
        throw fileError(file, `this is not text; set ${optionName('format')} or ${optionName('encoding')}`, { line })
      const written = cell === QUOTED_EMPTY ? '' : cell.trim()
      const target =
        options.schema && (findField(options.schema, cell) ?? findField(options.schema, written || `_c${position}`))
      const name = target?.name ?? (written || `_c${position}`)
      const twin = seen.get(name.toLowerCase())
      if (twin !== undefined) {
        throw fileError(file, `the header has the column ${quote(twin)} twice, as names ignore case; rename one`, {
          line,
          column: name,
        })
      }
      seen.set(name.toLowerCase(), name)
      return { name, unnamed: written === '' && !target, declared: target?.type }
    })
  }
  if (options.headerLine !== undefined)
    throw fileError(file, `there is no header here, where ${optionName('headerLine')} says`, { line })
  return []
}

function headingAt(position: number, schema: StructType | undefined): Heading {
  const name = `_c${position}`
  // Named columns may be followed by numbered ones, which a wider file has added.
  const named = schema?.fields.slice(0, position + 1).every((f) => !/^_c\d+$/.test(f.name))
  const target = schema && (findField(schema, name) ?? (named ? schema.fields.at(position) : undefined))
  return { name: target?.name ?? name, unnamed: false, declared: target?.type }
}

/** The rows below the header, each checked to have a cell for every named column and no value beyond the last. */
async function* readBody(csv: CsvFile): AsyncGenerator<Rows> {
  const { file, options, delimiter, headings } = csv
  const least = headings.findLastIndex(({ unnamed }) => !unnamed) + 1
  const guarded = options.headerLine === undefined && options.header !== false
  const override = `remove it, or set ${optionName('headerLine')} to ${csv.headerLine} to read it as data`
  function refuse(chunk: Rows, row: Row, problem: string): never {
    const value = showRow(row, delimiter)
    throw fileError(file, `the row ${quote(value)} ${problem}`, { line: chunk.lineOf(row), value })
  }
  let header: Row | undefined = options.header === false ? [] : undefined
  let last: Rows | undefined
  let tail: Row[] = []
  for await (const chunk of allRows(csv)) {
    const rows = chunk.rows.filter((row) => {
      if (row === (header ??= row)) return false
      if (row[0].trim() === '' && isBlank(row)) return options.keepBlankRows
      if (row.length < least || (row.length > headings.length && !isBlank(row.slice(headings.length)))) {
        const advice =
          row.length < least ? 'it may be cut off, or a note' : `put quotes around values that hold ${quote(delimiter)}`
        refuse(
          chunk,
          row,
          `has ${row.length} ${row.length === 1 ? 'cell' : 'cells'}, but the header has ${headings.length}; ${advice}`,
        )
      }
      if (guarded && row[0] === header[0] && least > 1 && row.join() === header.join())
        refuse(chunk, row, `repeats the header; ${override}`)
      return true
    })
    if (rows.length === 0) continue
    tail = [...tail, ...rows.slice(-2)].slice(-2)
    yield (last = { ...chunk, rows })
  }
  if (guarded && last && tail.length === 2 && looksLikeTotal(tail[1], tail[0]))
    refuse(last, tail[1], `looks like a total; ${override}`)
}
