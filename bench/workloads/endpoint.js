import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import pg from 'pg'
import { ROOT } from '../harness/processes.js'
import { memoryGrowth } from '../inputs/growth.js'
import { scaled, streamingLimit } from '../inputs/scale.js'

const [CLIENTS, SECONDS, PRODUCTS] = [50, 60, 100_000]
const PASSWORD = 'the password of a benchmark'

/** @param {{ clients: number, products: number }} params */
const setUp = ({ clients, products }) => `
  CREATE TABLE products AS SELECT id, id * 3 AS price, concat('product ', id) AS name FROM range(${products});
  CREATE TABLE orders (client INT, n INT, product BIGINT) TBLPROPERTIES (delta.autoOptimize.autoCompact = true);
  CREATE TABLE counters PARTITIONED BY (client) AS SELECT CAST(id AS INT) AS client, 0 AS n FROM range(${clients});
  CREATE USER shop PASSWORD '${PASSWORD}';
  GRANT USAGE, SELECT, MODIFY ON SCHEMA default TO shop`

/** @param {string} workspace */
async function startServer(workspace) {
  const args = ['serve', '--workspace', workspace, '--port', '0', '--pg-port', '0', '--format', 'json']
  const child = spawn(process.execPath, [join(ROOT, 'apps/cli/dist/main.js'), ...args], {
    env: { ...process.env, SILT_ADMIN_PASSWORD: PASSWORD },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const ended = once(child, 'exit')
  process.once('exit', () => child.kill())
  const { value: line } = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next()
  const { url, host, pgPort: port } = JSON.parse(line)
  const body = JSON.stringify({ user: 'admin', password: PASSWORD })
  const login = await fetch(`${url}/api/v1/login`, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json' },
  })
  const { token } = /** @type {{ token: string }} */ (await login.json())
  return {
    /** @param {string} user */
    async connect(user) {
      const client = new pg.Client({ host, port, user, password: PASSWORD, database: 'main', ssl: false })
      await client.connect()
      return client
    },
    async memory() {
      const metrics = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })
      return Number(/^process_resident_memory_bytes (\d+)/m.exec(await metrics.text())?.[1])
    },
    stop: () => (child.kill(), ended),
  }
}

/**
 * One client's rounds, with no pause: a look-up, an append to the table that all share, an update of its own row, and a
 * read of what it has appended. Gives how many it did.
 *
 * @param {pg.Client} client
 * @param {number} id
 * @param {{ products: number, until: number, millis: number[], faults: string[] }} run
 */
async function work(client, id, { products, until, millis, faults }) {
  /** @type {(text: string, values: number[], expected: number) => Promise<void>} */
  const check = async (text, values, expected) => {
    const start = performance.now()
    const answer = await client
      .query(text, values)
      .then(({ rows, rowCount }) => Number(rows[0]?.answer ?? rowCount), String)
    millis.push(performance.now() - start)
    if (answer !== expected) faults.push(`${text} gave ${answer}, not ${expected}`)
  }
  let n = 0
  do {
    const product = (id * 7919 + ++n * 104_729) % products
    await check('SELECT price AS answer FROM products WHERE id = $1', [product], product * 3)
    await check('INSERT INTO orders VALUES ($1, $2, $3)', [id, n, product], 1)
    await check('UPDATE counters SET n = n + 1 WHERE client = $1', [id], 1)
    await check('SELECT count(*) AS answer FROM orders WHERE client = $1', [id], n)
  } while (performance.now() < until)
  await client.end()
  return n
}

/** @type {import('../harness/types.js').Workload} */
export default {
  description: '50 PostgreSQL clients reading and writing for a minute',
  engines: [{ name: 'Siltlake' }],
  once: true,
  async prepare({ scale }) {
    return {
      clients: Math.min(CLIENTS, Math.max(4, scaled(CLIENTS, scale))),
      products: scaled(PRODUCTS, scale),
      scale,
      expected: { faults: [], lost: 0, repeated: 0, lostUpdates: 0 },
    }
  },
  load: (params) => async (folder) => {
    const server = await startServer(folder)
    const admin = await server.connect('admin')
    await admin.query(setUp(params))
    const clients = await Promise.all(Array.from({ length: params.clients }, () => server.connect('shop')))
    const [memory, start] = [[await server.memory()], performance.now()]
    const run = { ...params, until: start + SECONDS * 1000 * params.scale, millis: [], faults: [] }
    const sampler = setInterval(() => void server.memory().then((bytes) => memory.push(bytes), String), 250)
    const counts = await Promise.all(clients.map((client, id) => work(client, id, run)))
    const seconds = (performance.now() - start) / 1000
    clearInterval(sampler)
    return { ...run, server, admin, memory, seconds, rounds: counts.reduce((sum, count) => sum + count) }
  },
  async outcome({ server, admin, memory, seconds, rounds, millis, faults, scale }) {
    const totals =
      'count(*) AS all_rows, count(DISTINCT client, n) AS different, (SELECT sum(n) FROM counters) AS updates'
    const [{ all_rows: rows, different, updates }] = (await admin.query(`SELECT ${totals} FROM orders`)).rows
    await admin.end()
    await server.stop()
    const sorted = Float64Array.from(millis).sort()
    return {
      value: {
        faults: faults.slice(0, 5),
        lost: rounds - different,
        repeated: rows - different,
        lostUpdates: rounds - updates,
      },
      figures: {
        'statements a second': sorted.length / seconds,
        'median, ms': sorted[Math.floor(sorted.length / 2)],
        'p99, ms': sorted[Math.floor(sorted.length * 0.99)],
      },
      limits: [
        {
          name: "server's peak memory, MiB",
          value: Math.max(...memory) / 2 ** 20,
          limit: streamingLimit(scale) / 2 ** 20,
        },
        ...memoryGrowth(memory, scale),
      ],
    }
  },
}
