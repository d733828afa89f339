import type { Batch } from './column/column.ts'
import type { StructType } from './schema/types.ts'

/** The key under which Siltlake's packages hand each other rows without making Arrow objects. */
export const BATCHES: unique symbol = Symbol.for('siltlake.batches')

/** Rows whose schema is known even when there are none. */
export interface BatchStream {
  readonly schema: StructType
  readonly batches: AsyncIterable<Batch>
}

export interface BatchSource {
  [BATCHES](): Promise<BatchStream>
}

export function isBatchSource(value: unknown): value is BatchSource {
  return typeof value === 'object' && value !== null && BATCHES in value
}
