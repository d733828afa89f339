import { getSetting } from '@siltlake/config/internal'
import { checkOptions, DeltaError, messageOf, quote, type Warning } from '@siltlake/core/internal'
import type { ChangeResult, Commit, TableRef } from '@siltlake/log'
import { resolveTable, type TableHandle, TableTransaction } from '@siltlake/log/internal'
import { isS3 } from '@siltlake/storage/internal'
import { LateCommits } from './late-commits.ts'
import { writeMarker } from './marker.ts'
import { type PreparedVacuum, prepareVacuum } from './plan.ts'
import { RETENTION_CHECK, tableRetention } from './retention.ts'
import { sweep, type Tally } from './sweep.ts'
import type { VacuumOptions, VacuumResult } from './types.ts'

/**
 * Deletes the files in a table's folder that no version within the retention needs. This cannot be undone: older
 * versions can no longer be read or restored. Try `dryRun` first.
 */
export async function vacuum(table: TableRef, options: VacuumOptions = {}): Promise<VacuumResult> {
  checkOptions('vacuum', options, ['retainHours', 'lite', 'dryRun', 'userMetadata'])
  for (const name of ['lite', 'dryRun'] as const) {
    if (options[name] !== undefined && typeof options[name] !== 'boolean')
      throw new DeltaError('INVALID_ARGUMENT', `${name} must be true or false, not ${quote(String(options[name]))}`)
  }
  const handle = resolveTable(table)
  if (!options.dryRun) handle.root.checkWritable()
  const prepared = await prepareVacuum(handle, options)
  const { plan, foldersListed } = prepared
  const metrics = {
    numDeletedFiles: 0,
    sizeOfDeletedData: 0,
    numDeletedDirectories: 0,
    numVacuumedDirectories: foldersListed,
  }
  if (options.dryRun) return { version: plan.version, committed: false, metrics, warnings: [], plan }
  return { ...(await execute(prepared, metrics, options)), metrics, plan }
}

async function execute(
  prepared: PreparedVacuum,
  tally: Tally,
  options: VacuumOptions,
): Promise<Omit<ChangeResult, 'metrics'>> {
  const { snapshot, marker } = prepared
  const { table } = snapshot
  const { userMetadata } = options
  const logged = isLogged(table)
  const late = new LateCommits(snapshot)
  const warnings: Warning[] = []
  let { version } = snapshot

  async function record(commit: Commit, signal?: AbortSignal): Promise<void> {
    if (!logged) return
    const latest = await table.requireLatest({ signal, fresh: true })
    const txn = new TableTransaction(table, latest, { signal, userMetadata }, { anonymous: true })
    const result = await txn.commit({ ...commit, exactTotals: true })
    warnings.push(...result.warnings)
    version = result.version
  }

  /** The files are gone by now, so a failure to say so does not fail the VACUUM. */
  const warnOf = (what: string) => (error: unknown) => {
    warnings.push({ code: 'VACUUM_NOT_RECORDED', message: `VACUUM has run, but ${what} failed: ${messageOf(error)}` })
  }

  function end(status: string): Promise<void> {
    const metrics = { numDeletedFiles: tally.numDeletedFiles, numVacuumedDirectories: tally.numVacuumedDirectories }
    return record({ operation: 'VACUUM END', parameters: { status }, metrics }).catch(warnOf('its end commit'))
  }

  await late.catchUp(options.signal)
  await record(startCommit(prepared), options.signal)
  try {
    await sweep(prepared, late, tally, options)
  } catch (error) {
    await end('FAILED')
    throw error
  }
  if (marker !== undefined) await writeMarker(table.root, marker).catch(warnOf('noting its progress'))
  await end('COMPLETED')
  return { version: Math.max(version, late.version), committed: logged, warnings }
}

/** As in Spark, not on S3, where other engines' commits may not be safe beside a second writer. */
function isLogged({ session, root }: TableHandle): boolean {
  return getSetting(session, 'spark.databricks.delta.vacuum.logging.enabled') ?? !isS3(root.store)
}

function startCommit({ plan, snapshot }: PreparedVacuum): Commit {
  const { millis, source } = plan.retention
  return {
    operation: 'VACUUM START',
    parameters: {
      retentionCheckEnabled: getSetting(snapshot.table.session, RETENTION_CHECK),
      defaultRetentionMillis: String(tableRetention(snapshot).millis),
      ...(source === 'retainHours' && { specifiedRetentionMillis: String(millis) }),
    },
    metrics: { numFilesToDelete: plan.files.length, sizeOfDataToDelete: plan.bytes },
  }
}
