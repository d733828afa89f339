import { getSetting } from '@siltlake/config/internal'
import type { JsonObject } from '@siltlake/core/internal'
import { type Action, isFileAction, type Metadata, ofKind } from '../actions/actions.ts'
import { commitTime, firstTimedVersion, usesInCommitTimestamps } from '../history/commit-times.ts'
import { asTexts } from '../history/history.ts'
import type { TableSnapshot } from '../snapshot.ts'
import type { ConflictChecker } from './conflicts.ts'
import { assignsRowIds, tracksRows, withRowIds } from './row-ids.ts'
import type { InternalCommit, TableTransaction } from './transaction.ts'

export interface PreparedCommit {
  readonly version: number
  readonly txnId: string
  readonly inCommitTimestamp?: number
  /** `commitInfo` comes first. */
  readonly actions: readonly Action[]
}

const ENGINE_INFO = 'Siltlake'
export const ENABLEMENT_VERSION = 'delta.inCommitTimestampEnablementVersion'
export const ENABLEMENT_TIMESTAMP = 'delta.inCommitTimestampEnablementTimestamp'

/** Adds what depends on the version that a commit is about to try: its time, its row ids and its `commitInfo`. */
export async function prepareCommit(
  txn: TableTransaction,
  commit: InternalCommit<object>,
  checker: ConflictChecker,
  latest: TableSnapshot | undefined,
  txnId: string,
): Promise<PreparedCommit> {
  const { session } = txn.table
  const version = (latest?.version ?? -1) + 1
  const current = latest?.layout ?? txn.layout
  const protocol = ofKind(checker.actions, 'protocol').at(0) ?? current.protocol
  const { configuration } = ofKind(checker.actions, 'metaData').at(0) ?? current.metadata
  const now = Date.now()
  const timed = usesInCommitTimestamps(session, protocol, configuration)
  const inCommitTimestamp = timed ? Math.max(now, (await lastCommitTime(latest, txn.options.signal)) + 1) : undefined

  // The feature alone starts them on a table that had the property already, and the start is kept in the metadata.
  const starts = timed && latest && firstTimedVersion(latest) === Infinity
  const restated = starts && ofKind(checker.actions, 'metaData').length === 0 ? [latest.metadata] : []
  let actions = [...restated, ...checker.actions].map((action) =>
    action.kind === 'metaData' && latest ? withEnablement(action, latest, inCommitTimestamp) : action,
  )
  if (assignsRowIds(protocol, configuration)) actions = withRowIds(actions, latest, version, commit.rowIdsUpTo)
  if (txn.app) actions.push({ kind: 'txn', ...txn.app, lastUpdated: now })

  const onlyAdds = actions.filter(isFileAction).every(({ kind }) => kind === 'add')
  const metrics = Object.entries(commit.metrics ?? {})
  const fields: JsonObject = {
    inCommitTimestamp,
    timestamp: inCommitTimestamp ?? now,
    userName: txn.table.userName,
    operation: commit.operation,
    operationParameters: asTexts(commit.parameters),
    readVersion: txn.snapshot?.version,
    isolationLevel: checker.isolationLevel,
    isBlindAppend: onlyAdds && txn.readFilters.length === 0,
    operationMetrics: metrics.length > 0 ? asTexts(Object.fromEntries(metrics)) : undefined,
    userMetadata: txn.options.userMetadata ?? getSetting(session, 'spark.databricks.delta.commitInfo.userMetadata'),
    tags: tracksRows(protocol, configuration)
      ? { 'delta.rowTracking.preserved': String(commit.preservesRowIds ?? onlyAdds) }
      : undefined,
    engineInfo: ENGINE_INFO,
    txnId,
  }
  return { version, txnId, inCommitTimestamp, actions: [{ kind: 'commitInfo', fields }, ...actions] }
}

async function lastCommitTime(latest: TableSnapshot | undefined, signal?: AbortSignal): Promise<number> {
  const info = latest?.segment.commit
  return latest && info
    ? commitTime(latest, { version: latest.version, info, fileTime: info.modifiedAt }, signal)
    : -Infinity
}

/** Records where in-commit timestamps begin, which readers need once older commits lack them. */
function withEnablement(metadata: Metadata, latest: TableSnapshot, inCommitTimestamp: number | undefined): Metadata {
  const wasTimed = firstTimedVersion(latest) !== Infinity
  if (!wasTimed && inCommitTimestamp === undefined) return metadata
  const started = {
    [ENABLEMENT_VERSION]: String(latest.version + 1),
    [ENABLEMENT_TIMESTAMP]: String(inCommitTimestamp),
  }
  const isEnablement = ([key]: [string, string]): boolean => key === ENABLEMENT_VERSION || key === ENABLEMENT_TIMESTAMP
  const others = Object.entries(metadata.configuration).filter((entry) => !isEnablement(entry))
  const own =
    inCommitTimestamp === undefined ? [] : Object.entries(wasTimed ? latest.properties : started).filter(isEnablement)
  return { ...metadata, configuration: Object.fromEntries([...others, ...own]) }
}
