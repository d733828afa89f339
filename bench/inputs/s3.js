import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { startProxy } from '../../interop/stores/proxy.js'
import { requireSdk, startS3 } from '../../interop/stores/servers.js'

const DELAY_MILLIS = 20

/**
 * Copies a local table to MinIO, and serves it with 20 ms added to each request. Engines get its location as `table`,
 * and put `env` in their environment.
 *
 * @param {{ table: string }} params
 * @returns {Promise<import('../harness/types.js').Service>}
 */
export async function serveOnS3({ table }) {
  const server = await startS3()
  const proxy = await startProxy(server.endpoint, { delay: DELAY_MILLIS })
  Object.assign(process.env, server.env)
  const store = requireSdk('@siltlake/storage/s3').s3Store(server.url)
  for (const name of readdirSync(table, { recursive: true, encoding: 'utf8' })) {
    if (statSync(join(table, name)).isFile()) await store.put(`table/${name}`, readFileSync(join(table, name)))
  }
  return {
    params: { table: `${server.url}/table`, env: server.envFor(proxy.endpoint) },
    takeRequests: () => proxy.requests.splice(0).length,
    stop: () => proxy.stop().then(server.stop),
  }
}
