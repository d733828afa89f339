import {
  checkNames,
  DeltaError,
  type Field,
  field,
  findField,
  formatType,
  optionsOf,
  quote,
  structType,
  type StructType,
  throwIfAborted,
  type Warning,
} from '@siltlake/core/internal'
import { openArrow } from './arrow/read.ts'
import { findTable, openCsv } from './csv/read.ts'
import { detectFormat } from './detect.ts'
import { settle, unite } from './guess.ts'
import type { InputFile, Source } from './input.ts'
import { openJson } from './json/read.ts'
import type { InputFormat, OpenOptions } from './options.ts'
import { openParquetFile } from './parquet.ts'
import { type FileBatch, onlyKnown } from './rescue.ts'
import { encodingWarning } from './text/decode.ts'

export interface OpenedFile {
  readonly file: InputFile
  readonly format: InputFormat
  readonly source: Source
}

/** Smaller text files are read before the kernels for plain ones have loaded. */
const PLAIN_BYTES = 2 ** 16

/** Finds one file's format and columns. */
export async function openFile(file: InputFile, options: OpenOptions): Promise<OpenedFile> {
  const format = options.format ?? (await detectFormat(file, options.signal))
  try {
    const source = await openSource(file, format, options)
    checkNames(source.schema)
    return { file, format, source }
  } catch (error) {
    throw named(file, error)
  }
}

async function openSource(file: InputFile, format: InputFormat, options: OpenOptions): Promise<Source> {
  const { variantColumn, rescue, schema } = options
  if (variantColumn !== undefined) {
    const { jsonAsVariants, rowsAsVariants } = await import('./whole-records.ts')
    if (format === 'json' || format === 'jsonl')
      return withEncodingWarning(jsonAsVariants(file, variantColumn, options), file, options)
    const bare = { ...options, variantColumn: undefined, rescue: undefined, schema: undefined }
    return rowsAsVariants(await openSource(file, format, bare), variantColumn)
  }
  if (format !== 'parquet' && format !== 'arrow') return openText(file, format, options)
  const source = await (format === 'parquet' ? openParquetFile : openArrow)(file, options)
  return rescue === 'columns' ? { ...source, schema: onlyKnown(source.schema, schema) } : source
}

async function openText(file: InputFile, format: InputFormat, options: OpenOptions): Promise<Source> {
  const csv = format === 'csv' ? await findTable(file, options) : undefined
  const general = (part: InputFile): Promise<Source> =>
    csv ? openCsv({ ...csv, file: part }) : openJson(part, options)
  const plain =
    file.size >= PLAIN_BYTES && (await (await import('./plain/read.ts')).openPlain(file, csv, options, general))
  return plain || withEncodingWarning(await general(file), file, options)
}

async function withEncodingWarning(source: Source, file: InputFile, options: OpenOptions): Promise<Source> {
  const warning = await encodingWarning(file, options)
  return warning ? { ...source, warnings: new Map([...(source.warnings ?? []), ['', warning]]) } : source
}

/** A file's own columns, with the names and types that they have in `schema`. */
export async function* fileBatches(
  { file, source }: OpenedFile,
  schema: StructType,
  signal: AbortSignal | undefined,
): AsyncGenerator<FileBatch> {
  const byName = new Map(schema.fields.map((f) => [f.name.toLowerCase(), f]))
  const wanted = source.schema.fields.map((f) => byName.get(f.name.toLowerCase()) as Field)
  try {
    for await (const batch of source.batches(structType(wanted))) {
      throwIfAborted(signal)
      yield batch
    }
  } catch (error) {
    throw named(file, error)
  }
}

export function warningsOf(opened: readonly OpenedFile[]): Warning[] {
  // One for each column, however many files have the same fault.
  const byColumn = new Map(opened.flatMap(({ source }) => [...(source.warnings ?? [])]))
  // A failed export leaves such a file, and overwriting with it would empty a table.
  const empty = opened.filter(({ source }) => source.schema.fields.length === 0)
  return [
    ...empty.map(({ file }) => ({ code: 'EMPTY_FILE', message: `${file.name} holds no data` })),
    ...byColumn.values(),
  ]
}

export function uniteSchemas(opened: readonly OpenedFile[], target: StructType | undefined): StructType {
  const columns = new Map<string, { field: Field; file: InputFile; onlyCsv: boolean }>()
  for (const { file, format, source } of opened) {
    for (const next of source.schema.fields) {
      const key = next.name.toLowerCase()
      const known = columns.get(key)
      if (!known) {
        columns.set(key, { field: next, file, onlyCsv: format === 'csv' })
        continue
      }
      const { name, type } = known.field
      known.onlyCsv &&= format === 'csv'
      const fallback =
        (target && findField(target, name)?.type) ?? (known.onlyCsv ? ({ kind: 'string' } as const) : undefined)
      const united = unite(type, next.type) ?? fallback
      if (!united) {
        const both = `${formatType(type)} in ${known.file.name} but ${formatType(next.type)} in ${file.name}`
        throw new DeltaError('SCHEMA_MISMATCH', `The column ${quote(name)} is ${both}; declare its type in a schema`, {
          column: name,
          path: file.name,
        })
      }
      known.field = field(name, united)
    }
  }
  return settle(structType([...columns.values()].map((column) => column.field)))
}

function named(file: InputFile, error: unknown): unknown {
  if (!(error instanceof DeltaError) || error.path !== undefined || error.code === 'ABORTED') return error
  return new DeltaError(error.code, `${file.name}: ${error.message}`, {
    ...optionsOf(error),
    path: file.name,
    cause: error,
  })
}
