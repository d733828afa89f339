// PROTOCOL.md, "Writer Requirements for Row Tracking": every file has row ids by the version that turns the property on.
import { mapOrdered } from '@siltlake/compute/internal'
import { hasCode, stringifyJson, type Warning } from '@siltlake/core/internal'
import type { AddFile, ChangeOptions, ChangeResult, TableRef } from '@siltlake/log'
import {
  begin,
  explainMissingFile,
  type InternalCommit,
  numRecords,
  parseStats,
  resolveTable,
  supports,
  type TableLayout,
  type TableSnapshot,
  type TableTransaction,
  tracksRows,
} from '@siltlake/log/internal'
import { openParquet } from '@siltlake/parquet-io/internal'
import { alterTable, beginAlteration, finishAlteration } from './alteration.ts'

export const FILES_PER_COMMIT = 50_000
const FOOTERS_AT_ONCE = 16
/** How many times in a row the backfill may lose to other writers. */
export const MOST_LOSSES = 20
const CONFLICTS = ['CONCURRENT_DELETE_DELETE', 'METADATA_CHANGED', 'PROTOCOL_CHANGED'] as const

/** Like `alterTable`, for a change that may turn row tracking on. */
export async function alterWithRowIds(
  table: TableRef,
  options: ChangeOptions,
  change: (txn: TableTransaction) => InternalCommit,
): Promise<ChangeResult> {
  const handle = resolveTable(table)
  const txn = await beginAlteration(handle, options)
  if (txn.alreadyApplied) return txn.unchanged({})
  const commit = change(txn)
  const snapshot = txn.requireSnapshot()
  if (isTracked(snapshot.layout) || !isTracked(txn.layout)) return finishAlteration(txn, commit)

  // A change that is tied to one version, or recorded under an application's, has to be one commit.
  const isOneCommit = options.readSnapshot !== undefined || txn.app !== undefined
  if (isOneCommit) {
    txn.markWholeTableRead()
    return txn.commit({ ...commit, actions: await filesToNumber(snapshot, Infinity, options) })
  }
  const warnings = await backfill(handle, options)
  const result = await alterTable(handle, options, change)
  return { ...result, warnings: [...warnings, ...result.warnings] }
}

/** Whether another writer got in the way of a commit that only adds files again. */
export function isLostRace(error: unknown): boolean {
  return CONFLICTS.some((code) => hasCode(error, code))
}

function isTracked({ protocol, properties }: TableLayout): boolean {
  return tracksRows(protocol, properties)
}

/** Adds the feature first. From then on all writers number their own files, so the work that is left only shrinks. */
async function backfill(table: TableRef, { signal, onProgress }: ChangeOptions): Promise<Warning[]> {
  const warnings: Warning[] = []
  for (let batchId = 0, done = 0, losses = 0; ;) {
    const txn = await begin(table, { signal })
    const snapshot = txn.requireSnapshot()
    try {
      if (!supports(snapshot.protocol, 'rowTracking')) {
        warnings.push(...(await addRowTracking(txn)).warnings)
        continue
      }
      const actions = await filesToNumber(snapshot, FILES_PER_COMMIT, { signal })
      if (actions.length === 0) return warnings
      const result = await txn.commit({ operation: 'ROW TRACKING BACKFILL', parameters: { batchId }, actions })
      warnings.push(...result.warnings)
      onProgress?.({ phase: 'backfill', unit: 'files', done: (done += actions.length) })
      batchId++
      losses = 0
    } catch (error) {
      if (!isLostRace(error) || ++losses > MOST_LOSSES) throw error
    }
  }
}

function addRowTracking(txn: TableTransaction): Promise<ChangeResult> {
  // A property that was stored without its feature would take effect too early.
  txn.updateMetadata({ properties: { 'delta.feature.rowTracking': 'supported' }, unset: ['delta.enableRowTracking'] })
  const { kind: _, ...newProtocol } = txn.layout.protocol
  return txn.commit({ operation: 'UPGRADE PROTOCOL', parameters: { newProtocol }, exactTotals: true })
}

/** The files that lack row ids, ready to be added again. The commit gives them their ids. */
async function filesToNumber(snapshot: TableSnapshot, most: number, { signal }: ChangeOptions): Promise<AddFile[]> {
  const files: AddFile[] = []
  for await (const file of snapshot.files({ signal })) {
    if (file.baseRowId !== undefined && file.defaultRowCommitVersion !== undefined) continue
    if (files.push(file) === most) break
  }
  const ready: AddFile[] = []
  const count = (file: AddFile): Promise<AddFile> => withRowCount(snapshot, file, signal)
  for await (const file of mapOrdered(files, count, { concurrency: FOOTERS_AT_ONCE })) {
    ready.push({ ...file, dataChange: false })
  }
  return ready
}

async function withRowCount({ table, version }: TableSnapshot, file: AddFile, signal?: AbortSignal): Promise<AddFile> {
  if (numRecords(file) !== undefined) return file
  const { root } = table
  try {
    const { numRows } = await openParquet(root.source(root.resolve(file.path), file.size), { signal })
    const { numRecords: _, ...others } = parseStats(file.stats, true) ?? {}
    return { ...file, stats: stringifyJson({ numRecords: numRows, ...others }) }
  } catch (error) {
    throw explainMissingFile(error, root, version)
  }
}
