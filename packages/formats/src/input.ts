import { gunzip } from '#platform'
import {
  concatBytes,
  DeltaError,
  type ErrorCode,
  type ErrorFacts,
  messageOf,
  type StructType,
  throwIfAborted,
  type Warning,
} from '@siltlake/core/internal'
import type { FileBatch } from './rescue.ts'

/** A file that can be read at any position, more than once. */
export interface InputFile {
  /** Shown in messages. Its extension helps to tell the format. */
  readonly name: string
  readonly size: number
  /** The bytes from `start` up to but not including `end`. */
  read(start: number, end: number, signal?: AbortSignal): Promise<Uint8Array>
}

/** One opened file of any format. */
export interface Source {
  /** Its columns; those of a text file may be `Guess`es. */
  readonly schema: StructType
  /** Doubts about its columns, by their names in lower case. */
  readonly warnings?: ReadonlyMap<string, Warning>
  /** Its rows as `wanted`, which has the file's own columns in order, with the types that all files agree on. */
  batches(wanted: StructType): AsyncIterable<FileBatch>
  /** Lets go of any rows that opening has kept. */
  release?(): void
}

/** The most characters in one CSV row or JSON record. */
export const MAX_RECORD_LENGTH = 32 * 2 ** 20

/** The most columns in a text file, and the most keys that the objects of one JSON field have between them. */
export const MAX_COLUMNS = 10_000

export const READ_BYTES = 2 ** 20

const unshared = new WeakSet<ArrayBufferLike>()

/** Notes that a read's buffer is the reader's alone, so that it can move to a worker in place of a copy. */
export function markUnshared(bytes: Uint8Array): Uint8Array {
  unshared.add(bytes.buffer)
  return bytes
}

export function isUnshared(bytes: Uint8Array): boolean {
  return unshared.has(bytes.buffer)
}

export function startsWith(bytes: Uint8Array, magic: string): boolean {
  return String.fromCharCode(...bytes.subarray(0, magic.length)) === magic
}

/** A file's bytes from the start, unzipped if it is gzip. */
export async function* readChunks(file: InputFile, signal: AbortSignal | undefined): AsyncGenerator<Uint8Array> {
  const zipped = file.size >= 2 && startsWith(await file.read(0, 2, signal), '\x1f\x8b')
  if (!zipped) return yield* rawChunks(file, signal)
  try {
    for await (const chunk of gunzip(rawChunks(file, signal))) {
      throwIfAborted(signal)
      yield chunk
    }
  } catch (error) {
    throw asCorrupt(error, file, 'gzip')
  }
}

async function* rawChunks(file: InputFile, signal: AbortSignal | undefined): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.size; at += READ_BYTES) {
    throwIfAborted(signal)
    const end = Math.min(file.size, at + READ_BYTES)
    const chunk = await file.read(at, end, signal)
    if (chunk.length !== end - at) throw fileError(file, 'its size changed while it was being read')
    yield chunk
  }
}

/** The first bytes of a file, unzipped: enough to tell its format and encoding. */
export async function readHead(file: InputFile, signal: AbortSignal | undefined): Promise<Uint8Array> {
  let head: Uint8Array = new Uint8Array(0)
  for await (const chunk of readChunks(file, signal)) {
    head = concatBytes([head, chunk.subarray(0, 4096)])
    if (head.length >= 4096) break
  }
  return head
}

export function fileError(
  file: InputFile,
  problem: string,
  facts: ErrorFacts = {},
  code: ErrorCode = 'INVALID_INPUT',
): DeltaError {
  const place = facts.line === undefined ? file.name : `${file.name}, line ${facts.line}`
  return new DeltaError(code, `${place}: ${problem}`, { ...facts, path: file.name })
}

/** Names the file in a failure of a decoder that is not Siltlake's. */
export function asCorrupt(error: unknown, file: InputFile, format: string): DeltaError {
  if (error instanceof DeltaError) return error
  const message = `${file.name} is not valid ${format}, or is cut off: ${messageOf(error)}`
  return new DeltaError('CORRUPT_FILE', message, { path: file.name, cause: error })
}
