import { setMemoryLimit } from '@siltlake/compute'
import { BATCHES, field, fromScalars, structType } from '@siltlake/core/internal'
import { type DeltaTable, deltaTable, type TableOptions } from '@siltlake/log'
import { begin } from '@siltlake/log/internal'
import { optimize, reorg } from '@siltlake/optimize'
import { scan } from '@siltlake/scan'
import { memoryStore } from '@siltlake/storage'
import { arbitraryBatch } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { contentsOf, deleteWhere, filesOf, fill, idsOf, ITEMS, items, range } from './helpers.ts'

const newTable = (options?: TableOptions): DeltaTable => deltaTable('t', { storage: memoryStore(), ...options })
const shuffled = (count: number): number[] => range(0, count).map((index) => (index * 7919) % count)

async function sizeFor(table: DeltaTable, files: number): Promise<number> {
  return Math.ceil((await filesOf(table)).reduce((sum, { size }) => sum + size, 0) / files)
}

async function recluster(table: DeltaTable, columns: string[]): Promise<void> {
  const txn = await begin(table, {})
  txn.clusterBy(columns)
  await txn.commit({ operation: 'CLUSTER BY' })
}

test.each<[string, unknown[]]>([
  ['int', [null, -(2 ** 31), -1, 0, 7, 2 ** 31 - 1]],
  ['bigint', [-(2n ** 63n), -(2n ** 32n), -1n, 2n ** 31n, 2n ** 62n, 2n ** 62n + 1n, 2n ** 62n + 2n]],
  ['double', [null, -Infinity, -1, 5e-324, 1e300, Infinity, NaN]],
  ['decimal(38,0)', [-(10n ** 37n), -2n, -1n, 1n, 10n ** 37n, 10n ** 37n + 1n].map(String)],
  ['string', [null, '', 'a', 'a\0', `${'p'.repeat(300)}1`, `${'p'.repeat(300)}2`, '\uffff', '😀']],
  ['binary', [[], [0], [0, 0], [255]].map((bytes) => Uint8Array.from(bytes))],
  ['boolean', [null, false, true]],
  ['date', ['0001-01-01', '1969-12-31', '2024-02-29']],
  ['timestamp', ['0001-01-01T00:00:00Z', '9999-01-01T00:00:00.000001Z', '9999-01-01T00:00:00.000002Z']],
])('sorts a nested %s in its own order', async (type, values) => {
  const table = newTable()
  const rows = values.map((v, id) => ({ id, s: { v } }))
  await write(table, rows.toReversed(), { schema: `id int, s struct<v: ${type}>` })
  await optimize(table, { zOrderBy: [['s', 'v']] })
  expect((await scan(table).toArray()).map(({ id }) => id)).toEqual(range(0, values.length))
})

test.each(['zorder', 'cluster'])('%s lets either column skip files, despite skew and a common prefix', async (mode) => {
  const table = newTable()
  const url = (n: number): string => `https://shop.example/item/${String(n).padStart(3, '0')}`
  const rows = shuffled(128 * 128).map((id) => ({ id, x: 1.3 ** (id % 128), url: url(id >> 7) }))
  await write(table, rows, { clusterBy: mode === 'cluster' ? ['x', 'url'] : undefined })
  const zOrderBy = mode === 'zorder' ? ['x', 'url'] : undefined
  // Sixteen files take more room than one, as each has dictionaries of its own.
  expect((await optimize(table, { zOrderBy, targetSize: await sizeFor(table, 11) })).plan.mode).toBe(mode)
  for (const where of [`x = ${1.3 ** 5}D`, `x = ${1.3 ** 100}D`, `url = '${url(70)}'`])
    expect((await scan(table, { where }).explain()).files).toEqual({ total: 16, read: 4 })
  expect(await idsOf(table)).toEqual(range(0, 128 * 128))
})

test.each([2, 3, 4])('clustering by %i columns steps only between neighbouring cells', async (count) => {
  const table = newTable()
  const names = ['a', 'b', 'c', 'd'].slice(0, count)
  const rows = shuffled(8 ** count).map((n) => Object.fromEntries(names.map((name, i) => [name, (n >> (3 * i)) & 7])))
  await write(table, rows, { clusterBy: names })
  await optimize(table)
  const path = (await scan(table).toArray()) as Record<string, number>[]
  const steps = path.slice(1).map((to, i) => names.reduce((sum, name) => sum + Math.abs(to[name] - path[i][name]), 0))
  expect(new Set(steps)).toEqual(new Set([1]))
})

test('sorts many times its memory budget, and cuts files inside a run of equal keys', async () => {
  onTestFinished(() => setMemoryLimit(undefined))
  const table = newTable({ config: { 'silt.memory.limit': '1m' } })
  const rows = shuffled(40_000).map((id) => ({ id, key: id < 20_000 ? 0 : id >> 3, text: `text of row ${id}` }))
  await write(table, rows)
  const { metrics } = await optimize(table, { zOrderBy: ['key'], targetSize: await sizeFor(table, 8) })
  expect(metrics.numAddedFiles).toBeGreaterThanOrEqual(6)
  const keys = (await scan(table).toArray()).map(({ key }) => key as number)
  expect(keys.filter((key, at) => key < keys[at - 1]).length).toBeLessThan(metrics.numAddedFiles)
  expect(await idsOf(table, "text = concat('text of row ', cast(id AS int))")).toEqual(range(0, 40_000))
})

test.each([
  ['grow', 'zstd', 'uncompressed', 3],
  ['shrink', 'uncompressed', 'zstd', 12],
  ['nearly fit in one', 'snappy', 'snappy', 1.45],
])('files keep near the target when the rows %s', async (_, before, after, parts) => {
  const storage = memoryStore()
  const withCodec = (codec: string): DeltaTable =>
    deltaTable('t', { storage, config: { 'spark.sql.parquet.compression.codec': codec } })
  const rows = shuffled(30_000).map((id, at) => ({ id, at, text: `row ${Math.imul(id, 0x2c1b3c6d)} of the table` }))
  await write(withCodec(before), rows)
  const table = withCodec(after)
  const targetSize = await sizeFor(table, parts)
  await optimize(table, { zOrderBy: ['id', 'at'], targetSize })
  const sizes = (await filesOf(table)).map(({ size }) => size / targetSize)
  expect(Math.max(...sizes)).toBeLessThan(1.3)
  expect(Math.min(...sizes)).toBeGreaterThan(0.35)
  expect(await idsOf(table)).toEqual(range(0, 30_000))
})

test('sorts rows that are large enough for workers', async () => {
  const table = newTable()
  const textOf = (id: number): string | null => (id % 9 ? `${id}.`.repeat(id % 800) : null)
  await write(
    table,
    shuffled(6000).map((id) => ({ id, text: textOf(id) })),
  )
  await optimize(table, { zOrderBy: ['id'] })
  const rows = await scan(table).toArray()
  expect(rows.filter(({ id, text }, at) => id === at && text === textOf(at))).toHaveLength(6000)
})

test('keeps every value of any type', async () => {
  const check = fc.asyncProperty(arbitraryBatch({ without: ['void'] }), fc.boolean(), async ({ batch }, ordered) => {
    const table = newTable()
    const id = field('__id', { kind: 'integer' })
    const schema = structType([id, ...batch.schema.fields])
    for (const first of [100, 0]) {
      const columns = [fromScalars(id.type, range(first, first + batch.length)), ...batch.columns]
      const source = { [BATCHES]: async () => ({ schema, batches: [{ ...batch, schema, columns }] }) }
      await write(table, source as never)
    }
    const before = await contentsOf(table)
    await optimize(table, { zOrderBy: ordered ? ['__id'] : [] })
    expect(await contentsOf(table)).toEqual(before)
  })
  await fc.assert(check, { seed: 6, numRuns: 25 })
})

test('clusters new files with small cubes, and takes in other clusterings only when full', async () => {
  const table = newTable()
  await fill(table, 2, 10, { clusterBy: ['id'], properties: { 'delta.enableDeletionVectors': true } })
  await optimize(table)
  expect(await filesOf(table)).toMatchObject([
    { clusteringProvider: 'liquid', tags: { ZCUBE_ID: expect.any(String), ZCUBE_ZORDER_BY: '["id"]' } },
  ])
  await deleteWhere(table, 'id = 0')
  await reorg(table)
  expect((await optimize(table)).committed).toBe(false)
  await write(table, items(20, 30))
  expect((await optimize(table)).metrics.numRemovedFiles).toBe(2)

  await recluster(table, ['name', 'id'])
  await write(table, items(30, 40))
  expect((await optimize(table)).metrics.numRemovedFiles).toBe(1)
  expect((await optimize(table, { full: true })).metrics.numRemovedFiles).toBe(2)
  expect((await optimize(table, { full: true })).committed).toBe(false)
  expect(await idsOf(table)).toEqual(range(1, 40))
  await expect(optimize(table, { zOrderBy: ['id'] })).rejects.toThrow(/cannot be Z-ordered/)
  await expect(optimize(table, { where: 'true' })).rejects.toThrow(/no partitions/)
  await recluster(table, [])
  expect((await optimize(table)).plan.mode).toBe('compact')
})

test('leaves a cube alone once it is large', async () => {
  const config = { 'spark.databricks.delta.optimize.clustering.mergeStrategy.minCubeSize.threshold': 4000 }
  const table = newTable({ config })
  await fill(table, 1, 600, { clusterBy: ['id'] })
  await optimize(table)
  await fill(table, 2, 1)
  expect((await optimize(table)).metrics.numRemovedFiles).toBe(2)
})

test('write checks clusterBy, against the schema and against an existing table', async () => {
  const table = newTable()
  const create = (options: object): Promise<unknown> => write(table, [], { schema: `${ITEMS}, ok boolean`, ...options })
  await expect(create({ clusterBy: ['id'], partitionBy: ['part'] })).rejects.toThrow(/not both/)
  await expect(create({ clusterBy: ['ok'] })).rejects.toThrow(/no bounds for boolean/)
  await expect(create({ clusterBy: ['a', 'b', 'c', 'd', 'e'] })).rejects.toThrow(/most is 4/)
  await Promise.all([create({ clusterBy: ['ID'] }), create({ clusterBy: ['id'] })])
  await expect(create({ clusterBy: ['name'] })).rejects.toThrow(/clustered by id, not by name/)
  await create({ clusterBy: ['name'], mode: 'overwrite', overwriteSchema: true })
  expect((await table.snapshot()).domainMetadata('delta.clustering')).toContain('"clusteringColumns":[["name"]]')
})
