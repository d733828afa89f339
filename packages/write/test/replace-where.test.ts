import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { toRows } from '@siltlake/core/internal'
import { deltaTable } from '@siltlake/log'
import { resolveSnapshot } from '@siltlake/log/internal'
import { readParquet } from '@siltlake/parquet-io'
import { scan } from '@siltlake/scan'
import { planQuery, readFiles } from '@siltlake/scan/internal'
import { collect, tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { describe, expect, test, onTestFinished, vi } from 'vitest'
import { byId, dataFiles, ids, logged } from './helpers.ts'

async function sample(properties = {}) {
  const folder = tempFolder()
  const rows = [1, 2, null, 4, 5, 6].map((x, id) => ({ id, x, p: id < 4 ? 'a b' : 'c' }))
  await write(folder, rows, { schema: 'id INT, x INT, p STRING', partitionBy: ['p'], properties })
  return folder
}

describe.each([false, true])('with deletion vectors %s', (vectors) => {
  const properties = { 'delta.enableDeletionVectors': vectors }

  test('only rows for which the predicate is true go, again and again', async () => {
    const folder = await sample(properties)
    const { metrics } = await write(folder, [{ id: 10, x: 1, p: 'c' }], {
      replaceWhere: 'x <= :most',
      params: { most: 1 },
    })
    expect(metrics).toMatchObject({
      numDeletedRows: 1,
      numCopiedRows: vectors ? 0 : 3,
      numDeletionVectorsAdded: vectors ? 1 : 0,
    })
    await write(folder, [], { replaceWhere: 'x = 2' })
    expect([await ids(folder), await scan(folder).count()]).toEqual([[2, 3, 4, 5, 10], 5])
    await write(folder, [], { replaceWhere: 'id < 4' })
    expect(await ids(folder)).toEqual([4, 5, 10])
    expect(logged(folder, 3, 'add')).toEqual([])
  })

  test('change files hold the deletes and the inserts', async () => {
    const folder = await sample({ ...properties, 'delta.enableChangeDataFeed': true })
    await write(folder, [{ id: 10, x: 9, p: 'c' }], { replaceWhere: 'x >= 4' })
    const changes = []
    for (const { path } of logged(folder, 1, 'cdc')) {
      for await (const batch of readParquet(readFileSync(join(folder, decodeURIComponent(path))))) {
        changes.push(...batch.toArray().map((row) => `${row._change_type} ${row.id}`))
      }
    }
    expect(changes.sort()).toEqual(['delete 3', 'delete 4', 'delete 5', 'insert 10'])
  })

  test('rows that stay keep their row ids and commit versions', async () => {
    const folder = await sample({ ...properties, 'delta.enableRowTracking': true, 'delta.columnMapping.mode': 'id' })
    await write(folder, [{ id: 10, x: 2, p: 'c' }], { replaceWhere: 'x = 2' })
    await write(folder, [], { replaceWhere: 'x = 1' })
    const snapshot = await resolveSnapshot(folder, {})
    const read = await collect(readFiles(snapshot, planQuery(snapshot.layout, { rowIds: true }), snapshot.files()))
    const tracked = new Map(
      read.flatMap(({ batch }) => toRows(batch).map((row) => [row.id, Object.values(row).slice(-2)] as const)),
    )
    expect([2, 3, 4, 5].map((id) => tracked.get(id))).toEqual([2n, 3n, 4n, 5n].map((rowId) => [rowId, 0n]))
    expect(tracked.get(10)).toEqual([expect.toSatisfy((rowId: bigint) => rowId > 5n), 1n])
  })
})

test('a new row outside the predicate is refused, and nothing changes', async () => {
  const folder = await sample()
  const before = dataFiles(folder)
  await expect(write(folder, [{ id: 9, x: 2, p: 'c' }], { replaceWhere: 'x = 1' })).rejects.toMatchObject({
    code: 'CONSTRAINT_VIOLATION',
    row: { id: 9 },
  })
  expect([dataFiles(folder), (await deltaTable(folder).snapshot()).version]).toEqual([before, 0])
})

test('whole partitions go without being read', async () => {
  const folder = await sample({ 'delta.enableChangeDataFeed': true })
  rmSync(join(folder, 'p=a b'), { recursive: true })
  const { metrics } = await write(folder, [], { replaceWhere: "upper(p) = 'A B'" })
  expect([metrics.numDeletedRows, await ids(folder)]).toEqual([4, [4, 5]])
})

test('a predicate that fails on a partition value deletes nothing', async () => {
  const folder = await sample()
  await expect(write(folder, [], { replaceWhere: 'CAST(p AS INT) = 1' })).rejects.toMatchObject({
    code: 'EVALUATION_FAILED',
  })
  expect(await ids(folder)).toHaveLength(6)
})

test('the schema can grow in the same write', async () => {
  const folder = await sample()
  await write(folder, [{ id: 0, x: 1, p: 'c', note: 'new' }], { replaceWhere: 'x = 1', mergeSchema: true })
  expect((await byId(folder)).map(({ note }) => note)).toEqual(['new', null, null, null, null, null])
})

test('the old rows and the new are judged at one time', async () => {
  const folder = tempFolder()
  const [start, hour] = [Date.now(), 3_600_000]
  await write(folder, [{ at: new Date(start + 2 * hour) }])
  const clock = vi.spyOn(Date, 'now').mockReturnValue(start)
  onTestFinished(() => clock.mockRestore())
  function* slowly() {
    clock.mockReturnValue(start + 3 * hour)
    yield { at: new Date(start + hour) }
  }
  const { metrics } = await write(folder, slowly(), { replaceWhere: 'at > now()' })
  expect(metrics).toMatchObject({ numDeletedRows: 1, numOutputRows: 1 })
})
