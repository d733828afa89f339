import { checkOptions, DeltaError, messageOf, type OperationOptions, type Warning } from '@siltlake/core/internal'
import type { Hook, TableRef } from '@siltlake/log'
import {
  CommitQueue,
  ICEBERG_FORMATS_KEY,
  ICEBERG_HOOK,
  publishesIceberg,
  resolveTable,
  type TableHandle,
  type TableSnapshot,
} from '@siltlake/log/internal'

/** The newest Iceberg metadata of a table. */
export interface SyncIcebergResult {
  /** The version of the Delta table that Iceberg readers see. */
  readonly version: number
  /** The file to give to an Iceberg reader or catalog. */
  readonly metadataLocation: string
  readonly formatVersion: 2 | 3
  /** False if the metadata was up to date already. */
  readonly written: boolean
  readonly warnings: readonly Warning[]
}

/** The commits of one handle take turns, rather than race for the next metadata file. */
const turns = new WeakMap<TableHandle, CommitQueue>()

/**
 * Brings Iceberg metadata up to date after each commit to a table that asks for it. `siltlake` gives it to every
 * handle; with the scoped packages, pass it in the `hooks` of `deltaTable`.
 */
export const icebergMetadata: Hook = {
  name: ICEBERG_HOOK,
  async afterCommit({ snapshot }) {
    if (!publishesIceberg(snapshot)) return []
    try {
      // The commit has landed, so its signal no longer applies.
      return (await publishInTurn(snapshot as TableSnapshot, {})).warnings
    } catch (error) {
      const message = `Version ${snapshot.version} is committed, but Iceberg readers will not see it until a later commit or syncIceberg succeeds: ${messageOf(error)}`
      return [{ code: 'ICEBERG_BEHIND', message }]
    }
  },
}

/** Brings a table's Iceberg metadata up to date with commits that ran without the hook, such as another engine's. */
export async function syncIceberg(table: TableRef, options: OperationOptions = {}): Promise<SyncIcebergResult> {
  checkOptions('syncIceberg', options, [])
  const snapshot = await resolveTable(table).requireLatest({ signal: options.signal, fresh: true })
  if (publishesIceberg(snapshot)) return publishInTurn(snapshot, options)
  const message = `${snapshot.location} keeps no Iceberg metadata; to start, set ${ICEBERG_FORMATS_KEY} to iceberg`
  throw new DeltaError('INVALID_CONFIG', message, { table: snapshot.location, key: ICEBERG_FORMATS_KEY })
}

async function publishInTurn(snapshot: TableSnapshot, options: OperationOptions): Promise<SyncIcebergResult> {
  const queue = turns.get(snapshot.table) ?? new CommitQueue()
  turns.set(snapshot.table, queue)
  // Programs with no such table never load the Avro library.
  return queue.inTurn(async () => (await import('./publish.ts')).publish(snapshot, options))
}
