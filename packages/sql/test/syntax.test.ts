import { isComplete, onOneLine, parseScript, textOf } from '@siltlake/sql/internal'
import { thrownBy } from '@siltlake/testkit'
import { expect, test } from 'vitest'

const MANUAL = [
  'CREATE TABLE IF NOT EXISTS main.default.people (id INT NOT NULL, born TIMESTAMP COMMENT "when") USING DELTA',
  'CREATE AND REPLACE TABLE t USING delta PARTITIONED BY (p) AS SELECT * FROM s',
  "REPLACE TABLE delta.`/tmp/t` (a INT, d DATE GENERATED ALWAYS AS (CAST(a AS DATE))) COMMENT 'c'",
  'CREATE TABLE t (id INT, CONSTRAINT pk PRIMARY KEY (id) RELY, CONSTRAINT c CHECK (id > 0)) CLUSTER BY (id)',
  "CREATE OR REPLACE TABLE c DEEP CLONE t TIMESTAMP AS OF '2024-01-01' TBLPROPERTIES (a.b = 1) LOCATION '/c'",
  'CREATE TABLE c SHALLOW CLONE t@v3',
  "CREATE OR REPLACE TEMPORARY VIEW v (a COMMENT 'x', b) AS (SELECT 1, 2)",
  "CREATE DATABASE IF NOT EXISTS d COMMENT 'c' WITH DBPROPERTIES (ID = 001, Name = 'x')",
  "ALTER TABLE t ADD COLUMNS (s.a INT COMMENT 'c' FIRST, b ARRAY<ARRAY<INT>> AFTER a)",
  "ALTER TABLE t CHANGE COLUMN a a BIGINT COMMENT 'c' FIRST",
  "ALTER TABLE t ALTER COLUMN a SET NOT NULL, b COMMENT 'c'",
  "ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS ('a', b.c)",
  'ALTER TABLE t DROP FEATURE variantShredding-preview TRUNCATE HISTORY',
  'ALTER TABLE t CLUSTER BY NONE',
  'INSERT OVERWRITE TABLE t PARTITION (p = 1, q) (a, q) SELECT 1, 2',
  'INSERT INTO t BY NAME (SELECT 1 AS a)',
  "INSERT INTO TABLE t REPLACE WHERE d >= '2017-01-01' AND d <= '2017-01-31' SELECT * FROM s",
  'WITH q AS (SELECT 1 AS a) INSERT INTO t TABLE q',
  'DELETE FROM t AS x WHERE NOT EXISTS (SELECT 1 FROM s WHERE s.id = x.id) OR a NOT IN (SELECT a FROM s)',
  'UPDATE t SET a.b = 1',
  `MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT * FROM s) s ON t.k = s.k WHEN MATCHED AND s.gone THEN DELETE
   WHEN MATCHED THEN UPDATE SET * EXCEPT (a) WHEN NOT MATCHED BY TARGET THEN INSERT (k) VALUES (s.k)
   WHEN NOT MATCHED BY SOURCE THEN UPDATE SET t.a = DEFAULT`,
  "OPTIMISE '/data/t' WHERE d >= current_timestamp() - INTERVAL 1 day ZORDER BY a, s.b",
  'REORG TABLE t WHERE p = 1 APPLY (SHRED VARIANT)',
  'REORG TABLE t APPLY (UPGRADE UNIFORM (ICEBERG_COMPAT_VERSION = 2))',
  "VACUUM '/data/t' LITE RETAIN 100.5 HOURS DRY RUN",
  "RESTORE TABLE t TO TIMESTAMP AS OF current_timestamp() - INTERVAL '1' HOUR",
  'CONVERT TO DELTA parquet.`/data` NO STATISTICS PARTITIONED BY (d DATE)',
  "DESCRIBE HISTORY '/data/t' LIMIT 1",
  "SHOW TABLES FROM d LIKE 'a*|b'",
  'EXPLAIN FORMATTED DELETE FROM t',
]

test.each(MANUAL)('reads %s', (text) => {
  expect(parseScript(`;${text};; -- done`).map(({ source }) => textOf(source))).toEqual([text])
})

test('every cut of a statement is read or refused with an error of ours', () => {
  let refused = 0
  for (const text of MANUAL) {
    for (let end = 1; end < text.length; end++) {
      try {
        parseScript(text.slice(0, end))
      } catch (error: any) {
        expect(error.code, text.slice(0, end)).toMatch(/^(SYNTAX_ERROR|UNSUPPORTED_FEATURE)$/)
        refused++
      }
    }
  }
  expect(refused).toBeGreaterThan(1000)
})

test.each([
  ['SHOW TABLES;\n  CREATE TABLE t (a INTT)', 2, 21, /Did you mean/],
  ['SELEC 1', 1, 1, /Did you mean.*SELECT/],
  ['INSERT INTO t VALUES (1, 2),\n(3)', 2, 1, /1 of the 2/],
  ["CREATE TABLE t (a INT) COMMENT 'a' COMMENT 'b'", 1, 36, /twice/],
  ['DELETE FROM t WHERE', 1, 20, /an expression/],
  ['DELETE FROM t WHER', 1, 15, /the end/],
  ['DELETE FROM t WHER a = 1', 1, 20, /the end/],
  ['UPDATE t SET a = ? WHERE b = $1', 1, 30, /not both/],
  ["SELECT 'é😀', (1;", 1, 16, /'\)'/],
])('%s is refused at its place', (text, line, position, message) => {
  expect(thrownBy(() => parseScript(text))).toMatchObject({
    code: 'SYNTAX_ERROR',
    line,
    position,
    message: expect.stringMatching(message),
  })
})

test.each([
  `SELECT ${'('.repeat(100_000)}1`,
  `DELETE FROM t WHERE ${'('.repeat(100_000)}`,
  `${'EXPLAIN '.repeat(100_000)}SELECT 1`,
  `CREATE TABLE t (a ${'ARRAY<'.repeat(100_000)})`,
  `SELECT $${'9'.repeat(12)}`,
  ' '.repeat(2 ** 24 + 1),
])('text past a limit is refused (%#)', (text) => {
  expect(thrownBy(() => parseScript(text)).code).toBe('LIMIT_EXCEEDED')
})

test('words that are optional keywords can be names', () => {
  const names = ['DESCRIBE history', 'DESCRIBE HISTORY detail', 'USE schema', 'INSERT INTO `table` VALUES (1)']
  expect(names.map((text) => (parseScript(text)[0].statement as any).name)).toEqual([
    ['history'],
    ['detail'],
    ['schema'],
    ['table'],
  ])
})

test('a shell can tell where a statement ends', () => {
  const texts = [
    'SELECT 1;',
    'SELECT 1; -- x',
    '-- x',
    "SELECT ';",
    'SELECT 1 -- ;',
    'SELECT 1; /* ;',
    'SELECT 1; SELECT',
  ]
  expect(texts.map(isComplete)).toEqual([true, true, true, false, false, false, false])
  expect(onOneLine("SELECT 'a  b', -- c\n  v:x\nFROM t;\n")).toBe("SELECT 'a  b', v:x FROM t;")
})
