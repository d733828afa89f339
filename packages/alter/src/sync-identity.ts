import { FIELD_KEYS, floorDiv, requireField, structType, toScalars } from '@siltlake/core/internal'
import { type ChangeOptions, type ChangeResult, identityOf, type TableRef } from '@siltlake/log/internal'
import { openScan } from '@siltlake/scan/internal'
import { alterTable } from './alteration.ts'
import { describeColumn, refuse } from './column-path.ts'

/** Moves an identity column's watermark past the values that rows were given by hand. It never moves back. */
export function syncIdentity(table: TableRef, name: string, options: ChangeOptions): Promise<ChangeResult> {
  return alterTable(table, options, async (txn) => {
    const { schema } = txn.layout
    const column = requireField(schema, name)
    const { start, step, highWaterMark } = identityOf(column) ?? refuse([column.name], 'is not an identity column')
    txn.markWholeTableRead()
    const isPast = (a: bigint, b: bigint): boolean => (step > 0n ? a > b : a < b)
    const last = highWaterMark ?? start - step
    let furthest = last
    const { batches } = await openScan(txn.requireSnapshot(), { columns: [column.name], signal: options.signal })
    for await (const { columns } of batches)
      for (const value of toScalars(columns[0]))
        if (typeof value === 'bigint' && isPast(value, furthest)) furthest = value
    if (furthest !== last) {
      // Spark counts on from the watermark, so it must lie on the sequence.
      const mark = start - floorDiv(start - furthest, step) * step
      if (BigInt.asIntN(64, mark) !== mark) refuse([column.name], 'has run out of values')
      const metadata = { ...column.metadata, [FIELD_KEYS.identityHighWaterMark]: mark }
      txn.updateMetadata({ schema: structType(schema.fields.map((f) => (f === column ? { ...f, metadata } : f))) })
    }
    return { operation: 'CHANGE COLUMN', parameters: describeColumn(txn.layout.schema, [column.name], undefined) }
  })
}
