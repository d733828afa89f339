import type { OperationOptions } from '@siltlake/core/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import { reorg } from '@siltlake/optimize'

/** Follows the commit that turned Iceberg metadata on, which is held back while any file is unfit for it. */
export async function withFilesForIceberg(
  table: TableRef,
  enabling: ChangeResult,
  { signal, onProgress }: OperationOptions,
): Promise<ChangeResult> {
  const { committed, version, metrics, warnings } = await reorg(table, { apply: 'upgradeUniform', signal, onProgress })
  if (!committed) return enabling
  return {
    committed,
    version,
    metrics: { numFilesRewritten: metrics.numRemovedFiles },
    warnings: [...enabling.warnings.filter(({ code }) => code !== 'ICEBERG_BEHIND'), ...warnings],
  }
}
