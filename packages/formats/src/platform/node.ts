import { open, stat } from 'node:fs/promises'
import { pipeline, Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { DeltaError, messageOf } from '@siltlake/core/internal'
import type { InputFile } from '../input.ts'

/** Holds no descriptor between reads, so there is nothing to close. */
export async function localFile(path: string): Promise<InputFile> {
  const fail = (cause: NodeJS.ErrnoException): never => {
    if (cause.code === 'ENOENT') throw new DeltaError('FILE_NOT_FOUND', `There is no file ${path}`, { path, cause })
    throw new DeltaError('STORAGE_FAILED', `Cannot read ${path}: ${messageOf(cause)}`, { path, cause })
  }
  const stats = await stat(path).catch(fail)
  if (!stats.isFile()) {
    const kind = stats.isDirectory() ? 'a folder; name the files in it' : 'not a regular file; save it to one first'
    throw new DeltaError('INVALID_ARGUMENT', `${path} is ${kind}`, { path })
  }
  return { name: path, size: stats.size, read: (start, end) => readRange(path, start, end).catch(fail) }
}

async function readRange(path: string, start: number, end: number): Promise<Uint8Array> {
  const handle = await open(path)
  try {
    const bytes = new Uint8Array(end - start)
    let filled = 0
    while (filled < bytes.length) {
      const { bytesRead } = await handle.read(bytes, filled, bytes.length - filled, start + filled)
      if (bytesRead === 0) break
      filled += bytesRead
    }
    return bytes.subarray(0, filled)
  } finally {
    await handle.close()
  }
}

export function gunzip(chunks: AsyncGenerator<Uint8Array>): AsyncIterable<Uint8Array> {
  // A failure reaches the reader through the returned stream.
  return pipeline(Readable.from(chunks, { highWaterMark: 1 }), createGunzip({ chunkSize: 2 ** 18 }), () => {})
}
