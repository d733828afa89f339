import {
  type AddFile,
  ICEBERG_SHREDDING_KEY,
  readFooter,
  SHREDDING_KEY,
  storedProperty,
  type TableLayout,
} from '@siltlake/log/internal'
import { rewriteFiles, variantFormsOf } from '@siltlake/optimize/internal'
import type { ParquetFile } from '@siltlake/parquet-io/internal'
import type { Removal, Run } from './removal.ts'

export function shreddingRemoval(run: Run): Removal {
  /** The schema under which each file is known to be plain, so that its footer is read once. */
  const plain = new Map<string, string>()
  function isShredded({ path }: AddFile, footer: ParquetFile, layout: TableLayout): boolean {
    const shredded = variantFormsOf(footer, layout).shredded > 0
    if (!shredded) plain.set(path, layout.metadata.schemaString)
    return shredded
  }
  return {
    async cleanUp() {
      // The stored `false` also keeps the workspace switch from turning shredding on again.
      const hasBoth = storedProperty((await run.latest()).properties, ICEBERG_SHREDDING_KEY) !== undefined
      await run.turnOff({ [SHREDDING_KEY]: 'false', ...(hasBoth && { [ICEBERG_SHREDDING_KEY]: 'false' }) })
      run.noteRewrite(await rewriteFiles(run.table, isShredded, run.options))
    },
    inFile: async (file, snapshot) =>
      plain.get(file.path) !== snapshot.metadata.schemaString &&
      isShredded(file, await readFooter(snapshot, file, run.options.signal), snapshot.layout),
  }
}
