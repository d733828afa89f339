// Runs one pipeline, and kills its own process at the given moment: node killed-run.js <folder> <pipeline> <name> <moment>
import { join } from 'node:path'
import {
  deltaTable,
  foreachBatch,
  joinStreams,
  joinTable,
  localStore,
  merge,
  streamChanges,
  streamTable,
  writeStream,
} from 'siltlake'

const [folder, pipeline, name, moment] = process.argv.slice(2)
const disk = localStore()
let left = Number(moment)

/** Each write to the store has a moment before it and one after it. */
function tick() {
  if (left-- === 0) process.kill(process.pid, 'SIGKILL')
}

const storage = { url: disk.url }
for (const method of ['read', 'stat', 'list']) storage[method] = (...args) => disk[method](...args)
for (const method of ['put', 'create', 'delete']) {
  storage[method] = async (...args) => {
    tick()
    const result = await disk[method](...args)
    tick()
    return result
  }
}

const table = (path) => deltaTable(join(folder, path), { storage })
const run = { trigger: 'availableNow', checkpoint: join(folder, `${name}-progress`), checkpointStorage: storage }

if (pipeline === 'join') {
  const left = joinTable(streamTable(table('left'), { from: 0, maxFilesPerBatch: 1 }), table('names'), {
    on: 'l.k = r.k',
    type: 'left',
  })
  const stream = joinStreams(left, streamTable(table('right'), { maxFilesPerBatch: 1 }), {
    type: 'full',
    on: 'l.k = r.k AND r.t BETWEEN l.t AND l.t + 6',
    columns: 'l.id AS a, r.id AS b, l.name',
    watermarks: { left: { column: 't', delay: 2 }, right: { column: 't', delay: 2 } },
  })
  await writeStream(table(name), stream, run)
} else {
  const feed = streamChanges(table('left'), { from: 0, maxFilesPerBatch: 1, columns: 'id, k' })
  const count = async (batch) => {
    const counts = new Map()
    for await (const { k } of batch.rows()) counts.set(k, (counts.get(k) ?? 0) + 1)
    await merge(
      table(name),
      Array.from(counts, ([k, rows]) => ({ k, rows })),
      {
        on: 't.k = s.k',
        whenMatched: [{ update: { rows: 't.rows + s.rows' } }],
        whenNotMatched: [{ insert: '*' }],
        txn: batch.txn,
      },
    )
  }
  await foreachBatch(feed, count, run)
}
