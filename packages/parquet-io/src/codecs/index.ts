import { snappyCompressor } from 'hysnappy'
import { Codec } from '../format.ts'

export type Compression = 'uncompressed' | 'snappy' | 'gzip' | 'zstd' | 'lz4_raw'

export interface Compressor {
  /** Parquet's number for the codec. */
  readonly codec: number
  /** The result is valid until the next call. */
  compress(input: Uint8Array): Uint8Array
}

export async function loadCompressor(compression: Compression): Promise<Compressor> {
  if (compression === 'snappy') return { codec: Codec.SNAPPY, compress: snappyCompressor() }
  if (compression === 'zstd') {
    const zstd = await (await import('@hpcc-js/wasm-zstd')).Zstd.load()
    return { codec: Codec.ZSTD, compress: (input) => zstd.compress(input, 1) }
  }
  return { codec: Codec.UNCOMPRESSED, compress: (input) => input }
}
