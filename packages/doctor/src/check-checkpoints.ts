import { decodeUtf8, hasCode, isJsonObject, type OperationOptions, parseJson } from '@siltlake/core/internal'
import {
  completeCheckpoints,
  LAST_CHECKPOINT,
  listLog,
  type LogEntry,
  type TableHandle,
  verifyCheckpoint,
} from '@siltlake/log/internal'
import { orFault, silt } from './findings.ts'
import type { Finding } from './report.ts'

/** Reads the checkpoints through, newest first, as far as a whole one. `base` is its version, or -1. */
export async function checkCheckpoints(
  table: TableHandle,
  entries: readonly LogEntry[],
  { signal }: OperationOptions,
): Promise<{ base: number; findings: Finding[] }> {
  const broken: { version: number; paths: string[]; reason: string }[] = []
  let base = -1
  for (const files of completeCheckpoints(entries).reverse()) {
    const { version, parts } = files
    if (version < base) break
    const fault = await orFault(() => verifyCheckpoint(table, files, signal))
    if (!(fault instanceof Error)) base = version
    else broken.push({ version, paths: parts.map(({ path }) => table.root.display(path)), reason: fault.message })
  }
  const commits = new Set(entries.filter(({ kind }) => kind === 'commit').map(({ version }) => version))
  const findings = broken.map(({ version, paths, reason }): Finding => {
    let rebuilt = base
    while (commits.has(rebuilt + 1)) rebuilt++
    return {
      code: 'UNREADABLE_CHECKPOINT',
      severity: 'damage',
      message: `The checkpoint of version ${version} cannot be read: ${reason}`,
      facts: { version, count: paths.length, paths },
      advice:
        rebuilt >= version
          ? `The rest of the log holds all that it did. Delete ${paths.join(' and ')}, then run ${silt('checkpoint', table.location)}`
          : 'Put it back from a backup: the commits that it stands for are gone',
    }
  })
  return { base, findings }
}

/** Readers start listing where `_last_checkpoint` says, and some fail if no checkpoint is there. */
export async function checkHint(
  { root, location }: TableHandle,
  entries: readonly LogEntry[],
  { signal }: OperationOptions,
): Promise<Finding[]> {
  const path = root.logFile(LAST_CHECKPOINT)
  const newest = completeCheckpoints(entries).at(-1)?.version
  const hint = await orFault(async () => parseJson(decodeUtf8(await root.store.read(path, { signal }))))
  const absent = hasCode(hint, 'FILE_NOT_FOUND')
  const named = !(hint instanceof Error) && isJsonObject(hint) ? hint.version : undefined
  const version = typeof named === 'number' && Number.isSafeInteger(named) && named >= 0 ? named : undefined
  if (absent ? newest === undefined : version !== undefined && version === newest) return []
  // It may name a checkpoint that was written after the listing.
  const exists =
    version !== undefined && completeCheckpoints(await listLog(root, { from: version, to: version, signal })).length > 0
  if (exists && version > (newest ?? -1)) return []

  const fault = absent
    ? 'is missing'
    : version === undefined
      ? 'cannot be read'
      : `names version ${version}, ${exists ? `but the newest checkpoint is at ${newest}` : 'which has no checkpoint'}`
  return [
    {
      code: 'STALE_CHECKPOINT_HINT',
      severity: 'warning',
      message: `${LAST_CHECKPOINT} ${fault}`,
      facts: { version, paths: [root.display(path)] },
      command: silt('checkpoint', location),
    },
  ]
}
