import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openSession } from '@siltlake/sql/internal'
import { expect, test } from 'vitest'
import { failure, lake } from './lake.ts'

const TABLES = `
  CREATE TABLE t (id INT, v STRING); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (2, 'b'), (3, 'c'), (NULL, 'n');
  CREATE TABLE s (id INT, v STRING); INSERT INTO s VALUES (2, 'x'), (2, 'y'), (3, 'c'), (NULL, 'z')`

test('a DELETE with a subquery keeps to the rules of null', async () => {
  const { sql, rows, operations } = await lake(TABLES)
  for (const [where, left, params] of [
    ['id IN (SELECT id FROM s)', 'an'],
    ['id NOT IN (SELECT id FROM s)', 'abbcn'],
    ['x.id NOT IN (SELECT id FROM s WHERE id IS NOT NULL)', 'bbcn'],
    ['id NOT IN (SELECT id FROM s WHERE false)', ''],
    ['NOT EXISTS (SELECT 1 FROM s WHERE s.id = x.id)', 'bbc'],
    ["v = 'a' OR EXISTS (SELECT 1 FROM s WHERE s.id = x.id AND s.v = x.v)", 'bbn'],
    ['v <> ? AND id + 1 IN (SELECT id FROM s WHERE v <> ?)', 'acn', ['a', 'q']],
    ['id = (SELECT max(id) FROM t)', 'abbn'],
    ['EXISTS (SELECT 1 FROM s WHERE id > 5)', 'abbcn'],
  ] as const) {
    await sql(`CREATE OR REPLACE TABLE c CLONE t; DELETE FROM c x WHERE ${where}`, params)
    expect((await rows('c')).map(([, v]) => v).join(''), where).toBe(left)
  }
  expect(new Set(await operations('c'))).toEqual(new Set(['CLONE', 'DELETE']))
})

test('a subquery runs once, and may test a path of a variant', async () => {
  const { sql, rows } = await lake(`
    CREATE TABLE t AS SELECT id, parse_json(CAST(id AS STRING)) AS v FROM range(50);
    DELETE FROM t WHERE id IN (SELECT id FROM t ORDER BY rand() LIMIT 47)`)
  const [[least], ...others] = (await rows()).map(([id]) => [Number(id)]).sort(([a], [b]) => a - b)
  expect(others).toHaveLength(2)
  await sql('UPDATE t SET v = (SELECT v FROM t AS o WHERE o.id = ?) WHERE v::int NOT IN (SELECT min(id) FROM t)', [
    least,
  ])
  expect((await rows()).map(([, v]) => v)).toEqual([least, least, least])
  await expect(sql('DELETE FROM t WHERE EXISTS (SELECT 1 WHERE t.v::int = 1)')).rejects.toMatchObject({
    code: 'UNSUPPORTED_FEATURE',
    column: 'v',
  })
  expect(await sql("SELECT max(version) FROM (DESCRIBE HISTORY t) WHERE operation = 'DELETE'")).toEqual([['1']])
})

test('an UPDATE takes values from subqueries', async () => {
  const { sql, rows } = await lake(TABLES)
  const text = 'UPDATE t SET v = v || (SELECT max(v) FROM s WHERE s.id = t.id) WHERE id IN (SELECT id FROM s)'
  expect(await sql(text)).toEqual([['3']])
  expect((await rows()).map(([, v]) => v)).toEqual(['a', 'by', 'by', 'cc', 'n'])
  expect(await sql('WITH t AS (SELECT 2 AS id) DELETE FROM t WHERE id NOT IN (SELECT id FROM t)')).toEqual([['2']])
})

test('a MERGE may have subqueries on either side, or both', async () => {
  const { sql, rows } = await lake(
    `${TABLES}; CREATE TABLE u (k INT, w STRING); INSERT INTO u VALUES (1, 'p'), (3, 'q'), (7, 'r'), (8, 's')`,
  )
  await sql(`
    MERGE INTO t USING (SELECT * FROM u) AS u ON t.id = u.k AND u.k NOT IN (SELECT 9)
    WHEN MATCHED AND EXISTS (SELECT 1 FROM s WHERE s.id = u.k AND s.v = t.v) THEN DELETE
    WHEN MATCHED THEN UPDATE SET v = (SELECT min(w) FROM u AS o WHERE o.k > t.id)
    WHEN NOT MATCHED AND k NOT IN (SELECT id + 5 FROM s WHERE id = 2) THEN INSERT (id, v) VALUES (k, (SELECT max(v) FROM s))
    WHEN NOT MATCHED BY SOURCE AND (id IN (SELECT id FROM s)) IS NULL THEN UPDATE SET v = 'unknown'`)
  expect(await rows()).toEqual([
    [1, 'q'],
    [2, 'b'],
    [2, 'b'],
    [8, 'z'],
    [null, 'unknown'],
  ])
})

test('INSERT and CREATE take a query by position, and WITH may come first', async () => {
  const { sql, rows } = await lake(`${TABLES}; CREATE TABLE c (a BIGINT, b STRING, p INT) PARTITIONED BY (p)`)
  await sql('WITH q AS (SELECT id FROM t WHERE id = ?) INSERT INTO c PARTITION (p = ?) SELECT id, id FROM q', [1, 5])
  await sql(
    'CREATE OR REPLACE TABLE c AS SELECT b, p + 1 AS p FROM c; CREATE TABLE none AS SELECT * FROM t WHERE false',
  )
  expect([await rows('c'), await sql('SHOW COLUMNS IN none')]).toEqual([[['1', 6]], [['id'], ['v']]])
})

test('a statement that reads its own target fails if that read goes out of date', async () => {
  const { sql, workspace } = await lake(TABLES)
  let rival: string | undefined = 'DELETE FROM t WHERE id = 1'
  // The guard is asked about the second table when the first has been pinned.
  async function check({ on }: any) {
    const text = on.entry?.name === 's' && rival
    if (!text) return
    rival = undefined
    await sql(text)
  }
  const guard = { check, shows: () => true }
  const session = await openSession({ workspace }, guard)
  const text = 'MERGE INTO t USING t AS o ON false WHEN NOT MATCHED AND o.v IN (SELECT v FROM s) THEN INSERT *'
  await expect(session.execute(text)).rejects.toMatchObject({ code: 'CONCURRENT_APPEND' })
  await session.execute('INSERT INTO t SELECT * FROM t')
  await session.close()
  expect((await sql('DESCRIBE HISTORY t LIMIT 1'))[0][8]).toBe(false)
})

test('a view keeps its own schema, and cannot come to read itself', async () => {
  const { sql } = await lake(`
    ${TABLES}; CREATE VIEW v (n) AS SELECT max(id) FROM t; CREATE SCHEMA d; CREATE VIEW d.w AS SELECT n + 1 AS n FROM v;
    CREATE TEMP VIEW t AS SELECT 100 AS id; USE d`)
  expect(await sql('SELECT n, id FROM w, t')).toEqual([[4, 100]])
  expect(await sql('SHOW VIEWS')).toEqual([
    ['d', 'w', false],
    ['', 't', true],
  ])
  expect(await sql('DESCRIBE w')).toEqual([['n', 'int', null]])
  await expect(sql('ALTER VIEW default.v AS SELECT * FROM w')).rejects.toMatchObject(
    failure('INVALID_ARGUMENT', /itself/),
  )
  await expect(sql('CREATE VIEW x AS SELECT * FROM t')).rejects.toMatchObject(failure('TABLE_NOT_FOUND'))
  await expect(sql('DELETE FROM w')).rejects.toMatchObject(failure('INVALID_ARGUMENT', /is a view/))
  await expect(sql('DROP TABLE w')).rejects.toMatchObject(failure('INVALID_ARGUMENT', /is a view/))
  expect(await sql('DROP VIEW w; DROP VIEW t; SHOW VIEWS')).toEqual([])
})

test("a query's error has its place in the script, and its rows are read once", async () => {
  const { sql, session } = await lake(TABLES)
  await expect(sql('SHOW TABLES;\n\n  SELECT 1 + FROM FROM')).rejects.toMatchObject({ code: 'SYNTAX_ERROR', line: 3 })
  const result = await session.execute('SELECT count(*) AS n FROM t WHERE id >= :least', { params: { least: 2 } })
  expect(await result.toArray()).toEqual([{ n: 3n }])
  await expect(result.toArray()).rejects.toMatchObject(failure('INVALID_ARGUMENT', /once/))
  expect(await session.describe('SELECT v FROM t WHERE id = ?')).toMatchObject({ command: 'SELECT', parameters: ['1'] })
})

test('loose files can be queried', async () => {
  const { sql, folder } = await lake()
  mkdirSync(join(folder, 'in'))
  for (const [name, text] of Object.entries({ 'a.csv': 'k,v\n1,x\n', 'b.csv': 'k,v\n2,y\n', _SUCCESS: '' }))
    writeFileSync(join(folder, 'in', name), text)
  expect(await sql(`SELECT v FROM csv.\`${folder}/in\` ORDER BY k DESC`)).toEqual([['y'], ['x']])
})
