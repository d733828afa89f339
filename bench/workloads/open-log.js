import { filesOutcome, listFiles, writeLog } from '../inputs/log.js'
import { scaled } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'list the live files of JSON commits with 100 adds each',
  engines: [
    { name: 'Siltlake', target: 0.5 },
    { name: 'delta-rs', peer: 'list_files', baseline: true },
    ...[1, 10, 50].map((shards) => ({
      name: `Siltlake, snapshotPartitions ${shards}`,
      params: { config: { 'spark.databricks.delta.snapshotPartitions': shards } },
    })),
  ],
  async prepare({ folder, scale }) {
    writeLog(folder, scaled(2000, scale), 100)
    return { table: folder }
  },
  load: listFiles,
  outcome: filesOutcome,
}
