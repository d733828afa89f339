import { type Batch, DeltaError, type ErrorFacts, type Row, rowReader } from '@siltlake/core/internal'
import { bindPredicate, referencedPaths } from '@siltlake/expr/internal'
import type { TableTransaction } from '@siltlake/log/internal'
import { openScan } from '@siltlake/scan/internal'

const LONGEST_ROW_TEXT = 300

/**
 * Fails unless a predicate is true of every row; null is a violation, as the protocol says. The transaction has then
 * read the table, so rows that arrive before it commits are a conflict.
 */
export async function validateRows(
  txn: TableTransaction,
  predicate: string,
  failure: string,
  facts: ErrorFacts,
): Promise<void> {
  const snapshot = txn.requireSnapshot()
  const { signal, onProgress } = txn.options
  txn.markWholeTableRead()
  // The line break ends a comment that the predicate may end with.
  const where = `(${predicate}\n) IS NOT TRUE`
  const firstViolation = async (columns: string[] | undefined): Promise<Batch | undefined> => {
    const { batches } = await openScan(snapshot, { columns, where, limit: 1, signal, onProgress })
    for await (const batch of batches) if (batch.length > 0) return batch
    return undefined
  }

  // Most tables pass, so the other columns are read only to show a row that does not.
  const used = [...new Set(referencedPaths(bindPredicate(predicate, snapshot.schema)).map(([name]) => name))]
  const found = await firstViolation(used.length > 0 ? used : undefined)
  if (!found) return
  const whole = (await firstViolation(undefined)) ?? found
  const shown = showRow(rowReader(whole, 'json')(0), used)
  throw new DeltaError('CONSTRAINT_VIOLATION', `${failure}: the table has a row that breaks it, ${shown}`, {
    ...facts,
    table: snapshot.location,
    row: rowReader(whole)(0),
  })
}

/** The columns at fault come first, so that they survive the cut. */
function showRow(row: Row, first: readonly string[]): string {
  const names = [...new Set([...first, ...Object.keys(row)])]
  const text = names.map((name) => `${JSON.stringify(name)}:${JSON.stringify(row[name])}`).join()
  return `{${text.length > LONGEST_ROW_TEXT ? `${text.slice(0, LONGEST_ROW_TEXT)}…` : text}}`
}
