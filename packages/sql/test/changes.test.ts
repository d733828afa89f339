import { expect, test } from 'vitest'
import { failure, lake } from './lake.ts'

test('INSERT casts as SQL does, and fills what a row leaves out', async () => {
  const { sql, rows } = await lake(`
    CREATE TABLE t (a INT, b STRING DEFAULT 'none', c DECIMAL(5, 2), g INT GENERATED ALWAYS AS (a + 1))
    TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
    INSERT INTO t (c, a) VALUES (1.005, 1.9);
    INSERT INTO t VALUES (2, DEFAULT, NULL, DEFAULT), ('3', NULL, 7, 4), (DEFAULT, DEFAULT, DEFAULT, DEFAULT);
    INSERT INTO t BY NAME VALUES (5 AS b, 4 AS a)`)
  expect(await rows()).toEqual([
    [1, 'none', '1.01', 2],
    [2, 'none', null, 3],
    [3, null, '7.00', 4],
    [4, '5', null, 5],
    [null, 'none', null, null],
  ])
  for (const [text, code] of [
    ['(a) VALUES (3000000000)', 'EVALUATION_FAILED'],
    ['(a, A) VALUES (1, 2)', 'INVALID_SCHEMA'],
    ['(z) VALUES (1)', 'COLUMN_NOT_FOUND'],
    ['VALUES (1)', 'SCHEMA_MISMATCH'],
    ['(a) VALUES (array(1))', 'TYPE_MISMATCH'],
  ])
    await expect(sql(`INSERT INTO t ${text}`), text).rejects.toMatchObject({ code })
  expect(await rows()).toHaveLength(5)
})

test('an overwrite replaces only what it names', async () => {
  const { sql, rows } = await lake(`
    CREATE TABLE t (id INT, p STRING, q INT) PARTITIONED BY (p, q);
    INSERT INTO t VALUES (1, 'a', 1), (2, 'a', 2), (3, 'b', 1), (4, NULL, 1), (5, 'c', 1)`)
  const ids = async (text: string) => (await sql(text), (await rows()).map(([id]) => id).sort((a, b) => a - b))
  expect(await ids("INSERT OVERWRITE t PARTITION (p = NULL, q = '1') VALUES (6)")).toEqual([1, 2, 3, 5, 6])
  expect(await ids("INSERT INTO t REPLACE WHERE t.id = 3 OR id = 7 VALUES (7, 'b', 1)")).toEqual([1, 2, 5, 6, 7])
  expect(await ids("INSERT INTO t REPLACE USING (q, p) VALUES (8, 'a', 1)")).toEqual([2, 5, 6, 7, 8])
  expect(await ids("INSERT OVERWRITE t PARTITION (p = 'a', q) VALUES (9, 3)")).toEqual([5, 6, 7, 9])
  expect(await ids("TRUNCATE TABLE t PARTITION (p = 'c')")).toEqual([6, 7, 9])
  await sql('SET spark.sql.sources.partitionOverwriteMode = dynamic')
  expect(await ids("INSERT OVERWRITE t PARTITION (p = 'a') VALUES (10, 4)")).toEqual([6, 7, 9, 10])
  expect(await ids("RESET; INSERT OVERWRITE t VALUES (11, 'z', 0)")).toEqual([11])
  await expect(sql('INSERT OVERWRITE t PARTITION (id = 1) VALUES (1, 1)')).rejects.toMatchObject({ column: 'id' })
  expect(await ids('TRUNCATE t')).toEqual([])
})

test('INSERT evolves the schema only when asked', async () => {
  const { sql, rows } = await lake('CREATE TABLE t (a TINYINT, s STRUCT<x: INT>); INSERT INTO t VALUES (1, struct(1))')
  const values = "VALUES (2, named_struct('x', 2, 'y', 'new'), true AS more)"
  await expect(sql(`INSERT INTO t ${values}`)).rejects.toMatchObject(failure('SCHEMA_MISMATCH'))
  await sql(`INSERT WITH SCHEMA EVOLUTION INTO t ${values}`)
  expect(await rows()).toEqual([
    [1, { x: 1, y: null }, null],
    [2, { x: 2, y: 'new' }, true],
  ])
  expect((await sql('DESCRIBE t'))[0][1]).toBe('tinyint')
})

test('columns may carry an alias or any end of the full name', async () => {
  const { sql, rows } = await lake(`
    CREATE TABLE t (id INT, s STRUCT<a: INT>, \`s.a\` INT, l ARRAY<STRUCT<id: INT>>) ;
    INSERT INTO t VALUES (1, struct(1), 1, array(struct(7))), (2, struct(2), 2, NULL), (3, NULL, 3, NULL)`)
  expect(await sql('UPDATE t x SET x.s.a = x.id * 10, `s.a` = -x.s.a WHERE x.id < 3')).toEqual([['2']])
  await sql('DELETE FROM default.t WHERE default.t.id = 3 AND t.l IS NULL')
  await sql('UPDATE t SET id = transform(l, t -> t.id)[0] WHERE id = 1')
  expect((await rows()).map((row) => row.slice(0, 3))).toEqual([
    [2, { a: 20 }, -2],
    [7, { a: 10 }, -1],
  ])
  await expect(sql('UPDATE t SET id = 1, ID = 2')).rejects.toMatchObject(failure('INVALID_ARGUMENT', /more than once/))
})

test('MERGE takes a table, an old version or VALUES, with every kind of clause', async () => {
  const { sql, rows } = await lake(`
    CREATE SCHEMA d; CREATE TABLE t (id INT, v STRING); CREATE TABLE d.s (id INT, v STRING, gone BOOLEAN);
    INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'); INSERT INTO d.s VALUES (1, 'x', false), (2, 'y', true), (4, 'z', false)`)
  const counts = await sql(`
    MERGE INTO default.t USING d.s ON default.t.id = d.s.id WHEN MATCHED AND gone THEN DELETE
    WHEN MATCHED THEN UPDATE SET t.v = s.v WHEN NOT MATCHED THEN INSERT * EXCEPT (v)
    WHEN NOT MATCHED BY SOURCE THEN UPDATE SET v = upper(t.v)`)
  expect(counts).toEqual([['4', '2', '1', '1']])
  expect(await rows()).toEqual([
    [1, 'x'],
    [3, 'C'],
    [4, null],
  ])
  await sql('MERGE INTO t USING t VERSION AS OF 1 old ON t.id = old.id WHEN NOT MATCHED THEN INSERT *')
  await sql(
    `MERGE WITH SCHEMA EVOLUTION INTO t USING (VALUES (?, ?), (9, NULL)) AS s(id, n) ON t.id = s.id
    WHEN MATCHED THEN UPDATE SET *`,
    [4, 40],
  )
  expect(await rows()).toEqual([
    [1, 'x', null],
    [2, 'b', null],
    [3, 'C', null],
    [4, null, 40],
  ])
})

test('parameters stay values, and results say what changed', async () => {
  const { session, sql, rows } = await lake('CREATE TABLE t (id BIGINT, v STRING)')
  const text = "'); DROP TABLE t; -- ? :id"
  const result = await session.execute('INSERT INTO t VALUES (?, ?), (?, "?")', { params: [2n ** 60n, text, 2] })
  expect(result).toMatchObject({ command: 'INSERT', version: 1, affectedRows: 2, metrics: { numFiles: 1 } })
  await sql('UPDATE t SET v = v || $2 WHERE id IN ($1)', [[2, 3], '!'])
  expect(await rows()).toEqual([
    ['1152921504606846976', text],
    ['2', '?!'],
  ])
  await expect(sql('DELETE FROM t WHERE id = :id', { di: 1 })).rejects.toMatchObject(failure('INVALID_ARGUMENT', /:id/))
  const described = await session.describe('UPDATE t SET v = :v WHERE id = :id OR v = :v')
  expect([described.parameters, described.schema.fields[0].name]).toEqual([['v', 'id'], 'num_affected_rows'])
})

test('a script runs nothing if it cannot be read, and names the statement that fails', async () => {
  const { session, sql, rows } = await lake('CREATE TABLE t (a INT)')
  await expect(sql('INSERT INTO t VALUES (1);\nDELETE t')).rejects.toMatchObject({ code: 'SYNTAX_ERROR', line: 2 })
  await expect(sql('INSERT INTO t VALUES (2);\n\nDELETE FROM u; TRUNCATE t')).rejects.toMatchObject({
    ...failure('TABLE_NOT_FOUND', /^DELETE at line 3/),
    line: 3,
  })
  await expect(session.execute('TRUNCATE t; TRUNCATE t')).rejects.toMatchObject(failure('INVALID_ARGUMENT'))
  await expect(session.execute('TRUNCATE t', { signal: AbortSignal.abort() })).rejects.toMatchObject(failure('ABORTED'))
  await expect(sql('ANALYZE TABLE t')).rejects.toMatchObject(failure('UNSUPPORTED_FEATURE'))
  expect(await rows()).toEqual([[2]])
  await session.close()
  await expect(session.execute('TRUNCATE t')).rejects.toMatchObject(failure('INVALID_ARGUMENT', /closed/))
})
