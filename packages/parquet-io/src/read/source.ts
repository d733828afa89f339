/** A file that can be read in ranges. */
export interface ByteSource {
  /** What errors call the file. */
  readonly name: string
  /** Its length in bytes. */
  readonly size: number
  /** The bytes from `start` up to `end`, in a fresh buffer: the reader may hand it over to another thread. */
  read(start: number, end: number, signal?: AbortSignal): Promise<Uint8Array>
}

export function bytesSource(bytes: Uint8Array, name = '(in memory)'): ByteSource {
  // A Node Buffer's own `slice` would share its memory.
  return { name, size: bytes.length, read: (start, end) => Promise.resolve(new Uint8Array(bytes.subarray(start, end))) }
}
