import { formatPath } from '@siltlake/core/internal'
import {
  type ChangeOptions,
  type ChangeResult,
  clusteringPaths,
  type OrderingColumns,
  type TableRef,
} from '@siltlake/log/internal'
import { alterTable, checkChangeOptions } from './alteration.ts'

/**
 * Sets the columns, four at most, that `optimize` clusters an unpartitioned table by. None stops the clustering. Files
 * that are clustered by earlier columns stay so until a full `optimize`.
 */
export async function clusterBy(
  table: TableRef,
  columns: OrderingColumns,
  options: ChangeOptions = {},
): Promise<ChangeResult> {
  checkChangeOptions('clusterBy', options)
  return alterTable(table, options, (txn) => {
    const oldClusteringColumns = clusteringPaths(txn.requireSnapshot()).map(formatPath).join(',')
    const newClusteringColumns = txn.clusterBy(columns).join(',')
    return { operation: 'CLUSTER BY', parameters: { oldClusteringColumns, newClusteringColumns } }
  })
}
