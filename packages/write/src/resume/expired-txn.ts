import { mapOrdered } from '@siltlake/compute/internal'
import { getProperty } from '@siltlake/config/internal'
import { commitName, JsonLogFile, ofKind, type TableSnapshot } from '@siltlake/log/internal'

/** The version of a table at which a batch was planned. If the batch has committed, it did so later. */
export interface TableMark {
  readonly id: string
  readonly version: number
}

export function markOf(snapshot: TableSnapshot | undefined): TableMark | undefined {
  return snapshot && { id: snapshot.id, version: snapshot.version }
}

export function expiresTxns({ table, properties }: TableSnapshot): boolean {
  return getProperty(table.session, properties, 'delta.setTransactionRetentionDuration') !== undefined
}

/**
 * An application's last `txn` after a mark, from the commit files, which keep one that checkpoints have expired. The
 * mark of another table stands for the start of this one. `unknown` if clean-up has taken a commit that may have had it.
 */
export async function txnSince(
  latest: TableSnapshot,
  appId: string,
  mark: TableMark | undefined,
  signal: AbortSignal | undefined,
): Promise<number | 'none' | 'unknown'> {
  const { root, shards } = latest.table
  const since = mark?.id === latest.id ? mark.version : -1
  async function find(version: number): Promise<number | 'none' | 'unknown'> {
    const info = await root.store.stat(root.logFile(commitName(version)), { signal })
    if (!info) return 'unknown'
    const actions = await new JsonLogFile(root, info).read({ signal, skipFiles: true })
    const txn = ofKind(actions, 'txn').findLast((each) => each.appId === appId)
    return txn ? Number(txn.version) : 'none'
  }
  const newestFirst = Array.from({ length: latest.version - since }, (_, back) => latest.version - back)
  for await (const found of mapOrdered(newestFirst, find, { concurrency: shards })) if (found !== 'none') return found
  return 'none'
}
