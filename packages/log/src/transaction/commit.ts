import { DeltaError, hasCode, messageOf, pause, throwIfAborted, type Warning } from '@siltlake/core/internal'
import type { FileInfo } from '@siltlake/storage'
import { remoteOf } from '@siltlake/storage/internal'
import { encodeActions } from '../actions/to-json.ts'
import { readCommitInfo } from '../history/commit-times.ts'
import { checkIcebergCommit } from '../iceberg/check-commit.ts'
import { JsonLogFile } from '../segment/json-log-file.ts'
import { commitName } from '../segment/log-names.ts'
import { fitsInMemory } from '../segment/segment.ts'
import { applyActions } from '../segment/table-state.ts'
import { TableSnapshot } from '../snapshot.ts'
import type { TableRoot } from '../table-root.ts'
import { checkActions } from './check-actions.ts'
import { prepareCommit, type PreparedCommit } from './commit-actions.ts'
import { ConflictChecker } from './conflicts.ts'
import type { InternalCommit, TableTransaction } from './transaction.ts'
import { type Landed, runUpkeep } from './upkeep.ts'
import { checkSameTable, winnersUpTo } from './winners.ts'

/** How often a write to the log is tried when the store gives no answer. */
const ATTEMPTS_WITHOUT_ANSWER = 5
/** How often a version may be taken, yet not show in the listing, before the store is given up on. */
const ATTEMPTS_WITHOUT_PROGRESS = 20
const LONGEST_PAUSE = 200
const LONGEST_REMOTE_PAUSE = 2000

export async function commitTransaction(
  txn: TableTransaction,
  commit: InternalCommit<object>,
): Promise<{ version: number; warnings: Warning[] }> {
  const { table } = txn
  if (typeof commit.operation !== 'string')
    throw new DeltaError('INVALID_ARGUMENT', 'A commit needs the name of its operation')
  const actions = checkActions(txn, commit.actions ?? [])
  await checkIcebergCommit(txn, actions)
  const carried = commit.transactions?.filter(({ appId }) => appId !== txn.app?.appId) ?? []
  const checker = new ConflictChecker(txn, commit, [...txn.definitionActions(), ...actions, ...carried])
  const landed = await table.commits.inTurn(() => land(txn, commit, checker), txn.options.signal)
  const upkeep = runUpkeep(landed, commit, txn.options.signal)
  if (table.deferUpkeep) table.defer(upkeep)
  return { version: landed.snapshot.version, warnings: table.deferUpkeep ? [] : await upkeep }
}

async function land(txn: TableTransaction, commit: InternalCommit<object>, checker: ConflictChecker): Promise<Landed> {
  const { table, options } = txn
  const txnId = crypto.randomUUID()
  let checked = txn.snapshot
  for (let attempt = 0, stalls = 0; ; attempt++) {
    // Looking first keeps a commit from landing in the space that a clean-up has freed below the newest version.
    const latest = await newestVersion(txn, checked)
    stalls = attempt > 0 && latest?.version === checked?.version ? stalls + 1 : 0
    if (stalls > ATTEMPTS_WITHOUT_PROGRESS) {
      throw new DeltaError(
        'STORAGE_FAILED',
        `The store says that the next version of ${table.location} exists, but does not list it`,
        { table: table.location },
      )
    }
    if (checked) checkSameTable(checked, latest)
    if (latest) {
      for await (const winner of winnersUpTo(latest, (checked?.version ?? -1) + 1, options.signal))
        await checker.check(winner)
    }
    checked = latest

    const prepared = await prepareCommit(txn, commit, checker, latest, txnId)
    throwIfAborted(options.signal)
    const started = performance.now()
    const info = await createCommitFile(txn, prepared)
    if (info) {
      txn.keepStagedFiles()
      const snapshot = snapshotAfter(txn, latest, prepared, info)
      table.adopt(snapshot)
      return { snapshot, previous: latest, prepared }
    }
    await backOff(attempt, remoteOf(table.root.store) && performance.now() - started)
  }
}

async function newestVersion(
  { table, options }: TableTransaction,
  checked: TableSnapshot | undefined,
): Promise<TableSnapshot | undefined> {
  try {
    return await table.latest({ signal: options.signal, fresh: true })
  } catch (error) {
    if (!hasCode(error, 'UNSUPPORTED_FEATURE')) throw error
    const message = `The protocol of ${table.location} has changed meanwhile. ${error.message}`
    throw new DeltaError('PROTOCOL_CHANGED', message, {
      table: table.location,
      version: checked?.version,
      feature: error.feature,
      cause: error,
    })
  }
}

/** Tries to take a version. Gives its file if the commit landed, and undefined if another did. */
async function createCommitFile(
  txn: TableTransaction,
  { version, txnId, actions }: PreparedCommit,
): Promise<FileInfo | undefined> {
  const { root, location } = txn.table
  const path = root.logFile(commitName(version))
  const bytes = encodeActions(actions)
  let doubt: unknown
  for (let attempt = 0; attempt < ATTEMPTS_WITHOUT_ANSWER; attempt++) {
    if (attempt > 0) await backOff(attempt + 3)
    try {
      // No signal: a request cut off halfway would leave the outcome unknown.
      const created = await root.create(path, bytes)
      if (created) return created
    } catch (error) {
      if (doubt === undefined && error instanceof DeltaError && !error.retryable) throw error
      doubt = error
    }
    // A store that retries on its own may report this very commit as the one that was there first.
    try {
      const holder = await holderOf(root, path)
      if (holder) return holder.txnId === txnId ? holder.info : undefined
      doubt ??= new Error('the store says both that it exists and that it does not')
    } catch (error) {
      doubt ??= error
    }
  }
  txn.keepStagedFiles()
  const message = `Version ${version} of ${location} may or may not have been committed (${messageOf(doubt)}). Check the history before trying again, or use txn to make retries safe`
  throw new DeltaError('COMMIT_UNKNOWN', message, {
    table: location,
    version,
    cause: doubt,
    retryable: txn.app !== undefined,
  })
}

async function holderOf(root: TableRoot, path: string): Promise<{ info: FileInfo; txnId: unknown } | undefined> {
  const info = await root.store.stat(path)
  return info && { info, txnId: (await readCommitInfo(new JsonLogFile(root, info))).txnId }
}

function snapshotAfter(
  { table }: TableTransaction,
  latest: TableSnapshot | undefined,
  { version, actions }: PreparedCommit,
  info: FileInfo,
): TableSnapshot {
  const earlier = latest?.segment.tail ?? []
  const unread = new JsonLogFile(table.root, info)
  const file = fitsInMemory([...earlier, unread]) ? new JsonLogFile(table.root, info, actions) : unread
  const segment = { ...latest?.segment, version, tail: [...earlier, file], commit: info }
  return new TableSnapshot(
    table,
    { segment, state: applyActions(latest?.state, actions, table.location, version) },
    latest,
  )
}

/**
 * A random wait that grows with each attempt, so that racing writers fall out of step. Over a network, that takes
 * waits of the order of one attempt's own `millis`.
 */
function backOff(attempt: number, millis = 1): Promise<void> {
  const longest = Math.min(LONGEST_REMOTE_PAUSE, millis * Math.min(LONGEST_PAUSE, 2 ** attempt))
  return pause(Math.random() * longest)
}
