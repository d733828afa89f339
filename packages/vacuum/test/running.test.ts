import { setImmediate } from 'node:timers/promises'
import { line, watchStore } from '@siltlake/testkit'
import { deltaTable, history, localStore, memoryStore, type TableOptions, vacuum, write } from 'siltlake'
import { expect, test } from 'vitest'
import { oldTable, plant, stored } from './helpers.ts'

function setUp(dead: string[], options: TableOptions = {}) {
  const log = oldTable(['live'], dead)
  plant(log.folder, 30, 'live', ...dead)
  const storage = watchStore(localStore(log.folder))
  return { log, storage, table: deltaTable('', { storage, ...options }) }
}

test('a dry run gives the plan that a real one follows, and needs no right to write', async () => {
  const { log, storage, table } = setUp(['a', 'p=1/b'])
  const dry = await vacuum(deltaTable('', { storage: { ...storage, create: undefined } }), { dryRun: true })
  expect(dry).toMatchObject({ version: 1, committed: false, metrics: { numDeletedFiles: 0 } })
  expect(dry.plan.files).toEqual([
    { path: 'a', size: 10 },
    { path: 'p=1/b', size: 10 },
  ])
  expect(storage.calls.filter(({ method }) => ['put', 'create', 'delete'].includes(method))).toEqual([])

  const real = await vacuum(table, { retainHours: 200, userMetadata: 'nightly' })
  expect(real).toMatchObject({
    version: 3,
    committed: true,
    plan: { files: dry.plan.files },
    metrics: { sizeOfDeletedData: 20 },
  })
  expect(stored(log.folder)).toEqual(['live'])
  expect(await history(table, { limit: 2 })).toMatchObject([
    {
      operation: 'VACUUM END',
      operationParameters: { status: 'COMPLETED' },
      operationMetrics: { numDeletedFiles: '2' },
    },
    {
      operation: 'VACUUM START',
      userMetadata: 'nightly',
      operationParameters: {
        retentionCheckEnabled: 'true',
        defaultRetentionMillis: '604800000',
        specifiedRetentionMillis: '720000000',
      },
      operationMetrics: { numFilesToDelete: '2', sizeOfDataToDelete: '20' },
    },
  ])
})

test.for([
  { url: 's3://bucket/', logging: undefined, version: 0 },
  { url: 's3://bucket/', logging: true, version: 2 },
  { url: 'memory://a/', logging: undefined, version: 2 },
  { url: 'memory://a/', logging: false, version: 0 },
])('at $url with logging $logging, the version is $version', async ({ url, logging, version }) => {
  const config: Record<string, boolean> =
    logging === undefined ? {} : { 'spark.databricks.delta.vacuum.logging.enabled': logging }
  const table = deltaTable('t', { storage: { ...memoryStore(), url }, config })
  await write(table, [{ id: 1 }])
  expect(await vacuum(table)).toMatchObject({ version, committed: version > 0 })
  expect((await table.snapshot()).version).toBe(version)
})

test("its commits do not use up the session's transaction version", async () => {
  const config = { 'spark.databricks.delta.write.txnAppId': 'job', 'spark.databricks.delta.write.txnVersion': 1 }
  const { table } = setUp([], { config })
  await vacuum(table)
  expect((await table.snapshot()).txnVersion('job')).toBeUndefined()
})

test('a stale handle still sees the newest version', async () => {
  const { log, table } = setUp(['a'], { maxStaleness: Infinity })
  await table.snapshot()
  log.commit(2, line.add('a'))
  expect((await vacuum(table)).plan.files).toEqual([])
})

test('a file that a commit brings back during the listing, or between batches, stays', async () => {
  const dead = Array.from({ length: 1200 }, (_, index) => `p=1/${1000 + index}`)
  const { log, table } = setUp(dead)
  const restores = new Map([
    ['list', [2, dead[0]] as const],
    ['delete', [4, dead[1199]] as const],
  ])
  const { metrics } = await vacuum(table, {
    onProgress({ phase }) {
      const restore = restores.get(phase)
      if (restore) log.commit(restore[0], line.add(restore[1]))
      restores.delete(phase)
    },
  })
  expect(stored(log.folder)).toEqual(['live', dead[0], dead[1199]])
  expect(metrics.numDeletedFiles).toBe(1198)
})

test.for([
  [
    'METADATA_CHANGED',
    line.metaData(undefined, { configuration: { 'delta.deletedFileRetentionDuration': 'interval 90 days' } }),
  ],
  ['METADATA_CHANGED', line.metaData(undefined, { id: 'another' })],
  ['UNSUPPORTED_FEATURE', line.protocol(1, 7, undefined, ['future'])],
] as const)('a change that voids the plan stops it with %s', async ([code, action]) => {
  const { log, table } = setUp(['a'])
  await expect(vacuum(table, { onProgress: () => void log.commit(2, action) })).rejects.toMatchObject({ code })
  expect(stored(log.folder)).toEqual(['a', 'live'])
})

test('a cancelled run is recorded as failed, and the next one finishes', async () => {
  const { log, storage, table } = setUp(['a', 'b'])
  const controller = new AbortController()
  storage.intercept = ({ method }, proceed) => {
    if (method === 'delete') controller.abort()
    return proceed()
  }
  await expect(vacuum(table, { signal: controller.signal })).rejects.toMatchObject({ code: 'ABORTED' })
  expect(await history(table, { limit: 1 })).toMatchObject([{ operationParameters: { status: 'FAILED' } }])
  await vacuum(table, { lite: true })
  expect(stored(log.folder)).toEqual(['live'])
})

test('listings in flight are bounded by the setting', async () => {
  const config = { 'spark.sql.sources.parallelPartitionDiscovery.parallelism': 3 }
  const { storage, table } = setUp(
    Array.from({ length: 12 }, (_, index) => `p=${index}/a`),
    { config },
  )
  let [running, most] = [0, 0]
  storage.intercept = async ({ method }, proceed) => {
    if (method !== 'list') return proceed()
    most = Math.max(most, ++running)
    await setImmediate()
    return proceed().finally(() => running--)
  }
  await vacuum(table, { dryRun: true })
  expect(most).toBe(3)
})
