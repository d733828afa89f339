import { collect, tempFolder } from '@siltlake/testkit'
import { tableFromArrays } from 'apache-arrow'
import { deltaTable, memoryStore, scan, write } from 'siltlake'
import { describe, expect, test } from 'vitest'

async function sample(properties = {}) {
  const table = deltaTable('t', {
    storage: memoryStore(),
    schema: 'id BIGINT, p STRING, s STRUCT<a: INT, b: STRING>, `x.y` DECIMAL(5,2)',
  })
  for (const id of [1, 2, 3])
    await write(table, [{ id, p: `p${id % 2}`, s: id < 3 ? { a: id, b: 'b' } : null, 'x.y': id }], {
      partitionBy: ['p'],
      properties,
    })
  return table
}

describe.each(['none', 'name', 'id'])('with column mapping %s', (mode) => {
  test('columns, nested fields and expressions are selected, and files pruned', async () => {
    const table = await sample({ 'delta.columnMapping.mode': mode })
    expect(await scan(table, { columns: ['P', 'x.y', 's.a'], where: 'id = 2', values: 'json' }).toArray()).toEqual([
      { p: 'p0', 'x.y': '2.00', a: 2 },
    ])
    expect(
      await scan(table, { columns: 'id * :k AS n, s', where: "p = 'p1' AND s.a IS NULL", params: { k: 2 } }).toArray(),
    ).toEqual([{ n: 6n, s: null }])
    expect(await scan(table, { columns: ['id'], where: "p = 'p1' AND s.a = 1" }).explain()).toMatchObject({
      columns: ['id', 'p', 's.a'],
      files: { total: 3, read: 1 },
    })
  })
})

test('rows come oldest first, up to the limit, in every form', async () => {
  const limited = scan(await sample(), { columns: ['id'], limit: 2 })
  expect(await collect(limited.rows())).toEqual([{ id: 1n }, { id: 2n }])
  expect([await limited.count(), (await limited.toArrow()).numRows, (await collect(limited)).length]).toEqual([2, 2, 2])
})

test('a scan keeps the version that it first used, and so does a snapshot', async () => {
  const table = await sample()
  const [started, snapshot] = [scan(table), await table.snapshot()]
  await started.schema()
  await write(table, [{ id: 4 }])
  expect([
    await started.count(),
    await scan(snapshot).count(),
    await scan(table).count(),
    await scan(table, { version: 0 }).count(),
  ]).toEqual([3, 3, 4, 1])
})

test('a parameter is a value, never SQL', async () => {
  expect(await scan(await sample(), { where: 'p = :p', params: { p: "' OR '1' = '1" } }).count()).toBe(0)
})

test.each([
  [{ columns: ['idd'] }, 'COLUMN_NOT_FOUND'],
  [{ columns: ['id', 'ID'] }, 'INVALID_SCHEMA'],
  [{ where: 'id >' }, 'SYNTAX_ERROR'],
  [{ where: 'id' }, 'TYPE_MISMATCH'],
  [{ limit: -1 }, 'INVALID_ARGUMENT'],
  [{ filter: 'id > 1' }, 'INVALID_ARGUMENT'],
  [{ version: 9 }, 'VERSION_NOT_FOUND'],
  [{ signal: AbortSignal.abort() }, 'ABORTED'],
])('%j fails with %s', async (options: any, code) => {
  await expect(scan(await sample(), options).toArray()).rejects.toMatchObject({ code })
})

test('a missing table is an error', async () => {
  await expect(scan(tempFolder()).count()).rejects.toMatchObject({ code: 'TABLE_NOT_FOUND' })
})

test('deleted rows are masked before row groups are skipped, rows filtered or a limit taken', async () => {
  const table = deltaTable('t', { storage: memoryStore() })
  const id = Int32Array.from({ length: 1_200_000 }, (_, i) => i)
  await write(table, tableFromArrays({ id, twice: Float64Array.from(id, (n) => 2 * n) }), {
    properties: { 'delta.enableDeletionVectors': true },
  })
  await write(table, [], { replaceWhere: 'id >= 1000000 AND id % 2 = 0' })
  await write(table, [], { replaceWhere: 'id < 300000' })

  const late = scan(table, { where: 'id >= 1100000', limit: 2 })
  expect(await late.toArray()).toEqual([
    { id: 1100001, twice: 2200002 },
    { id: 1100003, twice: 2200006 },
  ])
  expect((await late.explain()).rowGroups).toEqual({ total: 5, read: 1 })
  expect([await scan(table).count(), await scan(table, { where: 'twice = 2 * id' }).count()]).toEqual([
    800_000, 800_000,
  ])
  // Row 1000000 would divide by zero, but it is deleted.
  expect(await scan(table, { where: '1 / (id - 1000000) = 1' }).toArray()).toEqual([{ id: 1000001, twice: 2000002 }])
})

test('progress ends at its total', async () => {
  const seen: unknown[] = []
  await scan(await sample(), { onProgress: ({ done, total }) => seen.push([done, total]) }).toArray()
  expect(seen).toEqual([
    [1, 3],
    [2, 3],
    [3, 3],
  ])
})

test('a scan keeps the options that it was made with', async () => {
  const table = await sample()
  const options = { where: 'id = :id', params: { id: 1 } }
  const first = scan(table, options)
  options.params.id = 2
  options.where = 'false'
  expect(await first.toArray()).toMatchObject([{ id: 1n }])
})

test('cancelling stops rows in the middle of a batch', async () => {
  const folder = tempFolder()
  await write(folder, [{ id: 1 }, { id: 2 }])
  const controller = new AbortController()
  const rows = scan(folder, { signal: controller.signal }).rows()[Symbol.asyncIterator]()
  await rows.next()
  controller.abort()
  await expect(rows.next()).rejects.toMatchObject({ code: 'ABORTED' })
})
