import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { HandLog, logName } from '@siltlake/testkit'
import {
  alterColumn,
  changes,
  type ChangesOptions,
  checkpoint,
  deltaTable,
  dropColumns,
  history,
  renameColumn,
  setProperties,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'
import { appended, FEED, feed, firstRow, items } from './helpers.ts'

/** Versions 0 to 3, each inserting its own number, at seconds 10, 20, 30 and 40 of 1970. */
async function timed(): Promise<HandLog> {
  const log = await appended([0], [1], [2], [3])
  for (const version of [0, 1, 2, 3]) log.setTime(logName(version), (version + 1) * 10_000)
  return log
}
const second = (text: string) => `1970-01-01T00:00:${text}`
const inserts = (...versions: number[]) => versions.map((version) => `${version} insert ${version}`)

test('ranges by version and by time', async () => {
  const { folder } = await timed()
  const cases: [ChangesOptions, number[] | string][] = [
    [{ from: 1, to: 2 }, [1, 2]],
    [{ from: 3, to: 99 }, [3]],
    [{ from: new Date(0) }, [0, 1, 2, 3]],
    [{ from: second('20'), to: second('30Z') }, [1, 2]],
    [{ from: second('20.000001'), to: second('39.999999') }, [2]],
    [{ from: second('21'), to: second('22') }, []],
    [{ from: 2, to: new Date(40_000) }, [2, 3]],
    [{ from: 4 }, 'VERSION_NOT_FOUND'],
    [{ from: second('41') }, 'VERSION_NOT_FOUND'],
    [{ from: 0, to: second('41') }, 'VERSION_NOT_FOUND'],
    [{ from: 2, to: 1 }, 'INVALID_ARGUMENT'],
    [{ from: second('22'), to: second('21') }, 'INVALID_ARGUMENT'],
    [{ from: 0, to: second('05') }, 'INVALID_ARGUMENT'],
    [{ from: -1 }, 'INVALID_ARGUMENT'],
    [{ from: 'soon' }, 'INVALID_ARGUMENT'],
    [{} as ChangesOptions, 'INVALID_ARGUMENT'],
  ]
  for (const [range, expected] of cases) {
    const got = await feed(folder, range).catch((error: { code: string }) => error.code)
    expect(got, JSON.stringify(range)).toEqual(typeof expected === 'string' ? expected : inserts(...expected))
  }
})

test('a setting allows times after the newest commit', async () => {
  const config = { 'spark.databricks.delta.changeDataFeed.timestampOutOfRange.enabled': true }
  const table = deltaTable((await timed()).folder, { config })
  expect(await feed(table, { from: second('41') })).toEqual([])
  expect(await feed(table, { from: 3, to: second('41') })).toEqual(inserts(3))
})

test('in-commit timestamps win over file times', async () => {
  const log = new HandLog()
  await write(log.folder, items(0), { properties: { ...FEED, 'delta.enableInCommitTimestamps': 'true' } })
  await write(log.folder, items(1))
  const [{ timestamp }] = await history(log.age(1, 100).folder)
  expect(await changes(log.folder, { from: timestamp }).toArray()).toMatchObject([
    { id: 1, _commit_timestamp: timestamp },
  ])
})

test('a range in which the feed was ever off gives no row', async () => {
  const { folder } = await appended([0])
  for (const value of ['false', 'true']) await setProperties(folder, { 'delta.enableChangeDataFeed': value })
  await write(folder, items(3))
  for (const from of [0, 1])
    await expect(firstRow(folder, { from })).rejects.toMatchObject({ code: 'CHANGES_NOT_RECORDED', version: 1 })
  expect([await feed(folder, { from: 0, to: 0 }), await feed(folder, { from: 2 })]).toEqual([inserts(0), inserts(3)])
})

test('a range that the log has lost, or may have, gives no row', async () => {
  const log = await timed()
  await checkpoint(
    deltaTable(log.folder, { config: { 'spark.databricks.delta.properties.defaults.enableExpiredLogCleanup': false } }),
  )
  log.delete(logName(1))
  await expect(firstRow(log.folder, { from: 0 })).rejects.toMatchObject({ code: 'VERSION_NOT_FOUND', version: 1 })
  log.delete(logName(0), logName(2))
  for (const from of [0, second('39')])
    await expect(firstRow(log.folder, { from })).rejects.toMatchObject({ code: 'VERSION_NOT_FOUND' })
  expect(await feed(log.folder, { from: second('40') })).toEqual(inserts(3))
})

test.for(['data', 'change', 'vector'])('a missing %s file at the end of the range gives no row', async (kind) => {
  const log = new HandLog()
  await write(log.folder, items(1, 2, 3), { properties: { ...FEED, 'delta.enableDeletionVectors': 'true' } })
  await write(log.folder, [], { mode: 'overwrite', replaceWhere: 'id = 1' })
  await write(log.folder, items(4), { mode: 'overwrite' })
  const vector = readdirSync(log.folder).find((name) => name.startsWith('deletion_vector'))
  const paths = { data: log.actions(2, 'add')[0].path, change: log.actions(1, 'cdc')[0].path, vector }
  rmSync(join(log.folder, paths[kind as 'data'] as string))
  await expect(firstRow(log.folder, { from: 0 })).rejects.toMatchObject({ code: 'FILE_NOT_FOUND', message: /VACUUM/ })
  expect(await changes(log.folder, { from: 0, to: 0 }).count()).toBe(3)
})

test.for<[string, (folder: string) => Promise<unknown>]>([
  ['renamed', (folder) => renameColumn(folder, ['box', 'n'], 'm')],
  ['dropped', (folder) => dropColumns(folder, ['box'])],
  ['changes from', (folder) => alterColumn(folder, ['box', 'n'], { type: 'long' })],
])('a range cannot span a column that is %s, but either side reads', async ([reason, change]) => {
  const { folder } = new HandLog()
  const properties = { ...FEED, 'delta.columnMapping.mode': 'name', 'delta.enableTypeWidening': 'true' }
  await write(folder, [{ id: 0, box: { n: 7 } }], { schema: 'id int, box struct<n:int>', properties })
  await change(folder)
  await write(folder, [{ id: 2 }])
  await expect(firstRow(folder, { from: 0 })).rejects.toMatchObject({
    code: 'SCHEMA_MISMATCH',
    message: expect.stringContaining(reason),
  })
  expect(await changes(folder, { from: 0, to: 0 }).toArray()).toMatchObject([{ box: { n: 7 } }])
  expect(await feed(folder, { from: 1 })).toEqual(inserts(2))
})

test('rows that a new schema replaced are not given under it', async () => {
  const { folder } = await appended([0])
  await write(folder, [{ id: 'one' }], { mode: 'overwrite', overwriteSchema: true })
  await expect(firstRow(folder, { from: 1 })).rejects.toMatchObject({ code: 'SCHEMA_MISMATCH' })
  expect(await changes(folder, { from: 0, to: 0 }).toArray()).toMatchObject(items(0))
})
