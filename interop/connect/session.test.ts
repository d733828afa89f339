import { type SqlSession, sqlSession } from '@siltlake/sql'
import { collect, tempFolder } from '@siltlake/testkit'
import { deltaTable, scan } from 'siltlake'
import { expect, inject, onTestFinished, test } from 'vitest'
import { expectUnordered } from '../harness/expect.ts'

const SCRIPT = `
  SET spark.databricks.delta.properties.defaults.deletedFileRetentionDuration = interval 2 weeks;
  CREATE SCHEMA shop;
  USE shop;
  CREATE AND REPLACE TABLE orders (
    id INT NOT NULL, note STRING COMMENT 'it''s \${env:HOME}', at TIMESTAMP, price DECIMAL(9, 2), s STRUCT<a: ARRAY<INT>>,
    CONSTRAINT positive CHECK (id > 0)
  );
  INSERT INTO orders VALUES
    (1, :note, TIMESTAMP '2024-03-01 00:00:00.000001', 1.5, named_struct('a', array(1, NULL))),
    (2, NULL, NULL, 2.25, NULL);
  CREATE VIEW later (n) AS SELECT id + 1 FROM orders;
  MERGE INTO orders USING later ON orders.id = later.n
    WHEN MATCHED AND id IN (:ids) THEN UPDATE SET price = price * :factor
    WHEN NOT MATCHED THEN INSERT (id, note) VALUES (n, :note);
  OPTIMISE orders`

const params = { note: "'; \\ ${x}", ids: [2, 9], factor: 2 }

async function open(workspace: string, engine?: string): Promise<SqlSession> {
  const session = await sqlSession({ workspace, engine })
  onTestFinished(() => session.close())
  return session
}

const rowsOf = async (session: SqlSession, text: string) => (await session.execute(text, { params })).toArray()

/** The table as a new session of Siltlake's own engine finds it in the catalog. */
async function stored(workspace: string) {
  const [{ location }] = await rowsOf(await open(workspace), 'DESCRIBE DETAIL shop.orders')
  const snapshot = await deltaTable(location as string).snapshot()
  return { rows: await scan(snapshot).toArray(), schema: snapshot.schema, properties: snapshot.properties }
}

test('one script gives the same table on both engines', async () => {
  const [here, there] = [tempFolder(), tempFolder()]
  const remote = await open(there, inject('engine'))
  const results = await collect(remote.script(SCRIPT, { params }))
  expect(results.slice(3, 7).map(({ version }) => version)).toEqual([0, 1, undefined, 2])
  expect(results[6].affectedRows).toBe(2)
  const actual = await stored(there)
  expect(actual.rows).toHaveLength(3)
  expectUnordered(await rowsOf(remote, 'SELECT orders.* FROM orders WHERE :factor = 2'), actual.rows)

  await collect((await open(here)).script(SCRIPT, { params }))
  const expected = await stored(here)
  expectUnordered(actual.rows, expected.rows)
  expect([actual.schema, actual.properties]).toEqual([expected.schema, expected.properties])
})

test('Spark takes every rewritten statement', async () => {
  const workspace = tempFolder()
  const remote = await open(workspace, inject('engine'))
  const statements = [
    "CREATE TABLE t COMMENT 'c' PARTITIONED BY (p) AS SELECT * FROM VALUES (1, 'a'), (:factor, 'b') AS v(id, p)",
    "CREATE TABLE IDENTIFIER('twin') LIKE t",
    'CREATE TABLE c SHALLOW CLONE t@v0',
    "WITH w AS (TABLE t) INSERT OVERWRITE c PARTITION (p = 'a') (id) SELECT id + 10 FROM w",
    'UPDATE t SET t.id = :factor + 1 WHERE id IN (:ids)',
    'DELETE FROM t x WHERE x.id = :factor - 1',
    "MERGE INTO twin USING VALUES (7, 'z') AS s(id, p) ON twin.id = s.id WHEN NOT MATCHED THEN INSERT *",
    'RESTORE t TO VERSION AS OF 1',
    "COMMENT ON COLUMN t.id IS 'key'",
    "COMMENT ON TABLE t IS 'all'",
    'ALTER TABLE t ADD COLUMN extra INT',
    'EXPLAIN FORMATTED SELECT * FROM t WHERE id = :factor',
    'DESCRIBE HISTORY t LIMIT 1',
    'DESCRIBE DETAIL t',
  ]
  await collect(remote.script(statements.join(';\n'), { params }))
  const query =
    'SELECT id FROM t UNION ALL SELECT id FROM t VERSION AS OF :factor UNION ALL SELECT id FROM c UNION ALL SELECT id FROM twin'
  expectUnordered(
    await rowsOf(remote, query),
    [1, 3, 3, 11, 12, 2, 7].map((id) => ({ id })),
  )

  // A fault of Delta's own, which a Spark that is one process hides.
  const reorg = "REORG t WHERE p = 'b' APPLY (PURGE)"
  await expect(rowsOf(remote, reorg)).rejects.toThrow(/cannot purge files with REORG.*without an engine/)
  const local = await open(workspace)
  await rowsOf(local, reorg)
  expect(await rowsOf(local, 'SELECT id FROM t ORDER BY id')).toEqual([{ id: 1 }, { id: 3 }])
})
