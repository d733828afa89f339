import { DeltaError } from '@siltlake/core/internal'
import { type Action, isFileAction, ofKind } from '../actions/actions.ts'
import { numRecords } from '../files/stats-json.ts'
import { tracksRows } from '../transaction/row-ids.ts'
import type { TableTransaction } from '../transaction/transaction.ts'
import { compatKey, icebergCompat } from './compat.ts'

/** Refuses files that the table's icebergCompat feature forbids. */
export async function checkIcebergCommit(txn: TableTransaction, actions: readonly Action[]): Promise<void> {
  const version = icebergCompat(txn.layout)
  if (version === 0) return
  const feature = `icebergCompatV${version}`
  for (const add of ofKind(actions, 'add')) {
    const { path } = add
    if (numRecords(add) === undefined)
      throw new DeltaError('INVALID_ARGUMENT', `${feature} needs numRecords in the statistics of ${path}`, {
        path,
        feature,
      })
    if (add.deletionVector && version < 3)
      throw new DeltaError('UNSUPPORTED_FEATURE', `${feature} forbids the deletion vector of ${path}`, {
        path,
        feature,
      })
  }
  if (version === 3) await checkRowIds(txn, actions)
}

/** A write that adds a VARIANT column moves the table to V3, but cannot also number the rows that it leaves alone. */
async function checkRowIds({ snapshot, table, options }: TableTransaction, actions: readonly Action[]): Promise<void> {
  if (!snapshot || tracksRows(snapshot.protocol, snapshot.properties)) return
  const touched = new Set(actions.filter(isFileAction).map(({ path }) => table.root.pathKey(path)))
  for await (const file of snapshot.files({ signal: options.signal })) {
    if (file.baseRowId !== undefined || touched.has(table.root.pathKey(file.path))) continue
    const message = `This change needs Iceberg format 3, for which the rows of ${table.location} must have ids; set ${compatKey(3)} to true first`
    throw new DeltaError('UNSUPPORTED_FEATURE', message, { table: table.location, feature: 'icebergCompatV3' })
  }
}
