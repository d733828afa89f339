import type { TableRef } from '@siltlake/log'
import { checkWritable, resolveTable, type TableSnapshot } from '@siltlake/log/internal'
import { type SpareFolder, withoutAliases } from './candidates.ts'
import { findByListing } from './find-by-listing.ts'
import { findInLog } from './find-in-log.ts'
import { readMarker } from './marker.ts'
import { Retained } from './retained.ts'
import { chooseRetention } from './retention.ts'
import type { VacuumOptions, VacuumPlan } from './types.ts'

type PlanOptions = Omit<VacuumOptions, 'dryRun' | 'userMetadata'>

/** A plan, with what only its execution needs. */
export interface PreparedVacuum {
  readonly plan: VacuumPlan
  readonly snapshot: TableSnapshot
  readonly folders: readonly SpareFolder[]
  readonly foldersListed: number
  /** The version to put in the marker afterwards, if it moves. */
  readonly marker: number | undefined
}

/** What a VACUUM would delete now. Changes nothing, and works on a read-only store. */
export async function planVacuum(table: TableRef, options: PlanOptions = {}): Promise<VacuumPlan> {
  return (await prepareVacuum(table, options)).plan
}

export async function prepareVacuum(table: TableRef, options: PlanOptions): Promise<PreparedVacuum> {
  const { retainHours, lite, signal } = options
  // Taken before the snapshot, so that whatever the snapshot misses is newer than the cutoff.
  const now = Date.now()
  const snapshot = await resolveTable(table).requireLatest({ signal, fresh: true })
  // A feature that is not known may keep files that the log names in a way that is not known either.
  checkWritable(snapshot.protocol, snapshot.location)
  const retention = chooseRetention(snapshot, retainHours, now)
  const retained = await Retained.read(snapshot, retention, signal)
  const doneUpTo = await readMarker(snapshot, signal)
  const found = lite ? await findInLog(retained, doneUpTo, options) : await findByListing(retained, options)
  const files = (await withoutAliases(retained, found)).map(({ path, size }) => ({ path, size }))
  const bytes = files.reduce((sum, { size }) => sum + size, 0)
  const { folders, foldersListed, completeUpTo } = found
  return {
    plan: { version: snapshot.version, mode: lite ? 'lite' : 'full', retention, files, bytes },
    snapshot,
    folders,
    foldersListed,
    marker: completeUpTo > doneUpTo ? completeUpTo : undefined,
  }
}
