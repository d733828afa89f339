/** A smaller buffer costs less to collect than to free. */
const LEAST_BYTES = 2 ** 14

let nowhere: MessagePort | undefined

/**
 * Frees bytes that nobody else holds, and leaves them empty. Left to the collector, every 64 MiB of them would have it
 * mark the whole heap.
 */
export function freeNow({ buffer, length }: Uint8Array): void {
  if (length < LEAST_BYTES || length !== buffer.byteLength) return
  if (!nowhere) (nowhere = new MessageChannel().port1).close()
  try {
    // What is sent to a closed port is detached, and dropped.
    nowhere.postMessage(undefined, [buffer])
  } catch {
    // The runtime does not let this buffer be moved.
  }
}
