/**
 * CSV, JSON, JSON Lines, Arrow IPC and Parquet files to Arrow batches and back.
 * @module @siltlake/formats
 */
export { type ArrowInput, formatBatches } from './format-batches.ts'
export type { InputFile } from './input.ts'
export type {
  DateOrder,
  DecimalMark,
  FormatBatchesOptions,
  InputFormat,
  OutputFormat,
  ReadFilesOptions,
} from './options.ts'
export { type FileData, readFiles } from './read-files.ts'
