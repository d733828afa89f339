import { brotliDecompressSync, crc32, gunzipSync, gzipSync } from 'node:zlib'
import type { Platform } from './types.ts'

function limits(size: number): { maxOutputLength: number; chunkSize: number } {
  return { maxOutputLength: size, chunkSize: Math.min(size + 64, 2 ** 21) }
}

export const platform: Platform = {
  allocate(size) {
    const { buffer, byteOffset } = Buffer.allocUnsafeSlow(size)
    return new Uint8Array(buffer, byteOffset, size)
  },
  crc32: (bytes) => crc32(bytes),
  loadGzip: () =>
    Promise.resolve({
      compress: (input) => gzipSync(input),
      inflate: (input, size) => gunzipSync(input, limits(size)),
    }),
  loadBrotli: () => Promise.resolve((input, size) => brotliDecompressSync(input, limits(size))),
}
