import { cpSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { BATCHES, type Batch, concatBatches, takeBatch } from '@siltlake/core/internal'
import { beginTransaction } from '@siltlake/log'
import { optimize } from '@siltlake/optimize'
import { writeParquet } from '@siltlake/parquet-io'
import { scan } from '@siltlake/scan'
import { collect, tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'
import { contentsOf, deleteWhere, filesOf, footerOf, range } from './helpers.ts'

const LARGE = 100_000

/** Writes a few rows over and over, enough for a row group that is worth copying. */
async function writeLarge(table: string, rows: object[], schema: string, properties = {}): Promise<void> {
  const sample = tempFolder()
  await write(sample, rows, { schema })
  const stream = await (scan(sample) as any)[BATCHES]()
  const picks = Int32Array.from(range(0, LARGE), (row) => row % rows.length)
  const batch = takeBatch(concatBatches(await collect<Batch>(stream.batches)), picks)
  const source = { [BATCHES]: async () => ({ schema: stream.schema, batches: [batch] }) }
  await write(table, source as never, { schema, properties })
}

async function commitFile(table: string, path: string): Promise<void> {
  const { size } = statSync(join(table, path))
  const add = { kind: 'add', path, size, partitionValues: {}, modificationTime: 0, dataChange: true } as const
  await (await beginTransaction(table)).commit({ operation: 'WRITE', actions: [add] })
}

/** The rows in each row group of the one file that is left. Copied groups keep their size. */
async function compact(table: string): Promise<{ groups: number[]; stats: any; tags: unknown }> {
  await optimize(table)
  const [file, ...others] = await filesOf(table)
  expect(others).toEqual([])
  const groups = (await footerOf(table, file)).rowGroups.map(({ numRows }) => numRows)
  return { groups, stats: JSON.parse(file.stats as string), tags: file.tags }
}

test('copies large row groups, merges small ones, and combines their statistics', async () => {
  const table = tempFolder()
  const schema = 'id int, x double, y double, s struct<t: string>, list array<int>, m map<string, decimal(30,2)>'
  const rows = [
    { id: 1, x: 1.5, y: NaN, s: { t: 'b' }, list: [1, null], m: new Map([['k', '1.25']]) },
    { id: 2, x: null, y: 1, s: null, list: null, m: new Map([['k', '-3']]) },
  ]
  await writeLarge(table, rows, schema)
  for (const id of [0, 3]) await write(table, [{ id, x: id, y: 0, s: { t: 'a' } }])
  const before = await scan(table, { where: 'id != 1 AND id != 2' }).toArray()
  const { groups, stats, tags } = await compact(table)
  expect(groups).toEqual([LARGE, 2])
  expect(stats).toEqual({
    numRecords: LARGE + 2,
    minValues: { id: 0, x: 0, s: { t: 'a' } },
    maxValues: { id: 3, x: 3, s: { t: 'b' } },
    nullCount: { id: 0, x: LARGE / 2, y: 0, s: { t: LARGE / 2 }, m: 2 },
  })
  expect(tags).toEqual({ 'siltlake.nanAware': 'true' })
  expect(await scan(table, { where: 'id != 1 AND id != 2' }).toArray()).toEqual(expect.arrayContaining(before))
  expect(await scan(table, { where: "y > 5 AND list[0] = 1 AND m['k'] = 1.25" }).count()).toBe(LARGE / 2)
})

test("copies another writer's row group without its indexes, and does not trust its float maximum", async () => {
  const table = tempFolder()
  await write(table, [{ id: 9, x: 0.5, list: [] }], { schema: 'id int, x double, list array<string>' })
  cpSync(fileURLToPath(new URL('fixtures/pyarrow.parquet', import.meta.url)), join(table, 'a.parquet'))
  await commitFile(table, 'a.parquet')
  const { groups, stats, tags } = await compact(table)
  expect(groups).toEqual([LARGE, 1])
  expect([stats.minValues, stats.maxValues, tags]).toEqual([{ id: 1, x: 0.5 }, { id: 9 }, undefined])
  expect(await scan(table, { where: "x > 100 AND list[0] = 'a'" }).count()).toBe(1)
})

test.each([
  ['nothing', 'a int, b int', {}, [LARGE, 1]],
  ['column order', 'b int, a int', {}, [LARGE + 1]],
  ['a missing column', 'a int', {}, [LARGE + 1]],
  ['a narrower type', 'a int, b smallint', {}, [LARGE + 1]],
  ['a required column', 'a int not null, b int', {}, [LARGE + 1]],
  ['the codec', 'a int, b int', { compression: 'gzip' }, [LARGE + 1]],
] as const)('a file that differs in %s', async (_, schema, options, groups) => {
  const [table, source] = [tempFolder(), tempFolder()]
  await write(table, [{ a: 1, b: 2 }], { schema: 'a int, b int' })
  await writeLarge(source, [schema.includes('b') ? { a: 1, b: 2 } : { a: 1 }], schema)
  writeFileSync(
    join(table, 'a.parquet'),
    Buffer.concat(await collect(writeParquet(await scan(source).toArrow(), options))),
  )
  await commitFile(table, 'a.parquet')
  expect((await compact(table)).groups).toEqual(groups)
  expect(await scan(table, { where: 'a = 1 AND coalesce(b, 2) = 2' }).count()).toBe(LARGE + 1)
})

test('never copies a file in the Julian calendar', async () => {
  const [table, source] = [tempFolder(), tempFolder()]
  await write(table, [{ day: '2020-01-01' }], { schema: 'day date' })
  await writeLarge(source, [{ day: '1000-01-06' }], 'day date')
  const keyValues = { 'org.apache.spark.legacyDateTime': '' }
  writeFileSync(
    join(table, 'a.parquet'),
    Buffer.concat(await collect(writeParquet(await scan(source).toArrow(), { keyValues }))),
  )
  await commitFile(table, 'a.parquet')
  expect((await compact(table)).groups).toEqual([LARGE + 1])
  expect(await scan(table, { where: "day = '1000-01-01'" }).count()).toBe(LARGE)
})

test('does not copy a row group with deleted rows', async () => {
  const table = tempFolder()
  const rows = range(0, 10).map((id) => ({ id }))
  for (const from of [0, 1])
    await writeLarge(table, rows.slice(from), 'id int', { 'delta.enableDeletionVectors': true })
  await deleteWhere(table, 'id = 0')
  expect((await compact(table)).groups).toEqual([LARGE, 0.9 * LARGE])
})

test('copies a row group of tracked rows only once it holds their ids', async () => {
  const table = tempFolder()
  await writeLarge(table, [{ id: 1 }], 'id int', { 'delta.enableRowTracking': true })
  await write(table, [{ id: 2 }])
  expect((await compact(table)).groups).toEqual([LARGE + 1])
  await write(table, [{ id: 0 }])
  expect((await compact(table)).groups).toEqual([LARGE + 1, 1])
  const rows = await contentsOf(table)
  expect([rows[0], rows[1], rows.at(-1)]).toEqual([
    [0, 200_002n, 3n],
    [1, 0n, 0n],
    [2, 100_000n, 1n],
  ])
})
