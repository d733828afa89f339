import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { resolveSnapshot } from '@siltlake/log/internal'
import { planQuery, readFiles } from '@siltlake/scan/internal'
import { collect, HandLog } from '@siltlake/testkit'
import { rowReader } from '@siltlake/core/internal'
import {
  beginTransaction,
  clone,
  clusterBy,
  deleteRows,
  deltaTable,
  history,
  memoryStore,
  optimize,
  scan,
  setProperties,
  update,
  vacuum,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'
import { filesOf, idsOf, latest, newPath, ROW_IDS, rows, tableOf, VECTORS } from './clone-helpers.ts'

const listing = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()

/** Each `id` with its row id and its row commit version. */
async function trackingOf(table: string): Promise<number[][]> {
  const snapshot = await resolveSnapshot(table, {})
  const batches = await collect(readFiles(snapshot, planQuery(snapshot.layout, { rowIds: true }), snapshot.files()))
  return batches
    .flatMap(({ batch }) =>
      Array.from({ length: batch.length }, (_, row) => Object.values(rowReader(batch)(row)).map(Number)),
    )
    .sort(([a], [b]) => a - b)
}

test('changes to a shallow clone, and its VACUUM, leave the source alone', async () => {
  const source = newPath()
  const data = [1, 2, 3, 4].map((id) => ({ id, part: id < 4 ? 'a b' : '%' }))
  await write(source, data, { partitionBy: ['part'], properties: VECTORS, txn: { appId: 'stream', version: 1 } })
  await deleteRows(source, { where: 'id = 1' })
  const before = listing(source)
  const [target, old] = [newPath(), newPath()]
  await clone(source, old, { shallow: true, version: 0 })
  expect((await clone(source, target, { shallow: true })).metrics).toMatchObject({
    numCopiedFiles: 0,
    sourceNumOfFiles: 2,
  })
  expect(readdirSync(target)).toEqual(['_delta_log'])
  expect((await latest(target)).txnVersion('stream')).toBeUndefined()
  expect((await latest(target)).id).not.toBe((await latest(source)).id)

  await update(target, { where: 'id = 2', set: { id: '20' } })
  await optimize(target)
  await deleteRows(target, { where: 'id = 4' })
  const config = { 'spark.databricks.delta.retentionDurationCheck.enabled': false }
  await vacuum(deltaTable(target, { config }), { retainHours: 0 })
  expect([await idsOf(target), await idsOf(source), await idsOf(old)]).toEqual([
    [3, 20],
    [2, 3, 4],
    [1, 2, 3, 4],
  ])
  expect(listing(source)).toEqual(before)
  await expect(clone(source, target, { shallow: true, replace: true })).rejects.toMatchObject({ code: 'TABLE_EXISTS' })
})

test('a shallow clone spells its paths as Hadoop does', async () => {
  const [source, target] = [newPath(), newPath()]
  await write(source, [{ id: 1, part: 'Zürich a:b+' }], { partitionBy: ['part'] })
  await clone(source, target, { shallow: true })
  expect((await filesOf(target))[0].path).toMatch(/^file:\/[^/].*\/a%20100%25%20table\/part=Zürich%20a%253Ab\+\/part-/)
  expect(await idsOf(target)).toEqual([1])
})

test('a deep clone of a shallow clone stands alone, through another store and back', async () => {
  const source = await tableOf([1, 2, 3], VECTORS)
  await deleteRows(source, { where: 'id = 2' })
  const [shallow, far, back] = [newPath(), deltaTable('far', { storage: memoryStore() }), newPath()]
  await clone(source, shallow, { shallow: true })
  await write(shallow, rows(4))
  expect((await clone(shallow, far)).metrics.numCopiedFiles).toBe(3)
  expect((await clone(shallow, far, { replace: true })).committed).toBe(false)
  await deleteRows(shallow, { where: 'id = 3' })
  expect((await clone(shallow, far, { replace: true })).metrics).toMatchObject({
    numCopiedFiles: 1,
    numRemovedFiles: 1,
  })
  rmSync(source, { recursive: true })
  await clone(await far.snapshot({ version: 0 }), back)
  expect([await idsOf(far), await idsOf(back)]).toEqual([
    [1, 4],
    [1, 3, 4],
  ])
})

test('a stream goes on writing to a deep clone without loss or repeats', async () => {
  const [source, target] = [await tableOf([0]), newPath()]
  const batch = (table: string, appId: string, version: number) =>
    write(table, rows(version), { txn: { appId, version } })
  await batch(source, 'a', 1)
  await batch(source, 'b', 10)
  await clone(source, target)
  for (const [appId, version] of [
    ['a', 1],
    ['b', 10],
    ['a', 2],
    ['own', 50],
  ] as const)
    await batch(target, appId, version)
  expect(await idsOf(target)).toEqual([0, 1, 2, 10, 50])

  expect((await clone(source, target, { replace: true })).warnings).toMatchObject([{ code: 'TRANSACTIONS_KEPT' }])
  await batch(target, 'a', 2)
  expect(await idsOf(target)).toEqual([0, 1, 2, 10])
})

test('a deep clone keeps row ids, and a shallow one numbers its rows afresh', async () => {
  const source = await tableOf([1, 2, 3], ROW_IDS)
  await write(source, rows(4))
  await update(source, { where: 'id = 2', set: { id: '20' } })
  const [deep, shallow] = [newPath(), newPath()]
  await clone(source, deep)
  expect(await trackingOf(deep)).toEqual([
    [1, 0, 0],
    [3, 2, 0],
    [4, 3, 0],
    [20, 1, 0],
  ])
  await write(source, rows(5))
  await clone(source, deep, { replace: true })
  await write(deep, rows(6))
  expect((await trackingOf(deep)).slice(2, 5)).toEqual([
    [4, 3, 0],
    [5, 7, 1],
    [6, 8, 2],
  ])

  await clone(source, shallow, { shallow: true })
  expect((await trackingOf(shallow)).map(([, rowId]) => rowId).sort((a, b) => a - b)).toEqual([0, 1, 2, 3, 4])
})

test('row ids that the source gains later reach the clone with no copying', async () => {
  const [source, target] = [await tableOf([1]), newPath()]
  await write(source, rows(2))
  await clone(source, target)
  await setProperties(source, ROW_IDS)
  expect((await clone(source, target, { replace: true })).metrics.numCopiedFiles).toBe(0)
  const ids = async (table: string) => (await trackingOf(table)).map(([, rowId]) => rowId)
  expect(await ids(target)).toEqual(await ids(source))
})

test('domains, clustering and unknown properties carry over, and what names the old log does not', async () => {
  const [source, deep, shallow] = [
    await tableOf([1], { 'delta.feature.domainMetadata': 'supported' }),
    newPath(),
    newPath(),
  ]
  await setProperties(source, { 'delta.enableInCommitTimestamps': 'true' })
  await clusterBy(source, ['id'])
  const actions = [{ kind: 'domainMetadata', domain: 'app', configuration: '{}', removed: false }] as const
  await (await beginTransaction(source)).commit({ operation: 'SET DOMAIN', actions })
  const log = new HandLog(source)
  const [metaData] = log.actions(1, 'metaData')
  const configuration = { ...(metaData.configuration as object), 'delta.fromTheFuture': 'x' }
  const commitInfo = { inCommitTimestamp: Date.now() + 10 }
  log.commit(
    (await latest(source)).version + 1,
    { commitInfo },
    { metaData: { ...metaData, name: 'old', configuration } },
  )

  const properties = { owner: 'me', 'delta.columnMapping.mode': 'name', ...ROW_IDS }
  await clone(source, deep, { properties })
  await clone(source, shallow, { shallow: true })
  const [a, b] = [await latest(deep), await latest(shallow)]
  expect(b.properties).toEqual({ 'delta.enableInCommitTimestamps': 'true', 'delta.fromTheFuture': 'x' })
  expect(a.properties).toMatchObject({ ...b.properties, ...properties })
  expect([a, b].map((snapshot) => snapshot.domainMetadata('app'))).toEqual(['{}', undefined])
  expect(b.domainMetadata('delta.clustering')).toContain('[["id"]]')
  expect(new HandLog(deep).actions(0, 'metaData')[0].name).toBeUndefined()
  expect(await scan(deep, { where: 'id = 1' }).count()).toBe(1)
  expect((await clone(source, deep, { properties, replace: true })).committed).toBe(false)
  expect(await history(deep)).toMatchObject([{ operation: 'CLONE', operationParameters: { source } }])
  expect(readdirSync(join(deep, '_delta_log'))).toContain('00000000000000000000.checkpoint.parquet')
})

test('replacing an unrelated table keeps its id, its history and its features', async () => {
  const [source, target] = [newPath(), await tableOf([7], VECTORS)]
  await write(source, [{ id: 1, part: 'x' }], { partitionBy: ['part'] })
  const { id } = await latest(target)
  await clone(source, target, { replace: true })
  expect(await latest(target)).toMatchObject({
    id,
    partitionColumns: ['part'],
    features: expect.arrayContaining(['deletionVectors']),
  })
  expect([await idsOf(target), await idsOf(target, 0)]).toEqual([[1], [7]])
  expect((await filesOf(target))[0].path).toMatch(/^part=x\//)
})
