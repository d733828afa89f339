// Logs of `events` tables, written by hand. Their data files do not exist, as opening and pruning never read them.
import { createHash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deltaTable } from 'siltlake'
import { randomNumbers } from './events.js'

export const ROWS_PER_FILE = 1000

const COLUMNS = {
  id: 'long',
  ts: 'timestamp',
  user_id: 'integer',
  country: 'string',
  event: 'string',
  url: 'string',
  amount: 'double',
  ok: 'boolean',
}
const START = Date.UTC(2024, 0, 1)
const fields = Object.entries(COLUMNS).map(([name, type]) => ({ name, type, nullable: true, metadata: {} }))
const DEFINITION = [
  { protocol: { minReaderVersion: 1, minWriterVersion: 2 } },
  {
    metaData: {
      id: '00000000-0000-4000-8000-000000000000',
      format: { provider: 'parquet', options: {} },
      schemaString: JSON.stringify({ type: 'struct', fields }),
      partitionColumns: [],
      configuration: {},
      createdTime: START,
    },
  },
]

/**
 * The name of the file that holds the ids from `index * ROWS_PER_FILE` on.
 *
 * @param {number} index
 */
export function fileName(index) {
  const below = randomNumbers(index)
  const uuid = 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => below(16).toString(16))
  return `part-00000-${uuid}-c000.snappy.parquet`
}

/** @param {number} index */
function addAction(index) {
  const below = randomNumbers(~index)
  /** @type {(id: number, user_id: number, country: string, event: string, item: number, amount: number) => object} */
  const bounds = (id, user_id, country, event, item, amount) => {
    const ts = new Date(START + id * 1000).toISOString()
    return { id, ts, user_id, country, event, url: `https://shop.example/item/${item}`, amount }
  }
  const [first, last] = [index * ROWS_PER_FILE, (index + 1) * ROWS_PER_FILE - 1]
  const stats = JSON.stringify({
    numRecords: ROWS_PER_FILE,
    minValues: bounds(first, below(2000), 'AA', 'cart', 100_000 + below(999), below(100) / 100),
    maxValues: bounds(last, 998_000 + below(2000), 'ZA', 'view', 999_000 + below(999), (49_900 + below(100)) / 100),
    nullCount: Object.fromEntries(fields.map(({ name }) => [name, name === 'amount' ? 80 + below(40) : 0])),
  })
  const size = 35_000 + below(2000)
  return { add: { path: fileName(index), partitionValues: {}, size, modificationTime: START, dataChange: true, stats } }
}

/**
 * @param {string} location
 * @param {number} commits
 * @param {number} addsEach
 */
export function writeLog(location, commits, addsEach) {
  const folder = join(location, '_delta_log')
  mkdirSync(folder, { recursive: true })
  for (let version = 0; version < commits; version++) {
    const actions = [
      { commitInfo: { timestamp: START + version, operation: 'WRITE', operationParameters: { mode: 'Append' } } },
      ...(version === 0 ? DEFINITION : []),
      ...Array.from({ length: addsEach }, (_, i) => addAction(version * addsEach + i)),
    ]
    const text = actions.map((action) => `${JSON.stringify(action)}\n`).join('')
    writeFileSync(join(folder, `${String(version).padStart(20, '0')}.json`), text)
  }
}

/**
 * Opens a table with a new handle, and lists its live files.
 *
 * @param {{ table: string, config?: Record<string, number>, where?: string }} params
 */
export function listFiles({ table, config, where }) {
  return async () => {
    const snapshot = await deltaTable(table, { config }).snapshot()
    const paths = []
    for await (const { path } of snapshot.files({ where })) paths.push(path)
    return paths
  }
}

/** @param {string[]} paths */
export function filesOutcome(paths) {
  const hash = createHash('sha256').update(paths.toSorted().join('\n')).digest('hex')
  return { value: { files: paths.length, hash } }
}
