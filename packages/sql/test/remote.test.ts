// What a session sends to its engine. interop/connect shows that real Spark takes it.
import { sqlSession } from '@siltlake/sql'
import { collect, tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { tableFromArrays } from 'apache-arrow'
import { expect, onTestFinished, test } from 'vitest'
import { type Behaviour, fakeSpark, ids, sparkError } from '../../spark/test/server.ts'

/** A session on the fake engine, whose catalog has the tables t and db.u. In `sent`, a table's path is its last step in <>. */
async function open(answer: Behaviour['answer'] = () => ({ rows: ids(1) })) {
  const [workspace, data, server] = [tempFolder(), tempFolder(), await fakeSpark({ answer })]
  const session = await sqlSession({ workspace, engine: server.url })
  onTestFinished(() => session.close())
  const run = (script: string) => collect(session.script(script))
  for (const name of ['t', 'u']) await write(`${data}/${name}`, [{ id: 1 }])
  await run(`CREATE SCHEMA db; CREATE TABLE t LOCATION '${data}/t'; CREATE TABLE db.u LOCATION '${data}/u'`)
  async function sent(text: string, params?: any) {
    await (await session.execute(text, { params })).close()
    const last = server.texts().at(-1)!
    return last
      .replace(/delta\.`file:\/[^`]*\/([^`/]*)`/g, '<$1>')
      .replaceAll('`', '')
      .replace(/\s+/g, ' ')
      .replace(/(?<=\() | (?=[,)])/g, '')
      .trim()
  }
  return { session, server, data, run, sent }
}

test('tables become paths wherever a query names them, and nothing else changes', async () => {
  const { sent } = await open()
  const cases = {
    'SELECT t.id FROM T, main.db.u x JOIN (t a CROSS JOIN db.u) ON offset = 1, t b':
      'SELECT t.id FROM <t> AS T, <u> x JOIN (<t> a CROSS JOIN <u> AS u) ON offset = 1, <t> b',
    "SELECT extract(DAY FROM t), a IS DISTINCT FROM t, 'FROM t', (SELECT 1 FROM t) FROM range(1) ORDER BY a, t":
      "SELECT extract(DAY FROM t), a IS DISTINCT FROM t, 'FROM t', (SELECT 1 FROM <t> AS t) FROM range(1) ORDER BY a, t",
    'WITH t AS (SELECT * FROM t), v(a) AS (TABLE t) FROM v, t SELECT a, b':
      'WITH t AS (SELECT * FROM <t> AS t), v(a) AS (TABLE t) FROM v, t SELECT a, b',
    'SELECT * FROM (WITH t AS (SELECT 1) SELECT * FROM t), t UNION ALL TABLE db.u':
      'SELECT * FROM (WITH t AS (SELECT 1) SELECT * FROM t), <t> AS t UNION ALL SELECT * FROM <u> AS u',
    'SELECT * FROM VALUES (1), (null) AS v(a), t LATERAL VIEW posexplode(x) e AS p, t':
      'SELECT * FROM VALUES (1), (null) AS v(a), <t> AS t LATERAL VIEW posexplode(x) e AS p, t',
    "SELECT * FROM t@v3, db.u TIMESTAMP AS OF '2024' TABLESAMPLE (1 ROWS), table_changes('db.u', 1)":
      "SELECT * FROM <t> VERSION AS OF 3 AS t, <u> TIMESTAMP AS OF '2024' TABLESAMPLE (1 ROWS) AS u, table_changes('<u>', 1)",
  }
  for (const [text, expected] of Object.entries(cases)) expect(await sent(text)).toBe(expected)
})

test('a view becomes its query, with the schema that it was made in', async () => {
  const { sent, run } = await open()
  await run('USE db; CREATE VIEW v (n) AS SELECT id FROM u; USE default; CREATE TEMP VIEW u AS SELECT * FROM db.v')
  expect(await sent('WITH v AS (SELECT 1) SELECT * FROM u')).toBe(
    'WITH v AS (SELECT 1) SELECT * FROM (SELECT * FROM (SELECT * FROM (SELECT id FROM <u> AS u) AS v(n)) AS v) AS u',
  )
  await expect(run('CREATE OR REPLACE VIEW db.v AS SELECT * FROM db.v')).rejects.toThrow('would read itself')
  await expect(run('DELETE FROM db.v')).rejects.toThrow('is a view')
})

test("statements take Spark's spelling", async () => {
  const { sent, data } = await open()
  const cases = {
    'optimise t where id > 1 zorder by a.b, c': 'OPTIMIZE <t> WHERE id > 1 ZORDER BY (a.b, c)',
    "CREATE AND REPLACE TABLE t (a VARCHAR(3) NOT NULL, CONSTRAINT c CHECK (a > 'b')) PARTITIONED BY (p INT)":
      "CREATE OR REPLACE TABLE <t> (a varchar(3) NOT NULL, p INT) USING DELTA PARTITIONED BY (p) TBLPROPERTIES ('delta.constraints.c' = 'a > \\'b\\'')",
    'WITH c AS (TABLE t) INSERT OVERWRITE db.u PARTITION (p = 1) (id) SELECT * FROM c':
      'WITH c AS (SELECT * FROM <t> AS t) INSERT OVERWRITE <u> PARTITION (p = 1) (id) SELECT * FROM c',
    'MERGE INTO t USING db.u ON t.id = u.id WHEN NOT MATCHED BY SOURCE THEN DELETE':
      'MERGE INTO <t> AS t USING (SELECT * FROM <u>) AS u ON t.id = u.id WHEN NOT MATCHED BY SOURCE THEN DELETE',
    'ALTER TABLE db.u ADD COLUMN t INT': 'ALTER TABLE <u> ADD COLUMN t INT',
    "COMMENT ON COLUMN t.id IS 'a\\\\'' b'": "ALTER TABLE <t> ALTER COLUMN id COMMENT 'a\\\\\\' b'",
    [`VACUUM '${data}/other' DRY RUN RETAIN 200 HOURS`]: 'VACUUM <other> RETAIN 200 HOURS DRY RUN',
  }
  for (const [text, expected] of Object.entries(cases)) expect(await sent(text)).toBe(expected)
})

test('parameters stay values', async () => {
  const { sent, server } = await open()
  expect(await sent('UPDATE t SET a = $2 WHERE id IN ($1)', [[1, 2], "'; --"])).toBe(
    'UPDATE <t> AS t SET a = :__2 WHERE id IN (:__1__0, :__1__1)',
  )
  expect(server.statements.at(-1).named).toEqual(
    expect.arrayContaining([
      { key: '__2', value: { literal: { string: "'; --" } } },
      { key: '__1__1', value: { literal: { integer: 2 } } },
    ]),
  )
})

test('what Spark lacks, and names that the catalog lacks, are refused before anything is sent', async () => {
  const { run, server } = await open()
  const cases = {
    'CREATE TABLE c CLONE t': 'DEEP CLONE',
    'CREATE TABLE c (a INT) USING ICEBERG': 'USING ICEBERG',
    'CREATE TABLE c (a INT PRIMARY KEY)': 'primary',
    'REORG t APPLY (SHRED VARIANT)': 'SHRED VARIANT',
    'INSERT INTO t REPLACE USING (id) VALUES (1)': 'REPLACE USING',
    'EXPLAIN VACUUM t': 'EXPLAIN VACUUM',
    "SELECT * FROM IDENTIFIER(lower('T'))": 'IDENTIFIER',
    'DELETE FROM u': 'no table or view default.u',
    'SELECT * FROM delta.`memory://a/t`': 'cannot reach',
  }
  for (const [text, words] of Object.entries(cases)) await expect(run(text), text).rejects.toThrow(words)
  expect(server.texts()).toEqual([])
})

test('settings follow the session', async () => {
  const { run, server } = await open()
  const [partitions, mode] = ['spark.sql.shuffle.partitions', 'spark.sql.sources.partitionOverwriteMode']
  const seen = () =>
    [partitions, mode, 'silt.threads', 'spark.sql.session.timeZone'].map((key) => server.settings.get(key))
  const results = await run(
    `SET ${partitions} = 7; SET ${mode} = dynamic; SET silt.threads = 1; SET spark.sql.extensions = x; SELECT 1`,
  )
  expect(seen()).toEqual(['7', 'dynamic', undefined, 'UTC'])
  expect(results.at(-1)!.warnings).toMatchObject([{ message: expect.stringContaining('spark.sql.extensions') }])
  await run('RESET; SELECT 1')
  expect(seen()).toEqual([undefined, 'static', undefined, 'UTC'])
})

test('each of several changes at once gives its own version and count', async () => {
  const { session } = await open((sql) => {
    const n = Number(sql.at(-1))
    return { version: n || undefined, rows: tableFromArrays({ num_affected_rows: BigInt64Array.of(BigInt(n)) }) }
  })
  const results = await Promise.all([1, 0, 2].map((n) => session.execute(`DELETE FROM t WHERE id = ${n}`)))
  expect(results.map(({ version, affectedRows }) => [version, affectedRows])).toEqual([
    [1, 1],
    [undefined, 0],
    [2, 2],
  ])
})

test('a table gets no name if Spark fails, or made it on a disk of its own', async () => {
  const { session } = await open((sql) => {
    if (sql.includes('fails')) throw sparkError('DIVIDE_BY_ZERO', 'Division by zero; line 1 pos 90')
    return { version: 0 }
  })
  await expect(session.execute('CREATE TABLE fails AS SELECT 1 / 0')).rejects.toMatchObject({
    condition: 'DIVIDE_BY_ZERO',
    message: 'Division by zero',
  })
  await expect(session.execute('CREATE TABLE unseen (a INT)')).rejects.toThrow('cannot be seen from here')
  expect(await (await session.execute('SHOW TABLES')).toArray()).toMatchObject([{ tableName: 't' }])
})
