import { localFile } from '#platform'
import {
  type Batch,
  batchBytes,
  checkNames,
  concatBatches,
  DeltaError,
  type Field,
  field,
  findField,
  formatType,
  nullColumn,
  optionsOf,
  quote,
  structType,
  type StructType,
  throwIfAborted,
  type Warning,
} from '@siltlake/core/internal'
import { openArrow } from './arrow/read.ts'
import { openCsv } from './csv/read.ts'
import { detectFormat } from './detect.ts'
import { settle, unite } from './guess.ts'
import type { InputFile, Source } from './input.ts'
import { openJson } from './json/read.ts'
import { checkReadOptions, type InputFormat, type ReadFilesOptions } from './options.ts'
import { openParquetFile } from './parquet.ts'

export interface OpenedFiles {
  readonly schema: StructType
  readonly warnings: readonly Warning[]
  /** Reads the files anew, in order. */
  batches(): AsyncGenerator<Batch>
}

interface Opened {
  readonly file: InputFile
  readonly format: InputFormat
  readonly source: Source
}

const OPENERS = { csv: openCsv, json: openJson, jsonl: openJson, parquet: openParquetFile, arrow: openArrow }

const BATCH_ROWS = 2 ** 16
const BATCH_BYTES = 8 * 2 ** 20

/** Finds the one schema that holds all the files, which for text means reading them once. */
export async function openFiles(
  inputs: readonly (InputFile | string)[],
  options: ReadFilesOptions = {},
): Promise<OpenedFiles> {
  checkReadOptions(options)
  const files = await resolveFiles(inputs)
  const meter = progressMeter(files, options)
  const opened: Opened[] = []
  for (const file of meter.files) {
    throwIfAborted(options.signal)
    const format = options.format ?? (await detectFormat(file, options.signal))
    const source = await naming(file, async () => {
      const found = await OPENERS[format](file, options)
      checkNames(found.schema)
      return found
    })
    opened.push({ file, format, source })
    meter.finish(file)
  }
  const schema = uniteSchemas(opened, options.schema)

  async function* read(): AsyncGenerator<Batch> {
    meter.start('read')
    const byName = new Map(schema.fields.map((f) => [f.name.toLowerCase(), f]))
    for (const { file, source } of opened) {
      const wanted = source.schema.fields.map((f) => byName.get(f.name.toLowerCase()) as Field)
      const positions = schema.fields.map((f) => wanted.indexOf(f))
      try {
        for await (const { length, columns } of source.batches(structType(wanted))) {
          throwIfAborted(options.signal)
          yield {
            schema,
            length,
            columns: positions.map((at, index) => columns[at] ?? nullColumn(schema.fields[index].type, length)),
          }
        }
      } catch (error) {
        throw named(file, error)
      }
      meter.finish(file)
    }
  }
  return { schema, warnings: warningsOf(opened), batches: () => coalesce(read()) }
}

function warningsOf(opened: readonly Opened[]): Warning[] {
  // One for each column, however many files have the same fault.
  const byColumn = new Map(opened.flatMap(({ source }) => [...(source.warnings ?? [])]))
  // A failed export leaves such a file, and overwriting with it would empty a table.
  const empty = opened.filter(({ source }) => source.schema.fields.length === 0)
  return [
    ...empty.map(({ file }) => ({ code: 'EMPTY_FILE', message: `${file.name} holds no data` })),
    ...byColumn.values(),
  ]
}

async function resolveFiles(inputs: readonly (InputFile | string)[]): Promise<InputFile[]> {
  const isFile = (input: InputFile | string): boolean =>
    typeof input === 'string' ||
    (typeof input?.read === 'function' && typeof input.name === 'string' && Number.isSafeInteger(input.size))
  if (!Array.isArray(inputs) || inputs.length === 0 || !inputs.every(isFile)) {
    throw new DeltaError(
      'INVALID_ARGUMENT',
      'Give an array of one or more files, each a path or an object with name, size and read',
    )
  }
  const files: InputFile[] = []
  for (const input of inputs) files.push(typeof input === 'string' ? await localFile(input) : input)
  return files
}

function named(file: InputFile, error: unknown): unknown {
  if (!(error instanceof DeltaError) || error.path !== undefined || error.code === 'ABORTED') return error
  return new DeltaError(error.code, `${file.name}: ${error.message}`, {
    ...optionsOf(error),
    path: file.name,
    cause: error,
  })
}

function naming<T>(file: InputFile, step: () => Promise<T>): Promise<T> {
  return step().catch((error: unknown) => Promise.reject(named(file, error)))
}

function uniteSchemas(opened: readonly Opened[], target: StructType | undefined): StructType {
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

interface Meter {
  /** The same files, which report their reads. */
  readonly files: readonly InputFile[]
  start(phase: string): void
  finish(file: InputFile): void
}

/** A file's start is read several times and its footer first, so only reads that carry on from the last one count. */
function progressMeter(originals: readonly InputFile[], { onProgress }: ReadFilesOptions): Meter {
  const total = originals.reduce((sum, file) => sum + file.size, 0)
  let [phase, finished, reached] = ['inspect', 0, 0]
  const report = (): void => onProgress?.({ phase, unit: 'bytes', done: Math.min(total, finished + reached), total })
  const files = originals.map((file): InputFile => ({
    name: file.name,
    size: file.size,
    async read(start, end, signal) {
      const bytes = await file.read(start, end, signal)
      if (end > reached && (end < file.size || start <= reached)) {
        reached = end
        report()
      }
      return bytes
    },
  }))
  return {
    files,
    start: (next) => void ([phase, finished, reached] = [next, 0, 0]),
    finish(file) {
      finished += file.size
      reached = 0
      report()
    },
  }
}

/** Text is converted in small pieces, and each batch has a cost for whoever takes it. */
async function* coalesce(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
  let held: Batch[] = []
  let [rows, bytes] = [0, 0]
  for await (const batch of batches) {
    const size = batchBytes(batch)
    if (held.length > 0 && (rows + batch.length > BATCH_ROWS || bytes + size > BATCH_BYTES)) {
      yield concatBatches(held)
      ;[held, rows, bytes] = [[], 0, 0]
    }
    if (batch.length > 0) held.push(batch)
    rows += batch.length
    bytes += size
  }
  if (held.length > 0) yield concatBatches(held)
}
