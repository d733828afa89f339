import { lastByKey, type Spool } from '@siltlake/compute/internal'
import {
  type Batch,
  type Bitmap,
  castBatchExactly,
  type Column,
  countBits,
  DeltaError,
  fieldIndex,
  findField,
  formatPath,
  isValid,
  sameName,
} from '@siltlake/core/internal'
import { GREATER, LESS, rowOrder } from '@siltlake/expr/internal'
import type { TableTransaction } from '@siltlake/log/internal'
import { Identities, RowRules } from '@siltlake/write/internal'
import { omissionColumn, type Source } from './source.ts'

/**
 * Fills `latest` with one row for each key. The rows are as the table would give them back, or else a key that is
 * stored in another form, such as a padded CHAR, would never match itself.
 */
export async function keepLatest(
  txn: TableTransaction,
  source: Source,
  latest: Spool,
  keys: readonly string[],
  latestBy: string | undefined,
): Promise<void> {
  const { schema } = latest
  const rules = new RowRules(txn, new Identities())
  const columnOf = ({ columns }: Batch, name: string): Column => columns[fieldIndex(schema, name)]

  function asStored(batch: Batch): Batch {
    const columns = schema.fields.map(({ name }, index) => {
      const field = findField(txn.layout.schema, name)
      if (!field) return batch.columns[index]
      const omitted = omittedIn(batch, name)
      if (omitted && keys.some((key) => sameName(key, name))) throw missingKey(name)
      return rules.preview(field, batch.columns[index], omitted)
    })
    return { ...batch, columns }
  }
  async function* batches(): AsyncGenerator<Batch> {
    for await (const batch of source.batches()) yield asStored(castBatchExactly(batch, schema))
  }

  for await (const batch of lastByKey(
    { schema, length: source.length, bytes: source.bytes, batches },
    (rows) => keys.map((key) => columnOf(rows, key)),
    (rows) => (latestBy === undefined ? () => 0 : nullsFirst(columnOf(rows, latestBy))),
  ))
    await latest.add(batch)
}

/** The rows that leave a column for the table to fill; null if none does. */
function omittedIn({ schema, length, columns }: Batch, name: string): Bitmap | null {
  const index = fieldIndex(schema, omissionColumn(name))
  const bits = index < 0 ? null : (columns[index].values as Bitmap)
  return bits && countBits(bits, length) > 0 ? bits : null
}

function missingKey(name: string): DeltaError {
  const column = formatPath([name])
  const message = `A row leaves out the key ${column}, so it cannot be matched; add such rows with write`
  return new DeltaError('INVALID_VALUE', message, { column })
}

function nullsFirst(column: Column): (a: number, b: number) => number {
  const compare = rowOrder(column, column)
  return (a, b) => {
    if (!isValid(column, a) || !isValid(column, b)) return Number(isValid(column, a)) - Number(isValid(column, b))
    const found = compare(a, b)
    return found === LESS ? -1 : found === GREATER ? 1 : 0
  }
}
