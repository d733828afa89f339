/**
 * Parquet bytes to Arrow batches and back, exactly.
 * @module @siltlake/parquet-io
 */
export { writeParquet, type WriteParquetOptions } from './write/write-parquet.ts'
