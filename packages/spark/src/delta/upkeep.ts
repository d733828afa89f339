// OPTIMIZE, REORG and VACUUM as statements for Spark.
import { type OperationOptions, type Warning } from '@siltlake/core/internal'
import type { ChangeResult } from '@siltlake/log'
import type { Cluster } from './cluster.ts'
import { sparkCondition, sparkName, sparkTable } from './text.ts'

export interface SparkOptimizeOptions extends OperationOptions {
  readonly where?: string
  readonly zOrderBy?: readonly (readonly string[])[]
  readonly full?: boolean
  /** REORG in place of OPTIMIZE. */
  readonly purge?: boolean
}

export interface SparkVacuumOptions extends OperationOptions {
  readonly retainHours?: number
  readonly lite?: boolean
}

/** The part of OPTIMIZE's result that is summed over all of its commits. */
interface OptimizeRow {
  readonly metrics: Readonly<Record<'filesAdded' | 'filesRemoved', { totalFiles: bigint; totalSize: bigint }>>
}

/** How many files a dry run of Spark's VACUUM names at most. */
const MOST_LISTED = 1000

export async function optimizeOnSpark(
  cluster: Cluster,
  location: string,
  options: SparkOptimizeOptions,
): Promise<ChangeResult> {
  const { where, zOrderBy, full, purge, ...operation } = options
  const table = sparkTable(location)
  const clauses = [
    purge ? `REORG TABLE ${table}` : `OPTIMIZE ${table}`,
    full && 'FULL',
    where !== undefined && `WHERE ${sparkCondition(where)}`,
    zOrderBy && `ZORDER BY (${zOrderBy.map((path) => sparkName(...path)).join(', ')})`,
    purge && 'APPLY (PURGE)',
  ]
  const outcome = await cluster.run(clauses.filter(Boolean).join(' '), { ...operation, isChange: true })
  const [{ metrics }] = (await outcome.result.toArray()) as unknown as OptimizeRow[]
  const { filesAdded, filesRemoved } = metrics
  const { version, warnings } = outcome
  return {
    ...(version === undefined ? await cluster.report(table, outcome) : { version, committed: true, warnings }),
    metrics: {
      numAddedFiles: Number(filesAdded.totalFiles),
      numRemovedFiles: Number(filesRemoved.totalFiles),
      numAddedBytes: Number(filesAdded.totalSize),
      numRemovedBytes: Number(filesRemoved.totalSize),
    },
  }
}

export async function vacuumOnSpark(
  cluster: Cluster,
  location: string,
  options: SparkVacuumOptions,
): Promise<ChangeResult> {
  const { signal, onProgress } = options
  const outcome = await cluster.run(vacuumStatement(location, options), { signal, onProgress, isChange: true })
  await outcome.result.close()
  return cluster.report(sparkTable(location), outcome)
}

/** A row for each file that VACUUM would delete, with its `path`. */
export async function listVacuumOnSpark(
  cluster: Cluster,
  location: string,
  options: SparkVacuumOptions,
): Promise<{ files: { path: string }[]; warnings: readonly Warning[] }> {
  const { signal, onProgress } = options
  const { result, warnings } = await cluster.run(`${vacuumStatement(location, options)} DRY RUN`, {
    signal,
    onProgress,
  })
  const files = (await result.toArray()) as { path: string }[]
  if (files.length < MOST_LISTED) return { files, warnings }
  const message = `Spark lists only the first ${files.length} files; VACUUM may delete more`
  return { files, warnings: [...warnings, { code: 'PARTIAL_LIST', message }] }
}

function vacuumStatement(location: string, { retainHours, lite }: SparkVacuumOptions): string {
  return `VACUUM ${sparkTable(location)}${lite ? ' LITE' : ''}${retainHours === undefined ? '' : ` RETAIN ${retainHours} HOURS`}`
}
