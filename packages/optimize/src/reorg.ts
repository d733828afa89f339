import { mapAll } from '@siltlake/compute/internal'
import { getSetting } from '@siltlake/config/internal'
import { DeltaError } from '@siltlake/core/internal'
import type { AddFile, TableRef } from '@siltlake/log'
import { readFooter, resolveTable, type TableSnapshot, targetFileSize } from '@siltlake/log/internal'
import { cubeMarks } from './plan-clustering.ts'
import { byPartition, type Group, oldestFirst, packInOrder, selectFiles } from './plan.ts'
import { type FileSelector, type Purpose, PURPOSES } from './reorg-purposes.ts'
import { checkJobOptions, type Job, type RewriteOptions, type OptimizeResult, runJob } from './run-job.ts'

export interface ReorgOptions extends RewriteOptions {
  /**
   * Which files to rewrite. `purge`, the default: those that still hold deleted rows or dropped columns. `shredVariant`:
   * those with a VARIANT column that is not shredded. `upgradeUniform`: those that Iceberg readers would misread.
   */
  readonly apply?: 'purge' | 'shredVariant' | 'upgradeUniform'
}

export interface RewriteFilesOptions extends RewriteOptions {
  /** What the history calls the commits; `REORG` by default. */
  readonly operation?: string
}

const FOOTERS_AT_ONCE = 16

/**
 * Rewrites some of a table's files and changes no row, as `REORG TABLE ... APPLY` does. What the old files held is gone
 * from the store once VACUUM has removed them.
 */
export async function reorg(table: TableRef, options: ReorgOptions = {}): Promise<OptimizeResult> {
  checkJobOptions('reorg', options, 'apply')
  const { apply = 'purge' } = options
  if (!Object.hasOwn(PURPOSES, apply))
    throw new DeltaError('INVALID_ARGUMENT', `apply must be one of ${Object.keys(PURPOSES).join(', ')}`)
  return runJob(resolveTable(table), reorgJob(PURPOSES[apply], options), options)
}

/** Encodes the chosen files anew, in the table's present types and without their deleted rows. */
export async function rewriteFiles(
  table: TableRef,
  select: FileSelector,
  options: RewriteFilesOptions = {},
): Promise<OptimizeResult> {
  checkJobOptions('rewriteFiles', options, 'operation')
  return runJob(resolveTable(table), reorgJob({ ...PURPOSES.purge, select, reencode: true }, options), options)
}

function reorgJob({ parameters, check, select, reencode }: Purpose, options: RewriteFilesOptions): Job {
  return {
    operation: options.operation ?? 'REORG',
    parameters: () => parameters,
    async plan(snapshot, isOpen) {
      const { table, layout } = snapshot
      check?.(snapshot)
      const { files, tableBytes } = await selectFiles(snapshot, options)
      const open = files.filter((file) => isOpen(file, 'reorg'))
      let done = 0
      const chosen = await mapAll(open, FOOTERS_AT_ONCE, async (file) => {
        const footer = await readFooter(snapshot, file, options.signal)
        options.onProgress?.({ phase: 'inspect', unit: 'files', done: ++done, total: open.length })
        return select(file, footer, layout) ? [file] : []
      })
      const targetSize = targetFileSize(table.session, layout.properties, tableBytes)
      return { mode: 'reorg', columns: [], targetSize, groups: groupsOf(snapshot, chosen.flat()), reencode }
    },
  }
}

/** A clustered file is rewritten alone, which keeps its place in its cube. */
function groupsOf({ table, layout }: TableSnapshot, files: readonly AddFile[]): Group[] {
  const batchBytes = getSetting(table.session, 'spark.databricks.delta.optimize.batchSize')
  const plain = files.filter((file) => !cubeMarks(file))
  return [
    ...byPartition(layout, plain)
      .flatMap((partition) => packInOrder(oldestFirst(partition), batchBytes, ({ size }) => size))
      .map((run) => ({ files: run })),
    ...files.filter(cubeMarks).map((file) => ({ files: [file], marks: cubeMarks(file) })),
  ]
}
