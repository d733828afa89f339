import { formatType } from '@siltlake/core/internal'
import { Decimal, PlainDate, Timestamp } from '@siltlake/core'
import { expect, it } from 'vitest'
import { failure } from '../lake.ts'
import { engine, resolverOf, rowsOf } from './engine.ts'

const tables = {
  t: { view: "SELECT * FROM VALUES (1, 'a', 1.50), (2, 'a', NULL), (3, 'b', 2.25), (4, NULL, 0.10) AS v(id, k, n)" },
  u: { view: "SELECT * FROM VALUES (1, 'one'), (3, 'three'), (NULL, 'none') AS v(id, word)" },
}
const resolve = resolverOf(tables)

it.each<[string, unknown[][]]>([
  ['SELECT k FROM t ORDER BY k LIMIT 2', [[null], ['a']]],
  ['SELECT k FROM t ORDER BY k DESC LIMIT 2 OFFSET 2', [['a'], [null]]],
  [`SELECT "a\\tb", CAST(1.9 AS INT), array(5, 6)[1], concat('a', NULL), 7 / 2`, [['a\tb', 1, 6, null, 3.5]]],
  ['SELECT id + 1 AS a, a * 2 FROM t WHERE id = 1', [[2, 4]]],
  [
    'SELECT k, sum(n), avg(n), count(n) FROM t WHERE k > "" GROUP BY ALL ORDER BY ALL',
    [
      ['a', '1.50', '1.500000', '1'],
      ['b', '2.25', '2.250000', '1'],
    ],
  ],
  ['SELECT md5(k) = md5("a"), count(*) c FROM t GROUP BY md5(k) HAVING c > 1', [[true, '2']]],
  ['SELECT sum(id) AS id FROM t GROUP BY k ORDER BY sum(id) DESC, id LIMIT 1', [['4']]],
  [
    'SELECT k, grouping(k), count(*) FROM t WHERE id < 3 GROUP BY k WITH ROLLUP ORDER BY 2',
    [
      ['a', 0, '2'],
      [null, 1, '2'],
    ],
  ],
  [
    'SELECT count(DISTINCT k, id), count_if(id > 2), sort_array(collect_set(k)), max_by(k, id) FROM t',
    [['3', '2', ['a', 'b'], null]],
  ],
  ['SELECT collect_list(id), sum(id), count(*) FROM t WHERE false', [[[], null, '0']]],
  [
    "SELECT listagg(k, '-') WITHIN GROUP (ORDER BY id DESC), percentile(id, 0.5), sum(id) FILTER (WHERE k = 'a') FROM t",
    [['b-a-a', 2.5, '3']],
  ],
  [
    'SELECT last(n, true) OVER w, rank() OVER (ORDER BY k) FROM t WINDOW w AS (ORDER BY id) ORDER BY id LIMIT 2',
    [
      ['1.50', 2],
      ['1.50', 2],
    ],
  ],
  ['SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY k ORDER BY id DESC) = 2', [[1]]],
  [
    'SELECT * FROM t FULL JOIN u USING (id) WHERE t.id IS NULL OR u.id = 3 ORDER BY id',
    [
      [null, null, null, 'none'],
      [3, 'b', '2.25', 'three'],
    ],
  ],
  ['SELECT id FROM t LEFT ANTI JOIN u ON t.id = u.id ORDER BY 1', [[2], [4]]],
  ['SELECT id FROM t WHERE id NOT IN (SELECT id FROM u)', []],
  [
    'SELECT (SELECT word FROM u WHERE u.id = t.id) FROM t WHERE EXISTS (FROM u WHERE u.id > t.id) ORDER BY id',
    [['one'], [null]],
  ],
  ['SELECT x FROM t, LATERAL (SELECT t.id * 2 AS x) WHERE id = 4', [[8]]],
  ['(SELECT id FROM t INTERSECT SELECT id FROM u) UNION ALL SELECT 0.5 ORDER BY 1', [['0.5'], ['1.0'], ['3.0']]],
  [
    'SELECT 1 a UNION ALL BY NAME SELECT 2 b ORDER BY a',
    [
      [null, 2],
      [1, null],
    ],
  ],
  ['WITH t AS (SELECT id FROM t WHERE id < 3) SELECT a.id, b.id FROM t a JOIN t b ON a.id < b.id', [[1, 2]]],
  ['WITH RECURSIVE r(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM r WHERE n < 4) SELECT sum(n) FROM r', [['10']]],
  ["SELECT explode(map('a', 1)) AS (k, v)", [['a', 1]]],
  [
    'SELECT id, p, e FROM t LATERAL VIEW OUTER posexplode(filter(array(7), x -> id = 1)) v AS p, e WHERE id < 3 ORDER BY id',
    [
      [1, 0, 7],
      [2, null, null],
    ],
  ],
  ['SELECT * EXCLUDE (k) REPLACE (id * 2 AS id) FROM t WHERE id = 1', [[2, '1.50']]],
  [
    `SELECT [1, 2], {'a': 1}, 7 // 2, 1::TEXT AS "x y", strftime(DATE'2020-01-02', '%d')`,
    [[[1, 2], { a: 1 }, '3', '1', '02']],
  ],
  ["SELECT TIMESTAMP'2020-01-02' - TIMESTAMP'2020-01-01'", [["INTERVAL '1 00:00:00' DAY TO SECOND"]]],
  ['SELECT id FROM t WHERE id <> 1 AND 6 / (id - 1) = 3', [[3]]],
  ['SELECT id = 1 OR 6 div (id - 1) = 3 FROM t ORDER BY id LIMIT 2', [[true], [false]]],
  ['SELECT count_if(rand() < 0.5 AND id + 1 > 0) BETWEEN 1200 AND 1800 FROM range(3000)', [[true]]],
  ['SELECT id FROM t ORDER BY struct(k, n)', [[4], [2], [1], [3]]],
  ['SELECT DISTINCT array(k) a FROM t ORDER BY a DESC', [[['b']], [['a']], [[null]]]],
  ['SELECT min(array(k)), max(struct(k)), min_by(id, array(n)) FROM t', [[[null], { k: 'b' }, 2]]],
  ['SELECT grouping(k), grouping_id(k) FROM t GROUP BY ROLLUP(k) ORDER BY 1 DESC LIMIT 1', [[1, '1']]],
  ['SELECT count(*) FROM t WHERE false GROUP BY ROLLUP(k)', []],
  [
    'SELECT round(corr(id, n), 6), round(regr_slope(id, n), 6), regr_slope(id, 1), regr_avgx(id, n) FROM t',
    [[-0.484927, -0.678796, null, '1.283333']],
  ],
  ['SELECT corr(id, id), stddev(id), var_pop(id) FROM t WHERE id = 1', [[null, null, 0]]],
  ['SELECT count(DISTINCT r) FROM (SELECT rand() r FROM range(3000))', [['3000']]],
  [
    `SELECT count(*), sum(col1) FROM VALUES ${Array.from({ length: 150 }, (_, n) => `(${n})`).join()}`,
    [['150', '11175']],
  ],
  [Array.from({ length: 300 }, () => 'SELECT 1').join(' UNION ALL ') + ' LIMIT 1', [[1]]],
])('%#: gives the rows that Spark does', async (text, rows) => {
  expect(await rowsOf(text, tables), text).toEqual(rows)
})

it.each([
  ['SELECT nme FROM t', 'COLUMN_NOT_FOUND', /nme/],
  ['SELECT id FROM t, u', 'TYPE_MISMATCH', /more than one column/],
  ['SELECT id, count(*) FROM t GROUP BY k', 'TYPE_MISMATCH', /id must be in GROUP BY/],
  ['SELECT 1 FROM t WHERE count(*) > 1', 'TYPE_MISMATCH', /WHERE cannot contain aggregate/],
  ['SELECT (SELECT id FROM t)', 'EVALUATION_FAILED', /More than one row/],
  ['SELECT sum(9223372036854775807) FROM t', 'EVALUATION_FAILED', /out of range/],
  ['SELECT sum(60000000000000000000000000000000000000) FROM t WHERE id < 3', 'EVALUATION_FAILED', /overflow|range/i],
  ['SELECT 1 / (id - 1) FROM t', 'EVALUATION_FAILED', /Division by zero/],
  ['SELECT 1; SELECT 2', 'SYNTAX_ERROR', /position 11/],
  ['SELECT 1 UNION SELECT 1, 2', 'TYPE_MISMATCH', /1 and 2 columns/],
  ['SELECT countt(*) FROM t', 'UNKNOWN_FUNCTION', /Did you mean 'count'/],
  ['SELECT rand() AS r, r + 1', 'UNSUPPORTED_FEATURE', /random column r/],
  ['SELECT explode(array(1)), explode(array(2))', 'UNSUPPORTED_FEATURE', /More than one generator/],
  ['SELECT corr(id, 1) FROM t', 'EVALUATION_FAILED', /Division by zero/],
  ['SELECT ?', 'INVALID_ARGUMENT', /parameter 1/],
  ['SELECT DISTINCT parse_json(k) FROM t', 'TYPE_MISMATCH', /variant/],
  [`SELECT * FROM ${'(SELECT * FROM '.repeat(5000)}t${')'.repeat(5000)}`, 'LIMIT_EXCEEDED', /nest/],
])('%#: refuses by name', async (text, code, message) => {
  await expect(rowsOf(text, tables)).rejects.toMatchObject(failure(code, message))
})

it('names and types columns as Spark does', async () => {
  const text =
    'SELECT t.ID, count(*), sum(t.n), avg(n), sum(id), struct(id), row_number() OVER (ORDER BY id) r FROM t GROUP BY id'
  const { schema } = await engine.describe(text, { resolve })
  expect(schema.fields.map(({ name }) => name)).toEqual([
    'ID',
    'count(1)',
    'sum(n)',
    'avg(n)',
    'sum(id)',
    'struct(id)',
    'r',
  ])
  expect(schema.fields.slice(1, 5).map(({ type }) => formatType(type))).toEqual([
    'long',
    'decimal(13,2)',
    'decimal(7,6)',
    'long',
  ])
})

it('binds parameters as values', async () => {
  const text = "'); DROP TABLE t; --\0\\"
  const params = {
    text,
    ids: [1, 3],
    n: Decimal.from('1.5'),
    day: PlainDate.from('2024-02-29'),
    m: new Map([['a', [1n]]]),
  }
  const query = 'SELECT id, :text, :day, :m FROM t WHERE id IN (:ids) AND n = :n'
  expect(await rowsOf(query, tables, { params })).toEqual([[1, text, '2024-02-29', { a: ['1'] }]])
  const positional = [Timestamp.from('9999-12-31T23:59:59.999999Z'), 1]
  expect(await rowsOf('SELECT ? FROM t LIMIT ?', tables, { positional })).toEqual([['9999-12-31T23:59:59.999999Z']])
  expect(await rowsOf('SELECT $2, current_user', tables, { positional, constants: { current_user: 'ann' } })).toEqual([
    [1, 'ann'],
  ])
})

it('describes markers by where they stand', async () => {
  const { parameters } = await engine.describe('SELECT $4, $1::date FROM t WHERE n > $2 AND k IN (:k) LIMIT $3', {
    resolve,
  })
  const types = Object.fromEntries(parameters.map(({ name, type }) => [name, type && formatType(type)]))
  expect(types).toEqual({ 1: 'date', 2: 'decimal(3,2)', 3: 'long', 4: undefined, k: 'string' })
})
