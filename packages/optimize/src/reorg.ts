import { mapAll } from '@siltlake/compute/internal'
import { getSetting } from '@siltlake/config/internal'
import { childTypes, type DataType, field, FIELD_KEYS, sameName, structType } from '@siltlake/core/internal'
import type { AddFile, TableRef } from '@siltlake/log'
import {
  explainMissingFile,
  resolveTable,
  ROW_ID_COLUMN_KEY,
  ROW_VERSION_COLUMN_KEY,
  type TableLayout,
  type TableSnapshot,
  targetFileSize,
} from '@siltlake/log/internal'
import { type FileField, openParquet, type ParquetFile } from '@siltlake/parquet-io/internal'
import { cubeMarks } from './plan-clustering.ts'
import { byPartition, type Group, oldestFirst, packInOrder, selectFiles } from './plan.ts'
import { checkJobOptions, type Job, type OptimizeResult, type ReorgOptions, runJob } from './run-job.ts'

/** Says whether to rewrite a file. `layout` is that of the version that is being planned. */
export type FileSelector = (file: AddFile, footer: ParquetFile, layout: TableLayout) => boolean

export interface RewriteFilesOptions extends ReorgOptions {
  /** What the history calls the commits; `REORG` by default. */
  readonly operation?: string
}

const FOOTERS_AT_ONCE = 16

/**
 * Rewrites the files that still hold deleted rows or dropped columns, as `REORG TABLE ... APPLY (PURGE)` does. The data is
 * gone from the store once VACUUM has removed the old files.
 */
export async function reorg(table: TableRef, options: ReorgOptions = {}): Promise<OptimizeResult> {
  checkJobOptions('reorg', options)
  const select: FileSelector = (file, footer, layout) =>
    Boolean(file.deletionVector) || hasDroppedColumn(footer, layout)
  return runJob(resolveTable(table), reorgJob(select, options, false), options)
}

/** Encodes the chosen files anew, in the table's present types and without their deleted rows. */
export async function rewriteFiles(
  table: TableRef,
  select: FileSelector,
  options: RewriteFilesOptions = {},
): Promise<OptimizeResult> {
  checkJobOptions('rewriteFiles', options, 'operation')
  return runJob(resolveTable(table), reorgJob(select, options, true), options)
}

function reorgJob(select: FileSelector, options: RewriteFilesOptions, reencode: boolean): Job {
  return {
    operation: options.operation ?? 'REORG',
    parameters: () => ({ applyPurge: true }),
    async plan(snapshot, isOpen) {
      const { table, layout, version } = snapshot
      const { files, tableBytes } = await selectFiles(snapshot, options)
      const open = files.filter((file) => isOpen(file, 'reorg'))
      let done = 0
      const chosen = await mapAll(open, FOOTERS_AT_ONCE, async (file) => {
        const footer = await openParquet(table.root.source(table.root.resolve(file.path), file.size), options).catch(
          (error: unknown) => Promise.reject(explainMissingFile(error, table.root, version)),
        )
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

function hasDroppedColumn({ root }: ParquetFile, layout: TableLayout): boolean {
  const { properties } = layout
  // Spark leaves `_change_type` in data files that it writes beside change files.
  const hidden = [properties[ROW_ID_COLUMN_KEY], properties[ROW_VERSION_COLUMN_KEY], '_change_type']
  const known = structType([
    ...layout.toPhysical(layout.schema).fields,
    ...hidden.filter(Boolean).map((name) => field(name, { kind: 'void' })),
  ])

  function hasMore(stored: FileField, type: DataType): boolean {
    if (stored.kind === 'leaf' || stored.kind !== type.kind) return false
    if (type.kind !== 'struct') return childTypes(type).some((child, index) => hasMore(stored.children[index], child))
    return stored.children.some((child) => {
      const found = type.fields.find(({ name, metadata }) => {
        const id = layout.mapping === 'id' ? metadata[FIELD_KEYS.parquetId] : undefined
        return id === undefined ? sameName(name, child.name) : id === child.id
      })
      return !found || hasMore(child, found.type)
    })
  }
  return hasMore(root, known)
}
