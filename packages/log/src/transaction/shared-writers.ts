import { mapAll } from '@siltlake/compute/internal'
import { getSetting } from '@siltlake/config/internal'
import type { Warning } from '@siltlake/core/internal'
import type { Store } from '@siltlake/storage'
import { isS3 } from '@siltlake/storage/internal'
import { readCommitInfo } from '../history/commit-times.ts'
import { JsonLogFile } from '../segment/json-log-file.ts'
import { listLog } from '../segment/listing.ts'
import { toLogEntry } from '../segment/log-names.ts'
import type { TableSnapshot } from '../snapshot.ts'

const RECENT_COMMITS = 20
const MOST_TABLES = 1000

interface Seen {
  /** Every recent commit up to this one has been looked at. */
  readonly upTo: number
  readonly bySpark: number | undefined
}

/** By store and not by handle, since each call with a location makes a new handle. */
const seenIn = new WeakMap<Store, Map<string, Seen>>()

/** Spark's default log store for S3 writes commits without a condition, so it can replace one made at the same moment. */
export async function sharedWriterWarnings(committed: TableSnapshot): Promise<Warning[]> {
  const { table, version, id } = committed
  const { root, session } = table
  if (!isS3(root.store) || getSetting(session, 'silt.s3.sharedWriters')) return []
  const tables = seenIn.get(root.store) ?? new Map<string, Seen>()
  seenIn.set(root.store, tables)
  const key = `${id}/${root.path}`
  const seen = tables.get(key)
  const oldest = Math.max(0, version - RECENT_COMMITS)
  const bySpark = (await newestBySpark(committed, Math.max(oldest, (seen?.upTo ?? -1) + 1))) ?? seen?.bySpark
  if (tables.size >= MOST_TABLES) tables.clear()
  tables.set(key, { upTo: version, bySpark })
  if (bySpark === undefined || bySpark < oldest) return []
  const message = `Spark or Databricks wrote version ${bySpark} of ${table.location}. On S3 its default log store can overwrite a commit that another engine makes at the same moment. Make sure that the two never write at once, then set silt.s3.sharedWriters=true`
  return [{ code: 'SHARED_S3_WRITERS', message }]
}

/** Among the commits from `from` to just before this one. */
async function newestBySpark({ table, segment, version }: TableSnapshot, from: number): Promise<number | undefined> {
  const { root, shards } = table
  const files = new Map<number, JsonLogFile>()
  for (const file of segment.tail.slice(-RECENT_COMMITS - 1, -1)) {
    const entry = toLogEntry(file.info)
    if (entry?.kind === 'commit' && entry.version >= from) files.set(entry.version, file)
  }
  if (files.size < version - from) {
    for (const { kind, version: listed, info } of await listLog(root, { from, to: version - 1 }))
      if (kind === 'commit' && !files.has(listed)) files.set(listed, new JsonLogFile(root, info))
  }
  const versions = await mapAll(files, shards, async ([each, file]) => {
    const { engineInfo, clusterId } = await readCommitInfo(file)
    const isSpark = typeof engineInfo === 'string' ? /spark|databricks/i.test(engineInfo) : clusterId !== undefined
    return isSpark ? [each] : []
  })
  return versions.flat().sort((a, b) => b - a)[0]
}
