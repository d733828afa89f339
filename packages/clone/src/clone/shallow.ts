import { DeltaError } from '@siltlake/core/internal'
import { type AddFile, deletionVectorPath, type TableSnapshot, type TableTransaction } from '@siltlake/log/internal'
import { decodePath } from '@siltlake/storage/internal'
import { clusteringChange } from '../definition.ts'
import type { LiveFiles } from '../live-files.ts'
import { requireFiles } from '../needed-files.ts'
import type { Plan } from '../plan.ts'

/** Names the source's files by their absolute URIs. As in Spark, the rows get new ids. */
export async function planShallowClone(txn: TableTransaction, from: TableSnapshot, files: LiveFiles): Promise<Plan> {
  const { table, snapshot, options } = txn
  const { root } = from.table
  const absolute = (path: string): string => {
    const uri = hadoopUri(root.store.url, path)
    if (table.root.tryResolve(uri) !== undefined) return uri
    const message = `A shallow clone cannot span stores: ${from.location} is outside the store of ${table.location}. Make a deep clone`
    throw new DeltaError('UNSUPPORTED_STORE', message, { table: table.location })
  }
  // An empty table is refused like any other.
  absolute(root.path)
  if (snapshot && (await snapshot.totals(options.signal)).numFiles > 0) {
    const message = `A shallow clone cannot replace ${table.location}, which has data files; delete its rows first, or make a deep clone`
    throw new DeltaError('TABLE_EXISTS', message, { table: table.location })
  }

  const add = Array.from(files.values(), (file): AddFile => {
    const vector = file.deletionVector
    const holder = vector && deletionVectorPath(root, vector)
    return {
      ...file,
      path: absolute(root.resolve(file.path)),
      deletionVector: vector && holder ? { ...vector, storageType: 'p', pathOrInlineDv: absolute(holder) } : vector,
      baseRowId: undefined,
      defaultRowCommitVersion: undefined,
    }
  })
  await requireFiles(from, files.values(), options)
  return { add, remove: [], domains: clusteringChange(from, snapshot) }
}

/**
 * Spark's DELETE and UPDATE match absolute paths as text, so they need Hadoop's own spelling: one slash after `file:`,
 * and escapes only where Java's URI class puts them.
 */
function hadoopUri(storeUrl: string, path: string): string {
  const [, origin, folder] = /^([^:]+:(?:\/\/[^/]*)?)(.*)$/s.exec(storeUrl) as RegExpExecArray
  const escaped = (decodePath(folder) + path).replace(/[\p{Cc}\p{Z}"#%<>?[\\\]^`{|}]/gu, encodeURIComponent)
  return (origin === 'file://' ? 'file:' : origin) + escaped
}
