import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import {
  addColumns,
  changes,
  clusterBy,
  deleteRows,
  history,
  renameColumn,
  restore,
  scan,
  setProperties,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'
import { FEED, filesOf, idsOf, latest, newPath, ROW_IDS, rows, tableOf, VECTORS } from './clone-helpers.ts'

test('brings back rows that a deletion vector hid, and the change feed has just those', async () => {
  const table = await tableOf([1, 2, 3, 4], { ...VECTORS, ...FEED })
  await deleteRows(table, { where: 'id < 3' })
  await write(table, rows(5))
  const planned = await restore(table, { version: 0, dryRun: true })
  expect(planned).toMatchObject({
    version: 2,
    committed: false,
    plan: { add: [{ numDeletedRows: 0 }], changesMetadata: false },
  })
  const result = await restore(table, { version: 0 })
  expect(result).toMatchObject({
    version: 3,
    plan: planned.plan,
    metrics: { numRemovedFiles: 2, numOfFilesAfterRestore: 1 },
  })
  expect(await idsOf(table)).toEqual([1, 2, 3, 4])
  const feed = await changes(table, { from: 3 }).toArray()
  expect(feed.map((row) => `${row._change_type} ${String(row.id)}`).sort()).toEqual([
    'delete 5',
    'insert 1',
    'insert 2',
  ])
  expect(readdirSync(join(table, '_delta_log'))).toContain('00000000000000000003.checkpoint.parquet')

  const { timestamp } = (await history(table)).find(({ version }) => version === 1)!
  await restore(table, { timestamp })
  expect(await idsOf(table)).toEqual([3, 4])
})

test('schema, properties and clustering go back, and the protocol, column ids and commit times do not', async () => {
  const table = await tableOf([1], { 'delta.columnMapping.mode': 'name' })
  await renameColumn(table, 'id', 'key')
  await addColumns(table, 'extra string')
  await setProperties(table, { ...VECTORS, 'delta.enableInCommitTimestamps': 'true' })
  await clusterBy(table, ['key'])
  const { protocol } = await latest(table)
  await restore(table, { version: 0 })
  const restored = await latest(table)
  expect(restored.protocol).toEqual(protocol)
  expect(restored.properties).toEqual({ 'delta.columnMapping.mode': 'name', 'delta.columnMapping.maxColumnId': '2' })
  expect(restored.domainMetadata('delta.clustering')).toContain('"clusteringColumns":[]')
  expect(await scan(table).toArray()).toEqual([{ id: 1 }])

  const { version } = await restore(table, { version: 4 })
  expect((await latest(table)).properties['delta.inCommitTimestampEnablementVersion']).toBe(String(version))
  expect(await scan(table).toArray()).toEqual([{ key: 1, extra: null }])
})

test('identity values are never handed out twice', async () => {
  const table = newPath()
  await write(table, [{ v: 'a' }], {
    schema: 'id bigint GENERATED ALWAYS AS IDENTITY (START WITH -1 INCREMENT BY -1), v string',
  })
  await write(table, [{ v: 'b' }])
  await restore(table, { version: 0 })
  await write(table, [{ v: 'c' }])
  expect(await idsOf(table)).toEqual([-3, -1])
})

test('a file keeps the row ids that it has gained since', async () => {
  const table = await tableOf([1, 2], VECTORS)
  await setProperties(table, ROW_IDS)
  await deleteRows(table, { where: 'id = 1' })
  await restore(table, { version: 0 })
  expect((await filesOf(table)).map(({ baseRowId }) => baseRowId)).toEqual([0n])
})

test.each(['.parquet', '.bin'])('fails before committing if a %s file is gone', async (extension) => {
  const table = await tableOf([1, 2], VECTORS)
  await deleteRows(table, { where: 'id = 1' })
  const name = readdirSync(table).find((file) => file.endsWith(extension))!
  await write(table, rows(3), { mode: 'overwrite' })
  rmSync(join(table, name))
  const error = { code: 'FILE_NOT_FOUND', path: join(table, name), message: expect.stringContaining('VACUUM') }
  await expect(restore(table, { version: 1 })).rejects.toMatchObject(error)
  expect((await latest(table)).version).toBe(2)
})

test('refuses an append-only table, a version that is not older, and a stale read', async () => {
  const table = await tableOf([1])
  await write(table, rows(2))
  const readSnapshot = await latest(table)
  await setProperties(table, { 'delta.appendOnly': 'true' })
  await expect(restore(table, { version: 0, dryRun: true })).rejects.toMatchObject({ code: 'APPEND_ONLY' })
  await expect(restore(table, { version: 2 })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  await expect(restore(table, { version: 9 })).rejects.toMatchObject({ code: 'VERSION_NOT_FOUND' })
  await expect(restore(table, {})).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  await expect(restore(table, { version: 0, readSnapshot })).rejects.toMatchObject({ code: 'METADATA_CHANGED' })
})
