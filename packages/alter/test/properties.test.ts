import { join } from 'node:path'
import { addFeature, setProperties, unsetProperties } from '@siltlake/alter'
import { beginTransaction, type DeltaTable, history, removalOf } from '@siltlake/log'
import { collect, tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { describe, expect, test } from 'vitest'
import { lastCommit, MAPPED, racing, refusal, rowsOf, tableOf } from './tables.ts'

test('properties are set and unset, with the features that they need', async () => {
  const table = await tableOf('id INT', [])
  await setProperties(table, { owner: 'me', 'DELTA.enabledeletionvectors': true })
  const stored = { owner: 'me', 'delta.enableDeletionVectors': 'true' }
  expect(await lastCommit(table)).toEqual({ operation: 'SET TBLPROPERTIES', properties: JSON.stringify(stored) })
  expect(await setProperties(table, stored)).toMatchObject({ version: 1, committed: false })
  expect(await refusal(unsetProperties(table, ['ownr']))).toMatch(/Did you mean 'owner'/)
  expect((await unsetProperties(table, ['ownr'], { ifExists: true })).committed).toBe(false)
  await unsetProperties(table, ['delta.enabledeletionvectors'])
  expect(await lastCommit(table)).toEqual({
    operation: 'UNSET TBLPROPERTIES',
    properties: '["delta.enableDeletionVectors"]',
    ifExists: 'false',
  })
  const { properties, features } = await table.snapshot()
  expect([properties, features.includes('deletionVectors')]).toEqual([{ owner: 'me' }, true])
})

test('what the table depends on cannot be removed or overwritten', async () => {
  const table = await tableOf('id INT', [], MAPPED)
  expect(await refusal(unsetProperties(table, 'delta.columnMapping.mode'))).toMatch(/from name to none/)
  expect(await refusal(unsetProperties(table, 'delta.columnmapping.maxcolumnid'))).toMatch(/maintained by the table/)
  expect(await refusal(setProperties(table, { 'delta.columnMapping.maxColumnId': 0 }))).toMatch(
    /maintained by the table/,
  )
  expect(await refusal(unsetProperties(table, 'delta.feature.columnMapping', { ifExists: true }))).toMatch(/feature/)
})

test('a feature is added once', async () => {
  const table = await tableOf('id INT', [])
  await addFeature(table, 'timestampntz')
  expect((await table.snapshot()).protocol.readerFeatures).toEqual(['timestampNtz'])
  expect((await addFeature(table, 'timestampNtz')).committed).toBe(false)
  expect(await refusal(addFeature(table, 'rowTraking'))).toMatch(/Did you mean 'rowTracking'/)
  expect(await refusal(addFeature(table, 'clustering'))).toMatch(/clustering columns/)
  expect(await refusal(setProperties(table, { 'delta.feature.deletionVectors': false }))).toMatch(/supported/)
  expect(await refusal(setProperties(table, { 'delta.minWriterVersion': 'seven' }))).toMatch(/INVALID_CONFIG/)
})

test('a missing table is not created', async () => {
  expect(await refusal(setProperties(join(tempFolder(), 'none'), { a: 'b' }))).toMatch(/TABLE_NOT_FOUND/)
})

describe('turning row tracking on', () => {
  const TRACKED = { 'delta.enableRowTracking': true }
  const filesOf = async (table: DeltaTable) => collect((await table.snapshot()).files())
  const operationsOf = async (table: DeltaTable) => (await history(table)).map(({ operation }) => operation).reverse()
  const threeRows = () =>
    tableOf(
      'id INT, p INT',
      [1, 2, 3].map((id) => ({ id, p: id % 2 })),
      {},
      ['p'],
    )

  async function rowIdsOf(table: DeltaTable) {
    const ids = (await filesOf(table)).flatMap(({ baseRowId, stats }) =>
      Array.from({ length: JSON.parse(stats!).numRecords }, (_, i) => Number(baseRowId) + i),
    )
    return ids.sort((a, b) => a - b)
  }

  test('numbers old rows first, counting those of files without statistics', async () => {
    const table = await threeRows()
    const bare = (await filesOf(table)).map((file) => ({ ...file, stats: undefined, dataChange: false }))
    await (await beginTransaction(table)).commit({ operation: 'STRIP', actions: bare })
    await setProperties(table, TRACKED)
    expect((await operationsOf(table)).slice(2)).toEqual([
      'UPGRADE PROTOCOL',
      'ROW TRACKING BACKFILL',
      'SET TBLPROPERTIES',
    ])
    expect(await filesOf(table)).toMatchObject([{ defaultRowCommitVersion: 3 }, { defaultRowCommitVersion: 3 }])
    await write(table, [{ id: 4, p: 0 }])
    expect(await rowIdsOf(table)).toEqual([0, 1, 2, 3])
    expect(await rowsOf(table)).toHaveLength(4)
  })

  test('changes nothing if another of the properties is refused', async () => {
    const table = await threeRows()
    await refusal(setProperties(table, { ...TRACKED, 'delta.checkpointInterval': 0 }))
    expect((await table.snapshot()).version).toBe(0)
  })

  test('is one commit under a txn', async () => {
    const table = await threeRows()
    expect((await setProperties(table, TRACKED, { txn: { appId: 'a', version: 1 } })).version).toBe(1)
    expect(await rowIdsOf(table)).toEqual([0, 1, 2])
  })

  test.each(['UPGRADE PROTOCOL', 'BACKFILL', 'SET TBLPROPERTIES'])('passes an append just before %s', async (step) => {
    const table = await threeRows()
    const append = async (commit: string) => commit.includes(step) && (await write(table, [{ id: 4, p: 0 }])).committed
    await setProperties(racing(table, append), TRACKED)
    expect(await rowIdsOf(table)).toEqual([0, 1, 2, 3])
  })

  test('does not bring back a file that is removed meanwhile', async () => {
    const table = await threeRows()
    const remove = async (commit: string) => {
      if (!commit.includes('BACKFILL')) return false
      const txn = await beginTransaction(table)
      const actions = (await txn.files({ where: 'p = 1' })).map((file) => removalOf(file))
      return (await txn.commit({ operation: 'DELETE', actions })).committed
    }
    await setProperties(racing(table, remove), TRACKED)
    expect([await rowsOf(table), await rowIdsOf(table)]).toEqual([[{ id: 2, p: 0 }], [0]])
  })

  test('keeps the ids that a concurrent backfill gave', async () => {
    const table = await threeRows()
    const rival = async (commit: string) =>
      commit.includes('BACKFILL') && (await setProperties(table, TRACKED)).committed
    await setProperties(racing(table, rival), TRACKED)
    expect(await rowIdsOf(table)).toEqual([0, 1, 2])
  })
})
