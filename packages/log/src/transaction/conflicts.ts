import { getProperty } from '@siltlake/config/internal'
import { DeltaError, type ErrorCode, type ErrorFacts, quote } from '@siltlake/core/internal'
import { type Action, type AddFile, isFileAction, type Metadata, ofKind, type Protocol } from '../actions/actions.ts'
import { isHarmlessChange, isSameDefinition } from '../metadata/compare.ts'
import { featuresOf, supports, unsupportedForWriting } from '../protocol/protocol.ts'
import { ROW_TRACKING_DOMAIN } from './row-ids.ts'
import type { InternalCommit, TableTransaction } from './transaction.ts'

export type IsolationLevel = 'Serializable' | 'WriteSerializable' | 'SnapshotIsolation'

/** A commit that landed after the version that a transaction read. */
export interface Winner {
  readonly version: number
  readonly actions: readonly Action[]
}

/** A winner's changes to files that this transaction cannot simply ignore. */
export interface FileOverlap {
  readonly winner: Winner
  /** New files that may hold rows that the transaction would have read. */
  readonly added: readonly AddFile[]
  /** The error to throw if the overlap is a true conflict. */
  readonly error: DeltaError
}

/** Looks at rows where files overlap. Gives the transaction's actions as they must be after the winner, or throws. */
export type RowConflictResolver = (overlap: FileOverlap, actions: readonly Action[]) => Promise<readonly Action[]>

export function conflict(
  code: ErrorCode,
  table: string,
  version: number,
  what: string,
  facts: ErrorFacts = {},
): DeltaError {
  const message = `Version ${version} of ${table}, committed meanwhile, ${what}. Nothing was changed; run the operation again`
  return new DeltaError(code, message, { ...facts, table, version, retryable: true })
}

/** Carries a transaction's actions past the commits that have won against it, or fails with the reason why it cannot. */
export class ConflictChecker {
  actions: readonly Action[]
  readonly isolationLevel: IsolationLevel
  readonly #txn: TableTransaction
  readonly #commit: InternalCommit<object>
  /** The definition as of the last winner. */
  #metadata: Metadata | undefined
  #protocol: Protocol | undefined

  constructor(txn: TableTransaction, commit: InternalCommit<object>, actions: readonly Action[]) {
    this.#txn = txn
    this.#commit = commit
    this.#metadata = txn.snapshot?.metadata
    this.#protocol = txn.snapshot?.protocol
    this.actions = actions
    const rearranges = actions.length > 0 && actions.every((action) => isFileAction(action) && !action.dataChange)
    this.isolationLevel = rearranges
      ? 'SnapshotIsolation'
      : getProperty(txn.table.session, txn.layout.properties, 'delta.isolationLevel')
  }

  async check(winner: Winner): Promise<void> {
    this.#checkDefinition(winner)
    this.#checkOwners(winner)
    if (this.#commit.rebase) this.actions = await this.#commit.rebase(winner, this.actions)
    const overlap = this.#overlap(winner)
    if (!overlap) return
    if (!this.#commit.resolver) throw overlap.error
    this.actions = await this.#commit.resolver(overlap, this.actions)
  }

  #conflict(code: ErrorCode, { version }: Winner, what: string, facts?: ErrorFacts): DeltaError {
    return conflict(code, this.#txn.table.location, version, what, facts)
  }

  #checkDefinition(winner: Winner): void {
    const protocol = ofKind(winner.actions, 'protocol').at(-1)
    const metadata = ofKind(winner.actions, 'metaData').at(-1)
    if (!protocol && !metadata) return
    const [before, beforeProtocol] = [this.#metadata, this.#protocol]
    this.#metadata = metadata ?? before
    this.#protocol = protocol ?? beforeProtocol
    const [ownProtocol, ownMetadata] = [ofKind(this.actions, 'protocol').at(0), ofKind(this.actions, 'metaData').at(0)]

    if (
      this.#commit.implicitMetadata &&
      ownMetadata &&
      metadata &&
      this.#protocol &&
      isSameDefinition(ownMetadata, metadata)
    ) {
      const mine = featuresOf(this.#txn.layout.protocol).sort().join()
      if (featuresOf(this.#protocol).sort().join() === mine && !unsupportedForWriting(this.#protocol)) {
        const domains = ofKind(winner.actions, 'domainMetadata')
        this.actions = this.actions.filter((action) =>
          action.kind === 'domainMetadata'
            ? !domains.some(
                (theirs) => theirs.domain === action.domain && theirs.configuration === action.configuration,
              )
            : action.kind !== 'metaData' && action.kind !== 'protocol',
        )
        return
      }
    }
    if (protocol && (ownProtocol || !beforeProtocol || !isHarmlessUpgrade(beforeProtocol, protocol))) {
      throw this.#conflict('PROTOCOL_CHANGED', winner, beforeProtocol ? 'changed the protocol' : 'created the table')
    }
    if (!metadata) return
    // Rows rewritten while row tracking was off have not kept the ids that they have now.
    const losesRowIds =
      metadata.configuration['delta.enableRowTracking'] !== before?.configuration['delta.enableRowTracking'] &&
      this.actions.some(({ kind }) => kind === 'remove')
    if (ownMetadata || !before || losesRowIds || !isHarmlessChange(before, metadata)) {
      throw this.#conflict('METADATA_CHANGED', winner, "changed the table's schema or properties")
    }
  }

  #checkOwners(winner: Winner): void {
    const apps = new Set([this.#txn.app, ...ofKind(this.actions, 'txn')].map((app) => app?.appId))
    const appId = ofKind(winner.actions, 'txn').find((theirs) => apps.has(theirs.appId))?.appId
    if (appId !== undefined) {
      throw this.#conflict('CONCURRENT_TRANSACTION', winner, `used the same application id, ${quote(appId)}`)
    }
    const ours = new Set(ofKind(this.actions, 'domainMetadata').map(({ domain }) => domain))
    const shared = ofKind(winner.actions, 'domainMetadata').find(
      ({ domain }) => ours.has(domain) && domain !== ROW_TRACKING_DOMAIN,
    )
    if (shared)
      throw this.#conflict(
        'CONCURRENT_TRANSACTION',
        winner,
        `changed the same metadata domain, ${quote(shared.domain)}`,
      )
  }

  #overlap(winner: Winner): FileOverlap | undefined {
    const { table, readFilters, readPaths, readsWholeTable } = this.#txn
    const removes = ofKind(winner.actions, 'remove')
    const removed = new Map(removes.map((remove) => [table.root.pathKey(remove.path), remove]))
    const visible = this.#visibleAdds(winner)
    const added = [...new Set(readFilters.flatMap((filter) => filter(visible)))]
    const overlap = (code: ErrorCode, what: string, path: string): FileOverlap => ({
      winner,
      added,
      error: this.#conflict(code, winner, `${what} (${path})`, { path }),
    })

    // A file that comes back with a larger deletion vector has lost rows, not gained them.
    const fresh = added.find(({ path, deletionVector }) => {
      const was = removed.get(table.root.pathKey(path))
      return !was || (deletionVector?.cardinality ?? 0) < (was.deletionVector?.cardinality ?? 0)
    })
    if (fresh) return overlap('CONCURRENT_APPEND', 'added rows that this operation should have read', fresh.path)
    const read = removes.find(({ path }) => readsWholeTable || readPaths.has(table.root.pathKey(path)))
    if (read) return overlap('CONCURRENT_DELETE_READ', 'removed a file that this operation read', read.path)
    // Two commits that add one file again would each give its rows their own ids.
    const again = ofKind(this.actions, 'add').filter(({ dataChange }) => !dataChange)
    const theirs = new Set(again.length > 0 ? ofKind(winner.actions, 'add').map((f) => table.root.pathKey(f.path)) : [])
    const twice = again.find(({ path }) => theirs.has(table.root.pathKey(path)))
    if (twice) return overlap('CONCURRENT_DELETE_DELETE', 'changed a file that this operation also changes', twice.path)
    const both =
      removed.size > 0
        ? this.actions.filter(isFileAction).find(({ path }) => removed.has(table.root.pathKey(path)))
        : undefined
    return both && overlap('CONCURRENT_DELETE_DELETE', 'removed a file that this operation also changes', both.path)
  }

  /** The winner's new files that count against this transaction's reads. */
  #visibleAdds({ actions }: Winner): AddFile[] {
    if (this.isolationLevel === 'SnapshotIsolation' || this.#txn.readFilters.length === 0) return []
    const changesMetadata = this.actions.some(({ kind }) => kind === 'metaData')
    const blind = ofKind(actions, 'commitInfo').at(0)?.fields.isBlindAppend === true
    if (blind && this.isolationLevel === 'WriteSerializable' && !changesMetadata) return []
    return ofKind(actions, 'add').filter(({ dataChange }) => dataChange || changesMetadata)
  }
}

/** Whether files that were written for one protocol are valid under the next. */
function isHarmlessUpgrade(before: Protocol, after: Protocol): boolean {
  const kept = new Set(featuresOf(after))
  const needsPartitionColumns =
    supports(after, 'materializePartitionColumns') && !supports(before, 'materializePartitionColumns')
  return !unsupportedForWriting(after) && !needsPartitionColumns && featuresOf(before).every((name) => kept.has(name))
}
