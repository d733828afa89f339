import type { ChangeOptions, ChangeResult } from '@siltlake/log'

export interface VacuumOptions extends Omit<ChangeOptions, 'txn' | 'readSnapshot'> {
  /** How much history to keep, in place of the table's `delta.deletedFileRetentionDuration`. Less is refused. */
  readonly retainHours?: number
  /** Finds the files in the log and lists none. Files that were never committed stay. */
  readonly lite?: boolean
  /** Gives the plan, and changes nothing. */
  readonly dryRun?: boolean
}

/** How much history a VACUUM keeps, and why. */
export interface VacuumRetention {
  readonly millis: number
  /** `retainHours`, `table`, `built-in`, or a global default and where it was set. */
  readonly source: string
  /** Files that left the table at or before this time may go. Milliseconds since 1970. */
  readonly cutoff: number
}

/** What a VACUUM sets out to delete. Paths are relative to the table, and not URL-encoded. */
export interface VacuumPlan {
  /** The version that it was made from. */
  readonly version: number
  readonly mode: 'full' | 'lite'
  readonly retention: VacuumRetention
  readonly files: readonly { readonly path: string; readonly size: number }[]
  /** The size of all those files. */
  readonly bytes: number
}

/** What a VACUUM did. A file of the plan stays if a commit has come to need it meanwhile. */
export interface VacuumMetrics {
  readonly numDeletedFiles: number
  readonly sizeOfDeletedData: number
  readonly numDeletedDirectories: number
  /** How many folders were listed. */
  readonly numVacuumedDirectories: number
}

/** `committed` says whether the VACUUM is recorded in the table's history. */
export interface VacuumResult extends ChangeResult<VacuumMetrics> {
  readonly plan: VacuumPlan
}
