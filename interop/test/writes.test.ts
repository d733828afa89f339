import { type Row, scan, write } from 'siltlake'
import { expect, test } from 'vitest'
import {
  actionsOf,
  deltaRs,
  expectRows,
  expectUnordered,
  ITEMS,
  items,
  map,
  newTable,
  ref,
  spark,
  WITHOUT_DELTA_RS,
} from '../harness/index.ts'

const changed = (type: string, rows: Row[], version: number) =>
  rows.map((row) => ({ ...row, _change_type: type, _commit_version: BigInt(version) }))
const renamed = (rows: Row[]) => rows.map((row) => ({ ...row, name: 'new' }))

test.for([
  { vectors: false, mapping: 'none' },
  { vectors: true, mapping: 'none' },
  { vectors: true, mapping: 'name' },
])('replaceWhere with deletion vectors $vectors and column mapping $mapping', async ({ vectors, mapping }) => {
  const table = newTable()
  const properties = {
    'delta.enableChangeDataFeed': 'true',
    'delta.enableDeletionVectors': String(vectors),
    'delta.columnMapping.mode': mapping,
  }
  await spark.create(table, { schema: ITEMS, partitionBy: ['part'], properties })
  await spark.append(table, items(1, 2, 3, 4, 5, 6, 7, 8))
  await spark.sql(`DELETE FROM ${ref(table)} WHERE id = 3`)
  await write(table, renamed(items(2, 3)), { mode: 'overwrite', replaceWhere: 'id BETWEEN 2 AND 5' })
  expect(actionsOf(table, 3, 'add').some((add) => add.deletionVector)).toBe(vectors)
  await write(table, items(10), { mode: 'overwrite', replaceWhere: "part = 'even'" })
  expect(await spark.inspect(table)).toMatchObject({ checksumVerified: true })
  await spark.sql(`DELETE FROM ${ref(table)} WHERE id = 7`)

  await expectRows(table, [...items(1, 10), ...renamed(items(3))])
  expectUnordered(await spark.changes(table, 3), [
    ...changed('delete', items(2, 4, 5), 3),
    ...changed('insert', renamed(items(2, 3)), 3),
    ...changed('delete', [...renamed(items(2)), ...items(6, 8)], 4),
    ...changed('insert', items(10), 4),
    ...changed('delete', items(7), 5),
  ])
})

test('deletion vectors of every container kind go both ways', async () => {
  const table = newTable()
  await spark.sql(`CREATE TABLE ${ref(table)} USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')
    AS SELECT id FROM range(200000)`)
  const theirs = 'id < 70000 AND id % 3 = 0 OR id BETWEEN 100000 AND 140000 OR id = 199999'
  const ours = 'id < 60000 AND id % 5 = 0 OR id BETWEEN 150000 AND 160000 OR id = 199997'
  await spark.sql(`DELETE FROM ${ref(table)} WHERE ${theirs}`)
  await write(table, [], { mode: 'overwrite', replaceWhere: ours })
  expect(actionsOf(table, 2, 'add')).toMatchObject([{ deletionVector: { storageType: 'u' } }])
  const columns = 'count(*) AS n, sum(id) AS total'
  const expected = await spark.query(`SELECT ${columns} FROM range(200000) WHERE NOT (${theirs} OR ${ours})`)
  await expectRows(table, expected, { columns, readers: [spark, deltaRs] })
  expect(BigInt(await scan(table, { where: 'id % 1 = 0' }).count())).toBe(expected[0].n)
})

test.for(['none', 'name', 'id'])('mergeSchema by each engine in turn, with column mapping %s', async (mode) => {
  const table = newTable()
  await write(table, [{ id: 1n, box: { a: 1n }, list: [{ a: 1n }], lookup: map(['k', { a: 1n }]) }], {
    schema: 'id bigint, box struct<a:bigint>, list array<struct<a:bigint>>, lookup map<string,struct<a:bigint>>',
    properties: { 'delta.columnMapping.mode': mode },
  })
  const wide = { a: 2n, b: 'b' }
  await write(table, [{ ID: 2n, box: wide, list: [wide], lookup: map(['k', wide]), ours: true }], { mergeSchema: true })
  await spark.sql(`INSERT INTO ${ref(table)} BY NAME SELECT 3L AS id, 'x' AS theirs`, {
    'spark.databricks.delta.schema.autoMerge.enabled': 'true',
  })
  await write(table, [{ id: 4n, theirs: 'y' }])

  const narrow = { a: 1n, b: null }
  const blank = { box: null, list: null, lookup: null, ours: null, theirs: null }
  const rows = [
    { ...blank, id: 1n, box: narrow, list: [narrow], lookup: map(['k', narrow]) },
    { ...blank, id: 2n, box: wide, list: [wide], lookup: map(['k', wide]), ours: true },
    { ...blank, id: 3n, theirs: 'x' },
    { ...blank, id: 4n, theirs: 'y' },
  ]
  await expectRows(table, rows, { readers: WITHOUT_DELTA_RS })
  // delta-rs cannot read a map whose struct values have gained a field.
  const others = rows.map(({ lookup: _lookup, ...row }) => row)
  await expectRows(table, others, { columns: 'id, box, list, ours, theirs', readers: [deltaRs] })
})

test('mergeSchema widens a type', async () => {
  const table = newTable()
  await write(table, [{ n: 1 }], { schema: 'n int', properties: { 'delta.enableTypeWidening': 'true' } })
  await write(table, await spark.arrow('SELECT 1099511627776L AS n'), { mergeSchema: true })
  await expectRows(table, [{ n: 1n }, { n: 2n ** 40n }], { readers: WITHOUT_DELTA_RS })
})

test("overwriteSchema replaces Spark's columns and partitioning, and old versions still read", async () => {
  const table = newTable()
  await spark.create(table, {
    schema: ITEMS,
    partitionBy: ['part'],
    properties: { 'delta.columnMapping.mode': 'name' },
  })
  await spark.append(table, items(1, 2))
  await write(table, [{ id: 'one', kind: true }], { mode: 'overwrite', overwriteSchema: true, partitionBy: ['kind'] })
  await spark.append(table, [{ id: 'two', kind: false }])
  await expectRows(table, [
    { id: 'one', kind: true },
    { id: 'two', kind: false },
  ])
  await expectRows(table, items(1, 2), { version: 1 })
})
