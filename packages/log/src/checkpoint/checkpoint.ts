import { checkOptions, type OperationOptions } from '@siltlake/core/internal'
import { checkWritable } from '../protocol/protocol.ts'
import type { TableSnapshot } from '../snapshot.ts'
import { resolveTable, type TableRef } from '../table.ts'
import { cleanUpLog } from './clean-up.ts'
import { refreshCheckpointHint, writeCheckpointHint } from './hint.ts'
import { writeCheckpoint } from './write-checkpoint.ts'

export interface CheckpointResult {
  readonly version: number
  /** False when the version had a checkpoint already. */
  readonly written: boolean
  /** How many expired log files were deleted. */
  readonly deletedLogFiles: number
}

/** Writes a checkpoint of the newest version now, then deletes the log files that have expired. */
export async function checkpoint(table: TableRef, options: OperationOptions = {}): Promise<CheckpointResult> {
  checkOptions('checkpoint', options, [])
  const handle = resolveTable(table)
  handle.root.checkWritable()
  const snapshot = await handle.requireLatest({ signal: options.signal, fresh: true })
  checkWritable(snapshot.protocol, snapshot.location)
  const result = await checkpointSnapshot(snapshot, options)
  if (!result.written) await refreshCheckpointHint(snapshot, options.signal)
  return result
}

export async function checkpointSnapshot(
  snapshot: TableSnapshot,
  options: OperationOptions = {},
): Promise<CheckpointResult> {
  const { version, table, segment } = snapshot
  const hint = segment.checkpoint?.version === version ? undefined : await writeCheckpoint(snapshot, options)
  if (hint) await writeCheckpointHint(table.root, hint, options.signal)
  return { version, written: hint !== undefined, deletedLogFiles: await cleanUpLog(snapshot, options.signal) }
}
