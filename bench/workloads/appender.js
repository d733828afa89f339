import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { appender, deltaTable, scan, write } from 'siltlake'
import { startS3 } from '../../interop/stores/servers.js'
import { memoryGrowth } from '../inputs/growth.js'
import { scaled, streamingLimit } from '../inputs/scale.js'

const PER_SECOND = 5000
const TICK_MILLIS = 2
const SCHEMA = 'id BIGINT, ts TIMESTAMP, user_id INT, event STRING, url STRING, amount DOUBLE'

/** @param {number} id */
function eventOf(id) {
  const url = `https://shop.example/item/${Math.imul(id, 0x9e3779b1) >>> 0}`
  return { id, ts: new Date(), user_id: id % 9973, event: id % 7 ? 'view' : 'click', url, amount: (id % 5000) / 100 }
}

/**
 * Sends events at a steady rate, whether or not the earlier ones have been committed.
 *
 * @param {import('siltlake').DeltaTable} table
 * @param {number} count
 */
async function send(table, count) {
  const [events, delays] = [appender(table, { whenFull: 'fail' }), monitorEventLoopDelay({ resolution: 1 })]
  const memory = /** @type {number[]} */ ([])
  const sampler = setInterval(() => memory.push(process.memoryUsage.rss()), 250)
  let failed = 0
  delays.enable()
  for (let sent = 0, start = performance.now(); sent < count; await sleep(TICK_MILLIS)) {
    const due = Math.min(count, ((performance.now() - start) * PER_SECOND) / 1000)
    while (sent < due) events.append(eventOf(sent++)).catch(() => failed++)
  }
  await events.close()
  delays.disable()
  clearInterval(sampler)
  return { failed, memory, delay: delays.percentile(99) / 1e6 }
}

/** @type {import('../harness/types.js').Workload} */
export default {
  description: '5,000 single events a second for a minute, into S3',
  engines: [{ name: 'Siltlake' }],
  once: true,
  memoryLimit: streamingLimit,
  async prepare({ scale }) {
    const count = scaled(60 * PER_SECOND, scale)
    return { count, scale, expected: { failed: 0, rows: count, distinct: count } }
  },
  async serve() {
    const { url, env, stop } = await startS3()
    return { params: { location: `${url}/events`, env }, takeRequests: () => 0, stop }
  },
  async load({ location, count, scale }) {
    const table = deltaTable(location, { schema: SCHEMA })
    await write(table, [])
    return async () => ({ ...(await send(table, count)), table, scale })
  },
  async outcome({ table, failed, memory, delay, scale }) {
    const ids = (await scan(table, { columns: ['id'] }).toArray()).map(({ id }) => id)
    return {
      value: { failed, rows: ids.length, distinct: new Set(ids).size },
      limits: [{ name: 'event-loop delay at p99, ms', value: delay, limit: 50 }, ...memoryGrowth(memory, scale)],
    }
  },
}
