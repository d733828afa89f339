// Working arrays come from one buffer for each thread, as fresh ones cost page faults and garbage collections.

const CAPACITY = 16 << 20

let buffer: ArrayBuffer | undefined
let used = 0

/** Runs synchronous work, and then frees the scratch arrays that it took. */
export function withScratch<T>(work: () => T): T {
  const mark = used
  try {
    return work()
  } finally {
    used = mark
  }
}

/** An array with any contents, valid until the innermost `withScratch` returns. */
export function scratchBytes(length: number): Uint8Array {
  if (used + length > CAPACITY) return new Uint8Array(length)
  const bytes = new Uint8Array((buffer ??= new ArrayBuffer(CAPACITY)), used, length)
  used += length + (-length & 7)
  return bytes
}

/** Like `scratchBytes`. It starts on an eight-byte boundary. */
export function scratchWords(length: number): Int32Array {
  const bytes = scratchBytes(length * 4)
  return new Int32Array(bytes.buffer, bytes.byteOffset, length)
}
