import { quote } from '@siltlake/core/internal'
import {
  type AddFile,
  type AppTransaction,
  assignsRowIds,
  CLUSTERING_DOMAIN,
  type DomainMetadata,
  ROW_TRACKING_DOMAIN,
  rowIdHighWaterMark,
  type TableSnapshot,
  type TableTransaction,
} from '@siltlake/log/internal'
import { clusteringChange } from '../definition.ts'
import { diffFiles, type LiveFiles, liveFiles } from '../live-files.ts'
import type { Plan } from '../plan.ts'
import type { Copy } from './copy.ts'
import { ORIGIN_TAG, placeFiles } from './placement.ts'

export interface DeepPlan extends Plan {
  readonly copies: readonly Copy[]
}

export async function planDeepClone(txn: TableTransaction, from: TableSnapshot, files: LiveFiles): Promise<DeepPlan> {
  const { table, snapshot, layout, options } = txn
  const current = await liveFiles(snapshot, options.signal)
  const { placed, copies } = await placeFiles(txn, from, files, current)
  const numbered = assignsRowIds(layout.protocol, layout.properties)
  const sourceMark = rowIdHighWaterMark(from)

  const wanted = placed.map((file): AddFile => {
    const live = current.get(table.root.pathKey(file.path))
    // A file with no ids in the source keeps those that the target gave it, until the source hands them out too.
    const own = live?.baseRowId !== undefined && live.baseRowId > sourceMark ? live.baseRowId : undefined
    const baseRowId = numbered ? (file.baseRowId ?? own) : undefined
    // The source's commit versions mean nothing in the target's log.
    const defaultRowCommitVersion = baseRowId === undefined ? undefined : live?.defaultRowCommitVersion
    return { ...file, baseRowId, defaultRowCommitVersion }
  })
  const isStale = (file: AddFile, live: AddFile): boolean => file.tags?.[ORIGIN_TAG] !== live.tags?.[ORIGIN_TAG]
  const plan = diffFiles(txn, current, wanted, isStale)
  if (plan.remove.length > 0) warnOfOwnStreams(txn, from)
  const domains = [...clusteringChange(from, snapshot), ...otherDomains(from, snapshot)]
  return { ...plan, copies, domains, transactions: applications(from, snapshot) }
}

function otherDomains(from: TableSnapshot, onto: TableSnapshot | undefined): DomainMetadata[] {
  return [...from.state.domains.values()].filter(
    ({ domain, configuration }) =>
      domain !== ROW_TRACKING_DOMAIN && domain !== CLUSTERING_DOMAIN && onto?.domainMetadata(domain) !== configuration,
  )
}

/** A version goes back too, if the target was ahead: the rows of those batches are leaving it. */
function applications(from: TableSnapshot, onto: TableSnapshot | undefined): AppTransaction[] {
  return [...from.state.transactions.values()].filter(({ appId, version }) => onto?.txnVersion(appId) !== version)
}

/** The log has no way to forget an application. */
function warnOfOwnStreams({ snapshot, app, warnings }: TableTransaction, from: TableSnapshot): void {
  const own = [...(snapshot?.state.transactions.keys() ?? [])].filter(
    (appId) => appId !== app?.appId && from.txnVersion(appId) === undefined,
  )
  if (own.length === 0) return
  const names = own.slice(0, 3).map(quote).join(', ') + (own.length > 3 ? ' and others' : '')
  const message = `The target keeps the txn versions of ${names}, but not their rows; to write those again, use another appId`
  warnings.push({ code: 'TRANSACTIONS_KEPT', message })
}
