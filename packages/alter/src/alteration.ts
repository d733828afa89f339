import { checkOptions, DeltaError, throwIfAborted } from '@siltlake/core/internal'
import {
  begin,
  CHANGE_OPTIONS,
  type ChangeOptions,
  type ChangeResult,
  type InternalCommit,
  type TableRef,
  type TableTransaction,
} from '@siltlake/log/internal'

export interface DropOptions extends ChangeOptions {
  /** Passes over what the table does not have, instead of failing. */
  readonly ifExists?: boolean
}

export function checkChangeOptions(operation: string, options: ChangeOptions, ...own: string[]): void {
  checkOptions(operation, options, [...CHANGE_OPTIONS, ...own])
}

export function checkDropOptions(operation: string, options: DropOptions): void {
  checkChangeOptions(operation, options, 'ifExists')
  checkArgument(typeof (options.ifExists ?? false) === 'boolean', 'ifExists must be true or false')
}

export function checkArgument(holds: boolean, message: string): asserts holds {
  if (!holds) throw new DeltaError('INVALID_ARGUMENT', message)
}

/** Runs `change`, which updates the transaction's metadata and describes the commit, and commits unless nothing differs. */
export async function alterTable(
  table: TableRef,
  options: ChangeOptions,
  change: (txn: TableTransaction) => InternalCommit | Promise<InternalCommit>,
): Promise<ChangeResult> {
  const txn = await beginAlteration(table, options)
  // A repeated change would otherwise fail on its own result, such as a column that now exists.
  return txn.alreadyApplied ? txn.unchanged({}) : finishAlteration(txn, await change(txn))
}

export async function beginAlteration(table: TableRef, options: ChangeOptions): Promise<TableTransaction> {
  throwIfAborted(options.signal)
  const txn = await begin(table, options)
  txn.requireSnapshot()
  return txn
}

export async function finishAlteration(txn: TableTransaction, commit: InternalCommit): Promise<ChangeResult> {
  return txn.definitionActions().length === 0 ? txn.unchanged({}) : txn.commit({ ...commit, exactTotals: true })
}
