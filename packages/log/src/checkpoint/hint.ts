import { decodeUtf8, encodeUtf8, hasCode, stringifyJson } from '@siltlake/core/internal'
import { LAST_CHECKPOINT } from '../segment/log-names.ts'
import type { TableRoot } from '../table-root.ts'

export interface CheckpointHint {
  readonly version: number
  /** In actions. */
  readonly size: number
  readonly sizeInBytes: number
  readonly numOfAddFiles: number
  readonly v2Checkpoint?: { readonly path: string; readonly sizeInBytes: number; readonly modificationTime: number }
}

/** The version that `_last_checkpoint` names. It is only a hint, so a missing or damaged one is 0. */
export async function readCheckpointHint(root: TableRoot, signal?: AbortSignal): Promise<number> {
  try {
    const hint = JSON.parse(
      decodeUtf8(await root.store.read(root.logFile(LAST_CHECKPOINT), { signal })),
    ) as Partial<CheckpointHint> | null
    const version = hint?.version ?? 0
    return Number.isSafeInteger(version) && version > 0 ? version : 0
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, 'FILE_NOT_FOUND')) return 0
    throw error
  }
}

export async function writeCheckpointHint(root: TableRoot, hint: CheckpointHint, signal?: AbortSignal): Promise<void> {
  await root.store.put(root.logFile(LAST_CHECKPOINT), encodeUtf8(`${stringifyJson(hint)}\n`), { signal })
}
