import { type Batch, BATCHES, DeltaError, structType, type Warning } from '@siltlake/core/internal'
import { lazyRows } from '@siltlake/scan/internal'
import type { Outcome } from './run/outcome.ts'
import type { ExecuteOptions, SqlResult } from './types.ts'

/** `onClose` is called when the rows have been read or given up. */
export function toResult(command: string, outcome: Outcome, options: ExecuteOptions, onClose: () => void): SqlResult {
  const { schema = structType([]), batches = [], version, metrics, affectedRows } = outcome
  const warnings: readonly Warning[] = outcome.warnings ?? []
  let isSpent = false
  async function close(): Promise<void> {
    isSpent = true
    await outcome.close?.().finally(onClose)
  }
  async function* read(): AsyncGenerator<Batch> {
    if (!outcome.close) return yield* batches
    if (isSpent)
      throw new DeltaError('INVALID_ARGUMENT', "A query's rows can be read once, and only before it is closed")
    isSpent = true
    try {
      yield* batches
    } finally {
      await close()
    }
  }
  if (!outcome.close) onClose()
  const stream = { schema, batches: { [Symbol.asyncIterator]: read } }
  const rows = lazyRows(() => Promise.resolve({ ...stream, count: () => Promise.resolve(NaN) }), {
    values: options.values,
    signal: options.signal,
  })
  const result: SqlResult = {
    command,
    schema,
    warnings,
    version,
    metrics,
    affectedRows,
    [Symbol.asyncIterator]: () => rows[Symbol.asyncIterator](),
    rows: () => rows.rows(),
    toArray: () => rows.toArray(),
    toArrow: () => rows.toArrow(),
    close,
  }
  return Object.assign(result, { [BATCHES]: () => Promise.resolve(stream) })
}
