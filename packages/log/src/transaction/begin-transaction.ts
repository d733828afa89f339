import { checkOptions, DeltaError, quote } from '@siltlake/core/internal'
import { bindPredicate } from '@siltlake/expr/internal'
import { type Action, type AddFile, type DomainMetadata, isFileAction, ofKind } from '../actions/actions.ts'
import type { TableLayout } from '../layout.ts'
import type { MetadataChange } from '../metadata/change-metadata.ts'
import type { FilesOptions, Snapshot } from '../snapshot.ts'
import type { TableRef } from '../table.ts'
import { checkActions } from './check-actions.ts'
import { tracksRows } from './row-ids.ts'
import {
  begin,
  CHANGE_OPTIONS,
  type ChangeOptions,
  type ChangeResult,
  type Commit,
  type TableTransaction,
} from './transaction.ts'

/** One optimistic change to a table, for operations of your own. It commits at most once. */
export interface Transaction {
  /** The version that it is based on; absent if the table does not exist yet. */
  readonly snapshot: Snapshot | undefined
  /** Whether the table has the `txn` option's version already, so that `commit` will do nothing. */
  readonly alreadyApplied: boolean
  /** Lists files, and notes the read: a concurrent change to what was read then makes `commit` fail. */
  files(options?: FilesOptions): Promise<AddFile[]>
  /** Changes the schema or properties, or defines a new table. Existing rows are not checked against the change. */
  updateMetadata(change: MetadataChange): void
  /** Commits after any commits that do not conflict with it. */
  commit(commit: Commit): Promise<ChangeResult>
}

/** Starts a transaction on the newest version, or on `readSnapshot`. */
export async function beginTransaction(table: TableRef, options: ChangeOptions = {}): Promise<Transaction> {
  checkOptions('beginTransaction', options, CHANGE_OPTIONS)
  const txn = await begin(table, options)
  return {
    snapshot: txn.snapshot,
    alreadyApplied: txn.alreadyApplied,
    async files(filter = {}) {
      checkOptions('files', filter, ['where', 'params'])
      const { where, params } = filter
      const predicate = where === undefined ? undefined : bindPredicate(where, txn.requireSnapshot().schema, { params })
      return txn.readFiles(predicate)
    },
    updateMetadata(change) {
      checkOptions('updateMetadata', change, ['schema', 'partitionColumns', 'properties', 'unset', 'description'])
      txn.updateMetadata(change)
    },
    async commit(commit) {
      checkOptions('commit', commit, ['operation', 'parameters', 'metrics', 'actions'])
      const actions = checkActions(txn, commit.actions ?? [])
      ofKind(actions, 'domainMetadata').forEach(checkOwnDomain)
      if (!txn.alreadyApplied) await checkOldFilesFit(txn, actions)
      return txn.commit(commit)
    },
  }
}

function checkOwnDomain({ domain }: DomainMetadata): void {
  if (!domain.startsWith('delta.')) return
  const message = `The metadata domain ${quote(domain)} starts with delta., so it belongs to a table feature`
  throw new DeltaError('INVALID_ARGUMENT', message)
}

/** New partition columns, or row tracking, would make the log's entries for the files that stay invalid. */
async function checkOldFilesFit(txn: TableTransaction, actions: readonly Action[]): Promise<void> {
  const { snapshot, layout, table } = txn
  if (!snapshot) return
  const partitioning = (of: TableLayout): string => JSON.stringify(of.partitionFields.map((f) => of.physicalName(f)))
  const repartitions = partitioning(layout) !== partitioning(snapshot.layout)
  const startsTracking =
    tracksRows(layout.protocol, layout.properties) && !tracksRows(snapshot.protocol, snapshot.properties)
  if (!repartitions && !startsTracking) return
  const named = new Set(actions.filter(isFileAction).map((action) => table.root.fileKey(action)))
  const misfit = (await txn.readFiles(undefined)).find(
    (file) => (repartitions || file.baseRowId === undefined) && !named.has(table.root.fileKey(file)),
  )
  if (!misfit) return
  const message = repartitions
    ? `The partition columns can change only in a commit that removes every file, and ${misfit.path} would stay`
    : `Row tracking needs row ids for ${misfit.path}; add the file again in this commit, or use setProperties`
  throw new DeltaError('INVALID_ARGUMENT', message, { table: table.location, path: misfit.path })
}
