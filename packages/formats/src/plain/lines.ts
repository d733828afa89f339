import { mapOrdered, poolSize, runTask, type Task } from '@siltlake/compute/internal'
import { type InputFile, isUnshared, readChunks, startsWith } from '../input.ts'

const NEWLINE = 10
const LINE_END = Uint8Array.of(NEWLINE)
const PIECE_BYTES = 2 * 2 ** 20
/** Text with no line end in this many bytes is not made of lines. */
const MOST_PIECE_BYTES = 4 * PIECE_BYTES

/** A smaller file is parsed before a worker could start. */
const WORKER_BYTES = 2 ** 20

/** Runs a task on each piece of a file's lines from `start`, in order. A line that is too long gives undefined. */
export function mapPieces<Input, Output>(
  file: InputFile,
  start: number,
  task: Task<Input, Output>,
  inputOf: (parts: readonly Uint8Array[]) => Input,
  signal: AbortSignal | undefined,
): AsyncGenerator<Output | undefined> {
  const inline = file.size < WORKER_BYTES
  const parse = async (parts: Uint8Array[] | undefined): Promise<Output | undefined> =>
    parts && runTask(task, inputOf(parts), { inline, move: parts.filter(isUnshared), signal })
  return mapOrdered(readPieces(file, start, signal), parse, { concurrency: inline ? 1 : poolSize() + 1 })
}

/**
 * A file's bytes from `start`, in pieces that each end a line and that are each given in parts, to save a copy. An
 * undefined piece is a line that is too long.
 */
async function* readPieces(
  file: InputFile,
  start: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<Uint8Array[] | undefined> {
  let parts: Uint8Array[] = []
  let [size, skip] = [0, start]
  for await (const whole of readChunks(file, signal)) {
    const chunk = whole.subarray(Math.min(skip, whole.length))
    skip -= whole.length - chunk.length
    size += chunk.length
    if (size > MOST_PIECE_BYTES) return yield undefined
    const end = size >= PIECE_BYTES * 0.9 ? chunk.lastIndexOf(NEWLINE) + 1 : 0
    if (end > 0) {
      // The rest is copied first, as the chunk may leave this thread.
      const rest = new Uint8Array(chunk.subarray(end))
      yield [...parts, chunk.subarray(0, end)]
      ;[parts, size] = [[rest], rest.length]
    } else parts.push(chunk)
  }
  if (size > 0) yield [...parts, LINE_END]
}

/** The whole lines among a file's first bytes, and where those after the first `skipped` start. */
export async function readFirstLines(
  file: InputFile,
  length: number,
  skipped: number,
  signal: AbortSignal | undefined,
): Promise<{ bytes: Uint8Array; start: number } | undefined> {
  for await (const chunk of readChunks(file, signal)) {
    const bytes = chunk.subarray(0, chunk.lastIndexOf(NEWLINE, length) + 1)
    let start = startsWith(bytes, '\xef\xbb\xbf') ? 3 : 0
    for (let line = 0; line < skipped && start < bytes.length; line++) start = bytes.indexOf(NEWLINE, start) + 1
    return start < bytes.length ? { bytes, start } : undefined
  }
  return undefined
}
