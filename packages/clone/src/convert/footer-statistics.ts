import { getProperty } from '@siltlake/config/internal'
import { isFloating } from '@siltlake/core/internal'
import { type AddFile, statsColumns, supports, type TableTransaction } from '@siltlake/log/internal'
import { columnNulls, columnStats, type LeafSummary, type ParquetFile, planRead } from '@siltlake/parquet-io/internal'
import { FileStatistics } from '@siltlake/write/internal'

/** Makes a file's statistics from what its footer proves. A column whose nulls it does not count gets none. */
export function footerStatistics({
  table: { session },
  layout,
}: TableTransaction): (parquet: ParquetFile) => Pick<AddFile, 'stats' | 'tags'> {
  const wanted = statsColumns(layout, session, [])
  const schema = layout.toPhysical(layout.dataSchema)
  const prefixLength = getProperty(session, layout.properties, 'delta.dataSkippingStringPrefixLength')
  const tightBounds = supports(layout.protocol, 'deletionVectors')

  return (parquet) => {
    const plan = planRead(parquet, schema)
    const columns = wanted
      .map((column) => ({
        ...column,
        nulls: parquet.rowGroups.map((_, at) => columnNulls(parquet, plan, at, column.path)),
      }))
      .filter(({ nulls }) => !nulls.includes(undefined))
    const statistics = new FileStatistics({ columns, prefixLength, tightBounds })
    parquet.rowGroups.forEach(({ numRows }, at) => {
      const leaves = columns.map(({ path, type, nulls }): LeafSummary => {
        const { min, max } = columnStats(parquet, plan, at, path) ?? {}
        // A footer that does not rule out NaN gives no maximum, and its minimum still holds.
        const mayHaveNaN = isFloating(type) && min !== undefined && max === undefined
        const bounds = { min, max: mayHaveNaN ? min : max, nanCount: Number(mayHaveNaN) }
        return { path: [...path], repeated: false, nullCount: nulls[at] as number, ...bounds }
      })
      statistics.add(
        numRows,
        leaves.map(({ nullCount }) => nullCount),
        leaves,
      )
    })
    return statistics.finish()
  }
}
