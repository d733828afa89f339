import { statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { tempFolder } from '@siltlake/testkit'
import { expect, it } from 'vitest'
import { failure, lake } from '../lake.ts'
import { rowsOf } from './engine.ts'

const tables = {
  t: { view: "SELECT * FROM VALUES (1, 'a', 1.50), (2, 'a', NULL), (3, 'b', 2.25), (4, NULL, 0.10) AS v(id, k, n)" },
  u: { view: "SELECT * FROM VALUES (1, 'one'), (3, 'three'), (NULL, 'none') AS v(id, word)" },
  e: { view: "SELECT * FROM VALUES (TIMESTAMP'1969-12-31 00:10:00'), (NULL) AS v(ts)" },
}

/** Each line is a query, `=>` and its rows as JSON. */
const cases = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' => '))

it.each(
  cases(`
  SELECT * FROM (SELECT k, n FROM t) PIVOT (sum(n) FOR k IN ('a', 'b' AS bee, NULL)) => [["1.50", "2.25", "0.10"]]
  SELECT a_c, z_c FROM (SELECT k, id FROM t) PIVOT (count(*) c, max(id) FOR k IN ('a', 'z')) => [["2", null]]
  SELECT z_c, z_m FROM (SELECT k, id FROM t) PIVOT (count(*) c, max(string(id)) m FOR k IN ('a', 'z')) => [["0", null]]
  SELECT x FROM t PIVOT (sum(n) FOR (k, id) IN (('a', 1), ('b', 3) AS x)) => [["2.25"]]
  SELECT * FROM t PIVOT (avg(n) FOR k IN ('a')) WHERE a > 1 => [[1, "1.500000"]]
  SELECT c, v FROM t UNPIVOT (v FOR c IN (id, n AS num)) WHERE k = 'a' ORDER BY v => [["id", "1.00"], ["num", "1.50"], ["id", "2.00"]]
  SELECT * FROM t UNPIVOT INCLUDE NULLS (v FOR c IN (id, n)) WHERE v IS NULL => [["a", "n", null]]
  SELECT grouping_id() g FROM t WHERE id = 1 GROUP BY CUBE(k, id) ORDER BY g => [["0"], ["1"], ["2"], ["3"]]
  SELECT stack(2, 1, 'a', 2) => [[1, "a"], [2, null]]
  SELECT json_tuple('{"a":1,"b":[2]}', 'a', 'b', 'z') => [["1", "[2]", null]]
  SELECT * FROM variant_explode(parse_json('{"a":1,"b":"x"}')) => [[0, "a", 1], [1, "b", "x"]]
  SELECT * FROM variant_explode(parse_json('[7]')) => [[0, null, 7]]
  SELECT true = any(id > 3) FROM t => [[true]]
  SELECT datediff(DAY, TIMESTAMP'2020-01-01 23:00:00', TIMESTAMP'2020-01-02 01:00:00') => [["0"]]
  SELECT string(window.start), string(window.end), count(*) FROM e GROUP BY window(ts, '1 hour') => [["1969-12-31 00:00:00", "1969-12-31 01:00:00", "1"]]
  SELECT minute(window(ts, '10 minutes', '4 minutes', '1 minute').start) m FROM e ORDER BY m => [[1], [5], [9]]
  SELECT round(skewness(id * id + 1e9), 6), skewness(id) FILTER (WHERE id < 3), skewness(1) FROM t => [[0.409512, 0, null]]
  SELECT try_sum(id), try_sum(9223372036854775807), try_avg(n) FROM t => [["10", null, "1.283333"]]
  SELECT mode(5 - id, true), mode(k, true) FROM t => [[1, "a"]]
  SELECT sum(id) OVER (DISTRIBUTE BY k SORT BY id) FROM t WHERE k = 'a' ORDER BY id => [["1"], ["3"]]
  SELECT * FROM range(1, 5, 2, 8) => [["1"], ["3"]]`),
)("Spark's: %s", async (text, rows) => {
  expect(await rowsOf(text, tables)).toEqual(JSON.parse(rows))
})

it.each(
  cases(`
  SELECT id = ANY (SELECT id FROM u), id > ALL (SELECT 1), id <> ALL (SELECT id FROM u) FROM t WHERE id < 3 ORDER BY id => [[true, false, false], [null, true, null]]
  SELECT id FROM t WHERE id = ANY ([1, 3]) AND id < ALL ([2, 5]) AND id IN [1] => [[1]]
  SELECT t.id FROM t ASOF JOIN u ON t.id >= u.id WHERE u.word = 'one' ORDER BY 1 => [[1], [2]]
  SELECT id, word FROM t ASOF LEFT JOIN u USING (id) WHERE id % 2 = 0 ORDER BY 1 => [[2, "one"], [4, "three"]]
  SELECT max(COLUMNS('id|n')) FROM t => [[4, "2.25"]]
  SELECT id FROM t WHERE COLUMNS(* EXCLUDE k) > 1 => [[3]]
  PIVOT t ON k IN (a, b) USING count(*) GROUP BY id > 1 ORDER BY 1 => [[false, "1", "0"], [true, "1", "1"]]
  UNPIVOT t ON COLUMNS(['id']) INTO NAME c VALUE v ORDER BY v LIMIT 1 => [["a", "1.50", "id", 1]]
  SELECT max(i) FROM (SELECT * RENAME (id AS i), FROM t) => [[4]]
  SELECT [x * 2 FOR x IN [1, 2, 3] IF x > 1], [1, 2, 3][2:], MAP {'a': 1}, list_transform([1], lambda x: x + 1) => [[[4, 6], [2, 3], {"a": 1}, [2]]]
  SELECT '{"a":{"b":"c"}}' -> 'a' ->> 'b', 'ab' SIMILAR TO 'a.', filter([1], x->x>0) => [["c", true, [1]]]
  SELECT TIMESTAMP'2020-01-01 00:00:00' AT TIME ZONE 'Asia/Tokyo' => [["2020-01-01T09:00:00.000000"]]
  SELECT datediff('day', TIMESTAMP'2020-01-01 23:00:00', TIMESTAMP'2020-01-02 01:00:00') => [["1"]]
  SELECT day(DATE'2020-01-01' + INTERVAL (id) DAY), len(l) FROM (SELECT 2 id, [1, 2] l) => [[3, 2]]
  SELECT sum(id) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW) FROM t ORDER BY id LIMIT 1 => [["9"]]
  SELECT count(*) FROM t USING SAMPLE 2 => [["2"]]`),
)("DuckDB's: %s", async (text, rows) => {
  expect(await rowsOf(text, tables)).toEqual(JSON.parse(rows))
})

it.each(
  cases(`
  FROM t UNPIVOT (v FOR c IN (id, k)) => string and int
  FROM t PIVOT (id FOR k IN ('a')) => takes aggregates
  PIVOT t ON k USING sum(id) => needs the values
  FROM t POSITIONAL JOIN u => POSITIONAL JOIN is not supported
  FROM t |> WHERE id = 1 => syntax is not supported
  FROM t TABLESAMPLE (5 PERCENT) REPEATABLE (1) => seed is not supported
  SELECT approx_top_k(id, 1) FROM t => approx_top_k is not supported
  SELECT input_file_name() FROM t => input_file_name is not supported
  SELECT window(ts, '1 month') FROM e => lengths of a window
  SELECT window(ts, '1 hour', '2 hours') FROM e => slide must be
  SELECT window(ts, '1 day', '1 second') FROM e => 1000 times its slide
  SELECT window(ts, '1 hour'), window(ts, '1 day') FROM e => More than one time window`),
)('refuses %s', async (text, message) => {
  await expect(rowsOf(text, tables)).rejects.toThrow(message)
})

it("gives the session's user under each of Spark's names", async () => {
  const constants = { current_user: 'ann' }
  expect(await rowsOf('SELECT user(), session_user(), user', {}, { constants })).toEqual([['ann', 'ann', 'ann']])
})

it('reads versions and changes by path', async () => {
  const location = join(tempFolder(), 't')
  const { sql } = await lake(`
    CREATE TABLE t LOCATION '${location}' TBLPROPERTIES (delta.enableChangeDataFeed = true) AS SELECT 1 AS id;
    INSERT INTO t VALUES (2)`)
  expect(await sql(`FROM delta.\`${location}@v0\``)).toEqual([[1]])
  expect(await sql('SELECT id FROM table_changes_by_path(:location, 1)', { location })).toEqual([[2]])
  await sql(`CREATE TABLE delta.\`${location}@v0\` AS SELECT 9 AS id`)
  expect(await sql(`FROM delta.\`${location}@v0\``)).toEqual([[9]])
})

it('has the file and the id of each row in _metadata, which no star shows', async () => {
  const { sql } = await lake(`
    CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES (delta.enableRowTracking = true, delta.enableDeletionVectors = true)
      AS SELECT int(id) AS id, 'a' AS p FROM range(20000);
    DELETE FROM t WHERE id = 1; UPDATE t SET id = -1 WHERE id = 2;
    CREATE TABLE plain AS SELECT 3 AS id; CREATE TABLE own AS SELECT 'mine' AS _metadata`)
  const text = 'SELECT x.*, _metadata.row_index, x._metadata.row_id, _metadata.row_commit_version FROM t x'
  expect(await sql(`${text} WHERE id IN (-1, 1, 3, 19999) ORDER BY id`)).toEqual([
    [-1, 'a', '0', '2', '2'],
    [3, 'a', '3', '3', '0'],
    [19_999, 'a', '19999', '19999', '0'],
  ])
  const files = await sql('SELECT _metadata.file_path, _metadata.file_name, _metadata.file_size FROM t GROUP BY ALL')
  expect(files).toHaveLength(2)
  for (const [path, name, size] of files) expect([basename(path), String(statSync(path).size)]).toEqual([name, size])
  expect(await sql('SELECT *, t._metadata.row_id FROM t JOIN plain USING (id)')).toEqual([[3, 'a', '3']])
  expect(await sql('SELECT _metadata FROM t WHERE p = "b"')).toEqual([])
  expect(await sql('SELECT _metadata FROM own, plain')).toEqual([['mine']])
  await expect(sql('SELECT _metadata.row_id FROM plain')).rejects.toThrow('row_id')
  await expect(sql('SELECT _metadata FROM (FROM t)')).rejects.toMatchObject(failure('COLUMN_NOT_FOUND'))
})

it('keeps files out of the _metadata of a restricted query', async () => {
  const { table } = await lake('CREATE TABLE t TBLPROPERTIES (delta.enableRowTracking = true) AS SELECT 1 AS id')
  expect(await rowsOf('SELECT _metadata FROM t', { t: await table() }, { restricted: true })).toEqual([
    [{ row_id: '0', row_commit_version: '0' }],
  ])
})

it('makes names of strings with IDENTIFIER, in every statement', async () => {
  const { sql } = await lake()
  const params = { t: 'shop.orders', c: '`a``; b`', schema: 'shop' }
  const script = `
    CREATE SCHEMA IDENTIFIER(:schema);
    CREATE TABLE IDENTIFIER(:t) TBLPROPERTIES (delta.columnMapping.mode = 'name') AS SELECT 1 AS IDENTIFIER(:c);
    INSERT INTO identifier(:schema || '.orders') VALUES (2);
    UPDATE IDENTIFIER('shop.orders') SET IDENTIFIER(:c) = IDENTIFIER(:c) * 10;
    SELECT sum(IDENTIFIER(:c)), 'IDENTIFIER(:t)' FROM IDENTIFIER(:t) VERSION AS OF 2`
  expect(await sql(script, params)).toEqual([['30', 'IDENTIFIER(:t)']])
  expect(await sql('SELECT count(*) FROM IDENTIFIER(?)', ['shop.orders'])).toEqual([['2']])
  await expect(sql('DROP TABLE IDENTIFIER(:t)', { t: 'x; DROP TABLE shop.orders' })).rejects.toMatchObject(
    failure('INVALID_ARGUMENT', 'takes a name'),
  )
  await expect(sql('DROP TABLE IDENTIFIER(:t)')).rejects.toMatchObject(failure('UNSUPPORTED_FEATURE', 'IDENTIFIER'))
  await expect(sql("DROP TABLE IDENTIFIER(\n'a' || '') x")).rejects.toMatchObject({ line: 2, position: 12 })
})

it.each(['ANALYZE', 'FSCK', 'GENERATE', 'EXECUTE', 'CREATE OR REPLACE FUNCTION', 'DROP BLOOMFILTER INDEX', 'SET VAR'])(
  'refuses %s by name',
  async (start) => {
    await expect(lake(`${start} x`)).rejects.toMatchObject(failure('UNSUPPORTED_FEATURE', `${start} statements`))
  },
)
