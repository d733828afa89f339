import { checkOptions, DeltaError, quote } from '@siltlake/core/internal'
import { bindPredicate } from '@siltlake/expr/internal'
import type { AddFile } from '../actions/actions.ts'
import type { MetadataChange } from '../metadata/change-metadata.ts'
import type { FilesOptions, Snapshot } from '../snapshot.ts'
import type { TableRef } from '../table.ts'
import { begin, CHANGE_OPTIONS, type ChangeOptions, type ChangeResult, type Commit } from './transaction.ts'

/** One optimistic change to a table, for operations of your own. It commits at most once. */
export interface Transaction {
  /** The version that it is based on; absent if the table does not exist yet. */
  readonly snapshot: Snapshot | undefined
  /** Whether the table has the `txn` option's version already, so that `commit` will do nothing. */
  readonly alreadyApplied: boolean
  /** Lists files, and notes the read: a concurrent change to what was read then makes `commit` fail. */
  files(options?: FilesOptions): Promise<AddFile[]>
  /** Changes the schema or properties, or defines a new table. Existing files are not checked against the change. */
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
      if (Array.isArray(commit.actions)) commit.actions.forEach(checkOwnDomain)
      return txn.commit(commit)
    },
  }
}

function checkOwnDomain(action?: { readonly domain?: unknown }): void {
  if (typeof action?.domain !== 'string' || !action.domain.startsWith('delta.')) return
  const message = `The metadata domain ${quote(action.domain)} starts with delta., so it belongs to a table feature`
  throw new DeltaError('INVALID_ARGUMENT', message)
}
