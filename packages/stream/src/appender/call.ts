import { isRecord, requireRow, type Warning } from '@siltlake/core/internal'
import { RowCopies } from '@siltlake/write/internal'

/** The commit that took a call's rows. */
export interface AppendResult {
  /** A version that has the rows; -1 for a call with none. */
  readonly version: number
  readonly warnings: readonly Warning[]
}

/** The rows of one `append`, which are committed together or not at all. */
export interface Call {
  readonly rows: readonly object[]
  readonly bytes: number
  readonly arrivedAt: number
  resolve(result: AppendResult): void
  reject(error: unknown): void
}

/** Copies rows, since the caller may go on to change them. */
export function takeRows(given: unknown): Pick<Call, 'rows' | 'bytes'> {
  const originals: readonly unknown[] = Array.isArray(given) ? given : [given]
  const copies = new RowCopies()
  for (const row of originals) copies.add(requireRow(row), undefined)
  // Only the table's schema says which of a class's getters are columns, and a copy would lose them.
  return { rows: originals.map((row, at) => (hasInstance(row) ? row : copies.rows[at]) as object), bytes: copies.bytes }
}

function hasInstance(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  if (Array.isArray(value)) return value.some(hasInstance)
  if (value instanceof Map) return [...value].some(hasInstance)
  if (!isRecord(value)) return false
  const prototype: unknown = Object.getPrototypeOf(value)
  return (prototype !== Object.prototype && prototype !== null) || Object.values(value).some(hasInstance)
}
