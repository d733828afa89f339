import { getProperty, getSetting } from '@siltlake/config/internal'
import { messageOf, type Warning } from '@siltlake/core/internal'
import { type Action, isFileAction } from '../actions/actions.ts'
import { checkpointSnapshot } from '../checkpoint/checkpoint.ts'
import { readChecksum, type Totals, writeChecksum } from '../checksum.ts'
import { icebergStopWarnings } from '../iceberg/compat.ts'
import type { Snapshot, TableSnapshot } from '../snapshot.ts'
import type { DeltaTable } from '../table.ts'
import type { PreparedCommit } from './commit-actions.ts'
import { withDefaultHooks } from './hooks.ts'
import { sharedWriterWarnings } from './shared-writers.ts'
import type { InternalCommit } from './transaction.ts'

/** What a hook is told. */
export interface CommitEvent {
  readonly table: DeltaTable
  /** The version that was committed. */
  readonly snapshot: Snapshot
  readonly operation: string
  readonly actions: readonly Action[]
  /** The `signal` of the change. */
  readonly signal?: AbortSignal
}

/** Work that follows each commit of a handle. If it fails, the change still succeeds, with a warning. */
export interface Hook {
  readonly name: string
  afterCommit(event: CommitEvent): Promise<readonly Warning[] | void> | void
}

export interface Landed {
  readonly snapshot: TableSnapshot
  readonly previous: TableSnapshot | undefined
  readonly prepared: PreparedCommit
}

/** A larger log is not read through just for a checksum; its next checkpoint counts the files anyway. */
const MOST_LOG_BYTES_TO_COUNT = 8 * 2 ** 20

/** Writes the checksum and any checkpoint that is due, and runs the hooks. Never fails. */
export async function runUpkeep(
  landed: Landed,
  commit: InternalCommit<object>,
  signal?: AbortSignal,
): Promise<Warning[]> {
  const { snapshot, prepared } = landed
  const { table, version, properties } = snapshot
  const warnings = icebergStopWarnings(snapshot, landed.previous)
  const attempt = async (code: string, what: string, work: () => Promise<unknown>): Promise<void> => {
    await work().catch((error: unknown) => {
      warnings.push({ code, message: `Version ${version} is committed, but ${what} failed: ${messageOf(error)}` })
    })
  }

  // The commit has landed, so a failure to look at its neighbours is no news for the caller.
  const sharing = sharedWriterWarnings(snapshot).catch(() => [])
  const due =
    commit.checkpoint ||
    (version > 0 && version % getProperty(table.session, properties, 'delta.checkpointInterval') === 0)
  if (getSetting(table.session, 'spark.databricks.delta.writeChecksumFile.enabled')) {
    await attempt('CHECKSUM_FAILED', 'writing its checksum file', async () => {
      const totals =
        (commit.exactTotals ? await totalsFromPrevious(landed) : undefined) ??
        (due || isSmall(snapshot) ? await snapshot.countFiles() : undefined)
      if (!totals) return
      snapshot.rememberTotals(totals)
      await writeChecksum(snapshot, totals, prepared)
    })
  }
  warnings.push(...(await sharing))
  if (due) await attempt('CHECKPOINT_FAILED', 'its checkpoint or log clean-up', () => checkpointSnapshot(snapshot))
  for (const hook of withDefaultHooks(table.hooks)) {
    await attempt('HOOK_FAILED', `the hook ${hook.name}`, async () => {
      const raised = await hook.afterCommit({
        table,
        snapshot,
        operation: commit.operation,
        actions: prepared.actions,
        signal,
      })
      if (Array.isArray(raised)) warnings.push(...(raised as Warning[]))
    })
  }
  return warnings
}

async function totalsFromPrevious({ previous, prepared }: Landed): Promise<Totals | undefined> {
  const before = previous ? (previous.knownTotals ?? (await readChecksum(previous))) : { numFiles: 0, sizeInBytes: 0 }
  if (!before) return undefined
  let { numFiles, sizeInBytes } = before
  for (const { kind, size } of prepared.actions.filter(isFileAction)) {
    if (size === undefined) return undefined
    numFiles += kind === 'add' ? 1 : -1
    sizeInBytes += kind === 'add' ? size : -size
  }
  return { numFiles, sizeInBytes }
}

function isSmall({ segment: { checkpoint, tail } }: TableSnapshot): boolean {
  const sizes = [...(checkpoint?.parts ?? []), ...tail.map(({ info }) => info)].map(({ size }) => size)
  return sizes.reduce((sum, size) => sum + size, checkpoint?.knownSidecarBytes ?? 0) <= MOST_LOG_BYTES_TO_COUNT
}
