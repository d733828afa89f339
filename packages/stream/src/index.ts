/**
 * Exactly-once streams from and into Delta tables, their joins, and a buffered appender.
 * @module @siltlake/stream
 */
export { type Appender, appender } from './appender/appender.ts'
export type { AppendResult } from './appender/call.ts'
export type { AppenderOptions } from './appender/options.ts'
export type { JoinOptions, JoinStreamsOptions, Watermark } from './join/options.ts'
export { joinStreams } from './join/stream-join.ts'
export { joinTable } from './join/table-join.ts'
export { foreachBatch, microBatches } from './run/consume.ts'
export type { MicroBatch, StreamMetrics } from './run/micro-batch.ts'
export type { MicroBatchOptions, StreamOptions } from './run/options.ts'
export type { StreamResult } from './run/run.ts'
export { writeStream, type WriteStreamOptions, type WriteStreamResult, type WrittenBatch } from './run/write-stream.ts'
export type { StreamChangesOptions, StreamTableOptions } from './source/options.ts'
export { streamChanges, streamTable } from './source/sources.ts'
export type { Stream } from './stream.ts'
