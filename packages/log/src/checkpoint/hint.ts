import { decodeUtf8, encodeUtf8, hasCode, stringifyJson } from '@siltlake/core/internal'
import { baseName } from '@siltlake/storage/internal'
import { LAST_CHECKPOINT, toLogEntry, versionPrefix } from '../segment/log-names.ts'
import type { TableSnapshot } from '../snapshot.ts'
import type { TableRoot } from '../table-root.ts'

export interface CheckpointHint {
  readonly version: number
  /** In actions. */
  readonly size: number
  readonly parts?: number
  readonly sizeInBytes: number
  readonly numOfAddFiles: number
  readonly v2Checkpoint?: { readonly path: string; readonly sizeInBytes: number; readonly modificationTime: number }
}

/** A hint of more parts is taken to be damaged. */
const MOST_PARTS = 100_000

/** The version that `_last_checkpoint` names. It is only a hint, so a missing or damaged one is 0. */
export async function readCheckpointHint(root: TableRoot, signal?: AbortSignal): Promise<number> {
  return (await readHint(root, signal))?.version ?? 0
}

/** The names in the log's folder that the hinted checkpoint should have. */
export async function readHintedCheckpoint(
  root: TableRoot,
  signal?: AbortSignal,
): Promise<{ version: number; names: string[] } | undefined> {
  const hint = await readHint(root, signal)
  if (!hint) return undefined
  const { version, parts = 0, v2Checkpoint } = hint
  const stem = `${versionPrefix(version)}.checkpoint`
  const pad = (count: number): string => String(count).padStart(10, '0')
  const length = Number.isInteger(parts) && parts <= MOST_PARTS ? parts : 0
  const names = Array.from({ length }, (_, index) => `${stem}.${pad(index + 1)}.${pad(parts)}.parquet`)
  const v2Name = typeof v2Checkpoint?.path === 'string' ? baseName(v2Checkpoint.path) : ''
  return { version, names: [...new Set([...names, ...(v2Name.startsWith(stem) ? [v2Name] : []), `${stem}.parquet`])] }
}

async function readHint(
  root: TableRoot,
  signal?: AbortSignal,
): Promise<(Partial<CheckpointHint> & { version: number }) | undefined> {
  try {
    const hint = JSON.parse(
      decodeUtf8(await root.store.read(root.logFile(LAST_CHECKPOINT), { signal })),
    ) as Partial<CheckpointHint> | null
    const version = hint?.version ?? -1
    return Number.isSafeInteger(version) && version >= 0 ? { ...hint, version } : undefined
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, 'FILE_NOT_FOUND')) return undefined
    throw error
  }
}

export async function writeCheckpointHint(root: TableRoot, hint: CheckpointHint, signal?: AbortSignal): Promise<void> {
  await root.store.put(root.logFile(LAST_CHECKPOINT), encodeUtf8(`${stringifyJson(hint)}\n`), { signal })
}

/** Points `_last_checkpoint` at the checkpoint of this very version, whose writer may have stopped short of that. */
export async function refreshCheckpointHint(snapshot: TableSnapshot, signal?: AbortSignal): Promise<void> {
  const { root, shards } = snapshot.table
  const { checkpoint, version } = snapshot.segment
  if (checkpoint?.version !== version || (version > 0 && (await readCheckpointHint(root, signal)) === version)) return
  let [size, numOfAddFiles] = [(await checkpoint.stateActions({ shards, signal })).length, 0]
  for await (const page of checkpoint.fileActions({ shards, signal, tombstones: true })) {
    size += page.length
    numOfAddFiles += page.filter(({ kind }) => kind === 'add').length
  }
  const { parts } = checkpoint
  const [first] = parts
  const entry = toLogEntry(first)
  const hint: CheckpointHint = {
    version,
    size,
    parts: parts.length > 1 ? parts.length : undefined,
    sizeInBytes: parts.reduce((sum, part) => sum + part.size, checkpoint.knownSidecarBytes),
    numOfAddFiles,
    v2Checkpoint:
      entry?.kind === 'checkpoint' && entry.v2Name
        ? { path: baseName(first.path), sizeInBytes: first.size, modificationTime: first.modifiedAt }
        : undefined,
  }
  await writeCheckpointHint(root, hint, signal)
}
