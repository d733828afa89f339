import {
  type DataType,
  type DeltaError,
  exactConverter,
  formatType,
  isNumeric,
  isTimestamp,
  quote,
  type Scalar,
} from '@siltlake/core/internal'
import { fileError, type InputFile } from '../input.ts'
import { type DateOrder, type DecimalMark, optionName, type ReadFilesOptions } from '../options.ts'
import { commonDays, commonMicros, isoTime } from './dates.ts'
import { NOT_FINITE, plainNumber, shortScale } from './numbers.ts'

/** How one column spells numbers and dates. Where that is not known, only text with one meaning is taken. */
export interface Spelling {
  readonly mark?: DecimalMark
  readonly order?: DateOrder
  /** Whether the order is the user's, and not found from the file. */
  readonly stated: boolean
}

/** Undefined when the type cannot hold the text's value without loss. */
export type CellParser = (text: string) => Scalar | undefined

export function statedSpelling({ decimalMark, dateOrder }: ReadFilesOptions): Spelling {
  return { mark: decimalMark, order: dateOrder, stated: dateOrder !== undefined }
}

export function isTime(type: DataType): boolean {
  return type.kind === 'date' || isTimestamp(type)
}

/** Parses text as any type but a struct, array, map or variant. */
export function cellParser(type: DataType, spelling: Spelling): CellParser {
  const exact = exactConverter(type)
  if (type.kind === 'string') return exact
  if (type.kind === 'binary') return fromBase64
  if (isNumeric(type)) return numberParser(type, spelling.mark)
  if (isTime(type)) return timeParser(type, spelling)
  return (text) =>
    type.kind === 'boolean' && (text === 'true' || text === 'false') ? text === 'true' : exact(text.trim())
}

function numberParser(type: DataType, mark: DecimalMark | undefined): CellParser {
  const exact = exactConverter(type)
  const parsePlain = plainParser(type)
  return (text) => {
    const scale = shortScale(text)
    if (scale === 0 || (scale > 0 && mark !== ',')) return parsePlain(text, scale)
    if (type.kind === 'double' && mark !== ',' && String(Number(text)) === text) return Number(text)
    const trimmed = text.trim()
    if (NOT_FINITE.test(trimmed)) return exact(trimmed)
    const plain = mark === undefined && trimmed.includes(',') ? undefined : plainNumber(trimmed, mark ?? '.')
    return plain === undefined ? undefined : exact(plain)
  }
}

/** Parses the numbers that `shortScale` vouches for. */
function plainParser(type: DataType): (text: string, scale: number) => Scalar | undefined {
  const exact = exactConverter(type)
  switch (type.kind) {
    case 'double':
      return (text) => Number(text)
    case 'long':
      return (text, scale) => (scale === 0 ? BigInt(Number(text)) : exact(text))
    case 'decimal': {
      const factor = 10 ** type.scale
      // Below this, the rounding errors of the parse and the product add up to less than a half.
      const limit = 10 ** Math.min(type.precision, 14)
      return (text, scale) => {
        const unscaled = Math.round(Number(text) * factor)
        return scale <= type.scale && Math.abs(unscaled) < limit ? BigInt(unscaled) : exact(text)
      }
    }
    default:
      return (text) => exact(Number(text))
  }
}

function timeParser(type: DataType, { order, stated }: Spelling): CellParser {
  const exact = exactConverter(type)
  const isDate = type.kind === 'date'
  return (text) => {
    const common = !isDate ? commonMicros(text) : text.length === 10 ? commonDays(text) : NaN
    if (!Number.isNaN(common)) return isDate ? common : BigInt(common)
    const trimmed = text.trim()
    if (order === undefined && hasTwoDates(trimmed)) return undefined
    const iso = isoTime(trimmed, order ?? 'dmy', stated) ?? (order ? undefined : isoTime(trimmed, 'mdy', false))
    return iso === undefined ? undefined : exact(iso)
  }
}

function hasTwoDates(text: string): boolean {
  const dayFirst = isoTime(text, 'dmy', false)
  return dayFirst !== undefined && dayFirst !== (isoTime(text, 'mdy', false) ?? dayFirst)
}

export function fromBase64(text: string): Uint8Array | undefined {
  if (text.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(text)) return undefined
  return Uint8Array.from(atob(text), (char) => char.charCodeAt(0))
}

/** The error for a value that its column's type does not take, with the option that would help, if one would. */
export function misfit(
  file: InputFile,
  line: number,
  column: string,
  value: string,
  type: DataType,
  why?: string,
): DeltaError {
  const problem = `the column ${quote(column)} is ${formatType(type)}, which cannot hold ${quote(value)}`
  return fileError(file, `${problem}${why ? `: ${why}` : hint(value, type)}`, { line, column, value }, 'INVALID_VALUE')
}

function hint(value: string, type: DataType): string {
  const fits = (spelling: Spelling): boolean => cellParser(type, spelling)(value) !== undefined
  if (type.kind === 'binary') return '; binary values are written in base64'
  if (
    isNumeric(type) &&
    value.includes(',') &&
    (fits({ mark: '.', stated: false }) || fits({ mark: ',', stated: false }))
  ) {
    return `; set ${optionName('decimalMark')} to '.' or ',' to say what its comma means`
  }
  const orders = isTime(type) ? (['dmy', 'mdy', 'ymd'] as const).filter((order) => fits({ order, stated: true })) : []
  return orders.length > 0 ? `; set ${optionName('dateOrder')} to ${orders.join(' or ')}` : ''
}
