import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { BATCHES } from '@siltlake/core/internal'
import { deltaTable } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { memoryStore } from '@siltlake/storage'
import { tempFolder, watchStore } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, it } from 'vitest'
import { failure, lake } from '../lake.ts'
import { engine, resolverOf, rowsOf } from './engine.ts'

const sorted = (rows: unknown[][]) => rows.map((row) => JSON.stringify(row)).sort()

it('applies deletion vectors, partitions, column mapping, widening and missing columns', async () => {
  const { sql, rows, table } = await lake(`
    CREATE TABLE t (id INT, p STRING, s STRUCT<a: INT, b: STRING>, l ARRAY<STRUCT<x: INT>>, m MAP<STRING, STRUCT<y: FLOAT>>)
      PARTITIONED BY (p) TBLPROPERTIES (delta.columnMapping.mode = 'id', delta.enableDeletionVectors = true, delta.enableTypeWidening = true);
    INSERT INTO t SELECT id, IF(id % 3 = 0, NULL, 'p=' || id % 3), IF(id = 4, NULL, struct(id, 'b')), array(struct(id), NULL), map('k', struct(0.1)) FROM range(40);
    DELETE FROM t WHERE id IN (0, 7, 8, 39);
    ALTER TABLE t RENAME COLUMN s.a TO b2; ALTER TABLE t DROP COLUMN s.b; ALTER TABLE t ADD COLUMNS (s.b INT, z DATE);
    ALTER TABLE t ALTER COLUMN id TYPE BIGINT; ALTER TABLE t ALTER COLUMN m.value.y TYPE DOUBLE;
    INSERT INTO t (id, p, z) VALUES (5000000000, 'new', '2024-02-29')`)
  expect(await rows()).toHaveLength(37)
  expect(sorted(await sql('SELECT * FROM t'))).toEqual(sorted(await rows()))
  expect(await sql('SELECT count(*) FROM t')).toEqual([['37']])
  expect(await engine.explain('FROM t', { resolve: resolverOf({ t: await table() }) })).toMatch(/reads 4 of 4 files\n/)
  // A deleted row is shown to no expression.
  for (const test of [
    '100 / id > 0',
    '100 div id > 0',
    'pmod(100, id) >= 0',
    'CAST(255 - id * 100000 AS INT) < 300 AND s.b2 + 2147483609 > 0 OR id > 3',
  ])
    expect(await sql(`SELECT count(*) > 30 FROM t WHERE id < 50 AND (${test})`), test).toEqual([[true]])
})

it('finds the deleted rows of a file of millions, and the partitions and deleted rows of many small ones', async () => {
  const { sql } = await lake(`
    SET spark.databricks.delta.properties.defaults.enableDeletionVectors = true;
    CREATE TABLE big AS SELECT int(id) AS id FROM range(2200000);
    DELETE FROM big WHERE id IN (0, 1048575, 1048576, 2097153, 2199999);
    CREATE TABLE many PARTITIONED BY (p) AS SELECT id, id % 70 AS p FROM range(700);
    DELETE FROM many WHERE id div 70 = p % 10`)
  expect(await sql('SELECT int(id) FROM range(2200000) ANTI JOIN big USING (id) ORDER BY 1')).toEqual(
    [0, 1_048_575, 1_048_576, 2_097_153, 2_199_999].map((id) => [id]),
  )
  expect(await sql('SELECT count(*), count_if(p = id % 70 AND id div 70 <> p % 10) FROM many')).toEqual([
    ['630', '630'],
  ])
})

it('prunes files only where that changes no row', async () => {
  const t = tempFolder()
  for (let id = 0; id < 4; id++) await write(t, [{ id: BigInt(id), p: `p${id}` }], { partitionBy: ['p'] })
  const tables = { t, v: { view: 'SELECT id AS n, upper(p) AS q FROM t' } }
  const cases: [string, number[], number][] = [
    ['FROM t WHERE id = 1', [1], 1],
    ["FROM v WHERE q = 'P2'", [1], 1],
    ['WITH w AS (FROM t) FROM w WHERE id = 1 UNION ALL FROM w WHERE id = 2', [2], 2],
    ['FROM t a JOIN t b ON a.id = b.id WHERE a.id = 3', [1, 1], 1],
    ['FROM t a LEFT JOIN t b ON a.id = b.id AND a.id = 1 AND b.id < 2', [2, 4], 4],
    ['FROM t a LEFT JOIN t b ON a.id = b.id WHERE b.id IS NULL', [4, 4], 0],
    ['FROM t a ANTI JOIN t b ON a.id = b.id AND a.id = 1', [4, 4], 3],
    ['FROM (SELECT id, row_number() OVER (ORDER BY id) r FROM t) WHERE id = 2 AND r = 3', [4], 1],
    ['FROM (FROM t ORDER BY id LIMIT 1) WHERE id = 2', [4], 0],
    ['FROM (SELECT p, count(*) n FROM t GROUP BY ROLLUP(p)) WHERE p IS NULL AND n = 4', [4], 1],
    ['FROM t LIMIT 2 OFFSET 1', [3], 2],
  ]
  for (const [text, files, count] of cases) {
    const plan = await engine.explain(text, { resolve: resolverOf(tables) })
    const read = [...plan.matchAll(/reads (\d+) of/g)].map((match) => Number(match[1])).sort((a, b) => a - b)
    expect([read, (await rowsOf(text, tables)).length], text).toEqual([files, count])
  }
})

it('reads odd paths, shadowing columns, NaN and tables in memory', async () => {
  const rows = [
    { f: NaN, file_row_number: 7n },
    { f: 1, file_row_number: 8n },
  ]
  const folder = tempFolder()
  await write(join(folder, 'g1'), [{ f: 9 }])
  for (const t of [
    deltaTable(join(folder, "g[1]/p=9/it's *")),
    deltaTable(join(folder, 'a\\b[')),
    deltaTable('t', { storage: memoryStore() }),
  ]) {
    await write(
      t,
      rows.map(({ f }) => ({ f, p: 1n })),
    )
    expect(await rowsOf('SELECT isnan(f), p FROM t WHERE f > 5', { t })).toEqual([[true, '1']])
  }
  const t = tempFolder()
  await write(t, rows)
  expect(await rowsOf('SELECT file_row_number FROM t', { t })).toEqual([['7'], ['8']])
})

it('pins one snapshot of a table, and travels in time', async () => {
  const t = tempFolder()
  await write(t, [{ id: 1n }])
  const resolve = async (reference: any) => {
    const relation = await resolverOf({ t })(reference)
    await write(t, [{ id: 2n }])
    return relation
  }
  expect(await rowsOf('SELECT count(*) FROM t a, t b', {}, { resolve })).toEqual([['1']])
  for (const when of ['VERSION AS OF 1', '@v1', 'FOR SYSTEM_VERSION AS OF :v', 'AT (VERSION => 1)'])
    expect(await rowsOf(`SELECT count(*) FROM t ${when}`, { t }, { params: { v: 1 } })).toEqual([['2']])
  const times: string[] = []
  const noting = (reference: any) => (times.push(String(reference.timestamp)), resolverOf({ t })({ parts: ['t'] }))
  await engine.describe("FROM t@20240102030405006 a, t TIMESTAMP AS OF date_add('2024-01-01', 1) b", {
    resolve: noting,
  })
  expect(times.map((time) => Date.parse(time))).toEqual([Date.UTC(2024, 0, 2, 3, 4, 5, 6), Date.UTC(2024, 0, 2)])

  for (const name of readdirSync(t)) if (name.endsWith('.parquet')) rmSync(join(t, name))
  await expect(rowsOf('FROM t', { t })).rejects.toMatchObject(failure('FILE_NOT_FOUND', /VACUUM/))
  expect((await engine.describe('FROM t', { resolve: resolverOf({ t }) })).schema.fields).toHaveLength(1)
})

it.each([false, true])('queries VARIANT exactly (shredded: %s)', async (shredded) => {
  const { sql, table } = await lake(`
    CREATE TABLE t (id INT, v VARIANT) TBLPROPERTIES (delta.enableVariantShredding = ${shredded});
    INSERT INTO t VALUES (1, parse_json('{"a":{"b":[7]},"n":1.10}')), (2, parse_json('{"a":null,"n":"x"}')), (3, parse_json('null')), (4, NULL);
    CREATE TABLE c AS SELECT * FROM t`)
  expect(
    await sql(
      'SELECT v:a.b[0]::int, v IS NULL, is_variant_null(v), is_variant_null(v:a), to_json(v:a) FROM t ORDER BY id',
    ),
  ).toEqual([
    [7, false, false, false, '{"b":[7]}'],
    [null, false, false, true, 'null'],
    [null, false, true, false, null],
    [null, true, false, false, null],
  ])
  expect(await sql('SELECT v:n::double, schema_of_variant(v:a) FROM t WHERE id + 0 = 1')).toEqual([
    [1.1, 'OBJECT<b: ARRAY<BIGINT>>'],
  ])
  expect(
    await sql("SELECT sum(try_variant_get(v, '$.n', 'double')), count(try_parse_json(v:n::string)) FROM t"),
  ).toEqual([[1.1, '1']])
  expect(await sql('SELECT v:n::string AS k, count(*) FROM t GROUP BY k ORDER BY k DESC LIMIT 1')).toEqual([['x', '1']])
  await expect(sql('SELECT v:n::double FROM t')).rejects.toMatchObject({ condition: 'INVALID_VARIANT_CAST' })
  expect(await scan(await table('c')).toArray()).toEqual(await scan(await table()).toArray())
})

it('reads only the Parquet columns of a path into a shredded VARIANT', async () => {
  let bytes = 0
  const inner = memoryStore()
  const read: typeof inner.read = async (path, options) => {
    const data = await inner.read(path, options)
    if (path.endsWith('.parquet')) bytes += data.length
    return data
  }
  const t = deltaTable('t', { storage: { ...watchStore(inner), read } })
  const text =
    "SELECT to_variant_object(named_struct('n', id, 'text', repeat(uuid(), 2) || uuid())) v FROM range(20000)"
  const rows = await engine.run(text, { resolve: resolverOf({}) })
  await write(t, { [BATCHES]: async () => rows } as any, { properties: { 'delta.enableVariantShredding': 'true' } })
  const cost = async (value: string) => {
    bytes = 0
    expect(await rowsOf(`SELECT count(${value}) FROM t`, { t })).toEqual([['20000']])
    return bytes
  }
  expect(await cost('v:n::int')).toBeLessThan((await cost('v')) / 4)
})
