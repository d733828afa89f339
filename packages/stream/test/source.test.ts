import {
  addColumns,
  clone,
  deleteRows,
  deltaTable,
  history,
  microBatches,
  optimize,
  renameColumn,
  setProperties,
  streamChanges,
  streamTable,
  update,
  vacuum,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'
import { drain, drainIds, FEED, items, lake, NOW, range } from './helpers.ts'

const commitFile = (version: number) => `t/_delta_log/${String(version).padStart(20, '0')}.json`

async function source(commits: number, options = {}) {
  const made = lake()
  const t = made.table('t')
  for (const id of range(commits)) await write(t, items(id), options)
  return { ...made, t }
}

test('gives the snapshot, and then on each run only what is new', async () => {
  const { t, run } = await source(2)
  await deleteRows(t, { where: 'id = 0' })
  expect(await drainIds(streamTable(t), run)).toEqual([[1]])
  expect(await drainIds(streamTable(t), run)).toEqual([])
  await write(t, items(2))
  await optimize(t)
  await write(t, items(3))
  expect(await drainIds(streamTable(t), run)).toEqual([[2, 3]])
})

test('starts at a version, at a time or at the latest, and a checkpoint overrides the start', async () => {
  const { t, run } = await source(3, { properties: { 'delta.enableInCommitTimestamps': 'true' } })
  expect(await drainIds(streamTable(t, { from: 1 }))).toEqual([[1, 2]])
  const [{ timestamp }] = await history(t, { limit: 1 })
  expect(await drainIds(streamTable(t, { from: timestamp }))).toEqual([[2]])
  await expect(drain(streamTable(t, { from: 9 }))).rejects.toMatchObject({ code: 'VERSION_NOT_FOUND' })
  expect(await drainIds(streamTable(t, { from: 'latest' }), run)).toEqual([])
  await write(t, items(3))
  expect(await drainIds(streamTable(t, { from: 'latest' }), run)).toEqual([[3]])
  expect(await drainIds(streamTable(t, { from: 0 }), run)).toEqual([])
})

test.each([undefined, 0])('limits split a snapshot or a commit, across restarts (from %s)', async (from) => {
  const { table, run } = lake()
  await write(
    table('t'),
    range(5).map((id) => ({ id, part: `p${id}` })),
    { partitionBy: ['part'] },
  )
  const seen: number[][] = []
  for (let more = true; more;) {
    const stop = new AbortController()
    more = false
    const stream = streamTable(table('t'), { from, maxFilesPerBatch: 2 })
    for await (const batch of microBatches(stream, { ...run, stopSignal: stop.signal })) {
      seen.push((await batch.toArray()).map(({ id }) => id as number))
      stop.abort()
      more = true
    }
  }
  expect(seen.map(({ length }) => length)).toEqual([2, 2, 1])
  expect(seen.flat().sort((a, b) => a - b)).toEqual(range(5))
  expect(await drain(streamTable(table('t'), { from, maxBytesPerBatch: 1 }))).toHaveLength(5)
})

test('selects and filters, with deletion vectors and column mapping', async () => {
  const { table } = lake()
  const properties = { 'delta.enableDeletionVectors': 'true', 'delta.columnMapping.mode': 'name' }
  await write(table('t'), items(1, 2, 3, 4), { properties })
  await deleteRows(table('t'), { where: 'id = 3' })
  const stream = streamTable(table('t'), { columns: 'id * 2 AS twice', where: 'id > :least', params: { least: 1 } })
  expect(await drain(stream)).toEqual([[{ twice: 4 }, { twice: 8 }]])
})

test('a change of rows stops the stream after the commits before it, unless it is skipped', async () => {
  const { t, run } = await source(2)
  await update(t, { set: { id: 'id + 10' }, where: 'id = 0' })
  await write(t, items(5))
  const seen: unknown[] = []
  const consume = async () => {
    for await (const batch of microBatches(streamTable(t, { from: 0 }), run)) seen.push(...(await batch.toArray()))
  }
  await expect(consume()).rejects.toMatchObject({ code: 'SOURCE_CHANGED', version: 2 })
  expect(seen).toEqual(items(0, 1))
  expect(await drainIds(streamTable(t, { skipChangeCommits: true }), run)).toEqual([[5]])
})

test('the change feed starts with inserts, and keeps a commit whole', async () => {
  const { t, run } = await source(2, FEED)
  const feed = streamChanges(t, { columns: ['id', '_change_type', '_commit_version'], maxFilesPerBatch: 1 })
  const lines = async () =>
    (await drain(feed, run)).map((rows) => rows.map((row) => Object.values(row).join(' ')).sort())
  expect((await lines()).flat().sort()).toEqual(['0 insert 1', '1 insert 1'])
  await write(t, items(7), { mode: 'overwrite' })
  await update(t, { set: { id: '8' } })
  expect(await lines()).toEqual([
    ['0 delete 2', '1 delete 2', '7 insert 2'],
    ['7 update_preimage 3', '8 update_postimage 3'],
  ])
  await setProperties(t, { 'delta.enableChangeDataFeed': 'false' })
  await expect(lines()).rejects.toMatchObject({ code: 'CHANGES_NOT_RECORDED', version: 4 })
  await expect(drain(streamChanges(t))).rejects.toMatchObject({ code: 'CHANGES_NOT_RECORDED' })
})

test('a batch that was left is given again with the same id and rows, before anything newer', async () => {
  const { t, run } = await source(1)
  await drain(streamTable(t), run)
  await write(t, items(1))
  let left: any
  for await (left of microBatches(streamTable(t), run)) break
  await expect(left.toArray()).rejects.toThrow(/is over/)
  await write(t, items(2))
  const seen = []
  for await (const batch of microBatches(streamTable(t), run)) seen.push([batch.id, batch.txn, await batch.toArray()])
  expect(seen).toEqual([
    [left.id, left.txn, items(1)],
    [left.id + 1, { ...left.txn, version: left.id + 1 }, items(2)],
  ])
})

test('availableNow ends where the table ended, and a restart never goes back', async () => {
  const { t, run } = await source(2)
  const stream = streamTable(t, { from: 0, maxFilesPerBatch: 1 })
  let next = 2
  for await (const _ of microBatches(stream, run)) await write(t, items(next++))
  expect(next).toBe(4)
  expect(await drainIds(stream, run)).toEqual([[2], [3]])
  expect(await drainIds(stream, run)).toEqual([])
})

test.each([streamTable, streamChanges])(
  'a planned commit that has gone missing fails its batch (%o)',
  async (open: any) => {
    const { t, table, store, run } = await source(1, FEED)
    await drain(open(t), run)
    for (const id of range(11, 1)) await write(t, items(id))
    for await (const _ of microBatches(open(t, { maxFilesPerBatch: 3 }), run)) break
    const bytes = await store.read(commitFile(3))
    await store.delete(commitFile(3))
    await expect(drain(open(table('t')), run)).rejects.toMatchObject({ code: 'VERSION_NOT_FOUND', version: 3 })
    await store.put(commitFile(3), bytes)
    expect((await drainIds(open(table('t')), run)).flat()).toEqual(range(11, 1))
  },
)

test('a cleaned-up commit or a vacuumed file is an error, never a gap', async () => {
  const { t, table, store, run } = await source(1)
  await drain(streamTable(t), run)
  for (const id of range(11, 1)) await write(t, items(id))
  await optimize(t)
  const config = { 'spark.databricks.delta.retentionDurationCheck.enabled': 'false' }
  await new Promise((resolve) => setTimeout(resolve, 20))
  await vacuum(table('t', { config }), { retainHours: 0 })
  await expect(drain(streamTable(t), run)).rejects.toThrow(/VACUUM/)
  for (const version of range(10)) await store.delete(commitFile(version))
  await expect(drain(streamTable(table('t')), run)).rejects.toMatchObject({ code: 'VERSION_NOT_FOUND', version: 1 })
})

test('refuses a clone, a replaced table and a table that has gone back', async () => {
  const { t, table, store, names, run } = await source(3)
  await drain(streamTable(t), run)
  const refused = { code: 'CHECKPOINT_MISMATCH' }
  await clone(t, table('copy'))
  for (const id of range(4)) await write(table('copy'), items(id))
  await expect(drain(streamTable(table('copy')), run)).rejects.toMatchObject(refused)
  await expect(drain(streamChanges(t), run)).rejects.toMatchObject(refused)
  await store.delete(commitFile(2))
  await expect(drain(streamTable(table('t')), run)).rejects.toThrow(/ends at version 1/)
  for (const id of [7, 8]) await write(table('t'), items(id))
  await expect(drain(streamTable(table('t')), run)).rejects.toThrow(/put back from a copy/)
  for (const path of await names('t/_delta_log')) await store.delete(path)
  for (const id of range(4)) await write(table('t'), items(id))
  await expect(drain(streamTable(t), run)).rejects.toMatchObject(refused)
})

test('goes on past an added column, and stops at a renamed one', async () => {
  const { t, run } = await source(1, { properties: { 'delta.columnMapping.mode': 'name' } })
  await drain(streamTable(t), run)
  await write(t, items(1))
  await addColumns(t, 'note STRING')
  await write(t, [{ id: 2, note: 'x' }])
  expect(await drain(streamTable(t), run)).toEqual([
    [
      { id: 1, note: null },
      { id: 2, note: 'x' },
    ],
  ])
  const { version } = await renameColumn(t, 'note', 'remark')
  await write(t, [{ id: 3, remark: 'y' }])
  await expect(drain(streamTable(t), run)).rejects.toMatchObject({ code: 'SCHEMA_MISMATCH', version })
  expect(await drain(streamTable(t, { from: version }))).toEqual([[{ id: 3, remark: 'y' }]])
})

test('a continuous run waits for commits, reads nothing ahead, and ends on either signal', async () => {
  const { t, store } = await source(1)
  const [stop, cancel] = [new AbortController(), new AbortController()]
  const batches = microBatches(streamTable(t), { pollInterval: 5, stopSignal: stop.signal })[Symbol.asyncIterator]()
  await batches.next()
  store.reset()
  await new Promise((resolve) => setTimeout(resolve, 30))
  expect(store.calls).toEqual([])
  const second = batches.next()
  await write(t, items(1))
  expect(await (await second).value.toArray()).toEqual(items(1))
  const third = batches.next()
  stop.abort()
  expect((await third).done).toBe(true)

  const waiting = drain(streamTable(t, { from: 'latest' }), { pollInterval: 1e9, signal: cancel.signal })
  setTimeout(() => cancel.abort(), 20)
  await expect(waiting).rejects.toMatchObject({ code: 'ABORTED' })
})

test('a checkpoint stays small, and damage or a newer format is named', async () => {
  const { table, store, names, run } = lake()
  await write(
    table('t'),
    range(125).map((id) => ({ id, part: `p${id}` })),
    { partitionBy: ['part'] },
  )
  const stream = streamTable(table('t'), { maxFilesPerBatch: 1 })
  for await (const _ of microBatches(stream, run));
  const records = await names('progress/batches')
  expect(records).toHaveLength(2 * 105)
  const path = records.at(-1)!
  const text = new TextDecoder().decode(await store.read(path))
  const tamper = (from: string, to: string) => store.put(path, new TextEncoder().encode(text.replace(from, to)))
  await tamper('"index":0', '"index":1')
  await expect(drain(stream, run)).rejects.toMatchObject({ code: 'CORRUPT_FILE', path: expect.stringContaining(path) })
  await tamper('"version":1', '"version":2')
  await expect(drain(stream, run)).rejects.toThrow(/newer checkpoint format/)
})

test("does not take Spark's checkpoint for an empty one", async () => {
  const { t, store, run } = await source(1)
  await store.put('progress/metadata', new TextEncoder().encode('{"id":"1"}'))
  await expect(drain(streamTable(t), run)).rejects.toThrow(/checkpoint of Spark's/)
})

test('refuses wrong options at once', () => {
  const t = deltaTable('memory://options/t')
  expect(() => streamTable(t, { maxFiles: 1 } as any)).toThrow(/no option/)
  expect(() => streamTable(t, { maxFilesPerBatch: 0 })).toThrow(/at least 1/)
  expect(() => streamTable(t, { from: 'soon' })).toThrow(/not a time/)
  expect(() => streamTable(t, { signal: new AbortController().signal } as any)).toThrow(/call that runs it/)
  expect(() => streamChanges(t, { skipChangeCommits: true } as any)).toThrow(/no option/)
  expect(() => microBatches(t as any, NOW)).toThrow(/must come from/)
  expect(() => microBatches(streamTable(t), { trigger: 'once' as any })).toThrow(/availableNow/)
})
