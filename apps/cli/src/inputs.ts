import { randomUUID } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { type FileHandle, open, stat, unlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { addAbortSignal, type Readable } from 'node:stream'
import { DeltaError, messageOf, type StructType, throwIfAborted } from '@siltlake/core/internal'
import { type FileData, type InputFile, readFiles, type ReadFilesOptions } from '@siltlake/formats'
import { displayPlace, fileNotFound, isUrl, resolveLocation } from '@siltlake/storage/internal'
import { type Command, Option } from 'commander'
import type { Context } from './context.ts'
import { FILE_FORMATS, wholeNumber } from './flags.ts'
import { UsageError } from './output/messages.ts'

export interface InputFlags extends Omit<ReadFilesOptions, 'format' | 'schema' | 'signal' | 'onProgress'> {
  readonly inputFormat?: ReadFilesOptions['format']
}

export function addInputFlags(command: Command): Command {
  return command
    .optionsGroup('Options for files that can be read in more than one way:')
    .addOption(new Option('--input-format <format>', "the files' format").choices(FILE_FORMATS))
    .option('--delimiter <character>', 'the character between CSV cells; \\t is a tab', (text) =>
      text === '\\t' ? '\t' : text,
    )
    .option('--encoding <label>', 'the text encoding, such as windows-1251 or shift_jis')
    .addOption(new Option('--decimal-mark <mark>', 'what comes before a fraction').choices(['.', ',']))
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2024').choices(['dmy', 'mdy', 'ymd']))
    .option('--header-line <number>', 'the CSV line that holds the column names, from 1', wholeNumber)
    .option('--no-header', "the CSV files have no column names; their columns are the table's, in order")
    .option('--keep-blank-rows', 'read empty CSV lines as rows of nulls')
}

export function readOptionsOf(flags: InputFlags): Omit<ReadFilesOptions, 'schema'> {
  const { inputFormat: format, delimiter, encoding, decimalMark, dateOrder, headerLine, header, keepBlankRows } = flags
  return { format, delimiter, encoding, decimalMark, dateOrder, headerLine, header, keepBlankRows }
}

/** Gives `use` the rows of the files. Text is parsed to the types of `schema` where that has the column. */
export async function withInputs<Result>(
  context: Context,
  paths: readonly string[],
  flags: InputFlags,
  schema: StructType | undefined,
  use: (data: FileData) => Promise<Result>,
): Promise<Result> {
  if (paths.indexOf('-') !== paths.lastIndexOf('-')) throw new UsageError('Standard input (-) can be read only once')
  const options = { ...readOptionsOf(flags), schema }
  const spools: FileHandle[] = []
  try {
    const files: (InputFile | string)[] = []
    for (const path of paths) {
      if (path === '-') files.push(await spool(context, 'standard input', () => process.stdin, spools))
      else if (isUrl(path)) files.push(await storedFile(context, path))
      else if (await isPipe(path)) files.push(await spool(context, path, () => createReadStream(path), spools))
      else files.push(path)
    }
    const data = await readFiles(files, { ...options, ...context.operation })
    context.terminal.warn(data.warnings)
    return await use(data)
  } finally {
    await Promise.all(spools.map((handle) => handle.close()))
  }
}

async function storedFile({ terminal }: Context, url: string): Promise<InputFile> {
  const place = resolveLocation(url)
  const [{ store, path }, name] = [place, displayPlace(place)]
  const info = await store.stat(path, { signal: terminal.signal })
  if (!info) throw fileNotFound(name)
  return { name, size: info.size, read: (start, end, signal) => store.read(path, { start, end, signal }) }
}

/** Such as a shell's `<(…)`. Whatever else is wrong with a path is for the file reader to say. */
async function isPipe(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined)
  return stats?.isFIFO() ?? false
}

/** Types are judged on every row before any is written, so a stream has to be kept to be read twice. */
async function spool(context: Context, name: string, source: () => Readable, spools: FileHandle[]): Promise<InputFile> {
  const { signal, onProgress } = context.terminal
  const path = join(tmpdir(), `silt-${randomUUID()}`)
  try {
    const handle = await open(path, 'wx+', 0o600)
    spools.push(handle)
    // With no name, the file goes when the process does, however that ends.
    await unlink(path)
    let size = 0
    for await (const chunk of addAbortSignal(signal, source()) as AsyncIterable<Uint8Array>) {
      await handle.appendFile(chunk)
      size += chunk.length
      onProgress?.({ phase: 'receive', unit: 'bytes', done: size })
    }
    return {
      name,
      size,
      async read(start, end) {
        const { buffer, bytesRead } = await handle.read(new Uint8Array(end - start), 0, end - start, start)
        return buffer.subarray(0, bytesRead)
      },
    }
  } catch (cause) {
    throwIfAborted(signal)
    const message = `Cannot copy ${name} to a temporary file in ${tmpdir()}: ${messageOf(cause)}`
    throw new DeltaError('STORAGE_FAILED', message, { path: name, cause })
  }
}
