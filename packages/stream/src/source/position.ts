import { incompatibility } from '@siltlake/cdf/internal'
import { DeltaError } from '@siltlake/core/internal'
import { type Metadata, type Protocol, TableLayout, type TableSnapshot } from '@siltlake/log/internal'
import type { FileCursor } from './snapshot-files.ts'

/** What a stream remembers of its table's definition, since the log may forget it. */
interface Definition extends Pick<Metadata, 'schemaString' | 'partitionColumns' | 'configuration'> {
  readonly protocol: Protocol
}

/** How far a table has been read. */
export interface Position {
  readonly tableId: string
  /** The commit that is next or, with `snapshot`, the version whose rows are being read. */
  readonly version: number
  /** How many files of that commit have been read. */
  readonly index: number
  /** Present until the initial snapshot has been read. */
  readonly snapshot?: { readonly after?: FileCursor }
  readonly definition: Definition
  /** Tells the last commit that was read from another of its version, as in a table put back from a copy. */
  readonly stamp?: string
}

const KEPT_PROPERTIES = ['delta.columnmapping.mode', 'delta.enablechangedatafeed']

export function definitionFrom({ metadata, protocol }: TableLayout): Definition {
  const kept = Object.entries(metadata.configuration).filter(([key]) => KEPT_PROPERTIES.includes(key.toLowerCase()))
  const { schemaString, partitionColumns } = metadata
  return { schemaString, partitionColumns, configuration: Object.fromEntries(kept), protocol }
}

export function layoutAt({ definition: { protocol, ...metadata } }: Position, latest: TableSnapshot): TableLayout {
  return new TableLayout({ ...latest.metadata, ...metadata }, protocol)
}

export function lastVersionRead({ version, index, snapshot }: Position): number {
  return snapshot || index > 0 ? version : version - 1
}

/** Versions mean nothing in another log, even a clone's. */
export function checkSameSource(position: Position, latest: TableSnapshot): void {
  const { location: table } = latest
  const read = lastVersionRead(position)
  const fault =
    latest.id !== position.tableId
      ? `is not the table that the checkpoint was reading: it was replaced, or is a clone or another table`
      : latest.version < read && `ends at version ${latest.version}, but the checkpoint has read version ${read}`
  if (fault) throw new DeltaError('CHECKPOINT_MISMATCH', `${table} ${fault}. Use a new checkpoint`, { table })
}

export function checkSchemaChange(before: TableLayout, after: TableLayout, table: string, version: number): void {
  const reason = incompatibility(before, after)
  if (!reason) return
  const message = `The stream cannot go past version ${version} of ${table}, where ${reason}. Start a new checkpoint from that version`
  throw new DeltaError('SCHEMA_MISMATCH', message, { table, version })
}
