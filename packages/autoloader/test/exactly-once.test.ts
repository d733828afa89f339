import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { collect, ROUNDS, tempFolder } from '@siltlake/testkit'
import { clone, DeltaError, history, loadFiles, restore, scan } from 'siltlake'
import { expect, test } from 'vitest'
import { lake, numbered, range } from './helpers.ts'

const ONE_BY_ONE = { maxFilesPerBatch: 1 }

function seeded(seed: number): (bound: number) => number {
  return (bound) => ((seed = (Math.imul(seed, 1_103_515_245) + 12_345) >>> 1) % 65_521) % bound
}

test.each(['before', 'after'])(
  'a crash %s any write, with a summary due, neither repeats nor loses a file',
  async (when) => {
    const base = lake()
    await base.put(numbered(range(0, 15)))
    await base.load(ONE_BY_ONE)
    await base.put(numbered(range(15, 18)))
    const saved = await Promise.all(
      [...new Set(base.store.calls.map(({ path }) => path))].map(
        async (path) => [path, await base.store.read(path).catch(() => undefined)] as const,
      ),
    )
    for (let crashAt = 1, crashed = true; crashed; crashAt++) {
      const { store, load, ids } = lake()
      for (const [path, bytes] of saved) if (bytes) await store.put(path, bytes)
      // Names in the checkpoint hold the store's URL.
      Object.assign(store, { url: base.store.url })
      let writes = 0
      crashed = false
      store.intercept = async ({ method }, proceed) => {
        if (!crashed && ['put', 'create'].includes(method) && (crashed = ++writes === crashAt) && when === 'after')
          await proceed()
        if (crashed) throw new DeltaError('STORAGE_FAILED', 'The process has died')
        return proceed()
      }
      await load(ONE_BY_ONE).catch(() => {})
      store.intercept = undefined
      await load()
      expect(await ids(), `write ${crashAt}`).toEqual(range(0, 18))
    }
  },
)

test('a restart replays the open batch before it looks at newer files', async () => {
  const { put, load, store, handle } = lake()
  await put(numbered([5]))
  store.intercept = ({ path }, proceed) => (path.endsWith('.parquet') ? Promise.reject(new Error('died')) : proceed())
  await expect(load()).rejects.toThrow('died')
  store.intercept = undefined
  await put(numbered([1]))
  expect((await load()).metrics.numBatches).toBe(2)
  expect(await scan(handle(), { version: 0, columns: ['id'] }).toArray()).toEqual([{ id: 5n }])
  expect(await collect(store.list('table/_silt/load/batches'))).toHaveLength(2)
})

test('a file of an open batch that is missing at the restart loads when it is back', async () => {
  const { put, load, store, ids } = lake()
  await put(numbered([1, 2]))
  store.intercept = ({ path }, proceed) => (path.endsWith('.parquet') ? Promise.reject(new Error('died')) : proceed())
  await load().catch(() => {})
  store.intercept = undefined
  await store.delete('in/2.jsonl')
  await load()
  await put(numbered([2]))
  await load()
  expect(await ids()).toEqual([1, 2])
})

test.each([1, 2, 3])('loaders that race with different batch sizes load each file once: seed %i', async (seed) => {
  const { put, load, ids, store } = lake()
  const random = seeded(seed)
  await put(numbered(range(0, 40)))
  store.intercept = async (_, proceed) => {
    for (let turns = random(4) ** 2; turns > 0; turns--) await new Promise(setImmediate)
    return proceed()
  }
  const results = await Promise.all([1, 1, 3].map((maxFilesPerBatch) => load({ maxFilesPerBatch })))
  expect(await ids()).toEqual(range(0, 40))
  expect(results.reduce((sum, { metrics }) => sum + metrics.numLoadedFiles, 0)).toBe(40)
})

test('old batch lists are compacted, and a deep clone of any version goes on from there', async () => {
  const { put, load, ids, store, handle } = lake()
  await put(numbered(range(0, 36)))
  await load(ONE_BY_ONE)
  expect(await collect(store.list('table/_silt/load/batches'))).toHaveLength(4)
  expect(await collect(store.list('table/_silt/load/segments'))).toHaveLength(1)
  await put(numbered([36, 37]))
  for (const version of [35, 33, 31, 3]) {
    const path = `clone-${version}`
    await clone(handle(), handle(path), { version })
    expect((await load({ maxFilesPerBatch: 10 }, path)).metrics.numLoadedFiles).toBe(37 - version)
    expect((await load({}, path)).committed).toBe(false)
    expect(await ids(path)).toEqual(range(0, 38))
  }
  await clone(handle(), handle('clone-3'), { replace: true })
  await load({}, 'clone-3')
  expect(await ids('clone-3')).toEqual(range(0, 38))
})

test('many files are split between segments, which are all consulted', async () => {
  const { put, load, ids, store } = lake()
  await put(numbered([1]))
  await load()
  const path = `table/_silt/load/batches/${'1'.padStart(20, '0')}.json`
  const plan = JSON.parse(Buffer.from(await store.read(path)).toString())
  const others = range(1, 34_000).map((id) => ({ name: `${store.url}in/${id * 2}.jsonl`, size: 1, modifiedAt: 1 }))
  await store.put(path, Buffer.from(JSON.stringify({ ...plan, files: [...plan.files, ...others] })))
  await put(numbered([3]))
  await load()
  expect(await collect(store.list('table/_silt/load/segments'))).toHaveLength(3)
  await put(numbered([0, 10, 11, 40_000, 40_001, 9998, 9999]))
  await load()
  expect(await ids()).toEqual([0, 1, 3, 11, 9999, 40_001])
})

test('a file of an open batch that vanishes for a moment loads once', async () => {
  const { put, load, store, ids } = lake()
  await put(numbered([1]))
  store.intercept = ({ path }, proceed) => (path.endsWith('.parquet') ? Promise.reject(new Error('died')) : proceed())
  await load().catch(() => {})
  let looks = 0
  store.intercept = async ({ method, path }, proceed) =>
    method === 'stat' && path === 'in/1.jsonl' && ++looks === 2 ? undefined : proceed()
  await load()
  expect(await ids()).toEqual([1])
})

test('the history names each load, and its files stay loaded after RESTORE', async () => {
  const { put, load, ids, handle, store } = lake()
  await put(numbered([1, 2]))
  await load(ONE_BY_ONE)
  expect((await history(handle()))[0]).toMatchObject({
    operation: 'COPY INTO',
    operationParameters: { source: `${store.url}in`, batch: '2' },
  })
  await restore(handle(), { version: 0 })
  await put(numbered([3]))
  await load()
  expect(await ids()).toEqual([1, 3])
})

test("refuses a checkpoint that VACUUM would delete, and one of Spark's", async () => {
  const { put, load, ids, store } = lake()
  const at = (checkpoint: string) => load({ checkpoint, checkpointStorage: store })
  await put(numbered([1]))
  await store.put('spark/metadata', Buffer.from('{"id":"1"}'))
  await expect(at('spark')).rejects.toThrow(/Spark's/)
  for (const inside of ['table/progress', 'table/_change_data/progress'])
    await expect(at(inside)).rejects.toThrow(/VACUUM/)
  for (const _ of range(0, 2)) await at('table/_progress')
  expect(await ids()).toEqual([1])
})

test('a checkpoint of its own follows a deep clone, and refuses another table', async () => {
  const { put, load, ids, handle, store } = lake()
  const options = { checkpoint: `${store.url}progress` }
  await put(numbered([1]))
  await load(options)
  await expect(load(options, 'other')).rejects.toMatchObject({ code: 'CHECKPOINT_MISMATCH' })
  await clone(handle(), handle('clone'))
  await put(numbered([2]))
  await load(options, 'clone')
  expect(await ids('clone')).toEqual([1, 2])
})

test.each([
  ['{"version":2}', 'UNSUPPORTED_FEATURE'],
  ['{"version":1,"batch":1', 'CORRUPT_FILE'],
  [undefined, 'CHECKPOINT_MISMATCH'],
])('a batch list of %s stops the load', async (content, code) => {
  const { put, load, store } = lake()
  await put(numbered([1]))
  await load()
  const path = `table/_silt/load/batches/${'1'.padStart(20, '0')}.json`
  await (content ? store.put(path, Buffer.from(content)) : store.delete(path))
  await expect(load()).rejects.toMatchObject({ code })
})

test(
  'processes that are killed at random moments, two at a time, load each file once',
  { timeout: 600_000 },
  async () => {
    const kills = 6 * ROUNDS
    const root = tempFolder()
    const [table, folder] = [join(root, 'table'), join(root, 'in')]
    const all = range(0, kills * 12)
    mkdirSync(folder)
    for (const [name, content] of Object.entries(numbered(all))) writeFileSync(join(folder, name), content)
    const script = `import { loadFiles } from '@siltlake/autoloader'
    const onProgress = ({ phase }) => phase === 'write' && console.log()
    await loadFiles(process.argv[1], process.argv[2], { maxFilesPerBatch: 2, settleTime: 0, onProgress })`
    const random = seeded(7)
    const endings: unknown[] = []
    async function killOne(): Promise<void> {
      const child = spawn(process.execPath, ['--input-type=module', '-e', script, table, folder], {
        cwd: import.meta.dirname,
        stdio: ['ignore', 'pipe', 'inherit'],
      })
      const delay = random(20)
      let batches = 1 + random(4)
      child.stdout.on('data', () => --batches === 0 && setTimeout(() => child.kill('SIGKILL'), delay))
      const [code, signal] = await once(child, 'exit')
      endings.push(signal ?? code)
    }
    for (let round = 0; round < kills; round += 2) await Promise.all([killOne(), killOne()])
    expect(new Set([...endings, 0])).toEqual(new Set(['SIGKILL', 0]))
    await loadFiles(table, folder, { settleTime: 0 })
    expect((await scan(table).toArray()).map(({ id }) => Number(id)).sort((a, b) => a - b)).toEqual(all)
  },
)
