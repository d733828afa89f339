import { DeltaError } from '@siltlake/core/internal'
import {
  type AddFile,
  CLUSTERING_DOMAIN,
  isFileAction,
  ofKind,
  TableLayout,
  type TableSnapshot,
  type TableTransaction,
  winnersUpTo,
} from '@siltlake/log/internal'
import { type LiveFiles, liveFiles } from '../live-files.ts'

/** What matters of a commit after the one to undo. */
export interface LaterCommit {
  readonly version: number
  readonly operation: string | undefined
  /** The definition that it left, if it changed the metadata or the protocol. */
  readonly layout: TableLayout | undefined
  readonly clusters: boolean
}

/** One file that the commit changed: what the table had of it before, just after, and has now. */
export interface FileChange {
  readonly key: string
  readonly before: AddFile | undefined
  readonly after: AddFile | undefined
  readonly now: AddFile | undefined
}

/** A commit, and what has become of its changes. */
export interface Timeline {
  /** For version 0 this is `after`, since the table cannot be left without a definition. */
  readonly before: TableSnapshot
  readonly after: TableSnapshot
  readonly latest: TableSnapshot
  readonly changes: readonly FileChange[]
  readonly rearranges: boolean
  readonly later: readonly LaterCommit[]
  /** By path key, the last later commit to add or remove each changed file. */
  readonly lastChange: ReadonlyMap<string, LaterCommit>
  /** The first later commit to add a file that is still live. */
  readonly firstWrite: LaterCommit | undefined
}

export async function readTimeline(txn: TableTransaction, version: number): Promise<Timeline> {
  const { table, options } = txn
  const { signal, onProgress } = options
  const latest = txn.requireSnapshot()
  if (version > latest.version) {
    const message = `${table.location} has no version ${version}; the newest is ${latest.version}`
    throw new DeltaError('VERSION_NOT_FOUND', message, { table: table.location, version })
  }
  const after = await table.at(version, signal)
  const before = version > 0 ? await table.at(version - 1, signal) : after
  const [filesBefore, filesAfter, filesNow] = [
    await liveFiles(version > 0 ? before : undefined, signal),
    await liveFiles(after, signal),
    await liveFiles(latest, signal),
  ]
  const changed = changedKeys(txn, filesBefore, filesAfter)

  const later: LaterCommit[] = []
  const lastChange = new Map<string, LaterCommit>()
  let firstWrite: LaterCommit | undefined
  let rearranges = false
  let { metadata, protocol } = after
  for await (const { version: at, actions } of winnersUpTo(latest, version, signal)) {
    onProgress?.({ phase: 'history', unit: 'files', done: at - version + 1, total: latest.version - version + 1 })
    const files = actions.filter(isFileAction)
    if (at === version) {
      rearranges = files.every(({ dataChange }) => !dataChange)
      continue
    }
    const [newMetadata, newProtocol] = [ofKind(actions, 'metaData').at(-1), ofKind(actions, 'protocol').at(-1)]
    metadata = newMetadata ?? metadata
    protocol = newProtocol ?? protocol
    const { operation } = ofKind(actions, 'commitInfo').at(0)?.fields ?? {}
    const commit: LaterCommit = {
      version: at,
      operation: typeof operation === 'string' ? operation : undefined,
      layout: newMetadata || newProtocol ? new TableLayout(metadata, protocol) : undefined,
      clusters: ofKind(actions, 'domainMetadata').some(({ domain }) => domain === CLUSTERING_DOMAIN),
    }
    later.push(commit)
    for (const { kind, path } of files) {
      const key = table.root.pathKey(path)
      if (changed.has(key)) lastChange.set(key, commit)
      else if (kind === 'add' && filesNow.has(key) && !filesBefore.has(key)) firstWrite ??= commit
    }
  }
  const changes = Array.from(changed, (key) => ({
    key,
    before: filesBefore.get(key),
    after: filesAfter.get(key),
    now: filesNow.get(key),
  }))
  return { before, after, latest, changes, rearranges, later, lastChange, firstWrite }
}

function changedKeys({ table: { root } }: TableTransaction, before: LiveFiles, after: LiveFiles): Set<string> {
  const differs = (key: string): boolean => {
    const [a, b] = [before.get(key), after.get(key)]
    return !a || !b || root.fileKey(a) !== root.fileKey(b)
  }
  return new Set([...before.keys(), ...after.keys()].filter(differs))
}

/** `what` goes on from "version 7 has since". */
export function blockedBy({ after, latest }: Timeline, commit: LaterCommit | undefined, what: string): DeltaError {
  const { version = latest.version, operation } = commit ?? {}
  const culprit = `version ${version}${operation === undefined ? '' : ` (${operation})`}`
  const message = `Cannot revert version ${after.version} of ${latest.location}: ${culprit} has since ${what}. Revert that first, or restore the table`
  return new DeltaError('REVERT_CONFLICT', message, { table: latest.location, version })
}
