import type { ChangeColumns } from '@siltlake/cdf'
import type { Flatten, Row } from '@siltlake/core/internal'
import type { TableRef } from '@siltlake/log'
import { resolveTable } from '@siltlake/log/internal'
import type { ScanRow } from '@siltlake/scan'
import { defineStream, paramsJson, type Stream } from '../stream.ts'
import { checkSourceOptions, type SourceKind, type StreamChangesOptions, type StreamTableOptions } from './options.ts'
import { TableSource } from './table-source.ts'

/** A table's rows, then those that are appended to it. A commit that updates or deletes rows is an error. */
export function streamTable<
  Output = Row,
  const Columns extends readonly (keyof Output & string)[] | string | undefined = undefined,
>(table: TableRef<Output>, options?: StreamTableOptions<Columns>): Stream<ScanRow<Output, Columns, 'exact'>>
export function streamTable(table: TableRef, options: StreamTableOptions = {}): Stream<unknown> {
  return source('table', table, options)
}

/** A table's rows as inserts, then its change data feed. A commit's changes are never split between batches. */
export function streamChanges<
  Output = Row,
  const Columns extends readonly (keyof (Output & ChangeColumns) & string)[] | string | undefined = undefined,
>(
  table: TableRef<Output>,
  options?: StreamChangesOptions<Columns>,
): Stream<ScanRow<Flatten<Output & ChangeColumns>, Columns, 'exact'>>
export function streamChanges(table: TableRef, options: StreamChangesOptions = {}): Stream<unknown> {
  return source('changes', table, options)
}

function source(kind: SourceKind, table: TableRef, given: StreamTableOptions): Stream<never> {
  const options = checkSourceOptions(kind, given)
  const handle = resolveTable(table)
  return defineStream({
    shape: kind,
    query: [options.columns, options.where, paramsJson(options.params)],
    buffers: false,
    tables: [handle],
    open: (context) => new TableSource(kind, handle, options, context),
  })
}
