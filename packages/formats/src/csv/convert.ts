import {
  type Column,
  type DataType,
  DeltaError,
  type Field,
  fromScalars,
  isNested,
  isNumeric,
  type Scalar,
  type StructType,
} from '@siltlake/core/internal'
import type { InputFile } from '../input.ts'
import { JsonFault, parseWhole } from '../json/parser.ts'
import { jsonConverter, Misfit, variantOf } from '../json/scalars.ts'
import { type FileBatch, Rescued } from '../rescue.ts'
import { cellParser, type CellParser, misfit, type Spelling } from '../text/cells.ts'
import { QUOTED_EMPTY, type Rows } from './rows.ts'
import type { Verdict } from './survey.ts'

/** A column of the file, and where its cells are. */
export interface Placed extends Verdict {
  readonly name: string
  readonly position: number
  /** Its cells are only rescued. */
  readonly extra?: boolean
}

export function toBatch(
  file: InputFile,
  chunk: Rows,
  schema: StructType,
  placed: readonly Placed[],
  rescues: boolean,
): FileBatch {
  const rescued = rescues ? new Rescued() : undefined
  const kept = placed.filter(({ extra }) => !extra)
  const columns = schema.fields.map((f, at) => toColumn(file, chunk, f, kept[at], rescued))
  for (const { name, position } of placed.filter(({ extra }) => extra)) {
    chunk.rows.forEach(({ [position]: cell }, row) => {
      if (cell) rescued?.add(row, [name], JSON.stringify(cell === QUOTED_EMPTY ? '' : cell))
    })
  }
  const zeroLed = schema.fields.flatMap(({ name, type }, at) => {
    const { position } = kept[at]
    const row = isNumeric(type) ? chunk.rows.find((cells) => isZeroLed(cells[position] ?? '')) : undefined
    return row ? [[name, row[position]] as const] : []
  })
  return { schema, length: chunk.rows.length, columns, rescued, zeroLed }
}

function isZeroLed(cell: string): boolean {
  return cell[0] === '0' && /^\d{2,}$/.test(cell)
}

function toColumn(
  file: InputFile,
  chunk: Rows,
  { name, type }: Field,
  { position, spelling }: Placed,
  rescued: Rescued | undefined,
): Column {
  const { rows } = chunk
  const scalars = new Array<Scalar>(rows.length)
  const parse = parserFor(type, spelling)
  const empty = type.kind === 'string' || type.kind === 'binary' ? '' : null
  function refuse(row: number, cell: string): void {
    const explain = (): DeltaError => misfit(file, chunk.lineOf(rows[row]), name, cell, type)
    if (!rescued) throw explain()
    rescued.add(row, [name], JSON.stringify(cell), () => explain().message)
  }
  for (let at = 0; at < rows.length; at++) {
    const cell = rows[at][position] ?? ''
    const scalar = cell === '' ? null : cell === QUOTED_EMPTY ? empty : parse(cell)
    if (scalar === undefined && cell.trim() !== '') refuse(at, cell)
    scalars[at] = scalar ?? null
  }
  return fromScalars(type, scalars)
}

function variantOrUndefined(json: string): Scalar | undefined {
  try {
    return variantOf(json)
  } catch (error) {
    if (error instanceof DeltaError) return undefined
    throw error
  }
}

/** Parses text as any type. Nested values are JSON. */
export function parserFor(type: DataType, spelling: Spelling): CellParser {
  if (type.kind === 'string') return (text) => text
  if (type.kind === 'variant') return variantOrUndefined
  if (!isNested(type)) return cellParser(type, spelling)
  const convert = jsonConverter(type, { stated: false }, [])
  return (text) => {
    try {
      return convert(parseWhole(text))
    } catch (error) {
      if (error instanceof JsonFault || error instanceof Misfit) return undefined
      throw error
    }
  }
}
