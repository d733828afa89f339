import { getSetting } from '@siltlake/config/internal'
import { DeltaError, formatPath, type JsonObject, type OperationOptions, type Warning } from '@siltlake/core/internal'
import type { Bound } from '@siltlake/expr/internal'
import {
  type Action,
  type AddFile,
  type AppTransaction,
  type ChangeFile,
  type DomainMetadata,
  type RemoveFile,
} from '../actions/actions.ts'
import { ALL_FILES, fileFilter, type FileFilter } from '../files/file-filter.ts'
import type { TableLayout } from '../layout.ts'
import { changeMetadata, type InternalMetadataChange } from '../metadata/change-metadata.ts'
import { clusteringAction, type OrderingColumns, orderingColumns } from '../metadata/clustering.ts'
import { sameMetadata } from '../metadata/compare.ts'
import { checkWritable } from '../protocol/protocol.ts'
import { tableNotFound } from '../segment/load.ts'
import type { Snapshot, TableSnapshot } from '../snapshot.ts'
import type { TableHandle } from '../table-handle.ts'
import { isSnapshot, resolveTable, type TableRef } from '../table.ts'
import { commitTransaction } from './commit.ts'
import type { RowConflictResolver, Winner } from './conflicts.ts'

/** What every change accepts. */
export interface ChangeOptions extends OperationOptions {
  /** Makes the change idempotent: it is skipped if the table has this version, or a later one, for `appId`. */
  readonly txn?: { readonly appId: string; readonly version: number | bigint }
  /** Text to keep with the commit, shown in the table's history. */
  readonly userMetadata?: string
  /** The version that the caller read to decide on this change, which then fails if that read is out of date. */
  readonly readSnapshot?: Snapshot<unknown>
}

export const CHANGE_OPTIONS = ['txn', 'userMetadata', 'readSnapshot']

/** What every change returns. */
export interface ChangeResult<Metrics = Readonly<Record<string, number>>> {
  /** The version that it made or, if it made none, the one that it found. */
  readonly version: number
  /** False when there was nothing to change, or `txn` had been applied already. */
  readonly committed: boolean
  readonly metrics: Metrics
  readonly warnings: readonly Warning[]
}

export interface Commit<Metrics = Readonly<Record<string, number>>> {
  /** The name in the table's history, such as `WRITE`. */
  readonly operation: string
  readonly parameters?: JsonObject
  readonly metrics?: Metrics
  readonly actions?: readonly (AddFile | RemoveFile | ChangeFile | DomainMetadata)[]
}

/** What Siltlake's own operations can add, since they know how their actions came about. */
export interface InternalCommit<Metrics = Readonly<Record<string, number>>> extends Commit<Metrics> {
  /** Every remove is of a live file and every add is of a new or just removed one, so totals follow by arithmetic. */
  readonly exactTotals?: boolean
  /** Rows that were copied or updated kept their row ids. */
  readonly preservesRowIds?: boolean
  /** The metadata changes only as a side effect, so it is no conflict if another commit has made the same change. */
  readonly implicitMetadata?: boolean
  readonly resolver?: RowConflictResolver
  /** Is shown every commit that has won against this one. Gives the actions as they must be after it, or throws. */
  readonly rebase?: (winner: Winner, actions: readonly Action[]) => Promise<readonly Action[]>
  /** Write a checkpoint after this commit, whatever the interval. */
  readonly checkpoint?: boolean
  /** Applications' versions that come from another table. */
  readonly transactions?: readonly AppTransaction[]
  /** The highest row id of the table that the added files have their ids from. */
  readonly rowIdsUpTo?: bigint
}

export async function begin(table: TableRef, options: ChangeOptions): Promise<TableTransaction> {
  const handle = resolveTable(table)
  const { readSnapshot, signal } = options
  handle.root.checkWritable()
  if (readSnapshot !== undefined && !(isSnapshot(readSnapshot) && readSnapshot.location === handle.location)) {
    throw new DeltaError('INVALID_ARGUMENT', `readSnapshot must be a snapshot of ${handle.location}`, {
      table: handle.location,
    })
  }
  const snapshot = readSnapshot ?? (await handle.latestOrVacant({ signal, fresh: true }))
  if (snapshot) checkWritable(snapshot.protocol, handle.location)
  return new TableTransaction(handle, snapshot, options)
}

/** One optimistic change: what it has read, how it changes the table's definition, and the files that it has staged. */
export class TableTransaction {
  readonly table: TableHandle
  readonly snapshot: TableSnapshot | undefined
  readonly options: ChangeOptions
  readonly app: { readonly appId: string; readonly version: bigint } | undefined
  readonly warnings: Warning[] = []
  /** A concurrent commit conflicts if it adds a file that one of these keeps. */
  readonly readFilters: FileFilter[] = []
  /** The path keys of the files that were read. */
  readonly readPaths = new Set<string>()
  readsWholeTable = false
  /** The table's definition, with this transaction's changes. */
  #layout: TableLayout | undefined
  #clustering: readonly (readonly string[])[] | undefined
  #staged: string[] = []
  #finished = false

  /** An `anonymous` transaction is a side step of a change, so it neither checks nor records the application's version. */
  constructor(
    table: TableHandle,
    snapshot: TableSnapshot | undefined,
    options: ChangeOptions,
    { anonymous = false } = {},
  ) {
    this.table = table
    this.snapshot = snapshot
    this.options = options
    this.app = anonymous ? undefined : applicationOf(table, options)
    this.#layout = snapshot?.layout
    if (options.userMetadata !== undefined && typeof options.userMetadata !== 'string') {
      throw new DeltaError('INVALID_ARGUMENT', 'userMetadata must be a string')
    }
    // Nothing says which rows the caller looked at.
    if (options.readSnapshot) this.markWholeTableRead()
  }

  get alreadyApplied(): boolean {
    const recorded = this.app && this.snapshot?.txnVersion(this.app.appId)
    return this.app !== undefined && recorded !== undefined && recorded >= this.app.version
  }

  get layout(): TableLayout {
    if (!this.#layout) throw tableNotFound(this.table.root)
    return this.#layout
  }

  requireSnapshot(): TableSnapshot {
    if (!this.snapshot) throw tableNotFound(this.table.root)
    return this.snapshot
  }

  /** The files that may hold a matching row, noted as read. */
  async readFiles(predicate: Bound | undefined): Promise<AddFile[]> {
    if (!predicate) this.markWholeTableRead()
    return this.readFilesWith(this.snapshot ? fileFilter(this.snapshot.layout, predicate) : ALL_FILES)
  }

  async readFilesWith(filter: FileFilter): Promise<AddFile[]> {
    this.readFilters.push(filter)
    const files: AddFile[] = []
    for await (const page of this.snapshot?.filePages(this.options.signal) ?? []) {
      for (const file of filter(page)) {
        files.push(file)
        if (!this.readsWholeTable) this.readPaths.add(this.table.root.pathKey(file.path))
      }
    }
    return files
  }

  markWholeTableRead(): void {
    this.readsWholeTable = true
    this.readFilters.push(ALL_FILES)
  }

  updateMetadata(change: InternalMetadataChange): void {
    const { layout, warnings } = changeMetadata(this.table.session, this.#layout, change)
    this.#layout = layout
    this.warnings.push(...warnings)
  }

  /** The physical paths of the clustering columns, with this transaction's change. */
  get clusteringColumns(): readonly (readonly string[])[] {
    return this.#clustering ?? this.snapshot?.clusteringColumns ?? []
  }

  /** Sets the clustering columns, and gives their names as the schema spells them. */
  clusterBy(names: OrderingColumns): string[] {
    const columns = orderingColumns('clusterBy', this.layout, this.table.session, names)
    if (columns.length > 0) {
      if (this.layout.partitionFields.length > 0)
        throw new DeltaError('INVALID_ARGUMENT', 'A table is either partitioned or clustered, not both')
      this.updateMetadata({ properties: { 'delta.feature.clustering': 'supported' } })
    }
    this.#clustering = columns.map(({ physical }) => physical)
    return columns.map(({ path }) => formatPath(path))
  }

  /** Takes another version's or table's definition unchecked. The commit must leave only files that fit it. */
  adoptDefinition(layout: TableLayout): void {
    checkWritable(layout.protocol, this.table.location)
    this.#layout = layout
  }

  /** Notes a file, by store path, that is being written for this transaction and is garbage if it does not commit. */
  stage(path: string): void {
    this.#staged.push(path)
  }

  /** From here on the commit may exist, so its files must stay. */
  keepStagedFiles(): void {
    this.#staged = []
  }

  /** Deletes the staged files. Any that cannot be deleted are left to VACUUM. */
  async discard(): Promise<void> {
    for (const path of this.#staged.splice(0)) await this.table.root.store.delete(path).catch(() => {})
  }

  /** Runs an operation, and leaves no staged file behind unless it has, or may have, committed. */
  async run<T>(operation: () => Promise<T>): Promise<T> {
    try {
      return await operation()
    } finally {
      await this.discard()
    }
  }

  /** The result of an operation that makes no commit. */
  unchanged<Metrics>(metrics: Metrics): ChangeResult<Metrics> {
    return { version: this.requireSnapshot().version, committed: false, metrics, warnings: this.warnings }
  }

  async commit<Metrics extends object = Readonly<Record<string, number>>>(
    commit: InternalCommit<Metrics>,
  ): Promise<ChangeResult<Metrics>> {
    if (this.#finished) throw new DeltaError('INVALID_ARGUMENT', 'A transaction commits only once; begin another')
    this.#finished = true
    const metrics = commit.metrics ?? ({} as Metrics)
    if (this.alreadyApplied) return this.unchanged(metrics)
    const { version, warnings } = await commitTransaction(this, commit)
    return { version, committed: true, metrics, warnings: [...this.warnings, ...warnings] }
  }

  /** The protocol, metadata and clustering actions that this transaction's changes come to. */
  definitionActions(): Action[] {
    const { metadata, protocol } = this.layout
    const before = this.snapshot?.layout
    const same = (a: object, b: object | undefined): boolean => a === b || JSON.stringify(a) === JSON.stringify(b)
    return [
      ...(same(protocol, before?.protocol) ? [] : [protocol]),
      ...(before && sameMetadata(metadata, before.metadata) ? [] : [metadata]),
      ...(this.#clustering && !same(this.#clustering, this.snapshot?.clusteringColumns ?? [])
        ? [clusteringAction(this.#clustering)]
        : []),
    ]
  }
}

function applicationOf({ session }: TableHandle, { txn }: ChangeOptions): TableTransaction['app'] {
  const appId = txn ? txn.appId : getSetting(session, 'spark.databricks.delta.write.txnAppId')
  const version = txn ? txn.version : getSetting(session, 'spark.databricks.delta.write.txnVersion')
  if (!txn && appId === undefined && version === undefined) return undefined
  const whole = typeof version === 'bigint' || Number.isSafeInteger(version) ? BigInt(version as number) : undefined
  if (typeof appId === 'string' && appId !== '' && whole !== undefined && BigInt.asIntN(64, whole) === whole)
    return { appId, version: whole }
  if (txn)
    throw new DeltaError(
      'INVALID_ARGUMENT',
      'txn needs an appId and a version, which is a whole number of at most 64 bits',
    )
  const message = 'spark.databricks.delta.write.txnAppId and write.txnVersion must be set together'
  throw new DeltaError('INVALID_CONFIG', message, { key: 'spark.databricks.delta.write.txnAppId' })
}
