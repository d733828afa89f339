import type { ConfigValues } from '@siltlake/config'
import { deltaTable } from '@siltlake/log'
import { begin } from '@siltlake/log/internal'
import { autoCompact } from '@siltlake/optimize'
import { memoryStore } from '@siltlake/storage'
import { watchStore } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { targetBytesOf } from '@siltlake/write/internal'
import { expect, test } from 'vitest'
import { filesOf, fill, idsOf, ITEMS, items, operationsOf, range } from './helpers.ts'

const DELTA = 'spark.databricks.delta.'
const ON = { 'delta.autoOptimize.autoCompact': true }
const EAGER = { [`${DELTA}autoCompact.minNumFiles`]: 3 }

test('appends that share nothing but the store stay under 50 files', async () => {
  const storage = memoryStore()
  for (const id of range(0, 110)) {
    const table = deltaTable('t', { storage, hooks: [autoCompact] })
    expect((await write(table, items(id, id + 1), { schema: ITEMS, properties: ON })).warnings).toEqual([])
  }
  const table = deltaTable('t', { storage })
  expect(await filesOf(table)).toHaveLength(12)
  expect(await idsOf(table)).toEqual(range(0, 110))
})

test.each<[ConfigValues, ConfigValues, number]>([
  [{}, {}, 3],
  [{ 'delta.autoOptimize.autoCompact': 'auto' }, {}, 1],
  [{ 'delta.autoOptimize.autoCompact': 'legacy' }, {}, 1],
  [{ 'delta.autoOptimize': true, 'delta.autoOptimize.autoCompact': false }, {}, 1],
  [{}, { [`${DELTA}autoCompact.enabled`]: true }, 1],
  [ON, { [`${DELTA}autoCompact.enabled`]: false }, 3],
  [ON, { [`${DELTA}autoCompact.maxFileSize`]: 500 }, 3],
  [{ ...ON, 'delta.targetFileSize': 500 }, {}, 3],
])('properties %j and settings %j leave %i files', async (properties, config, count) => {
  const table = deltaTable('t', { storage: memoryStore(), hooks: [autoCompact], config: { ...EAGER, ...config } })
  await fill(table, 3, 1, { properties })
  expect(await filesOf(table)).toHaveLength(count)
})

test("compacts only the partitions that a write touches, and is no part of the writer's txn", async () => {
  const storage = memoryStore()
  await fill(deltaTable('t', { storage }), 3, 2, { partitionBy: ['part'] })
  const app = { [`${DELTA}write.txnAppId`]: 'app', [`${DELTA}write.txnVersion`]: 1 }
  const config = { ...EAGER, ...app, [`${DELTA}autoCompact.enabled`]: true }
  const table = deltaTable('t', { storage, hooks: [autoCompact], config })
  expect((await write(table, items(6, 7))).version).toBe(3)
  expect((await filesOf(table)).map(({ partitionValues }) => String(partitionValues.part)).sort()).toEqual([
    'even',
    'odd',
    'odd',
    'odd',
  ])
})

test('counts files from commit to commit, and compacts when a partition fills', async () => {
  const table = deltaTable('t', { storage: memoryStore(), hooks: [autoCompact], config: EAGER })
  for (const id of range(0, 6))
    await write(table, items(id, id + 1), { schema: ITEMS, partitionBy: ['part'], properties: ON })
  expect((await operationsOf(table)).slice(4)).toEqual(['WRITE', 'OPTIMIZE', 'WRITE', 'OPTIMIZE'])
})

test('a failure is a warning, and a missing hook names its package', async () => {
  const storage = watchStore(memoryStore())
  const bare = await write(deltaTable('t', { storage }), items(0, 1), { schema: ITEMS, properties: ON })
  expect(bare.warnings).toEqual([{ code: 'MISSING_HOOK', message: expect.stringContaining('@siltlake/optimize') }])
  const table = deltaTable('t', { storage, hooks: [autoCompact], config: EAGER })
  await write(table, items(1, 2))
  storage.intercept = ({ method, path }, proceed) =>
    method === 'read' && path.endsWith('.parquet') ? Promise.reject(new Error('offline')) : proceed()
  expect(await write(table, items(2, 3))).toMatchObject({ version: 2, warnings: [{ code: 'HOOK_FAILED' }] })
})

test.each<[ConfigValues, boolean | undefined, boolean | undefined, number]>([
  [{}, undefined, undefined, 256],
  [{ 'delta.autoOptimize.optimizeWrite': true }, undefined, undefined, 128],
  [{ 'delta.autoOptimize.optimizeWrite': true }, false, undefined, 256],
  [{}, false, true, 128],
  [{ 'delta.targetFileSize': '32m' }, true, undefined, 32],
])('optimized writes with %j, session %s and option %s aim at %i MiB', async (properties, session, option, size) => {
  const config = session === undefined ? {} : { [`${DELTA}optimizeWrite.enabled`]: session }
  const table = deltaTable('t', { storage: memoryStore(), config })
  await fill(table, 1, 1, { properties, optimizeWrite: option })
  expect(await targetBytesOf(await begin(table, {}), option)).toBe(size * 2 ** 20)
})
