import {
  allocateValues,
  bitmapBytes,
  bytesOf,
  type Column,
  type DataType,
  decodeUtf8,
  fromScalars,
  isNumeric,
  layoutOf,
  makeColumn,
  nullColumn,
  type Scalar,
  type Values,
} from '@siltlake/core/internal'
import { parserFor } from '../csv/convert.ts'
import type { Arena } from '../kernels/kernels.ts'
import { isTime } from '../text/cells.ts'
import { NumberRange } from '../text/numbers.ts'

export interface PlainColumn {
  readonly name: string
  /** `void` for a column that has shown no value, and must show none. */
  readonly type: DataType
  /** Whether the type comes from the file's first rows, so that later ones must not call for another. */
  readonly inferred: boolean
}

/** One column's cells in the kernels' memory, and blocks that every column uses in turn. */
export interface Cells {
  readonly arena: Arena
  readonly first: number
  readonly stride: number
  readonly rows: number
  readonly isJson: boolean
  /** Whether a point in a number is sure to be the decimal mark. */
  readonly points: boolean
  /** Room for the whole text, or for 16 bytes a row. */
  readonly out: number
  /** Room for 4 bytes a row, and 4 more. */
  readonly list: number
}

export interface Converted {
  readonly column: Column
  readonly range?: NumberRange
}

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d{1,3})?$/
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:/

/** Undefined when a cell is not plain. */
export function convertColumn(cells: Cells, wanted: PlainColumn): Converted | undefined {
  const { arena, first, stride, rows, isJson, out, list } = cells
  const { kernels } = arena
  const { type } = wanted
  const isText = layoutOf(type) === 'bytes'
  const quoted = isJson ? Number(isText || isTime(type)) : -1
  const count = kernels.toValidity(first, stride, rows, out, quoted, Number(isText || isJson))
  if (count === 0) return { column: nullColumn(type, rows) }
  if (count < 0 || type.kind === 'void') return undefined
  const validity = count === rows ? null : arena.copy(out, bitmapBytes(rows))
  if (type.kind === 'string') {
    const values = arena.copy(out, kernels.toStrings(first, stride, rows, out, list))
    return { column: makeColumn(type, rows, { validity, values, offsets: arena.words(list, rows + 1).slice() }) }
  }
  if (type.kind === 'boolean') {
    if (!kernels.toBooleans(first, stride, rows, out)) return undefined
    return { column: makeColumn(type, rows, { validity, values: arena.copy(out, bitmapBytes(rows)) }) }
  }
  if (layoutOf(type) !== 'fixed' || type.kind === 'float') {
    const column = convertRows(
      cells,
      wanted,
      Array.from({ length: rows }, (_, row) => row),
    )
    return column && { column }
  }
  const range = wanted.inferred && isNumeric(type) ? new NumberRange() : undefined
  const values = fixedValues(cells, wanted, range)
  return values && { column: makeColumn(type, rows, { validity, values }), range }
}

function fixedValues(cells: Cells, wanted: PlainColumn, range: NumberRange | undefined): Values | undefined {
  const { arena, first, stride, rows, points, out, list } = cells
  const { kernels } = arena
  const { type } = wanted
  const values = allocateValues(type, rows)
  const width = values.byteLength / rows
  const { precision = 0, scale = 0 } = type.kind === 'decimal' ? type : {}
  const oddCount = isTime(type)
    ? kernels.toTimes(first, stride, rows, out, list, width)
    : kernels.toNumbers(first, stride, rows, out, list, type.kind === 'double' ? 0 : width, precision, scale)
  if (!points && isNumeric(type) && kernels.mostScale() > 0) return undefined
  const bytes = bytesOf(values)
  bytes.set(arena.bytes.subarray(out, out + bytes.length))
  if (range) measure(range, arena, values)
  const oddRows = [...arena.words(list, oddCount)]
  const odd = convertRows(cells, wanted, oddRows, range)
  if (!odd) return undefined
  const patches = bytesOf(odd.values)
  oddRows.forEach((row, at) => bytes.set(patches.subarray(at * width, (at + 1) * width), row * width))
  return values
}

function measure(range: NumberRange, { kernels }: Arena, values: Values): void {
  range.wholeDigits = kernels.mostWholeDigits()
  range.scale = kernels.mostScale()
  range.fitsLong = range.scale === 0
  const isSafe = (value: bigint): boolean => Number.isSafeInteger(Number(value))
  range.fitsDouble = range.wholeDigits <= 15 || (values instanceof BigInt64Array && values.every(isSafe))
}

/** The cells that the kernels leave, such as long fractions, times with an offset and nested values. */
function convertRows(
  cells: Cells,
  wanted: PlainColumn,
  rows: readonly number[],
  range?: NumberRange,
): Column | undefined {
  const { arena, first, stride, points } = cells
  const { type } = wanted
  const parse = parserFor(type, { mark: '.', stated: false })
  const isPlain = (text: string): boolean => {
    if (isNumeric(type)) return NUMBER.test(text) && (points || !text.includes('.'))
    return !isTime(type) || (type.kind !== 'date' && ISO_TIME.test(text))
  }
  const words = arena.words(0, arena.bytes.length / 4)
  const scalars: Scalar[] = []
  for (const row of rows) {
    const at = (first + row * stride) / 4
    const text = words[at] === 0 ? null : decodeUtf8(arena.bytes.subarray(words[at], words[at + 1]))
    const scalar = text === null ? null : isPlain(text) ? parse(text) : undefined
    if (scalar === undefined) return undefined
    if (text !== null) range?.add(text)
    scalars.push(scalar)
  }
  return fromScalars(type, scalars)
}
