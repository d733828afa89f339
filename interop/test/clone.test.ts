import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { clone, convert, deleteRows, restore, revert, write } from 'siltlake'
import { expect, test } from 'vitest'
import { expectRows, expectUnordered, items, ITEMS, newTable, ref, spark, WITHOUT_DELTA_RS } from '../harness/index.ts'

const readers = WITHOUT_DELTA_RS
const DATABRICKS = {
  'delta.enableDeletionVectors': 'true',
  'delta.enableRowTracking': 'true',
  'delta.checkpointPolicy': 'v2',
  'delta.columnMapping.mode': 'name',
  'delta.enableInCommitTimestamps': 'true',
}

const rowIds = (table: string) => spark.query(`SELECT id, _metadata.row_id FROM ${ref(table)} ORDER BY id`)

test("Spark reads and changes Siltlake's clones of its table, and Siltlake copies Spark's shallow clone", async () => {
  const [source, deep, shallow, theirs, copy] = Array.from({ length: 5 }, newTable)
  await spark.create(source, { schema: ITEMS, partitionBy: ['part'], properties: DATABRICKS })
  await write(source, items(1, 2, 3, 4, 5, 7))
  await spark.sql(`UPDATE ${ref(source)} SET name = 'item 3' WHERE id = 3`)
  await clone(source, deep)
  expect(await rowIds(deep)).toEqual(await rowIds(source))
  await clone(source, shallow, { shallow: true })
  for (const table of [deep, shallow]) {
    await spark.sql(`DELETE FROM ${ref(table)} WHERE id = 5`)
    await expectRows(table, items(1, 2, 3, 4, 7), { readers })
  }
  await clone(source, deep, { replace: true })
  await spark.sql(`CREATE TABLE ${ref(theirs)} SHALLOW CLONE ${ref(source)}`)
  await clone(theirs, copy)
  rmSync(source, { recursive: true })
  for (const table of [deep, copy]) await expectRows(table, items(1, 2, 3, 4, 5, 7), { readers })
})

test.each([true, false])(
  'Spark deletes by vector from a clone whose folders need escaping (shallow: %s)',
  async (shallow) => {
    const [source, target] = [newTable(), newTable()]
    const rows = items(1, 2).map((row) => ({ ...row, part: 'Zürich 5% [a:b]+' }))
    await write(source, rows, { partitionBy: ['part'], properties: { 'delta.enableDeletionVectors': 'true' } })
    await clone(source, target, { shallow })
    await spark.sql(`DELETE FROM ${ref(target)} WHERE id = 1`)
    await expectRows(target, [rows[1]], { readers })
  },
)

test('Spark reads the rows and the change feed of a revert and a restore', async () => {
  const table = newTable()
  const properties = { 'delta.enableDeletionVectors': 'true', 'delta.enableChangeDataFeed': 'true' }
  await write(table, items(1, 2, 3, 4), { properties })
  await spark.sql(`DELETE FROM ${ref(table)} WHERE id = 1`)
  await deleteRows(table, { where: 'id = 4' })
  await revert(table, { version: 1 })
  await expectRows(table, items(1, 2, 3), { readers })
  await restore(table, { version: 1 })
  await expectRows(table, items(2, 3, 4), { readers })
  const changed = (id: number, type: string, version: bigint) => ({
    ...items(id)[0],
    _change_type: type,
    _commit_version: version,
  })
  expectUnordered(await spark.changes(table, 3), [
    changed(1, 'insert', 3n),
    changed(1, 'delete', 4n),
    changed(4, 'insert', 4n),
  ])
})

test("every engine reads a converted folder of Spark's, and Spark appends to it", async () => {
  const table = newTable()
  const rows = items(1, 2, 3).map((row, index) => ({ ...row, part: ['a/b=c %', 'é:', null][index] }))
  await write(join(table, '..', 'rows'), rows, { schema: ITEMS })
  const query = `SELECT * FROM ${ref(join(table, '..', 'rows'))}`
  await spark.sql(`CREATE TABLE to_convert USING parquet PARTITIONED BY (part) LOCATION '${table}' AS ${query}`)
  await spark.sql('DROP TABLE to_convert')
  await convert(table)
  await spark.append(table, items(4))
  await expectRows(table, [...rows, ...items(4)])
  await expectRows(table, [rows[1]], { where: 'id = 2' })
})
