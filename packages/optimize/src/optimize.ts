import { getSetting, readSize } from '@siltlake/config/internal'
import { DeltaError, formatPath, quote, type Row } from '@siltlake/core/internal'
import type { AddFile, OrderingColumns, TableRef, TargetFileSize } from '@siltlake/log'
import {
  clusteringPaths,
  orderingColumns,
  resolveTable,
  supports,
  type TableSnapshot,
  targetFileSize,
} from '@siltlake/log/internal'
import { planClustering } from './plan-clustering.ts'
import { planCompaction } from './plan-compaction.ts'
import { byPartition, oldestFirst, selectFiles, type Work } from './plan.ts'
import { checkJobOptions, type OptimizeResult, type RewriteOptions, runJob } from './run-job.ts'

export interface OptimizeOptions<Output = Row> extends RewriteOptions {
  /** Rewrites every selected partition with its rows in Z-order of these columns, so that filters on them skip files. */
  readonly zOrderBy?: OrderingColumns<keyof Output & string>
  /** Of a clustered table, also rewrites the files that are clustered by earlier columns or by another method. */
  readonly full?: boolean
  /** The size of new files, in bytes or as text such as `128m`, in place of any that the table gives. */
  readonly targetSize?: number | string
}

const MAX_FILE_SIZE = 'spark.databricks.delta.optimize.maxFileSize'
const COMPACTED: TargetFileSize = { bytes: 2 ** 30, reason: "compaction's default" }

/**
 * Merges a table's small files; or Z-orders it, with `zOrderBy`; or clusters it, if it has clustering columns. No row
 * changes, and appends can go on meanwhile. A large job commits in batches, which stay if it fails or is cancelled.
 */
export function optimize<Output = Row>(
  table: TableRef<Output>,
  options?: OptimizeOptions<NoInfer<Output>>,
): Promise<OptimizeResult>
export async function optimize(table: TableRef, options: OptimizeOptions = {}): Promise<OptimizeResult> {
  checkJobOptions('optimize', options, 'zOrderBy', 'full', 'targetSize')
  if (typeof (options.full ?? false) !== 'boolean') refuse('full must be true or false')
  return runJob(
    resolveTable(table),
    {
      operation: 'OPTIMIZE',
      parameters({ mode, columns }) {
        const names = columns.map(({ path }) => formatPath(path))
        return mode === 'cluster'
          ? { zOrderBy: [], clusterBy: names, auto: false, isFull: options.full ?? false }
          : { zOrderBy: names, clusterBy: [], auto: false }
      },
      plan: (snapshot, isOpen) => planOptimize(snapshot, options, isOpen),
    },
    options,
  )
}

async function planOptimize(
  snapshot: TableSnapshot,
  options: OptimizeOptions,
  isOpen: (file: AddFile, mode: Work['mode']) => boolean,
): Promise<Work> {
  const { layout, table } = snapshot
  const { mode, columns } = methodOf(snapshot, options)
  const chosen = chosenSize(snapshot, options)
  const { files: selected, tableBytes } = await selectFiles(snapshot, options)
  const files = selected.filter((file) => isOpen(file, mode))
  const usual = chosen ?? targetFileSize(table.session, layout.properties, tableBytes)
  if (mode === 'compact') {
    const targetSize = chosen || usual.reason === 'delta.targetFileSize' ? usual : COMPACTED
    const groups = planCompaction(snapshot, files, { smallBytes: usual.bytes, mostBytes: targetSize.bytes })
    return { mode, columns, targetSize, groups }
  }
  const groups =
    mode === 'cluster'
      ? planClustering(snapshot, files, columns, options.full ?? false)
      : byPartition(layout, files).map((partition) => ({ files: oldestFirst(partition) }))
  return { mode, columns, targetSize: usual, groups }
}

function methodOf(
  snapshot: TableSnapshot,
  { zOrderBy = [], where, full }: OptimizeOptions,
): Pick<Work, 'mode' | 'columns'> {
  const { layout, table } = snapshot
  const zOrder = orderingColumns('zOrderBy', layout, table.session, zOrderBy)
  const clustered = supports(layout.protocol, 'clustering')
  if (clustered && zOrder.length > 0)
    refuse('A table with liquid clustering cannot be Z-ordered; set its columns with clusterBy, then optimize it')
  if (clustered && where !== undefined) refuse('A table with liquid clustering has no partitions for where to select')
  const columns = (clustered ? clusteringPaths(snapshot) : []).map((path, index) => {
    const type = layout.fieldsOn(path)?.at(-1)?.type
    if (type) return { path, physical: snapshot.clusteringColumns[index], type }
    const column = formatPath(path)
    const message = `The table is clustered by ${column}, which it does not have; set its columns with clusterBy`
    throw new DeltaError('COLUMN_NOT_FOUND', message, { column })
  })
  if (columns.length > 0) return { mode: 'cluster', columns }
  if (full) refuse('full needs a table with clustering columns')
  return { mode: zOrder.length > 0 ? 'zorder' : 'compact', columns: zOrder }
}

function chosenSize({ table }: TableSnapshot, { targetSize }: OptimizeOptions): TargetFileSize | undefined {
  if (targetSize === undefined) {
    const bytes = getSetting(table.session, MAX_FILE_SIZE)
    return bytes === undefined ? undefined : { bytes, reason: MAX_FILE_SIZE }
  }
  const bytes = readSize(String(targetSize))
  if (!bytes) refuse(`targetSize must be a number of bytes or a size such as '128m', not ${quote(String(targetSize))}`)
  return { bytes, reason: 'the targetSize option' }
}

function refuse(message: string): never {
  throw new DeltaError('INVALID_ARGUMENT', message)
}
