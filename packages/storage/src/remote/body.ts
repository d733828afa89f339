import { concatBytes, freeBytes } from '@siltlake/core/internal'
import type { Attempt, Download, ObjectInfo } from './driver.ts'
import { Fault } from './fault.ts'

/** The answer to a GET, with its headers as the client gives them. */
export interface Reply extends Pick<ObjectInfo, 'tag' | 'modifiedAt'> {
  readonly chunks: AsyncIterable<Uint8Array>
  readonly contentLength: number | undefined
  readonly contentRange: string | null | undefined
}

interface NodeStream {
  readonly destroyed: boolean
  on(event: string, listener: (value: never) => void): this
  listenerCount(event: string): number
  destroy(): void
}

/** A longer body gets memory as it arrives, not on the server's word. */
const TRUSTED_LENGTH = 2 ** 26

/** Takes the wanted bytes from a reply, even one that ignored the range. A body that ends early is a passing fault. */
export async function download(
  { chunks, contentLength, contentRange, tag, modifiedAt }: Reply,
  start: number,
  end = Infinity,
  { touch }: Attempt,
): Promise<Download> {
  const range = /^bytes (\d+)-(\d+)\/(\d+|\*)$/.exec(contentRange ?? '')
  const first = range ? Number(range[1]) : 0
  const size = range ? Number(range[3]) || Number(range[2]) + 1 : contentLength
  const sentEnd = range ? Number(range[2]) + 1 : size
  const wanted = size === undefined ? undefined : Math.max(0, Math.min(end, size) - start)
  const whole = wanted !== undefined && wanted <= TRUSTED_LENGTH ? new Uint8Array(wanted) : undefined
  const parts: Uint8Array[] = []
  let [position, taken] = [first, 0]
  await consume(chunks, (chunk) => {
    touch()
    if (first > start) throw new Fault('WrongRange', `the server sent ${contentRange}, not bytes from ${start}`)
    const part = chunk.subarray(Math.max(0, start - position), Math.max(0, Math.min(end, size ?? end) - position))
    if (whole) whole.set(part, taken)
    else parts.push(part)
    taken += part.length
    position += chunk.length
    if (whole && isSoleReader(chunks)) freeBytes(chunk)
    // A reply that is read to its end leaves its connection fit for another request.
    return position < end || sentEnd === undefined || position >= sentEnd
  })
  if (wanted !== undefined && taken < wanted)
    throw new Fault('ShortBody', `the reply ended after ${taken} of ${wanted} bytes`)
  return { bytes: whole ?? concatBytes(parts), info: { size: size ?? position, tag, modifiedAt } }
}

/** Hands each chunk to `take`, until it returns false. */
async function consume(chunks: AsyncIterable<Uint8Array>, take: (chunk: Uint8Array) => boolean): Promise<void> {
  if (!isNodeStream(chunks)) {
    for await (const chunk of chunks) if (!take(chunk)) return
    return
  }
  if (chunks.destroyed) throw new Fault('ShortBody', 'the connection closed')
  // Iterating over a Node stream would copy its chunks once more, to join them.
  await new Promise<void>((resolve, reject) => {
    chunks.on('error', reject).on('end', resolve)
    chunks.on('close', () => reject(new Fault('ShortBody', 'the connection closed')))
    chunks.on('data', (chunk: Uint8Array) => {
      try {
        if (take(chunk)) return
        resolve()
      } catch (error) {
        reject(error as Error)
      }
      chunks.destroy()
    })
  })
}

function isNodeStream(chunks: object): chunks is NodeStream {
  return 'pipe' in chunks
}

/** Each chunk of Node's own HTTP reply is a new buffer. Of a stream that a client has put behind it, nothing is known. */
function isSoleReader(chunks: object): boolean {
  return isNodeStream(chunks) && 'httpVersion' in chunks && chunks.listenerCount('data') === 1
}

/** Not every browser can iterate over a stream. */
export async function* chunksOf(stream: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
  if (!stream) return
  const reader = stream.getReader()
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value
  } finally {
    await reader.cancel().catch(() => {})
  }
}
