import { DeltaError, type JsonObject, pause } from '@siltlake/core/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import { begin, resolveTable, type RowConflictResolver, type TableTransaction } from '@siltlake/log/internal'
import { masksRows, type Rewrite } from '@siltlake/write/internal'
import { rewriteMetrics, type RewriteMetrics } from './metrics.ts'
import type { RowChangeOptions } from './options.ts'
import { type Claim, type ClaimFinder, Rebaser } from './rebase.ts'

/** One attempt at a change, with its files written. */
export interface Staged<Metrics> {
  readonly operation: string
  readonly parameters: JsonObject
  /** Absent in a dry run. */
  readonly rewrite: Rewrite | undefined
  readonly claims: readonly Claim[]
  readonly findClaims: ClaimFinder
  readonly metrics: (files: RewriteMetrics) => Metrics
}

const CONFLICT = /^(?:CONCURRENT_|METADATA_CHANGED|PROTOCOL_CHANGED)/
const LONGEST_PAUSE = 1000

/** Stages a change and commits it, and starts again after a conflict for as long as there are retries. */
export async function runChange<Metrics extends object>(
  table: TableRef,
  options: RowChangeOptions,
  stage: (txn: TableTransaction) => Promise<Staged<Metrics>>,
  skipped: (files: RewriteMetrics) => Metrics,
): Promise<ChangeResult<Metrics>> {
  const handle = resolveTable(table)
  for (let attempt = 0; ; attempt++) {
    const txn = await begin(handle, options)
    if (txn.alreadyApplied) return txn.unchanged(skipped(rewriteMetrics([], 0)))
    const started = Date.now()
    try {
      return await txn.run(async () => commit(txn, await stage(txn)))
    } catch (error) {
      const lost = error instanceof DeltaError && error.retryable && CONFLICT.test(error.code)
      if (!lost || attempt >= (options.retries ?? 0)) throw error
    }
    // Rivals fall out of step only if the wait is on the scale of an attempt.
    const longest = Math.min(LONGEST_PAUSE, (Date.now() - started) * (attempt + 1))
    await pause(Math.random() * longest, options.signal)
  }
}

async function commit<Metrics extends object>(
  txn: TableTransaction,
  { operation, parameters, rewrite, claims, findClaims, metrics: describe }: Staged<Metrics>,
): Promise<ChangeResult<Metrics>> {
  const actions = rewrite ? [...rewrite.added, ...rewrite.masked, ...rewrite.removed, ...rewrite.changes] : []
  const copied = rewrite?.metrics.copiedRows ?? 0
  const metrics = describe(rewriteMetrics(actions, copied))
  if (!rewrite || (actions.length === 0 && !txn.app && txn.definitionActions().length === 0))
    return { version: txn.snapshot?.version ?? -1, committed: false, metrics, warnings: txn.warnings }

  const rebaser = new Rebaser(txn, claims, findClaims)
  const resolver: RowConflictResolver = async (overlap, before) => {
    const after = await rebaser.past(overlap, before)
    Object.assign(metrics, describe(rewriteMetrics(after, copied)))
    return after
  }
  return txn.commit({
    operation,
    parameters,
    metrics,
    actions,
    exactTotals: true,
    preservesRowIds: true,
    implicitMetadata: true,
    // Nothing says which rows of a `readSnapshot` the caller relied on.
    resolver: masksRows(txn) && !txn.options.readSnapshot ? resolver : undefined,
  })
}
