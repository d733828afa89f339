import { concatBytes, crc32 } from '@siltlake/core/internal'
import type { Platform } from './types.ts'

/** Input goes in by pieces, so that a page that outgrows its stated size is stopped early. */
const GZIP_PIECE = 16384

export const platform: Platform = {
  allocate: (size) => new Uint8Array(size),
  crc32,
  async loadGzip() {
    const { Gunzip, gzipSync } = await import('fflate')
    return {
      compress: (input) => gzipSync(input, { mtime: 0 }),
      inflate(input, size) {
        const parts: Uint8Array[] = []
        let total = 0
        const stream = new Gunzip((part) => {
          total += part.length
          if (total > size) throw new RangeError('The output is too long')
          parts.push(part)
        })
        for (let at = 0; at < input.length; at += GZIP_PIECE) {
          stream.push(input.subarray(at, at + GZIP_PIECE), at + GZIP_PIECE >= input.length)
        }
        return concatBytes(parts)
      },
    }
  },
  loadBrotli: async () => (await import('hyparquet-compressors')).decompressBrotli,
}
