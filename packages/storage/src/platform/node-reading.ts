import { closeSync, openSync, readSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { tryBlocking } from './node-blocking.ts'

/** Up to here, queueing the three calls of a read costs more than making them. */
const SMALL_READ = 2 ** 17
/** A longer range is checked against the file's size before memory is taken for it. */
const TRUSTED_RANGE = 2 ** 26
const LARGEST_READ = 2 ** 30

/** The bytes of a range, or as many of them as there are, in a buffer of their own. */
export async function readRange(file: string, start: number, end = Infinity): Promise<Uint8Array> {
  const small = end - start <= SMALL_READ ? await tryBlocking(() => readAtOnce(file, start, end)) : undefined
  if (small) return small
  // Buffers that are taken in one burst set off one garbage collection, and not one for every few of them.
  const early = end - start <= TRUSTED_RANGE ? allocate(end - start) : undefined
  const handle = await open(file, 'r')
  try {
    const bytes = early ?? allocate(Math.min(end, (await handle.stat()).size) - start)
    for (let done = 0; done < bytes.length;) {
      const { bytesRead } = await handle.read(bytes, done, Math.min(bytes.length - done, LARGEST_READ), start + done)
      if (bytesRead === 0) return bytes.slice(0, done)
      done += bytesRead
    }
    return bytes
  } finally {
    await handle.close()
  }
}

/** Undefined unless one call gives the whole range. */
function readAtOnce(file: string, start: number, end: number): Uint8Array | undefined {
  const descriptor = openSync(file, 'r')
  try {
    const bytes = allocate(end - start)
    return readSync(descriptor, bytes, 0, bytes.length, start) === bytes.length ? bytes : undefined
  } finally {
    closeSync(descriptor)
  }
}

function allocate(size: number): Uint8Array {
  return new Uint8Array(Buffer.allocUnsafeSlow(Math.max(0, size)).buffer)
}
