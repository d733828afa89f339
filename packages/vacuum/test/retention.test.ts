import { join } from 'node:path'
import { HandLog, line, logName, tempFolder } from '@siltlake/testkit'
import { changes, checkpoint, deltaTable, scan, vacuum, write } from 'siltlake'
import { expect, test } from 'vitest'
import { oldTable, plant, removed, setAge, stored, UNCHECKED } from './helpers.ts'

const HOUR = 3_600_000
const PROPERTY = 'delta.deletedFileRetentionDuration'
const retaining = (interval: string) => line.metaData(undefined, { configuration: { [PROPERTY]: interval } })
const changeFile = (path: string) => ({ cdc: { path, partitionValues: {}, size: 10, dataChange: false } })

test('a tracked file ages from its removal, and any other from its modification', async () => {
  const log = oldTable(['live', 'just-removed', 'undated'], ['dead', 'rewritten'])
  log.commit(2, removed('just-removed', 1), line.remove('undated', { deletionTimestamp: undefined }))
  plant(log.folder, 30, 'live', 'just-removed', 'undated', 'dead', 'old-orphan')
  plant(log.folder, 6, 'new-orphan', 'rewritten')
  const { plan } = await vacuum(log.folder)
  expect(stored(log.folder)).toEqual(['just-removed', 'live', 'new-orphan', 'rewritten', 'undated'])
  expect(plan).toMatchObject({
    version: 2,
    mode: 'full',
    bytes: 20,
    retention: { millis: 168 * HOUR, source: 'built-in' },
  })
})

test('a change file stays as long as its commit is retained, however old the file', async () => {
  const log = oldTable([])
    .commit(2, changeFile('_change_data/old'))
    .age(2, 10)
    .commit(3, changeFile('_change_data/new'))
  plant(log.folder, 30, '_change_data/old', '_change_data/new')
  await vacuum(log.folder)
  expect(stored(log.folder)).toEqual(['_change_data/new'])
})

test('a shorter retention needs the check off, and even then spares a running writer', async () => {
  const log = oldTable(['a']).commit(2, removed('a', 0.001), changeFile('_change_data/c')).age(2, 0.001)
  plant(log.folder, 0.01, 'a', '_change_data/c', 'staged')
  plant(log.folder, 0.05, 'abandoned')
  await expect(vacuum(log.folder, { retainHours: 167 })).rejects.toMatchObject({ code: 'UNSAFE_VACUUM' })
  expect(stored(log.folder)).toHaveLength(4)
  await vacuum(deltaTable(log.folder, { config: UNCHECKED }), { retainHours: 0 })
  expect(stored(log.folder)).toEqual(['staged'])
})

test('tombstones that a checkpoint has dropped still count for a longer retention, while the log has them', async () => {
  const log = oldTable(['b'], ['a'])
    .commit(2, removed('b', 10))
    .setTime(logName(2), Date.now() - 240 * HOUR)
  plant(log.folder, 40, 'a', 'b')
  await checkpoint(log.folder)
  await vacuum(log.folder, { retainHours: 21 * 24 })
  expect(stored(log.folder)).toEqual(['a', 'b'])
  log.delete(logName(0))
  await expect(vacuum(log.folder, { retainHours: 21 * 24 })).rejects.toMatchObject({ code: 'UNSAFE_VACUUM' })
  log.commit(5, retaining('interval 15 days'))
  expect((await vacuum(log.folder)).plan.retention.source).toBe('table')
  expect(stored(log.folder)).toEqual(['b'])
})

test('a short global default acts only with the check off', async () => {
  const { folder } = oldTable([])
  plant(folder, 3, 'orphan')
  const config = { 'spark.databricks.delta.properties.defaults.deletedFileRetentionDuration': '1 day' }
  await vacuum(deltaTable(folder, { config }))
  expect(stored(folder)).toEqual(['orphan'])
  await vacuum(deltaTable(folder, { config: { ...config, ...UNCHECKED } }))
  expect(stored(folder)).toEqual([])
})

test('a file of deletion vectors stays while any vector in it is needed', async () => {
  const folder = tempFolder()
  const properties = { 'delta.enableDeletionVectors': 'true', 'delta.enableChangeDataFeed': 'true' }
  const table = deltaTable(folder, { config: UNCHECKED })
  const vectors = () => stored(folder).filter((path) => path.includes('deletion_vector'))
  const deleteWhere = async (replaceWhere: string) => {
    await write(table, [], { mode: 'overwrite', replaceWhere })
    for (const path of stored(folder)) setAge(join(folder, path), 30)
  }
  await write(
    table,
    [1, 2, 3, 4, 5, 6, 7, 8].map((id) => ({ id, p: `a ${id % 2}` })),
    { partitionBy: ['p'], properties },
  )
  await deleteWhere('id <= 2')
  const [shared] = vectors()
  await deleteWhere('id = 3')
  const feed = await changes(table, { from: 0 }).toArray()
  await vacuum(table)
  expect(await changes(table, { from: 0 }).toArray()).toEqual(feed)
  await vacuum(table, { retainHours: 0 })
  expect(vectors()).toHaveLength(2)
  await deleteWhere('id = 4')
  await vacuum(table, { retainHours: 0 })
  expect(vectors()).toHaveLength(2)
  expect(vectors()).not.toContain(shared)
  expect((await scan(table).toArray()).map(({ id }) => id)).toEqual(expect.arrayContaining([5, 6, 7, 8]))
})

test('lite leaves orphans, goes on from its marker, and comes back for what was too new', async () => {
  const log = oldTable(['b'], ['a']).commit(2, removed('b', 10), changeFile('_change_data/c')).age(2, 10)
  plant(log.folder, 30, 'a', '_change_data/c', 'orphan')
  plant(log.folder, 1, 'b')
  await vacuum(log.folder, { lite: true })
  expect(stored(log.folder)).toEqual(['b', 'orphan'])
  expect(log.lines('_last_vacuum_info')).toEqual([{ latestCommitVersionOutsideOfRetentionWindow: 1 }])
  plant(log.folder, 30, 'a', 'b')
  await vacuum(log.folder, { lite: true })
  expect(stored(log.folder)).toEqual(['a', 'orphan'])
})

test('lite is refused once the log has lost commits that no VACUUM has seen, until a full one', async () => {
  const log = oldTable([], ['dead'])
  plant(log.folder, 30, 'dead')
  await checkpoint(log.folder)
  log.delete(logName(0))
  await expect(vacuum(log.folder, { lite: true })).rejects.toMatchObject({ code: 'UNSAFE_VACUUM' })
  await vacuum(log.folder)
  expect((await vacuum(log.folder, { lite: true })).plan.mode).toBe('lite')
})

test.for<[string, string, (log: HandLog) => unknown]>([
  [
    'an unknown writer feature',
    'UNSUPPORTED_FEATURE',
    (log) => log.commit(2, line.protocol(1, 7, undefined, ['future'])),
  ],
  ['a retention that is no interval', 'INVALID_CONFIG', (log) => log.commit(2, retaining('for ever'))],
  ['a gap in its log', 'CORRUPT_LOG', (log) => log.commit(3, line.add('x'))],
  ['no log', 'TABLE_NOT_FOUND', (log) => log.delete('')],
])('a table with %s is refused, even in a dry run', async ([, code, spoil]) => {
  const log = oldTable([], ['dead'])
  plant(log.folder, 30, 'dead')
  spoil(log)
  for (const dryRun of [true, false]) await expect(vacuum(log.folder, { dryRun })).rejects.toMatchObject({ code })
  expect(stored(log.folder)).toEqual(['dead'])
})

test('a log that has lost an add is refused', async () => {
  const log = new HandLog()
  for (const id of [1, 2]) await write(log.folder, [{ id }])
  log.put(
    logName(1),
    log.lines(logName(1)).filter((action) => !action.add),
  )
  await expect(vacuum(log.folder)).rejects.toMatchObject({ code: 'CORRUPT_LOG', message: /checksum/ })
})

test.for([
  { retainHours: -1 },
  { retainHours: NaN },
  { retainHours: null },
  { retainHours: '200' },
  { dryRun: 0 },
  { dryrun: true },
])('refuses %o', async (options) => {
  await expect(vacuum(oldTable([]).folder, options as object)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
})
