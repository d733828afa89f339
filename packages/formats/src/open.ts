import { localFile } from '#platform'
import {
  type Batch,
  batchBytes,
  concatBatches,
  DeltaError,
  nullColumn,
  type StructType,
  throwIfAborted,
  type Warning,
} from '@siltlake/core/internal'
import { type InputFile, markUnshared } from './input.ts'
import { fileBatches, type OpenedFile, openFile, uniteSchemas, warningsOf } from './open-file.ts'
import { checkReadOptions, type ReadFilesOptions } from './options.ts'

export interface OpenedFiles {
  readonly schema: StructType
  readonly warnings: readonly Warning[]
  /** Reads the files anew, in order. */
  batches(): AsyncGenerator<Batch>
}

const BATCH_ROWS = 2 ** 16
const BATCH_BYTES = 2 * 2 ** 20

/** Finds the one schema that holds all the files, which for text means reading them once. */
export async function openFiles(
  inputs: readonly (InputFile | string)[],
  options: ReadFilesOptions = {},
): Promise<OpenedFiles> {
  checkReadOptions(options)
  const files = await resolveFiles(inputs)
  const meter = progressMeter(files, options)
  const opened: OpenedFile[] = []
  for (const file of meter.files) {
    throwIfAborted(options.signal)
    opened.push(await openFile(file, options))
    meter.finish(file)
  }
  const schema = uniteSchemas(opened, options.schema)

  async function* read(): AsyncGenerator<Batch> {
    meter.start('read')
    for (const each of opened) {
      const own = new Map(each.source.schema.fields.map(({ name }, at) => [name.toLowerCase(), at]))
      const positions = schema.fields.map(({ name }) => own.get(name.toLowerCase()) ?? -1)
      for await (const { length, columns } of fileBatches(each, schema, options.signal)) {
        yield {
          schema,
          length,
          columns: positions.map((at, index) => columns[at] ?? nullColumn(schema.fields[index].type, length)),
        }
      }
      meter.finish(each.file)
    }
  }
  return { schema, warnings: warningsOf(opened), batches: () => coalesce(read()) }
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
  for (const input of inputs) files.push(typeof input === 'string' ? unsharing(await localFile(input)) : input)
  return files
}

function unsharing(file: InputFile): InputFile {
  return { ...file, read: (start, end, signal) => file.read(start, end, signal).then(markUnshared) }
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

/** Text is converted in small pieces, and each batch has a cost for whoever takes it. Only like batches are joined. */
export async function* coalesce(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
  let held: Batch[] = []
  let [rows, bytes] = [0, 0]
  for await (const batch of batches) {
    const size = batchBytes(batch)
    const full = rows + batch.length > BATCH_ROWS || bytes + size > BATCH_BYTES
    if (held.length > 0 && (full || held[0].schema !== batch.schema)) {
      yield concatBatches(held)
      ;[held, rows, bytes] = [[], 0, 0]
    }
    if (batch.length > 0) held.push(batch)
    rows += batch.length
    bytes += size
  }
  if (held.length > 0) yield concatBatches(held)
}
