import { clusterBy, deltaTable, optimize, reorg, write } from 'siltlake'
import { expect, test } from 'vitest'
import { actionsOf, expectRows, ITEMS, items, newTable, ref, spark, WITHOUT_DELTA_RS } from '../harness/index.ts'

const versionOf = async (table: string): Promise<number> => (await deltaTable(table).snapshot()).version

test("maintains Spark's table with all that Databricks turns on, and each builds on the other's cubes", async () => {
  const table = newTable()
  const properties = `'delta.enableDeletionVectors' = true, 'delta.enableRowTracking' = true, 'delta.checkpointPolicy' = 'v2',
    'delta.checkpointInterval' = 3, 'delta.columnMapping.mode' = 'name', 'delta.enableChangeDataFeed' = true, 'other.key' = 'kept'`
  await spark.sql(
    `CREATE TABLE ${ref(table)} (${ITEMS}) USING DELTA CLUSTER BY (id, name) TBLPROPERTIES (${properties})`,
  )
  const insert = (from: number, to: number): Promise<unknown> =>
    spark.sql(
      `INSERT INTO ${ref(table)} SELECT id, concat('item ', id), if(id % 2 = 0, 'even', 'odd') FROM range(${from}, ${to}, 1, 2)`,
      { 'spark.sql.parquet.compression.codec': 'zstd' },
    )
  const tracked = `SELECT id, _metadata.row_id AS rowId, _metadata.row_commit_version AS version FROM ${ref(table)} ORDER BY id`
  await insert(0, 6)
  await spark.sql(`DELETE FROM ${ref(table)} WHERE id = 1`)
  const before = await spark.query(tracked)

  expect((await optimize(table)).metrics).toMatchObject({ numAddedFiles: 1, numDeletionVectorsRemoved: 1 })
  expect(await spark.query(tracked)).toEqual(before)
  await spark.sql(`OPTIMIZE ${ref(table)}`)
  expect(await versionOf(table)).toBe(3)

  await insert(6, 8)
  await spark.sql(`OPTIMIZE ${ref(table)}`)
  expect((await optimize(table, { full: true })).committed).toBe(false)
  await spark.sql(`ALTER TABLE ${ref(table)} DROP COLUMN part`)
  expect((await reorg(table)).metrics.numRemovedFiles).toBe(1)
  await clusterBy(table, ['name'])
  await spark.sql(`OPTIMIZE ${ref(table)} FULL`)
  expect(actionsOf(table, await versionOf(table), 'add')[0].tags.ZCUBE_ZORDER_BY).toBe('["name"]')
  const rows = items(0, 2, 3, 4, 5, 6, 7).map(({ id, name }) => ({ id, name }))
  await expectRows(table, rows, { readers: WITHOUT_DELTA_RS })
})

test("every engine reads and filters a file spliced from Spark's row groups", async () => {
  const table = newTable()
  const columns = `id, concat('item ', id) AS name, if(id = 7, double('NaN'), id / 2) AS x, cast(id / 100 AS decimal(25,2)) AS d,
    array(named_struct('a', nullif(id % 3, 0))) AS list, map('k', nullif(id, 1)) AS m, date_add(date'2020-01-01', int(id % 9)) AS day`
  await spark.sql(`CREATE TABLE ${ref(table)} USING DELTA AS SELECT ${columns} FROM range(0, 200000, 1, 2)`)
  const filters = ['id IN (1, 150000)', "name = 'item 99999'", 'x > 99999 AND id > 7', 'd = 1000.01']
  const expected = []
  for (const where of filters) expected.push(await spark.read(table, { where }))
  const { metrics } = await optimize(table)
  // Only copied bytes come this close to the old size.
  expect(Math.abs(metrics.numAddedBytes - metrics.numRemovedBytes)).toBeLessThan(8000)
  for (const [index, where] of filters.entries()) await expectRows(table, expected[index], { where })
})

test('Spark reads a Z-ordered table, and clusters one that Siltlake created', async () => {
  const [ordered, clustered] = [newTable(), newTable()]
  for (const rows of [items(4, 1), items(3, 2)]) {
    await write(ordered, rows, { partitionBy: ['part'] })
    await write(clustered, rows, { clusterBy: ['name', 'id'], properties: { 'delta.autoOptimize.autoCompact': true } })
  }
  await optimize(ordered, { zOrderBy: ['name', 'id'] })
  await expectRows(ordered, items(1, 2, 3, 4))
  await spark.sql(`OPTIMIZE ${ref(clustered)}`)
  expect(actionsOf(clustered, 2, 'add')).toMatchObject([{ clusteringProvider: 'liquid' }])
})
