import { pathToFileURL } from 'node:url'
import { beginTransaction, checkpoint, deltaTable, history } from '@siltlake/log'
import { optimize, reorg } from '@siltlake/optimize'
import { rewriteFiles } from '@siltlake/optimize/internal'
import { memoryStore } from '@siltlake/storage'
import { tempFolder, watchStore } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'
import {
  contentsOf,
  deleteWhere,
  filesOf,
  fill,
  footerOf,
  idsOf,
  ITEMS,
  items,
  operationsOf,
  range,
  storedFiles,
} from './helpers.ts'

const BATCH_SIZE = 'spark.databricks.delta.optimize.batchSize'
const VECTORS = { 'delta.enableDeletionVectors': true }

test('merges the selected partitions as its dry run said, and then has nothing to do', async () => {
  const table = tempFolder()
  await fill(table, 3, 10, { partitionBy: ['part'] })
  const options = { where: 'part = :part', params: { part: 'odd' } }
  const dry = await optimize(table, { ...options, dryRun: true })
  expect(dry).toMatchObject({ version: 2, committed: false })
  expect(JSON.parse(JSON.stringify(dry.plan))).toMatchObject({
    mode: 'compact',
    targetSize: { bytes: 2 ** 30 },
    groups: [{ partition: { part: 'odd' }, paths: { length: 3 } }],
  })
  const result = await optimize(table, options)
  expect(result).toMatchObject({ version: 3, plan: dry.plan, metrics: { numAddedFiles: 1, numRemovedFiles: 3 } })
  expect(await history(table, { limit: 1 })).toMatchObject([
    { operation: 'OPTIMIZE', isolationLevel: 'SnapshotIsolation', operationMetrics: { numRemovedFiles: '3' } },
  ])
  expect((await filesOf(table)).filter(({ dataChange }) => !dataChange)).toHaveLength(1)
  expect(await idsOf(table)).toEqual(range(0, 30))
  expect(await optimize(table, options)).toMatchObject({ version: 3, committed: false, plan: { groups: [] } })
})

test.each([6_000, 9_000, 14_000, 30_000])('keeps to a size of %i, and a second run does nothing', async (size) => {
  const table = deltaTable('t', { storage: memoryStore() })
  await fill(table, 30, 150, { properties: { 'delta.targetFileSize': size } })
  expect((await optimize(table)).plan.targetSize).toEqual({ bytes: size, reason: 'delta.targetFileSize' })
  const sizes = (await filesOf(table)).map((file) => file.size)
  expect(Math.max(...sizes)).toBeLessThanOrEqual(size)
  expect(sizes.reduce((a, b) => a + b) / sizes.length).toBeGreaterThan(size / 2)
  expect((await optimize(table)).committed).toBe(false)
  expect(await idsOf(table)).toEqual(range(0, 4500))
})

test('takes its size from the option, then the session, and respects a limit on rows', async () => {
  const config = { 'spark.databricks.delta.optimize.maxFileSize': '1m', 'spark.sql.files.maxRecordsPerFile': 20 }
  const table = deltaTable(tempFolder(), { config })
  await fill(table, 4, 10, { properties: { 'delta.targetFileSize': '2m' } })
  expect((await optimize(table, { targetSize: '3m', dryRun: true })).plan.targetSize.bytes).toBe(3 * 2 ** 20)
  expect(await optimize(table)).toMatchObject({
    plan: { targetSize: { bytes: 2 ** 20 } },
    metrics: { numAddedFiles: 2 },
  })
  expect((await optimize(table)).committed).toBe(false)
})

test('repeated compaction across checkpoints neither repeats nor loses rows', async () => {
  const table = tempFolder()
  for (const round of range(0, 3)) {
    for (const at of [20 * round, 20 * round + 10]) await write(table, items(at, at + 10), { schema: ITEMS })
    await checkpoint(table)
    await optimize(table)
    expect(await idsOf(table)).toEqual(range(0, 20 * round + 20))
  }
})

test.each([{}, { zOrderBy: ['name'] }])('keeps row ids and mapped columns, and drops deleted rows: %j', async (how) => {
  const table = tempFolder()
  const properties = { ...VECTORS, 'delta.enableRowTracking': true, 'delta.columnMapping.mode': 'id' }
  await fill(table, 3, 10, { properties, partitionBy: ['part'] })
  await deleteWhere(table, 'id IN (3, 14)')
  const before = await contentsOf(table)
  expect((await optimize(table, how)).metrics).toMatchObject({ numAddedFiles: 2, numDeletionVectorsRemoved: 2 })
  expect(before[0]).toHaveLength(5)
  expect(await contentsOf(table)).toEqual(before)
})

test('purges a deletion vector after the property is turned off, which optimize leaves in a lone file', async () => {
  const table = tempFolder()
  await fill(table, 1, 10, { properties: VECTORS })
  await deleteWhere(table, 'id < 3')
  await checkpoint(table)
  const txn = await beginTransaction(table)
  txn.updateMetadata({ properties: { 'delta.enableDeletionVectors': false } })
  await txn.commit({ operation: 'SET TBLPROPERTIES' })
  expect((await optimize(table)).committed).toBe(false)
  expect((await reorg(table)).metrics).toMatchObject({ numAddedFiles: 1, numDeletionVectorsRemoved: 1 })
  expect(await idsOf(table)).toEqual(range(3, 10))
  expect((await reorg(table)).committed).toBe(false)
})

test.each(['name', 'id'])('purges a dropped field of a struct in an array, under mapping by %s', async (mode) => {
  const table = tempFolder()
  const schema = 'id int, tags array<struct<kept: int, secret: string>>'
  await write(table, [{ id: 1, tags: [{ kept: 2, secret: 's' }] }], {
    schema,
    properties: { 'delta.columnMapping.mode': mode },
  })
  expect((await reorg(table)).committed).toBe(false)
  const txn = await beginTransaction(table)
  const narrower = JSON.parse(JSON.stringify(txn.snapshot?.schema))
  narrower.fields[1].type.elementType.fields.pop()
  txn.updateMetadata({ schema: narrower })
  await txn.commit({ operation: 'DROP COLUMNS' })
  await write(table, [{ id: 2, tags: [] }])
  expect((await reorg(table)).metrics.numRemovedFiles).toBe(1)
  for (const file of await filesOf(table)) expect((await footerOf(table, file)).rowGroups[0].chunks).toHaveLength(2)
  expect(await contentsOf(table)).toEqual([
    [1, [[2]]],
    [2, []],
  ])
})

test('rewriteFiles rewrites what it is told to', async () => {
  const table = tempFolder()
  await fill(table, 2, 10)
  await write(table, items(20, 23))
  const { metrics } = await rewriteFiles(table, (_, footer) => footer.numRows === 3)
  expect(metrics).toMatchObject({ numAddedFiles: 1, numRemovedFiles: 1 })
  expect(await idsOf(table)).toEqual(range(0, 23))
})

test('compacts files that lie outside the table into its own folder, and leaves them be', async () => {
  const [source, clone] = [tempFolder(), tempFolder()]
  await fill(source, 2, 5)
  await write(clone, [], { schema: ITEMS })
  const actions = (await filesOf(source)).map((file) => ({
    ...file,
    path: `${pathToFileURL(source).href}/${file.path}`,
  }))
  await (await beginTransaction(clone)).commit({ operation: 'CLONE', actions })
  await optimize(clone)
  expect([storedFiles(source).length, storedFiles(clone).length]).toEqual([2, 1])
  expect(await idsOf(clone)).toEqual(range(0, 10))
})

test.each([{}, { zOrderBy: ['id'] }])('passes an append, and plans again when it loses a file: %j', async (how) => {
  const inner = memoryStore()
  const storage = watchStore(inner)
  const other = deltaTable('t', { storage: inner })
  await fill(other, 3, 10, { properties: VECTORS })
  const rivals = [() => deleteWhere(other, 'id = 0'), () => write(other, items(30, 40))]
  storage.intercept = async ({ method, path }, proceed) => {
    if (method === 'put' && path.endsWith('.parquet')) await rivals.shift()?.()
    return proceed()
  }
  expect((await optimize(deltaTable('t', { storage }), how)).metrics.numRemovedFiles).toBe(3)
  expect(await idsOf(other)).toEqual(range(1, 40))
  expect(await filesOf(other)).toHaveLength(2)
  expect(storage.calls.filter(({ method }) => method === 'delete')).toHaveLength(1)
})

test.each([{}, { zOrderBy: ['id'] }])('when cancelled, keeps its batches and leaves no stray file: %j', async (how) => {
  const folder = tempFolder()
  const table = deltaTable(folder, { config: { [BATCH_SIZE]: 1 } })
  await fill(table, 3, 10, { partitionBy: ['part'] })
  const stop = new AbortController()
  const options = { ...how, txn: { appId: 'nightly', version: 1 } }
  const onProgress = ({ done, total = 0 }: { done: number; total?: number }) => done > 0.9 * total && stop.abort()
  await expect(optimize(table, { ...options, signal: stop.signal, onProgress })).rejects.toMatchObject({
    code: 'ABORTED',
  })
  expect(await operationsOf(table)).toEqual(['WRITE', 'WRITE', 'WRITE', 'OPTIMIZE'])
  expect(storedFiles(folder)).toHaveLength(7)
  await optimize(table, options)
  expect(await filesOf(table)).toHaveLength(2)
  await fill(table, 1, 10)
  expect((await optimize(table, options)).committed).toBe(false)
})

test.each([
  [{ where: 'id > 1' }, /only on the partition columns \(part\)/],
  [{ where: 1 }, /SQL predicate/],
  [{ targetSize: 0 }, /targetSize/],
  [{ targetSize: 'big' }, /targetSize/],
  [{ full: true }, /clustering columns/],
  [{ zOrderBy: 'id' }, /array of column names/],
  [{ zOrderBy: ['part'] }, /partition column/],
  [{ zOrderBy: ['id', 'ID'] }, /twice/],
  [{ zOrderBy: ['name'] }, /no statistics/],
  [{ zOrderBy: ['idd'] }, /no column idd.*id/],
  [{ zorderBy: ['id'] }, /zOrderBy/],
])('refuses %j', async (options, message) => {
  const table = deltaTable('t', { storage: memoryStore() })
  await fill(table, 1, 2, { partitionBy: ['part'], properties: { 'delta.dataSkippingNumIndexedCols': 1 } })
  await expect(optimize(table, options as object)).rejects.toThrow(message)
})
