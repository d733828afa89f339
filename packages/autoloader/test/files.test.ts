import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { concatBytes } from '@siltlake/core/internal'
import { collect, tempFolder } from '@siltlake/testkit'
import { formatBatches, loadFiles, scan, vacuum, watchFiles, write } from 'siltlake'
import { expect, test } from 'vitest'
import { codes, lake, numbered, range } from './helpers.ts'

test('loads every format once, and late files whatever their names', async () => {
  const { put, load, ids, handle, store } = lake()
  await write(handle('other'), [{ id: 6n }])
  await put({
    'b.csv': 'id,x\n1,a\n',
    'c.tsv.gz': gzipSync('ID\tx\n2\ta\n'),
    'd.json': '[{"id":3},\n{"id":4}]',
    'sub/e.jsonl': '{"id":5}',
    'f.parquet': concatBytes(await collect(formatBatches(scan(handle('other')), 'parquet'))),
    _SUCCESS: 'x',
    'README.md': 'Orders\n',
    '.hidden.csv': 'id\n99\n',
    'upload.csv.part': 'id\n99\n',
  })
  expect(await load()).toMatchObject({
    version: 0,
    committed: true,
    metrics: { numLoadedFiles: 5, numOutputRows: 6 },
    warnings: [],
  })
  store.reset()
  expect(await load()).toMatchObject({ version: 0, committed: false, warnings: [] })
  expect(
    store.calls.filter(({ method, path }) => !['list', 'stat'].includes(method) && path.startsWith('in/')),
  ).toEqual([])
  await put({ 'a.csv': 'id\n0\n' })
  await load()
  expect(await ids()).toEqual(range(0, 7))
})

test('bounds a batch by files and by bytes', async () => {
  const { put, load, ids } = lake()
  await put(numbered(range(0, 5)))
  expect((await load({ maxFilesPerBatch: 2 })).metrics.numBatches).toBe(3)
  await put(numbered(range(5, 9)))
  expect((await load({ maxBytesPerBatch: 20 })).metrics.numBatches).toBe(2)
  expect(await ids()).toEqual(range(0, 9))
})

test('globs match names, or paths if they have a slash; a file is the same however it is reached', async () => {
  const { put, load, ids, handle, store } = lake()
  await put({
    'a (1).csv': 'id\n1\n',
    'x/b.csv': 'id\n2\n',
    'x/y/c.jsonl': '{"id":3}',
    'z/d.jsonl': '{"id":4}',
    'e.jsonl': '{"id":5}',
  })
  await load({ glob: '* (1).{csv,tsv}' })
  expect(await ids()).toEqual([1])
  await load({ glob: ['*.csv', 'x/**/*.jsonl'] })
  expect(await ids()).toEqual([1, 2, 3])
  for (const source of ['in/x', 'in/{x,z}', 'in/z/d.jsonl']) await loadFiles(handle(), source, { storage: store })
  expect(await ids()).toEqual([1, 2, 3, 4])
  expect(codes(await load({ glob: '*.xml' }))).toEqual(['NO_FILES'])
  await expect(load({ glob: `${'*a'.repeat(20)}b` })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
})

test('a changed file gives a warning, and reload loads it again', async () => {
  const { put, load, ids } = lake()
  await put({ 'a.csv': 'id\n1\n', 'b.csv': 'id\n2\n' })
  await load()
  await put({ 'a.csv': 'id\n1\n3\n' })
  expect((await load()).warnings).toEqual([{ code: 'FILE_CHANGED', message: expect.stringContaining('in/a.csv') }])
  expect(await ids()).toEqual([1, 2])
  await load({ reload: 'a.*' })
  expect(codes(await load())).toEqual([])
  expect(await ids()).toEqual([1, 1, 2, 3])
  expect(codes(await load({ reload: 'c.csv' }))).toEqual(['NOTHING_TO_RELOAD'])
})

test('a corrupt file stops the load or is set aside, and loads once it is mended', async () => {
  const { put, load, ids } = lake()
  await put({ 'a.csv': 'id,x\n1,a\n' })
  await load()
  // The last one's fault shows only while its rows are being written.
  await put({
    'b.jsonl': '{"id":2',
    'c.csv.gz': gzipSync('id\n3\n').subarray(0, 15),
    'd.csv': 'id\n4\n',
    'e.csv': `id,x\n${'5,a\n'.repeat(300)}5\n`,
  })
  await expect(load()).rejects.toMatchObject({ code: 'INVALID_INPUT', path: expect.stringMatching(/in\/b\.jsonl$/) })
  expect(await ids()).toEqual([1])
  const skipping = await load({ corruptFiles: 'skip' })
  expect(skipping.metrics).toMatchObject({ numLoadedFiles: 1, numSkippedFiles: 3 })
  expect(skipping.warnings.map(({ message }) => /in\/(\w)/.exec(message)?.[1] ?? '').sort()).toEqual(['b', 'c', 'e'])
  expect(await load()).toMatchObject({ committed: false, warnings: [] })
  await put({ 'b.jsonl': '{"id":2}' })
  await load()
  expect(await ids()).toEqual([1, 2, 4])
})

test('an empty file waits for its content', async () => {
  const { put, load, ids } = lake()
  await put({ 'a.csv': '' })
  expect(await load()).toMatchObject({ version: -1, warnings: [{ code: 'EMPTY_FILE' }] })
  await put({ 'a.csv': 'id\n1\n' })
  await load()
  expect(await ids()).toEqual([1])
})

test('a file that is replaced while it is read is left for the next load', async () => {
  const { put, load, ids, store } = lake()
  await put({ 'a.csv': 'id\n1\n', 'b.csv': 'id\n2\n' })
  store.intercept = async ({ method, path }, proceed) => {
    const answer = await proceed()
    if (method !== 'read' || path !== 'in/b.csv') return answer
    store.intercept = undefined
    await put({ 'b.csv': 'id\n2\n3\n' })
    return answer
  }
  await load()
  await load()
  expect(await ids()).toEqual([1, 2, 3])
})

test('on a disk, old and future times load, and a growing file waits', async () => {
  const root = tempFolder()
  const [table, folder] = [join(root, 'in/table'), join(root, 'in')]
  mkdirSync(folder)
  for (const [id, time] of [1, 4e9].entries()) {
    writeFileSync(join(folder, `${id}.csv`), `id\n${id}\n`)
    utimesSync(join(folder, `${id}.csv`), time, time)
  }
  writeFileSync(join(folder, 'growing.csv'), 'id\n')
  const grow = () => appendFileSync(join(folder, 'growing.csv'), '2\n')
  const first = await loadFiles(table, folder, {
    settleTime: 200,
    onProgress: ({ phase }) => phase === 'list' && grow(),
  })
  expect([first.metrics.numLoadedFiles, codes(first)]).toEqual([2, ['FILE_UNSETTLED']])
  await loadFiles(table, folder, { settleTime: 50 })
  await vacuum(table)
  expect((await loadFiles(table, folder)).committed).toBe(false)
  expect(await scan(table).count()).toBe(3)
})

test('refuses a folder that is a table', async () => {
  const { load, handle } = lake()
  await write(handle('in'), [{ id: 1n }])
  await expect(load()).rejects.toThrow('is another Delta table')
})

test('watching yields each batch, warns once, and ends on abort', async () => {
  const { put, ids, handle, store } = lake()
  const stop = new AbortController()
  const seen: unknown[] = []
  await put(numbered([0]))
  for await (const batch of watchFiles(handle(), 'in', { storage: store, pollInterval: 1, stopSignal: stop.signal })) {
    const step = seen.push([batch.metrics.numLoadedFiles, ...codes(batch)])
    if (step === 1) await put({ '0.jsonl': '{"id":100}' })
    else if (step < 4) await put(numbered([step - 1]))
    else stop.abort()
  }
  expect(seen).toEqual([[1], [0, 'FILE_CHANGED'], [1], [1]])
  expect(await ids()).toEqual([0, 1, 2])
})

test.runIf(process.platform === 'linux')('warns of a file whose name is not UTF-8', async () => {
  const [table, folder] = [tempFolder(), tempFolder()]
  writeFileSync(join(folder, 'a.csv'), 'id\n1\n')
  writeFileSync(Buffer.concat([Buffer.from(folder), Buffer.from('/caf\xe9.csv', 'latin1')]), 'id\n2\n')
  expect(codes(await loadFiles(table, folder, { settleTime: 0 }))).toEqual(['BAD_FILE_NAME'])
})

test('stopSignal ends a watcher after the batch at hand, and signal cancels it', async () => {
  const { put, ids, store, handle } = lake()
  await put(numbered([1, 2, 3]))
  async function watchUntil(option: 'signal' | 'stopSignal') {
    const end = new AbortController()
    for await (const _ of watchFiles(handle(), 'in', { storage: store, maxFilesPerBatch: 1, [option]: end.signal }))
      end.abort()
  }
  await watchUntil('stopSignal')
  await expect(watchUntil('signal')).rejects.toMatchObject({ code: 'ABORTED' })
  expect(await ids()).toEqual([1, 2])
  expect(() => watchFiles(handle(), 'in', { pollInterval: 2 ** 31 })).toThrow(/pollInterval must be at most/)
})

test.each([
  { newColumns: 'drop' },
  { maxFilesPerBatch: 0 },
  { globs: '*' },
  { glob: 5 },
  { fileNameColumn: '_rescued_data' },
])('refuses the options %j', async (options) => {
  await expect(lake().load(options as never)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
})
