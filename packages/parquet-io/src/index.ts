/**
 * Parquet bytes to Arrow batches and back, exactly.
 * @module @siltlake/parquet-io
 */
export type { Compression } from './codecs/index.ts'
export { readParquet, type ReadParquetOptions } from './read/read-parquet.ts'
export type { ByteSource } from './read/source.ts'
export { writeParquet, type WriteParquetOptions } from './write/write-parquet.ts'
