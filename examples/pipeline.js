// Files, to a raw table, to a merged table, to a change feed consumer: node examples/pipeline.js <folder>
// Each run drops one more file into the inbox, and every stage takes only what is new to it.
import { mkdir, readdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { deltaTable, foreachBatch, loadFiles, streamChanges, streamTable, upsert } from 'siltlake'

const folder = process.argv[2] ?? 'pipeline-example'
const inbox = join(folder, 'inbox')
const raw = deltaTable(join(folder, 'raw'))
const orders = deltaTable(join(folder, 'orders'), { schema: 'id BIGINT, status STRING, seq BIGINT' })
const once = (name) => ({ checkpoint: join(folder, 'checkpoints', name), trigger: 'availableNow' })

// A new order, which is paid at once, and the one before it, which ships.
await mkdir(inbox, { recursive: true })
const id = (await readdir(inbox)).length + 1
const events = [
  { id, status: 'placed', seq: 1 },
  { id, status: 'paid', seq: 2 },
  ...(id > 1 ? [{ id: id - 1, status: 'shipped', seq: 3 }] : []),
]
await writeFile(join(inbox, `${id}.jsonl`), events.map((event) => `${JSON.stringify(event)}\n`).join(''))

await loadFiles(raw, inbox, { settleTime: 0 })

const properties = { 'delta.enableChangeDataFeed': 'true' }
await foreachBatch(
  streamTable(raw, { columns: ['id', 'status', 'seq'] }),
  (batch) => upsert(orders, batch, { key: 'id', latestBy: 'seq', properties, txn: batch.txn }),
  once('merge'),
)

await foreachBatch(
  streamChanges(orders, { where: "_change_type != 'update_preimage'" }),
  async (batch) => {
    for await (const { id, status } of batch.rows()) console.log('order', String(id), 'is', status)
  },
  once('notify'),
)
