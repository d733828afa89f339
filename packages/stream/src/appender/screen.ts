import { DeltaError, type ErrorCode, pause, type StructType } from '@siltlake/core/internal'
import { begin, type TableHandle, TableTransaction } from '@siltlake/log/internal'
import type { WriteOptions } from '@siltlake/write'
import { chunksOf, conform, Identities, RowRules, TableDefinition } from '@siltlake/write/internal'
import type { Call } from './call.ts'

/** The failures that one row can cause. */
const ROW_FAULTS: readonly ErrorCode[] = [
  'COLUMN_NOT_FOUND',
  'CONSTRAINT_VIOLATION',
  'EVALUATION_FAILED',
  'INVALID_ARGUMENT',
  'INVALID_INPUT',
  'INVALID_SCHEMA',
  'INVALID_VALUE',
  'LIMIT_EXCEEDED',
  'SCHEMA_MISMATCH',
  'UNSUPPORTED_TYPE',
]
/** The longest that the search keeps the event loop, in milliseconds. */
const TURN_MILLIS = 5

/** An error that is not Siltlake's may come from a row's own getter or `toJSON`. */
export function mayBeRowFault(error: unknown): boolean {
  return !(error instanceof DeltaError) || ROW_FAULTS.includes(error.code)
}

export function halves<Item>(items: readonly Item[]): Item[][] {
  const middle = items.length >>> 1
  return [items.slice(0, middle), items.slice(middle)]
}

/** Finds the calls whose rows the table would refuse, and why, without writing. Where two disagree on a new column, the first wins. */
export async function findFaults(
  table: TableHandle,
  calls: readonly Call[],
  options: WriteOptions,
): Promise<Map<Call, unknown>> {
  const { snapshot } = await begin(table, options)
  const faults = new Map<Call, unknown>()
  let schema: StructType | undefined
  let turnStart = performance.now()

  async function search(some: readonly Call[]): Promise<void> {
    if (performance.now() - turnStart > TURN_MILLIS) {
      await pause(0, options.signal)
      turnStart = performance.now()
    }
    const txn = new TableTransaction(table, snapshot, {})
    // A fault here is the table's or the options', and fails every call.
    const definition = new TableDefinition(txn, options)
    if (schema && definition.follows) definition.adopt(definition.merged(schema))
    try {
      const chunks = chunksOf(some.flatMap(({ rows }) => rows))
      for await (const { batch, omitted } of conform(chunks, definition, () => Promise.resolve()))
        new RowRules(txn, new Identities()).apply(batch, { omitted })
      schema = definition.schema
    } catch (error) {
      if (some.length === 1) faults.set(some[0], error)
      else for (const half of halves(some)) await search(half)
    }
  }

  await search(calls)
  return faults
}
