import type { ConfigValues, Session } from '@siltlake/config'
import {
  DeltaError,
  type OperationOptions,
  type Row,
  type RowInput,
  type Schema,
  type Timestamp,
  type Warning,
} from '@siltlake/core/internal'
import type { Store } from '@siltlake/storage'
import { type Snapshot, SNAPSHOT_BRAND, type TableSnapshot } from './snapshot.ts'
import { TABLE_BRAND, TableHandle } from './table-handle.ts'
import type { Hook } from './transaction/upkeep.ts'

/** Which version to read: the newest, unless one of these is given. */
export interface VersionOptions extends OperationOptions {
  readonly version?: number
  /** The last version committed at or before this time. Text is ISO 8601, and UTC if it has no zone. */
  readonly timestamp?: Timestamp | Date | string
}

export interface TableOptions<Output = Row, Input = RowInput<Output>> {
  /** Creates the table if it is missing, is checked against it if not, and types its rows. A string is SQL DDL. */
  readonly schema?: Schema<Output, Input> | string
  /** The store that holds the table. The location is then a path in it, or a URL under it. */
  readonly storage?: Store
  /** Settings, or a session of them that several handles share. */
  readonly config?: Session | ConfigValues
  /** What to run after each commit. */
  readonly hooks?: readonly Hook[]
  /** For how many milliseconds reads may use a snapshot without looking for a newer version. */
  readonly maxStaleness?: number
  /** Lets a change return before its checksum, checkpoint and hooks are done. See `idle`. */
  readonly deferUpkeep?: boolean
}

/** A table, which need not exist yet. A handle is safe for concurrent calls, and queues its own commits. */
export interface DeltaTable<Output = Row, Input = RowInput<Output>> {
  readonly location: string
  snapshot(options?: VersionOptions): Promise<Snapshot<Output>>
  exists(options?: OperationOptions): Promise<boolean>
  /** Waits for deferred upkeep, and gives the warnings that it has raised since the last call. */
  idle(): Promise<Warning[]>
  /** For the compiler only. */
  readonly '~input'?: Input
}

/** What every operation takes: a handle, or a path or URL. */
export type TableRef<Output = unknown, Input = unknown> = DeltaTable<Output, Input> | string

/** A handle on the table at a path or URL. Does no I/O. */
export function deltaTable<Output = Row, Input = RowInput<Output>>(
  location: string,
  options: TableOptions<Output, Input> = {},
): DeltaTable<Output, Input> {
  return new TableHandle(location, options) as DeltaTable<unknown, unknown> as DeltaTable<Output, Input>
}

export function isSnapshot(value: unknown): value is TableSnapshot {
  return typeof value === 'object' && value !== null && SNAPSHOT_BRAND in value
}

export function resolveTable(table: TableRef): TableHandle {
  if (isSnapshot(table)) {
    throw new DeltaError(
      'INVALID_ARGUMENT',
      'This operation needs a table, not a snapshot; to base a change on one, pass it as readSnapshot',
    )
  }
  return typeof table === 'object' && table !== null && TABLE_BRAND in table
    ? (table as TableHandle)
    : new TableHandle(table as string, {})
}

export async function resolveSnapshot(
  table: TableRef | Snapshot<unknown>,
  options: VersionOptions,
): Promise<TableSnapshot> {
  const { version, timestamp, signal } = options
  if (!isSnapshot(table)) return resolveTable(table as TableRef).snapshot({ version, timestamp, signal })
  if (version === undefined && timestamp === undefined) return table
  throw new DeltaError('INVALID_ARGUMENT', 'A snapshot is one version already; to read another, pass the table')
}
