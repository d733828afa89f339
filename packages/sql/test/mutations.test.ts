import { ROUNDS, faultsIn, mutateSql, tempFolder } from '@siltlake/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import { lake } from './lake.ts'

vi.setConfig({ testTimeout: 120_000 * ROUNDS })

const lines = (text: string) => text.trim().split('\n')

const SET_UP = `
  CREATE OR REPLACE TABLE t (id INT, k STRING, n DECIMAL(5, 2), a ARRAY<INT>, s STRUCT<x: INT>, v VARIANT) PARTITIONED BY (k);
  CREATE OR REPLACE TABLE u (id INT, word STRING);
  INSERT INTO t VALUES (1, 'a', 1.5, array(1, 2), named_struct('x', 1), parse_json('{"p":1}')), (2, NULL, NULL, NULL, NULL, NULL);
  INSERT INTO u VALUES (1, 'one'), (NULL, 'none')`

const STATEMENTS = lines(`
CREATE OR REPLACE TABLE w (id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 1 INCREMENT BY 2), d DATE NOT NULL COMMENT 'day', y INT GENERATED ALWAYS AS (year(d)), CONSTRAINT c CHECK (y > 0)) CLUSTER BY (d)
CREATE OR REPLACE TABLE w USING DELTA TBLPROPERTIES ('delta.checkpointInterval' = 5, 'owner' = 'me') AS VALUES (1, 'a')
CREATE OR REPLACE TABLE w DEEP CLONE u VERSION AS OF 1
CREATE OR REPLACE TEMPORARY VIEW seen (id) COMMENT 'ids' AS SELECT id FROM t
CREATE SCHEMA IF NOT EXISTS other COMMENT 'x' WITH DBPROPERTIES ('a' = 'b')
DROP TABLE IF EXISTS default.w
COMMENT ON COLUMN t.s.x IS 'text'
ALTER TABLE u SET TBLPROPERTIES ('delta.logRetentionDuration' = 'interval 40 days', 'delta.targetFileSize' = '1mb')
ALTER TABLE t ADD COLUMNS (s.y MAP<STRING, INT> COMMENT 'more' AFTER x)
ALTER TABLE u ALTER COLUMN word COMMENT 'w', id DROP NOT NULL
ALTER TABLE u ADD CONSTRAINT short CHECK (length(word) < 10)
ALTER TABLE u DROP FEATURE deletionVectors TRUNCATE HISTORY
INSERT INTO t PARTITION (k = 'b') (id, n) VALUES (3, 2.5), (4, DEFAULT)
INSERT INTO u REPLACE WHERE id = 1 VALUES (1, 'uno')
UPDATE t AS o SET n = o.n + 1, s.x = a[0] WHERE id IN (SELECT id FROM u)
DELETE FROM u WHERE word LIKE 'x%' OR id BETWEEN 5 AND 7
TRUNCATE TABLE t PARTITION (k = 'b')
MERGE INTO u USING (VALUES (1, 'x')) AS s(id, word) ON u.id = s.id WHEN MATCHED AND s.id > 0 THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id) WHEN NOT MATCHED BY SOURCE AND id > 9 THEN DELETE
OPTIMIZE t WHERE k = 'a' ZORDER BY (id, n)
REORG TABLE t APPLY (PURGE)
VACUUM t RETAIN 200 HOURS DRY RUN
RESTORE TABLE u TO TIMESTAMP AS OF '2020-01-01'
COPY INTO u FROM 'landing' FILEFORMAT = CSV PATTERN = '*.csv' FORMAT_OPTIONS ('header' = 'true')
DESCRIBE HISTORY t LIMIT 2; DESCRIBE EXTENDED t id; SHOW CREATE TABLE t
SHOW TABLES IN default LIKE 't*|u'; SHOW TBLPROPERTIES t ('owner'); SHOW PARTITIONS t
SET spark.sql.sources.partitionOverwriteMode = dynamic; RESET; USE default
EXPLAIN DELETE FROM t WHERE id = 1`)

const QUERIES = lines(`
SELECT k, sum(n), count(DISTINCT id) FILTER (WHERE id > 0) c FROM t GROUP BY k WITH ROLLUP HAVING c > 0 ORDER BY 1 DESC NULLS LAST LIMIT 2 OFFSET 1
SELECT last(n, true) OVER w, lag(id, 1) OVER (ORDER BY k) FROM t WINDOW w AS (PARTITION BY k ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)
SELECT * EXCEPT (v) FROM t FULL JOIN u USING (id) QUALIFY row_number() OVER (ORDER BY id) = 1
SELECT (SELECT max(word) FROM u WHERE u.id = t.id) FROM t WHERE EXISTS (FROM u WHERE u.id >= t.id) AND id NOT IN (SELECT 3)
WITH c (x) AS (SELECT id FROM t INTERSECT SELECT id FROM u) SELECT x FROM c UNION ALL SELECT 0.5 ORDER BY x
SELECT e, s.*, v:p::int, transform(a, i -> i + id) FROM t LATERAL VIEW OUTER explode(a) l AS e
SELECT CASE WHEN k RLIKE 'a+' THEN CAST(n AS INT) ELSE 7 DIV 2 END, DATE '2024-01-31' + INTERVAL 1 MONTH FROM t LEFT ANTI JOIN u ON t.id = u.id
SELECT listagg(k, '-') WITHIN GROUP (ORDER BY id), percentile(id, 0.5), collect_set(s), max_by(k, id) FROM t GROUP BY GROUPING SETS ((id), ())
SELECT DISTINCT \`id\`, x FROM u VERSION AS OF 1, LATERAL (SELECT id * 2 AS x), VALUES (1, 'a') AS z(p, q) ORDER BY ALL
SELECT version FROM (DESCRIBE HISTORY t) WHERE version = 0`)

test.each([
  ['statements', 150, STATEMENTS],
  ['queries', 150, QUERIES],
])('mutated %s are run or refused, and the session goes on', async (_, count, texts) => {
  // A mutation can turn a string into a relative path.
  const home = process.cwd()
  process.chdir(tempFolder())
  onTestFinished(() => process.chdir(home))
  let [{ session, sql }, uses] = [await lake(SET_UP), 0]
  async function use(text: string) {
    if (++uses % 200 === 0) ({ session, sql } = await lake(SET_UP))
    // A mutation can also ask for a join of thousands of tables.
    for await (const result of session.script(text, { signal: AbortSignal.timeout(3000) })) await result.toArray()
  }
  expect(await faultsIn(count, (random) => mutateSql(texts, random), use)).toEqual([])
  expect(await sql('SELECT 1 + 1')).toEqual([[2]])
})
