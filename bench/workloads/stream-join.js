import { join } from 'node:path'
import { deltaTable, joinStreams, scan, streamTable, write, writeStream } from 'siltlake'
import { eventBatches } from '../inputs/events.js'
import { FLAT, growthOf, memoryGrowth } from '../inputs/growth.js'
import { scaled, streamingLimit } from '../inputs/scale.js'

/** How many events back a row's match lies. Events come one a second. */
const LAG = 100

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'a left join of two streams of events, 10 million rows in all, with watermarks',
  engines: [{ name: 'Siltlake' }],
  once: true,
  memoryLimit: streamingLimit,
  async prepare({ folder, scale }) {
    const commits = Math.max(9, scaled(100, scale))
    const batchRows = 10 * Math.max(LAG, scaled(500_000 / commits, scale))
    const source = deltaTable(join(folder, 'events'))
    for (const batch of eventBatches({ rows: commits * batchRows, batchRows })) await write(source, batch)
    const matched = (9 * (commits * batchRows - LAG)) / 10
    return { source: source.location, batchRows, scale, expected: { matched, late: 0 } }
  },
  load({ source, batchRows, scale }) {
    const side = () => streamTable(source, { from: 0, maxFilesPerBatch: 1 })
    const watermark = { column: 'ts', delay: `${1.5 * batchRows} seconds` }
    const stream = joinStreams(side(), side(), {
      type: 'left',
      on: `l.id = r.id + ${LAG} AND l.id % 10 > 0 AND r.ts BETWEEN l.ts - INTERVAL 5 MINUTES AND l.ts`,
      columns: 'l.id, l.ts, l.url, r.id AS earlier, r.event',
      watermarks: { left: watermark, right: watermark },
    })
    return async (folder) => {
      const [state, memory] = /** @type {number[][]} */ ([[], []])
      const { metrics } = await writeStream(join(folder, 'joined'), stream, {
        checkpoint: join(folder, 'checkpoint'),
        trigger: 'availableNow',
        onBatch(batch) {
          state.push(batch.metrics.numStateBytes)
          memory.push(process.memoryUsage.rss())
        },
      })
      return { late: metrics.numLateRows, state, memory, scale }
    }
  },
  async outcome({ late, state, memory, scale }, folder) {
    const matched = await scan(join(folder, 'joined'), { where: `id = earlier + ${LAG}` }).count()
    const limits = [{ name: 'state growth', value: growthOf(state), limit: FLAT }, ...memoryGrowth(memory, scale)]
    return { value: { matched, late }, limits }
  },
}
