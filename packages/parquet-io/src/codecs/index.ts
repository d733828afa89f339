import { DeltaError, quote } from '@siltlake/core/internal'
import { platform } from '#platform'
import { Codec } from '../format.ts'
import { loadKernels, Region, Workspace } from '../kernels/workspace.ts'
import { loadZstd } from './zstd.ts'

export type Compression = 'uncompressed' | 'snappy' | 'gzip' | 'zstd' | 'lz4_raw'

export interface Compressor {
  /** Parquet's number for the codec. */
  readonly codec: number
  /** The result is valid until the next call. */
  readonly compress: (input: Uint8Array) => Uint8Array
}

type Compress = (input: Uint8Array) => Uint8Array

let snappy: Promise<Compress> | undefined
let lz4: Promise<Compress> | undefined

export async function loadCompressor(compression: Compression): Promise<Compressor> {
  switch (compression) {
    case 'uncompressed':
      return { codec: Codec.UNCOMPRESSED, compress: (input) => input }
    case 'snappy':
      return { codec: Codec.SNAPPY, compress: await (snappy ??= kernelCompressor('snappyCompress')) }
    case 'lz4_raw':
      return { codec: Codec.LZ4_RAW, compress: await (lz4 ??= kernelCompressor('lz4Compress')) }
    case 'gzip':
      return { codec: Codec.GZIP, compress: (await platform.loadGzip()).compress }
    case 'zstd':
      return { codec: Codec.ZSTD, compress: (await loadZstd()).compress }
    default: {
      const known = 'use snappy, zstd, gzip, lz4_raw or uncompressed'
      throw new DeltaError('INVALID_ARGUMENT', `There is no compression ${quote(String(compression))}; ${known}`)
    }
  }
}

/** Each has a workspace to itself, so that reading a file does not disturb its result. */
async function kernelCompressor(kernel: 'snappyCompress' | 'lz4Compress'): Promise<Compress> {
  const module = await loadKernels()
  let workspace = new Workspace(module)
  let region = new Region(workspace)
  return (input) => {
    if (workspace.oversized) region = new Region((workspace = new Workspace(module)))
    const from = region.reserve(2 * input.length + Math.ceil(input.length / 6) + 32)
    const to = from + input.length
    workspace.bytes.set(input, from)
    return workspace.view(to, workspace.kernels[kernel](from, input.length, to))
  }
}
