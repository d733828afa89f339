import { openChanges } from '@siltlake/cdf/internal'
import {
  type Batch,
  BATCHES,
  type BatchSource,
  type BatchStream,
  DeltaError,
  sameType,
  type StructType,
} from '@siltlake/core/internal'
import type { DeltaTable } from '@siltlake/log'
import { microBatches, type StreamChangesOptions, streamChanges } from '@siltlake/stream'
import type { Context } from '../context.ts'
import { printBatches } from './batches.ts'
import { UsageError } from './messages.ts'

interface Flags extends Pick<StreamChangesOptions, 'from' | 'columns' | 'where'> {
  readonly follow?: boolean
  readonly checkpoint?: string
}

/** Prints a change feed batch by batch. The checkpoint passes a batch only once stdout has taken all of it. */
export async function printChangeStream(context: Context, table: DeltaTable, flags: Flags): Promise<void> {
  const {
    format,
    operation: { signal },
  } = context
  const { follow, checkpoint, ...source } = flags
  if (format === 'parquet' || (format === 'json' && follow))
    throw new UsageError(`--format ${format} is unreadable until it ends; use jsonl, csv or arrow`)
  async function* parts(): AsyncGenerator<BatchStream> {
    const options = { checkpoint, trigger: follow ? 'continuous' : 'availableNow', signal } as const
    for await (const batch of microBatches(streamChanges(table, source), options))
      yield (batch as unknown as BatchSource)[BATCHES]()
  }
  const rest = parts()
  try {
    const first = await rest.next()
    if (first.done) {
      const { version } = await table.snapshot({ signal })
      const { schema } = await openChanges(table, { from: version, to: version, columns: source.columns, signal })
      return await printBatches(context, schema, [])
    }
    const { schema, batches } = first.value
    if (format !== 'table' && format !== 'jsonl') return await printBatches(context, schema, chained(first.value, rest))
    await printBatches(context, schema, batches)
    for await (const part of rest) await printBatches(context, part.schema, part.batches)
  } finally {
    await rest.return(undefined)
  }
}

/** For formats that name their columns once. */
async function* chained(first: BatchStream, rest: AsyncIterable<BatchStream>): AsyncGenerator<Batch> {
  yield* first.batches
  for await (const { schema, batches } of rest) {
    checkSameColumns(first.schema, schema)
    yield* batches
  }
}

function checkSameColumns(printed: StructType, next: StructType): void {
  if (sameType(printed, next)) return
  const message =
    'The table has gained a column that this output has no place for. Run the command again, or use --format jsonl'
  throw new DeltaError('SCHEMA_MISMATCH', message)
}
