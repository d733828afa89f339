import { DeltaError, findField, isNested, type StructType } from '@siltlake/core/internal'
import type { CsvFile } from '../csv/read.ts'
import { rowParser } from '../csv/rows.ts'
import { type Guess, settle } from '../guess.ts'
import type { InputFile, Source } from '../input.ts'
import type { OpenOptions } from '../options.ts'
import type { PlainColumn } from './columns.ts'
import { readFirstLines } from './lines.ts'
import type { Plan } from './parse-task.ts'

/** Opens a file, or the start of it, with the parsers that take every form. */
export type GeneralOpener = (file: InputFile) => Promise<Source>

export interface FilePlan extends Plan {
  /** Where the rows start. */
  readonly start: number
  /** What the general parser makes of the first rows. */
  readonly sample: Source
}

const SAMPLE_BYTES = 2 ** 16
/** With declared types, the first rows only have to show the names. */
const DECLARED_SAMPLE_BYTES = 2 ** 13

/** How the rest of a file would be read if it is like its first rows. Undefined where those are not plain. */
export async function planFile(
  file: InputFile,
  csv: CsvFile | undefined,
  options: OpenOptions,
  general: GeneralOpener,
): Promise<FilePlan | undefined> {
  const { schema, encoding, decimalMark, dateOrder, signal } = options
  if ((encoding !== undefined && !/^utf-?8$/i.test(encoding)) || (csv && !isPlainCsv(csv))) return undefined
  const declared = csv ? csv.headings.every((heading) => heading.declared) : schema !== undefined
  const head = await readFirstLines(file, declared ? DECLARED_SAMPLE_BYTES : SAMPLE_BYTES, csv?.headerLine ?? 0, signal)
  if (!head) return undefined
  const { bytes, start } = head
  const read: InputFile['read'] = (from, to) => Promise.resolve(bytes.subarray(from, to))
  const sample = await general({ name: file.name, size: bytes.length, read }).catch((error: unknown) => {
    if (error instanceof DeltaError) return undefined
    throw error
  })
  const columns = sample && columnsOf(sample.schema, schema, csv !== undefined)
  if (!sample || !columns?.length) return undefined
  // Strings inside nested values follow the stated spellings, which the workers do not know.
  if (!csv && (decimalMark ?? dateOrder) && columns.some(({ type }) => isNested(type))) return undefined
  if (!csv) return { columns, start, sample, points: true }
  const firstName = await firstCell(csv, bytes.subarray(0, start))
  if (firstName === undefined || columns.length !== csv.headings.length) return undefined
  const points = decimalMark === undefined ? csv.delimiter !== ';' : decimalMark === '.'
  return { columns, start, sample, points, csv: { delimiter: csv.delimiter.charCodeAt(0), firstName } }
}

function isPlainCsv({ delimiter, spaced, headings, options }: CsvFile): boolean {
  return (
    delimiter < '\x80' &&
    options.header !== false &&
    !spaced &&
    !options.keepBlankRows &&
    !headings.some(({ unnamed }) => unnamed)
  )
}

function columnsOf(sampled: StructType, target: StructType | undefined, isCsv: boolean): PlainColumn[] | undefined {
  const columns = sampled.fields.map(({ name, type }): PlainColumn => {
    const declared = target && findField(target, name)
    if (declared) return { name, type: settle(declared.type), inferred: false }
    return { name, type: (type as Guess).allNull ? { kind: 'void' } : settle(type), inferred: true }
  })
  // Later rows could add to an inferred struct, or to a decimal's scale, and turn text such as NaN into numbers.
  const isOpen = ({ type, inferred }: PlainColumn, at: number): boolean =>
    inferred && (isNested(type) || type.kind === 'decimal' || (sampled.fields[at].type as Guess).open === true)
  if (columns.some(isOpen)) return undefined
  const later = isCsv ? [] : (target?.fields.filter(({ name }) => !findField(sampled, name)) ?? [])
  return [...columns, ...later.map(({ name, type }) => ({ name, type: settle(type), inferred: false }))]
}

/** Undefined unless the header is the last line of these bytes, and all of them are UTF-8 with plain line ends. */
async function firstCell(csv: CsvFile, bytes: Uint8Array): Promise<string | undefined> {
  const text = new TextDecoder().decode(bytes)
  if (/\r(?!\n)|[\0\ufffd]/.test(text)) return undefined
  const { rows, fault } = (await rowParser(csv))(text.split('\n')[csv.headerLine - 1], true)
  return fault ? undefined : rows[0]?.[0]
}
