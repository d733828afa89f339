import { join } from 'node:path'
import { cacheStatus, deltaTable, scan } from 'siltlake'
import { serveOnS3 } from '../inputs/s3.js'
import local from './scan.js'

/** The cache of this process's last run, and for a warm one what it had fetched before any was timed. */
let cache = { config: {}, missBytes: Infinity }

/**
 * @param {string} table
 * @param {string} directory
 */
function scanThrough(table, directory) {
  cache = { ...cache, config: { 'silt.cache.directory': directory } }
  return scan(deltaTable(table, { config: cache.config })).toArrow()
}

const missedBytes = async () => (await cacheStatus({ config: cache.config }))?.missBytes ?? 0

/** @type {import('../harness/types.js').Workload} */
export default {
  ...local,
  description: 'open and scan the table of scan on S3, with 20 ms added to each request',
  engines: [
    { name: 'Siltlake, cold cache', target: 1 },
    { name: 'Siltlake, warm cache', params: { warm: true }, target: 1 / 3, against: 'Siltlake, cold cache' },
    { name: 'delta-rs', peer: 'scan', baseline: true },
  ],
  prepare: async (context) => ({ ...(await local.prepare(context)), warmCache: join(context.folder, 'cache') }),
  serve: serveOnS3,
  async load({ table, warm, warmCache }) {
    if (!warm) return (folder) => scanThrough(table, folder)
    // This scan keeps the bytes, and the warm-up then keeps the decoded columns.
    await scanThrough(table, warmCache)
    cache.missBytes = await missedBytes()
    return () => scanThrough(table, warmCache)
  },
  async settle() {
    if ((await missedBytes()) > cache.missBytes) throw new Error('A warm scan fetched data')
  },
}
