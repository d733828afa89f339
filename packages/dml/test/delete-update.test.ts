import { deleteRows, update } from '@siltlake/dml'
import { history } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { write } from '@siltlake/write'
import { tableFromArrays } from 'apache-arrow'
import { describe, expect, test } from 'vitest'
import { FEED, feedOf, items, liveFiles, MODES, range, rowsOf, shown, tableOf, tracking, VECTORS } from './helpers.ts'

describe.each(MODES)('with $mode', ({ properties }) => {
  test('deletes only where the predicate is true, not where it is null', async () => {
    const { table } = await tableOf({ properties }, [...items([1, 2]), { id: null, v: 'x' }])
    const { metrics } = await deleteRows(table, { where: 'id = :id', params: { id: 1 } })
    expect(metrics.numDeletedRows).toBe(1)
    expect(await shown(table)).toBe('null:x 2:old')
  })

  test('two deletes from one file of an escaped partition, then the rest of it', async () => {
    const { table } = await tableOf({ properties, partitionBy: ['v'] }, items(range(0, 10), 'a b/é%20'))
    for (const id of [3, 4]) await deleteRows(table, { where: `id = ${id}` })
    expect((await rowsOf(table)).map(({ id }) => id)).toEqual([0, 1, 2, 5, 6, 7, 8, 9])
    expect((await deleteRows(table)).metrics).toMatchObject({ numDeletedRows: 8, numRemovedFiles: 1 })
    expect(await liveFiles(table)).toEqual([])
  })

  test('rows are counted from the start of the file when row groups are skipped', async () => {
    const { table } = await tableOf({ properties, schema: 'id INT' }, [])
    await write(table, tableFromArrays({ id: Int32Array.from(range(0, 300_000)) }))
    await deleteRows(table, { where: 'id BETWEEN 290000 AND 290001' })
    await update(table, { set: { id: '-id' }, where: 'id = 290003' })
    const near = await scan(table, { where: 'id BETWEEN 289999 AND 290004 OR id < 0' }).toArray()
    expect(near.map(({ id }) => Number(id)).sort((a, b) => a - b)).toEqual([-290_003, 289_999, 290_002, 290_004])
    expect(await scan(table).count()).toBe(299_998)
  })

  test('deleting partitions reads no data, and the feed still has their rows', async () => {
    const options = { properties: { ...properties, ...FEED }, partitionBy: ['v'] }
    const { table, reads } = await tableOf(options, [...items([1, 2], 'a'), ...items([3], 'b')])
    expect((await deleteRows(table, { where: "v = 'a'" })).metrics.numDeletedRows).toBe(2)
    expect(reads()).toEqual([])
    expect(await feedOf(table, 1)).toEqual(['delete 1:a', 'delete 2:a'])
  })

  test('an update moves rows between partitions, keeps row ids and records both images', async () => {
    const all = { ...properties, ...FEED, 'delta.enableRowTracking': true, 'delta.columnMapping.mode': 'name' }
    const { table } = await tableOf({ properties: all, partitionBy: ['v'] }, items([1, 2, 3]))
    await update(table, { set: { V: "concat(v, '!', id)", id: 'id * 10' }, where: 'id = 2' })
    expect(await shown(table)).toBe('1:old 3:old 20:old!2')
    expect(await feedOf(table, 1)).toEqual(['update_postimage 20:old!2', 'update_preimage 2:old'])
    expect(await tracking(table)).toEqual({ 1: [0, 0], 20: [1, 1], 3: [2, 0] })
  })

  test('a dry run counts, and a change of no rows makes no commit', async () => {
    const { table, stored } = await tableOf({ properties }, items([1, 2, 3]))
    const files = await stored()
    const results = [
      await deleteRows(table, { where: 'id > 1', dryRun: true }),
      await deleteRows(table, { dryRun: true }),
      await update(table, { set: { v: "'x'" }, where: 'id = 2', dryRun: true }),
      await deleteRows(table, { where: 'id % 7 = 0' }),
      await update(table, { set: { v: "'x'" }, where: 'id > 9' }),
    ]
    expect(results.map(({ metrics }) => Object.values(metrics)[0])).toEqual([2, 3, 1, 0, 0])
    for (const result of results) expect(result).toMatchObject({ version: 0, committed: false })
    expect(await stored()).toEqual(files)
  })
})

test('deletion vectors rewrite no file; without them only files with a changed row are', async () => {
  const masking = await tableOf({ properties: VECTORS }, items([1, 2, 3]))
  await deleteRows(masking.table, { where: 'id = 1' })
  expect((await deleteRows(masking.table, { where: 'id = 2' })).metrics).toMatchObject({
    numAddedFiles: 0,
    numRemovedFiles: 0,
    numDeletionVectorsUpdated: 1,
  })
  const { table } = await tableOf({}, items([1, 9]), items([4, 5]))
  await deleteRows(table, { where: 'id = 5' })
  expect((await history(table))[0]).toMatchObject({
    operation: 'DELETE',
    isBlindAppend: false,
    operationParameters: { predicate: '["id = 5"]' },
    operationMetrics: { numRemovedFiles: '1', numAddedFiles: '1', numCopiedRows: '1' },
  })
})

test('sets nested fields, of a null struct too, from the row as it was', async () => {
  const schema = 'id INT, s STRUCT<a: INT, b: STRUCT<c: INT, d: INT>>, `x.y` INT'
  const { table } = await tableOf({ schema, properties: { 'delta.columnMapping.mode': 'name' } }, [
    { id: 1, s: { a: 1, b: { c: 2, d: 3 } } },
    { id: 2 },
  ])
  await update(table, { set: { 's.b.c': 'coalesce(s.a, 7)', 's.a': 's.b.c', 'x.y': 'id' } })
  expect(await rowsOf(table)).toEqual([
    { id: 1, s: { a: 2, b: { c: 1, d: 3 } }, 'x.y': 1 },
    { id: 2, s: { a: null, b: { c: 7, d: null } }, 'x.y': 2 },
  ])
  await expect(update(table, { set: { s: 'NULL', 's.a': '1' } })).rejects.toThrow('s is assigned more than once')
})

test('values are stored as SQL stores them: rounded or cut, and never wrapped', async () => {
  const { table } = await tableOf({ schema: 'id INT, d DECIMAL(4,1), b TINYINT' }, [{ id: 1 }])
  await update(table, { set: { id: '2.9', d: '1.25' } })
  await expect(update(table, { set: { b: 'id * 100' } })).rejects.toMatchObject({ code: 'EVALUATION_FAILED' })
  expect(await rowsOf(table)).toEqual([{ id: 2, d: '1.3', b: null }])
})

test('constraints, generated, identity and default columns hold, and a failure leaves no file', async () => {
  const schema = `id INT NOT NULL, twice INT GENERATED ALWAYS AS (id * 2), n BIGINT GENERATED ALWAYS AS IDENTITY, v STRING DEFAULT 'd'`
  const { table, stored } = await tableOf(
    { schema, properties: { 'delta.constraints.small': 'id < 9' } },
    items([1, 2]),
  )
  const files = await stored()
  for (const set of [{ id: 'NULL' }, { id: '9' }, { twice: '5' }] as Record<string, string>[])
    await expect(update(table, { set, where: 'id = 1' })).rejects.toMatchObject({ code: 'CONSTRAINT_VIOLATION' })
  await expect(update(table, { set: { n: '5' } })).rejects.toThrow('identity column n cannot be updated')
  expect(await stored()).toEqual(files)
  await update(table, { set: { id: 'id + 2', v: 'DEFAULT' }, where: 'id = 1' })
  expect(await rowsOf(table)).toEqual([
    { id: 2, twice: 4, n: '2', v: 'old' },
    { id: 3, twice: 6, n: '1', v: 'd' },
  ])
})

test('a transaction id applies once, even if the first time changed nothing', async () => {
  const { table } = await tableOf({}, items([1]))
  const txn = { appId: 'job', version: 1 }
  expect(await deleteRows(table, { where: 'id = 2', txn })).toMatchObject({ committed: true })
  expect(await deleteRows(table, { txn })).toMatchObject({ committed: false, version: 1 })
  expect(await shown(table)).toBe('1:old')
})

test('refuses what cannot be meant', async () => {
  const { table } = await tableOf({}, items([1]))
  await expect(deleteRows(table, { where: undefined })).rejects.toThrow('to change every row, leave it out')
  await expect(deleteRows(table, { were: 'id = 1' } as any)).rejects.toThrow(/no option/)
  await expect(deleteRows(table, { where: 'rand() < 2' })).rejects.toThrow('same result each time')
  await expect(update(table, { set: {} })).rejects.toThrow('at least one column')
  await expect(update(table, { set: { id: 5 as any } })).rejects.toThrow('pass other values as params')
  await expect(update(table, { set: { w: '1' } })).rejects.toMatchObject({ code: 'COLUMN_NOT_FOUND' })
  await expect(update(table, { set: { id: 'array(1)' } })).rejects.toMatchObject({
    code: 'TYPE_MISMATCH',
    column: 'id',
  })
  await expect(deleteRows(table, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'ABORTED' })
  const locked = await tableOf({ properties: { 'delta.appendOnly': true } }, items([1]))
  await expect(deleteRows(locked.table)).rejects.toMatchObject({ code: 'APPEND_ONLY' })
  await expect(deleteRows((await tableOf({})).table)).rejects.toMatchObject({ code: 'TABLE_NOT_FOUND' })
})
