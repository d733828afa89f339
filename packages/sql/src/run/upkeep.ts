// OPTIMIZE, REORG, VACUUM, RESTORE and CONVERT.
import { setProperties } from '@siltlake/alter'
import { convert, restore } from '@siltlake/clone'
import { DeltaError, schema, structType, types } from '@siltlake/core/internal'
import type { TableHandle } from '@siltlake/log/internal'
import { optimize, type OptimizeResult, reorg } from '@siltlake/optimize'
import { vacuum } from '@siltlake/vacuum'
import type { StatementOf } from '../syntax/statements.ts'
import { checkExternalPlace } from '../workspace/managed.ts'
import type { StatementContext } from './context.ts'
import { snakeCased } from './create-table.ts'
import { changed, type Handler, records } from './outcome.ts'
import { plainExpression } from './qualifiers.ts'

const { long, string, struct } = types
const PATHS = schema({ path: string })
const REWRITTEN = schema({
  path: string,
  metrics: struct({ numFilesAdded: long, numFilesRemoved: long, numBytesAdded: long, numBytesRemoved: long }),
})
const RESTORED = schema({
  table_size_after_restore: long,
  num_of_files_after_restore: long,
  num_removed_files: long,
  num_restored_files: long,
  removed_files_size: long,
  restored_files_size: long,
})

type Rewriting = StatementOf<'OPTIMIZE' | 'REORG'>

export const rewriteFiles: Handler<'OPTIMIZE' | 'REORG'> = {
  columns: REWRITTEN,
  async run(statement, context) {
    const table = await context.gate.table(statement.name, 'modify')
    const result = await rewrite(statement, table, context)
    const { numAddedFiles, numRemovedFiles, numAddedBytes, numRemovedBytes } = result.metrics
    const metrics = {
      numFilesAdded: numAddedFiles,
      numFilesRemoved: numRemovedFiles,
      numBytesAdded: numAddedBytes,
      numBytesRemoved: numRemovedBytes,
    }
    const path = await context.gate.shownLocation(table)
    return { ...changed(result), ...records(REWRITTEN, [{ path, metrics }]) }
  },
}

export async function rewrite(
  statement: Rewriting,
  table: TableHandle,
  context: StatementContext,
  dryRun = false,
): Promise<OptimizeResult> {
  const { operation, params, signal } = context
  const where =
    statement.where && plainExpression(statement.where, statement, (await table.snapshot({ signal })).schema)
  const options = { ...operation, where, params, dryRun }
  if (statement.kind === 'OPTIMIZE')
    return optimize(table, { ...options, zOrderBy: statement.zOrderBy, full: statement.full })
  const { name, apply, compatVersion } = statement
  if (compatVersion !== undefined && !dryRun) {
    const properties = {
      [`delta.enableIcebergCompatV${compatVersion}`]: true,
      'delta.universalFormat.enabledFormats': 'iceberg',
    }
    await setProperties(await context.gate.table(name, 'own'), properties, operation)
  }
  return reorg(table, { ...options, apply })
}

export const vacuumTable: Handler<'VACUUM'> = {
  columns: PATHS,
  async run({ name, retainHours, lite, dryRun }, { gate, operation }) {
    const table = await gate.table(name, 'modify')
    const result = await vacuum(table, { retainHours, lite, dryRun, ...operation })
    const { root } = table
    const location = await gate.shownLocation(table)
    const shown = (path: string): string => (location ? root.display(root.child(path)) : path)
    const paths = dryRun ? result.plan.files.map(({ path }) => shown(path)) : [location]
    return {
      ...changed(result),
      ...records(
        PATHS,
        paths.map((path) => ({ path })),
      ),
    }
  },
}

export const restoreTable: Handler<'RESTORE'> = {
  columns: RESTORED,
  async run(statement, context) {
    const table = await context.gate.table(statement.name, 'modify')
    const result = await restore(table, { ...context.versionOptions(statement), ...context.operation })
    return { ...changed(result), ...records(RESTORED, [snakeCased(result.metrics)]) }
  },
}

export const convertFolder: Handler<'CONVERT'> = {
  async run({ name, partitionBy }, { gate, state, operation }) {
    const path = await gate.asPath(name)
    if (path && path.format !== 'parquet' && path.format !== 'delta')
      throw new DeltaError('UNSUPPORTED_FEATURE', `Only Parquet files become a table as they are, not ${path.format}`)
    const table = await gate.table(path ? ['delta', path.location] : name, path ? 'create' : 'own')
    if (path) await checkExternalPlace(state.workspace, await gate.catalog(), table.root)
    return changed(await convert(table, { partitionBy: partitionBy && structType(partitionBy), ...operation }))
  },
}
