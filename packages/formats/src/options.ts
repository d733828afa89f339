import {
  checkCount,
  checkOptions,
  DeltaError,
  type OperationOptions,
  quote,
  type StructType,
} from '@siltlake/core/internal'

/** A kind of file that can be read. `arrow` is an IPC stream or file; `csv` covers every delimiter. */
export type InputFormat = 'csv' | 'json' | 'jsonl' | 'parquet' | 'arrow'

/** A kind of file that can be written. `arrow` is an IPC stream. */
export type OutputFormat = InputFormat

/** The order of day, month and year in a date such as 01/02/2024. */
export type DateOrder = 'dmy' | 'mdy' | 'ymd'

/** What stands between a number's whole part and its fraction. */
export type DecimalMark = '.' | ','

/** How to read files. Whatever is left out is found from the files, or is an error where they leave it open. */
export interface ReadFilesOptions extends OperationOptions {
  readonly format?: InputFormat
  /** The target table's schema. CSV and JSON columns that it has are parsed straight to its types. */
  readonly schema?: StructType
  /** The character between CSV cells. */
  readonly delimiter?: string
  /** A label that `TextDecoder` knows, such as `windows-1251` or `shift_jis`. */
  readonly encoding?: string
  readonly decimalMark?: DecimalMark
  /** Also allows years of two digits, as 1969 to 2068. */
  readonly dateOrder?: DateOrder
  /** The line of a CSV file, from 1, that holds the column names. Lines above it are skipped. */
  readonly headerLine?: number
  /** False if a CSV file has no column names. Its columns are then those of `schema` in order, or `_c0`, `_c1` and so on. */
  readonly header?: boolean
  /** Reads CSV lines below the header that are empty, or only delimiters, as rows of nulls. */
  readonly keepBlankRows?: boolean
}

/** What the loader adds to the options for reading. */
export interface OpenOptions extends ReadFilesOptions {
  /** Keeps beside each batch the values that do not fit, and with `columns` those that `schema` has no place for. */
  readonly rescue?: 'values' | 'columns'
  /** Reads each record as one variant, in a column of this name. */
  readonly variantColumn?: string
}

/** How to write a file. */
export interface FormatBatchesOptions {
  /** The columns of a result that may have no batches. */
  readonly schema?: StructType
  /** Puts `'` before CSV text that a spreadsheet would run as a formula. */
  readonly escapeFormulas?: boolean
}

export const FORMATS: readonly InputFormat[] = ['csv', 'json', 'jsonl', 'parquet', 'arrow']

export const READ_OPTIONS = [
  'format',
  'schema',
  'delimiter',
  'encoding',
  'decimalMark',
  'dateOrder',
  'headerLine',
  'header',
  'keepBlankRows',
]

export function checkReadOptions(options: ReadFilesOptions): void {
  checkOptions('readFiles', options, READ_OPTIONS)
  const { format, decimalMark, dateOrder, delimiter, headerLine, schema } = options
  if (format !== undefined) checkChoice('format', format, FORMATS)
  if (decimalMark !== undefined) checkChoice('decimalMark', decimalMark, ['.', ','])
  if (dateOrder !== undefined) checkChoice('dateOrder', dateOrder, ['dmy', 'mdy', 'ymd'])
  checkCount('headerLine', headerLine, 1)
  if (![undefined, true, false].includes(options.header))
    throw new DeltaError('INVALID_ARGUMENT', 'header must be true or false')
  if (options.header === false && headerLine !== undefined)
    throw new DeltaError('INVALID_ARGUMENT', `A file with no header has no ${optionName('headerLine')}`)
  if (delimiter !== undefined && !/^[^"\r\n\ufeff]$/.test(delimiter)) {
    const rule = 'delimiter must be one character other than a quote or a line end'
    throw new DeltaError('INVALID_ARGUMENT', `${rule}, not ${quote(String(delimiter))}`)
  }
  if (schema !== undefined && schema?.kind !== 'struct') {
    throw new DeltaError('INVALID_ARGUMENT', "schema must be a table's schema, as schema() builds")
  }
}

export function checkChoice(name: string, value: unknown, choices: readonly string[]): void {
  if (choices.includes(value as string)) return
  const listed = choices.map(quote).join(', ')
  throw new DeltaError('INVALID_ARGUMENT', `${name} must be one of ${listed}, not ${quote(String(value))}`)
}

/** An option as messages name it, for callers of both the API and the command line. */
export function optionName(name: keyof ReadFilesOptions): string {
  const flag = name === 'format' ? 'input-format' : name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
  return `${name} (--${flag})`
}
