import type { Row } from '@siltlake/core/internal'
import { bindPredicate, type Params } from '@siltlake/expr/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import { checkDeclaredSchema, checkNotAppendOnly, type TableTransaction } from '@siltlake/log/internal'
import { countHits, type FileEdit, findRows, isPartial, type Rewrite } from '@siltlake/write/internal'
import { runChange, type Staged } from './change.ts'
import { bindAssignments } from './clauses/assignments.ts'
import { withRowWriter } from './clauses/row-writer.ts'
import { requireDeterministic, Scope } from './clauses/scope.ts'
import type { DeleteMetrics, RewriteMetrics, UpdateMetrics } from './metrics.ts'
import { type Assignments, checkAssignments, checkChangeOptions, checkWhere, type RowChangeOptions } from './options.ts'

/** The options of `deleteRows`. */
export interface DeleteOptions extends RowChangeOptions {
  /** A SQL predicate. Rows for which it is false or null stay as they are. Leave it out for every row. */
  readonly where?: string
  /** Values for the `:name` markers in the SQL. */
  readonly params?: Params
}

/** The options of `update`. */
export interface UpdateOptions<Output = Row> extends DeleteOptions {
  /** The new values. Each expression sees the row as it was. */
  readonly set: Assignments<Output>
}

/** Deletes the rows that meet a condition, in one commit. Deleting whole partitions reads no data. */
export async function deleteRows(table: TableRef, options: DeleteOptions = {}): Promise<ChangeResult<DeleteMetrics>> {
  checkChangeOptions('deleteRows', options, ['where', 'params'])
  checkWhere(options)
  const describe = (files: RewriteMetrics, numDeletedRows = 0): DeleteMetrics => ({ numDeletedRows, ...files })
  const stage = (txn: TableTransaction): Promise<Staged<DeleteMetrics>> =>
    stageWhere(txn, 'DELETE', options, nowInMicros(), describe, (edits) =>
      // Readers of the feed derive the deletes of whole files from the log.
      withRowWriter(txn, edits.some(isPartial), ({ files }) => files.remove(edits)),
    )
  return runChange(table, options, stage, describe)
}

/** Gives columns new values in the rows that meet a condition, in one commit. Values are cast as by SQL's UPDATE. */
export function update<Output = Row>(
  table: TableRef<Output>,
  options: UpdateOptions<NoInfer<Output>>,
): Promise<ChangeResult<UpdateMetrics>>
export async function update(table: TableRef, options: UpdateOptions): Promise<ChangeResult<UpdateMetrics>> {
  checkChangeOptions('update', options, ['set', 'where', 'params'])
  checkWhere(options)
  checkAssignments('set', options.set)
  const describe = (files: RewriteMetrics, numUpdatedRows = 0): UpdateMetrics => ({ numUpdatedRows, ...files })
  const stage = (txn: TableTransaction): Promise<Staged<UpdateMetrics>> => {
    const now = nowInMicros()
    const scope = new Scope({ schema: txn.layout.schema }, undefined, { params: options.params, now })
    const values = bindAssignments(scope, options.set, { action: 'update', sides: ['target'] })
    return stageWhere(txn, 'UPDATE', options, now, describe, (edits) =>
      withRowWriter(txn, true, (writer) =>
        writer.files.remove(edits, (rows) => writer.apply({ action: 'update', values }, scope.join(rows))),
      ),
    )
  }
  return runChange(table, options, stage, describe)
}

function nowInMicros(): bigint {
  return BigInt(Date.now()) * 1000n
}

async function stageWhere<Metrics>(
  txn: TableTransaction,
  operation: string,
  { where, params, dryRun }: DeleteOptions,
  now: bigint,
  describe: (files: RewriteMetrics, rows: number) => Metrics,
  rewriteFiles: (edits: readonly FileEdit[]) => Promise<Rewrite>,
): Promise<Staged<Metrics>> {
  const { schema } = txn.layout
  const { declaredSchema, location } = txn.table
  if (declaredSchema) checkDeclaredSchema(declaredSchema, schema, location)
  checkNotAppendOnly(txn)
  const predicate =
    where === undefined ? undefined : requireDeterministic(bindPredicate(where, schema, { params, now }))
  const claims = await findRows(txn, predicate)
  const rewrite = dryRun ? undefined : await rewriteFiles(claims)
  let rows = rewrite?.metrics.removedRows ?? 0
  if (dryRun) for (const claim of claims) rows += await countHits(txn, claim)
  return {
    operation,
    parameters: { predicate: where === undefined ? [] : [where] },
    rewrite,
    claims,
    findClaims: (files) => findRows(txn, predicate, files),
    metrics: (files) => describe(files, rows),
  }
}
