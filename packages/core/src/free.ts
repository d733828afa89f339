/** A smaller buffer costs less to collect than to free. */
const LEAST_BYTES = 2 ** 14

let nowhere: MessagePort | undefined

/**
 * Frees buffers that nobody else holds, and may leave them empty. Left to the collector, every 64 MiB of them would have it
 * mark the whole heap.
 */
export function freeBuffers(buffers: readonly ArrayBufferLike[]): void {
  const large = buffers.filter((buffer) => buffer instanceof ArrayBuffer && buffer.byteLength >= LEAST_BYTES)
  if (large.length === 0) return
  try {
    if (!nowhere) (nowhere = new MessageChannel().port1).close()
    // What is sent to a closed port is detached, and dropped.
    nowhere.postMessage(undefined, [...new Set(large)])
  } catch {
    // The runtime does not let these buffers be moved.
  }
}

/** As `freeBuffers`, if the bytes are all of their buffer. */
export function freeBytes({ buffer, length }: Uint8Array): void {
  if (length === buffer.byteLength) freeBuffers([buffer])
}
