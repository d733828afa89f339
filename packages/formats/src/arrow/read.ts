import { type Batch, batchFromArrow, schemaFromArrow, type StructType } from '@siltlake/core/internal'
import type { RecordBatch, Schema } from 'apache-arrow'
import { asCorrupt, type InputFile, readChunks, readHead, type Source, startsWith } from '../input.ts'
import type { OpenOptions } from '../options.ts'
import { fitBatch } from '../rescue.ts'
import { checkedStream, checkFile, FILE_MAGIC } from './framing.ts'
import { decodeLz4Frame } from './lz4-frame.ts'

interface Reader extends AsyncIterable<RecordBatch> {
  readonly schema: Schema
  cancel(): unknown
}

export async function openArrow(file: InputFile, { signal, rescue }: OpenOptions): Promise<Source> {
  const schema = await readSchema(file, signal)
  return {
    schema,
    async *batches(wanted): AsyncGenerator<Batch> {
      try {
        for await (const batch of await openReader(file, signal))
          yield fitBatch(batchFromArrow(batch, schema), wanted, rescue)
      } catch (error) {
        throw asCorrupt(error, file, 'Arrow')
      }
    },
  }
}

async function readSchema(file: InputFile, signal: AbortSignal | undefined): Promise<StructType> {
  try {
    const reader = await openReader(file, signal)
    const { schema } = reader
    await reader.cancel()
    return schemaFromArrow(schema)
  } catch (error) {
    throw asCorrupt(error, file, 'Arrow')
  }
}

async function openReader(file: InputFile, signal: AbortSignal | undefined): Promise<Reader> {
  const [{ compressionRegistry, CompressionType, RecordBatchReader }, { decompress }] = await Promise.all([
    import('apache-arrow'),
    import('fzstd'),
  ])
  // The registry is the whole process's, so a codec of the application's stays.
  const codecs = [
    [CompressionType.ZSTD, (bytes: Uint8Array) => aligned(decompress(bytes))],
    [CompressionType.LZ4_FRAME, decodeLz4Frame],
  ] as const
  for (const [type, decode] of codecs)
    if (!compressionRegistry.get(type)?.decode)
      compressionRegistry.set(type, { ...compressionRegistry.get(type), decode })

  const head = await readHead(file, signal)
  if (!startsWith(head, FILE_MAGIC) && !startsWith(head, '\xff\xff\xff\xff'))
    throw new Error('it starts with neither a file header nor a message')
  const seekable = startsWith(await file.read(0, Math.min(file.size, FILE_MAGIC.length), signal), FILE_MAGIC)
  if (seekable) await checkFile(file, signal)
  const source = seekable
    ? asFileHandle(file, signal)
    : checkedStream(readChunks(file, signal), startsWith(head, FILE_MAGIC))
  const reader = await (await RecordBatchReader.from(source as AsyncIterable<Uint8Array>)).open()
  if (!reader.schema) throw new Error('it has no schema')
  return reader
}

/** Typed arrays need it, and a stored zstd block comes back as a view of the input. */
function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes)
}

/** Arrow reads a file by ranges only from what looks like one of Node's file handles. */
function asFileHandle(file: InputFile, signal: AbortSignal | undefined): object {
  return {
    fd: 0,
    stat: () => Promise.resolve({ size: file.size }),
    close: () => Promise.resolve(),
    async read(buffer: Uint8Array, offset: number, length: number, position: number) {
      if (!(position >= 0 && length > 0 && position + length <= file.size))
        throw new Error('a block lies outside the file')
      const bytes = await file.read(position, position + length, signal)
      if (bytes.length !== length) throw new Error('its size changed while it was being read')
      buffer.set(bytes, offset)
      return { bytesRead: length, buffer }
    },
  }
}
