import { type ColumnStats, isNested, parseVariantPath } from '@siltlake/core/internal'
import {
  argsOf,
  asPathUse,
  type Bound,
  castVariantStats,
  compilePruner,
  type PathUse,
  replaceParts,
} from '@siltlake/expr/internal'
import { type AddFile, exactStats, partitionScalar, type TableLayout } from '@siltlake/log/internal'
import { columnStats, type ParquetFile, type ReadPlan, variantPathStats } from '@siltlake/parquet-io/internal'
import type { Query } from './query.ts'

type OfRowGroup<T> = (
  file: Pick<AddFile, 'path' | 'partitionValues'>,
  parquet: ParquetFile,
  plan: ReadPlan,
  index: number,
) => T
type StatsOf = OfRowGroup<ColumnStats | undefined>

/** Tells whether a row group may hold a row that the query wants. */
export function rowGroupTest({ layout, predicate, pruneBy = predicate }: Query): OfRowGroup<boolean> {
  if (!pruneBy) return () => true
  // A cast of a variant's part stands as a field of the variant, where no real field can be.
  const parts = new Map<string, StatsOf>()
  const pruner = compilePruner(
    replaceParts(pruneBy, (cast): Bound | undefined => {
      const [part] = argsOf(cast, 'cast') ?? []
      const use = part && !isNested(cast.type) ? asPathUse(part) : undefined
      if (!use) return undefined
      const path = [...use.column.path, String(parts.size)]
      parts.set(JSON.stringify(path), partStats(layout, use, cast))
      return { op: 'column', path, type: cast.type, nullable: true }
    }),
  )
  const readers = pruner.paths.map((path) => parts.get(JSON.stringify(path)) ?? fieldStats(layout, path))
  return (...rowGroup) => pruner.mayMatch(readers.map((read) => read(...rowGroup)))
}

function physicalPath(layout: TableLayout, path: readonly string[]): string[] {
  return (layout.fieldsOn(path) ?? []).map((field) => layout.physicalName(field))
}

function fieldStats(layout: TableLayout, path: readonly string[]): StatsOf {
  const first = layout.fieldsOn(path)?.[0]
  if (first && layout.partitionFields.includes(first)) return (file) => exactStats(partitionScalar(layout, first, file))
  const physical = physicalPath(layout, path)
  return (_, parquet, plan, index) => columnStats(parquet, plan, index, physical)
}

function partStats(layout: TableLayout, { column, path }: PathUse, { type }: Bound): StatsOf {
  const [physical, steps] = [physicalPath(layout, column.path), parseVariantPath(path)]
  return (_, parquet, plan, index) => {
    const known = variantPathStats(parquet, plan, index, physical, steps)
    return known && castVariantStats(known.stats, known.type, type)
  }
}
