import { type Bitmap, type ColumnStats, findField, getBit, hasCode, isFloating } from '@siltlake/core/internal'
import {
  and,
  type Bound,
  compilePruner,
  conjuncts,
  isDeterministic,
  matchingRows,
  referencedPaths,
} from '@siltlake/expr/internal'
import type { AddFile } from '../actions/actions.ts'
import type { TableLayout } from '../layout.ts'
import { exactStats, fileStatsReader, NAN_AWARE_TAG } from './file-stats.ts'
import { partitionBatch } from './partition-values.ts'

/** Keeps the files that may hold a row of interest. */
export type FileFilter = (files: readonly AddFile[]) => readonly AddFile[]

export const ALL_FILES: FileFilter = (files) => files

const ONLY_NAN = exactStats(NaN)
/** Each such column doubles the cases to try; past this many, their maxima are not used at all. */
const MOST_NAN_CASES = 3

/** Whether a file's partition values alone decide an expression. */
export function isPartitionOnly(layout: TableLayout, expr: Bound): boolean {
  const isPartition = ([name]: readonly string[]): boolean =>
    layout.partitionFields.some((f) => f === findField(layout.schema, name))
  return isDeterministic(expr) && referencedPaths(expr).every(isPartition)
}

/** Prunes by partition values, exactly, and then by statistics. */
export function fileFilter(layout: TableLayout, predicate: Bound | undefined): FileFilter {
  if (!predicate) return ALL_FILES
  const parts = conjuncts(predicate)
  const onPartitions = parts.filter((part) => isPartitionOnly(layout, part))
  const rest = parts.filter((part) => !onPartitions.includes(part))
  const byPartition = onPartitions.length > 0 ? partitionFilter(layout, and(...onPartitions)) : ALL_FILES
  const mayMatch = rest.length > 0 ? statsTest(layout, and(...rest)) : undefined
  return (files) => (mayMatch ? byPartition(files).filter(mayMatch) : byPartition(files))
}

/** Which of the files' partitions meet a predicate over partition columns. */
export function matchingPartitions(layout: TableLayout, predicate: Bound, files: readonly AddFile[]): Bitmap {
  const names = referencedPaths(predicate).map(([name]) => name)
  const fields = layout.partitionFields.filter(({ name }) => names.includes(name))
  return matchingRows(predicate, partitionBatch(layout, fields, files))
}

function partitionFilter(layout: TableLayout, predicate: Bound): FileFilter {
  return (files) => {
    try {
      const matches = matchingPartitions(layout, predicate, files)
      return files.filter((_, index) => getBit(matches, index))
    } catch (error) {
      // The whole predicate may guard against this failure, so the rows decide.
      if (hasCode(error, 'EVALUATION_FAILED')) return files
      throw error
    }
  }
}

function statsTest(layout: TableLayout, predicate: Bound): ((file: AddFile) => boolean) | undefined {
  const pruner = compilePruner(predicate)
  if (pruner.paths.length === 0) return undefined
  const read = fileStatsReader(layout, pruner.paths)
  const floating = pruner.paths.flatMap((path, index) => {
    const field = layout.fieldsOn(path)?.at(-1)
    return field && isFloating(field.type) && !layout.partitionFields.includes(field) ? [index] : []
  })

  /** Tries each column as within its bounds and as NaN, which still prunes a range that has an upper end. */
  function mayMatchWithNaN(stats: readonly ColumnStats[], [index, ...others]: readonly number[]): boolean {
    if (index === undefined) return pruner.mayMatch(stats)
    if (others.length >= MOST_NAN_CASES)
      return mayMatchWithNaN(stats.with(index, { ...stats[index], max: undefined }), others)
    return (
      mayMatchWithNaN(stats, others) ||
      (stats[index].mayHaveValues && mayMatchWithNaN(stats.with(index, ONLY_NAN), others))
    )
  }

  return (file) => mayMatchWithNaN(read(file), file.tags?.[NAN_AWARE_TAG] ? [] : floating)
}
