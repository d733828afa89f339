import { mapAll } from '@siltlake/compute/internal'
import {
  checkCount,
  checkOptions,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type OperationOptions,
  stringifyJson,
  type Timestamp,
} from '@siltlake/core/internal'
import type { StringMap } from '../actions/actions.ts'
import { JsonLogFile } from '../segment/json-log-file.ts'
import { listLog } from '../segment/listing.ts'
import type { Snapshot } from '../snapshot.ts'
import { resolveSnapshot, type TableRef } from '../table.ts'
import {
  firstTimedVersion,
  fromMillis,
  LEAD_IN,
  listedCommits,
  readCommitInfo,
  requireInCommitTimestamp,
} from './commit-times.ts'

export interface HistoryOptions extends OperationOptions {
  /** How many of the newest versions to give. */
  readonly limit?: number
}

/** One commit, with Spark's names for what its writer recorded. */
export interface HistoryEntry {
  readonly version: number
  /** The time that time travel goes by. */
  readonly timestamp: Timestamp
  readonly operation?: string
  readonly operationParameters: StringMap
  readonly operationMetrics: StringMap
  readonly readVersion?: number
  readonly isolationLevel?: string
  readonly isBlindAppend?: boolean
  readonly userName?: string
  readonly userMetadata?: string
  readonly engineInfo?: string
}

/** The commits that the log still holds, newest first. */
export async function history(
  table: TableRef | Snapshot<unknown>,
  options: HistoryOptions = {},
): Promise<HistoryEntry[]> {
  checkOptions('history', options, ['limit'])
  checkCount('limit', options.limit)
  const { limit = Infinity, signal, onProgress } = options
  const latest = await resolveSnapshot(table, { signal })
  const { root, shards } = latest.table
  const first = Math.max(0, latest.version - limit + 1)
  const listed = listedCommits(await listLog(root, { from: Math.max(0, first - LEAD_IN), to: latest.version, signal }))
  const commits = listed.filter(({ version }) => version >= first).reverse()
  const firstTimed = firstTimedVersion(latest)
  let done = 0
  return mapAll(commits, shards, async ({ version, info, fileTime }) => {
    const fields = await readCommitInfo(new JsonLogFile(root, info), signal)
    onProgress?.({ phase: 'history', unit: 'files', done: ++done, total: commits.length })
    return toEntry(version, version >= firstTimed ? requireInCommitTimestamp(root, version, fields) : fileTime, fields)
  })
}

function toEntry(version: number, millis: number, fields: JsonObject): HistoryEntry {
  const text = (key: string): string | undefined => (typeof fields[key] === 'string' ? fields[key] : undefined)
  return {
    version,
    timestamp: fromMillis(millis),
    operation: text('operation'),
    operationParameters: asTexts(fields.operationParameters),
    operationMetrics: asTexts(fields.operationMetrics),
    readVersion: typeof fields.readVersion === 'number' ? fields.readVersion : undefined,
    isolationLevel: text('isolationLevel'),
    isBlindAppend: typeof fields.isBlindAppend === 'boolean' ? fields.isBlindAppend : undefined,
    userName: text('userName'),
    userMetadata: text('userMetadata'),
    engineInfo: text('engineInfo'),
  }
}

/** Values that are not text become JSON text, which is how Spark records and shows them. */
export function asTexts(json: JsonValue | undefined): StringMap {
  const entries = Object.entries(isJsonObject(json) ? json : {}).filter(([, value]) => value !== undefined)
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === 'string' ? value : stringifyJson(value)]),
  )
}
