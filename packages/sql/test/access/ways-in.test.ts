import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { failure } from '../lake.ts'
import { DENIED, filesIn, guardedLake } from './guarded-lake.ts'

const lines = (text: string) => text.trim().split('\n')

/** Eve owns her schema, and may use that of `hidden`. `$AT` is its folder, and `$FILE` its Parquet file. */
const SET_UP = `
  CREATE TABLE hidden (id INT, word STRING) TBLPROPERTIES (delta.enableChangeDataFeed = true);
  INSERT INTO hidden VALUES (1, 'classified'), (2, '22');
  CREATE VIEW unshared AS SELECT * FROM hidden;
  CREATE SCHEMA mine; CREATE TABLE mine.t (id INT, word STRING); INSERT INTO mine.t VALUES (1, 'one');
  CREATE VIEW mine.old AS SELECT * FROM hidden; ALTER VIEW mine.old OWNER TO eve;
  ALTER SCHEMA mine OWNER TO eve; GRANT USAGE ON SCHEMA default TO eve`

const RELATIONS = lines(`
hidden
main.default.HIDDEN
IDENTIFIER('hid' || 'den')
hidden VERSION AS OF 1
hidden@v1
hidden TIMESTAMP AS OF '2020-01-01'
table_changes('hidden', 0)
IDENTIFIER(lower('HIDDEN'))
table_changes_by_path('$AT', 0)
delta.\`$AT@v1\`
(SELECT * FROM hidden PIVOT (count(*) FOR id IN (1)))
unshared
mine.old
(DESCRIBE HISTORY hidden)
(DESCRIBE DETAIL hidden)
delta.\`$AT\`
delta.\`file://$AT\`
delta.\`$AT\` VERSION AS OF 1
table_changes('delta.\`$AT\`', 0)
parquet.\`$FILE\`
json.\`$AT/_delta_log\`
csv.\`$DIR/lake/_access/audit\``)

const USES = lines(`
SELECT * FROM $R
SELECT * FROM mine.t LEFT JOIN $R AS h ON true
SELECT * FROM mine.t, LATERAL (SELECT * FROM $R) AS h
SELECT (SELECT count(*) FROM $R)
SELECT * FROM mine.t WHERE EXISTS (SELECT 1 FROM $R)
WITH c AS (SELECT * FROM $R) SELECT 1 UNION ALL SELECT count(*) FROM c
EXPLAIN SELECT * FROM $R
DESCRIBE QUERY SELECT * FROM $R
CACHE SELECT * FROM $R
CREATE TABLE mine.n AS SELECT * FROM $R
INSERT INTO mine.t SELECT count(*), 'x' FROM $R
INSERT INTO mine.t VALUES ((SELECT count(*) FROM $R), 'x')
UPDATE mine.t SET id = (SELECT count(*) FROM $R)
DELETE FROM mine.t WHERE id IN (SELECT count(*) FROM $R)
WITH c AS (SELECT * FROM $R) DELETE FROM mine.t WHERE EXISTS (SELECT 1 FROM c)
MERGE INTO mine.t USING (SELECT * FROM $R) AS h ON true WHEN MATCHED THEN DELETE
MERGE INTO mine.t USING (VALUES (1)) AS h(a) ON true WHEN MATCHED AND EXISTS (SELECT 1 FROM $R) THEN DELETE`)

const OTHERS = lines(`
CREATE VIEW mine.n AS SELECT * FROM hidden
CREATE VIEW mine.n AS SELECT * FROM delta.\`$AT\`
CREATE TEMPORARY VIEW n AS SELECT * FROM unshared
ALTER VIEW mine.old AS SELECT * FROM parquet.\`$FILE\`
ALTER VIEW mine.old OWNER TO admin
ALTER VIEW mine.old OWNER TO admins
MERGE INTO mine.t USING hidden ON true WHEN MATCHED THEN DELETE
MERGE INTO mine.t USING delta.\`$AT\` AS h ON true WHEN MATCHED THEN DELETE
CREATE TABLE mine.n SHALLOW CLONE hidden
CREATE TABLE mine.n DEEP CLONE hidden VERSION AS OF 1
CREATE TABLE mine.n CLONE delta.\`$AT\`
CREATE TABLE delta.\`$DIR/new\` CLONE mine.t
CREATE TABLE mine.n LIKE hidden
CREATE TABLE mine.n LOCATION '$AT'
CREATE TABLE mine.n USING DELTA OPTIONS (path '$AT')
CREATE TABLE mine.n LOCATION '$DIR/new' AS VALUES (1)
CREATE OR REPLACE TABLE mine.t (a INT) LOCATION '$AT'
ALTER TABLE hidden RENAME TO mine.n
ALTER TABLE hidden OWNER TO eve
DESCRIBE HISTORY '$AT'
DESCRIBE DETAIL '$AT'
DESCRIBE delta.\`$AT\`
SHOW TBLPROPERTIES delta.\`$AT\`
VACUUM '$AT' DRY RUN
RESTORE '$AT' VERSION AS OF 0
INSERT INTO delta.\`$AT\` VALUES (3, 'x')
CONVERT TO DELTA parquet.\`$AT\`
COPY INTO mine.t FROM '$AT' FILEFORMAT = PARQUET
COPY INTO mine.t FROM (SELECT id, word FROM '$AT') FILEFORMAT = PARQUET
CREATE TABLE mine.n (a INT) TBLPROPERTIES ('write.metadata.path' = '$AT')
CREATE TABLE mine.n CLONE mine.t TBLPROPERTIES ('write.data.path' = '$AT')
ALTER TABLE mine.t SET TBLPROPERTIES ('Location' = '$AT')
ALTER TABLE mine.t SET TBLPROPERTIES ('delta.redirectReaderWriter-preview' = '$AT')
SET silt.cache.directory = $AT
SET SILT.Cache.Directory = $AT
SET spark.databricks.delta.properties.defaults.deletedFileRetentionDuration = interval 0 hours
SET spark.databricks.delta.schema.autoMerge.enabled = true`)

const FUNCTIONS = [
  ...[
    'read_parquet',
    'parquet_scan',
    'parquet_metadata',
    'parquet_schema',
    'read_csv',
    'read_json',
    'read_text',
    'read_blob',
    'sniff_csv',
    'glob',
    'query_table',
    '`READ_PARQUET`',
  ].map((name) => `SELECT * FROM ${name}('$FILE')`),
  ...[
    'duckdb_settings',
    'duckdb_databases',
    'duckdb_functions',
    'duckdb_temporary_files',
    'duckdb_external_file_cache',
    'duckdb_secrets',
    'pragma_database_size',
  ].map((name) => `SELECT * FROM ${name}()`),
  "SELECT * FROM query('SELECT 1')",
  "SELECT current_setting('temp_directory')",
  "SELECT getenv('HOME')",
  'SELECT current_query()',
  'SELECT stats(id) FROM mine.t',
  "CREATE VIEW mine.n AS SELECT * FROM read_parquet('$FILE')",
  "INSERT INTO mine.t SELECT * FROM read_parquet('$FILE')",
  "UPDATE mine.t SET word = (SELECT max(word) FROM read_parquet('$FILE'))",
]

async function withHidden() {
  const lake = await guardedLake(['eve'], SET_UP)
  const at: string = (await lake.admin('DESCRIBE DETAIL hidden'))[0][4]
  const file = filesIn(at).find((name) => name.endsWith('.parquet'))!
  const filled = (text: string) => text.replaceAll('$AT', at).replaceAll('$FILE', file)
  return { ...lake, file, filled, eve: await lake.connect('eve') }
}

test('without a grant, no way leads to a row or a file', async () => {
  const { folder, eve, admin, filled } = await withHidden()
  const files = filesIn(folder)
  const queries = USES.flatMap((use) => RELATIONS.map((relation) => use.replace('$R', () => relation)))
  const wrong: string[] = []
  for (const [texts, code] of [
    [[...queries, ...OTHERS], /PERMISSION_DENIED/],
    [FUNCTIONS, /UNKNOWN_FUNCTION/],
    [
      [
        "SELECT * FROM '$FILE'",
        'SELECT * FROM `$FILE`',
        'SELECT * FROM duckdb_tables',
        'SELECT * FROM system.main.duckdb_views',
      ],
      /SYNTAX_ERROR|NOT_FOUND/,
    ],
  ] as const) {
    for (const text of texts) {
      const outcome = await eve(filled(text)).then(JSON.stringify, (error) => `${error.code}: ${error.message}`)
      if (!code.test(outcome)) wrong.push(`${text}: ${outcome}`)
    }
  }
  expect(wrong).toEqual([])
  expect(filesIn(folder).filter((file) => !files.includes(file) && !file.endsWith('.jsonl'))).toEqual([])
  await expect(eve.session.describe('SELECT * FROM hidden')).rejects.toMatchObject(DENIED)
  expect(await admin(filled("SELECT word FROM read_parquet('$FILE') WHERE id = 1"))).toEqual([['classified']])
})

test('a view gives its rows, and nothing of those that it leaves out', async () => {
  const { eve, admin } = await withHidden()
  await admin(`
    CREATE TABLE allowed AS VALUES (2); CREATE TABLE docs AS SELECT id, parse_json('{"a":"' || word || '"}') AS v FROM hidden;
    CREATE VIEW filtered AS SELECT * FROM hidden WHERE abs(id) % 2 = 0;
    CREATE VIEW joined AS SELECT * FROM hidden WHERE id + 0 IN (SELECT col1 + 0 FROM allowed UNION ALL SELECT 5);
    CREATE VIEW variants AS SELECT * FROM docs WHERE abs(id) % 2 = 0;
    CREATE VIEW rest AS SELECT * FROM hidden EXCEPT SELECT * FROM hidden WHERE id = 1; GRANT SELECT ON rest TO eve;
    GRANT SELECT ON filtered TO eve; GRANT SELECT ON joined TO eve; GRANT SELECT ON variants TO eve`)
  for (const view of ['filtered', 'joined', 'rest']) {
    expect(await eve(`SELECT * FROM ${view} WHERE CAST(word AS INT) > 0`)).toEqual([[2, '22']])
    expect(await eve(`SELECT id FROM ${view} WHERE CASE WHEN id = 1 THEN raise_error(word) ELSE true END`)).toEqual([
      [2],
    ])
    expect(await eve(`SELECT count(*) FROM ${view} v JOIN range(30) r ON CAST(word AS BIGINT) = r.id`)).toEqual([['1']])
    expect(await eve(`SELECT count(*) FROM ${view} WHERE id = 1`)).toEqual([['0']])
  }
  expect(await eve('SELECT v:a::int FROM variants WHERE v:a::int > 0')).toEqual([[22]])
  const plan = (word: string) => eve(`EXPLAIN SELECT * FROM filtered WHERE word > '${word}'`)
  expect(await plan('a')).toEqual(await plan('z'))
  for (const text of ['filtered VERSION AS OF 0', "table_changes('filtered', 0)"])
    await expect(eve(`SELECT * FROM ${text}`)).rejects.toMatchObject(failure('INVALID_ARGUMENT', /no versions/))
  // A temporary view cannot stand in for a table of a stored one.
  await eve('CREATE TEMPORARY VIEW allowed AS VALUES (1)')
  expect(await eve('SELECT id FROM joined')).toEqual([[2]])
})

test('names that a user cannot see are not listed, suggested or confirmed', async () => {
  const { eve, admin } = await withHidden()
  await admin('CREATE SCHEMA closed; CREATE TABLE closed.there (a INT)')
  expect([await eve('SHOW TABLES'), await eve('SHOW SCHEMAS')]).toEqual([[], [['default'], ['mine']]])
  const message = (text: string) => eve(text).catch((error) => error.message)
  expect(await message('SELECT * FROM hiden')).toBe('There is no table or view default.hiden.')
  expect(await message('SELECT * FROM closed.there')).toBe(await message('SELECT * FROM closed.absent'))
})

test('only an admin is told where files are', async () => {
  const { folder, workspace, file, admin, connect } = await withHidden()
  mkdirSync(join(folder, 'landing'))
  writeFileSync(join(folder, 'landing', 'a.json'), '{"id":3}')
  const settings = [
    `silt.cache.directory ${folder}/cache`,
    'spark.hadoop.fs.s3a.secret.key hunter2',
    'spark.databricks.delta.properties.defaults.checkpointInterval 7',
  ]
  writeFileSync(join(workspace, 'spark-defaults.conf'), settings.join('\n'))
  await admin(`
    CREATE TABLE mine.c SHALLOW CLONE hidden; COPY INTO mine.c FROM '$DIR/landing' FILEFORMAT = JSON;
    CREATE TABLE delta.\`$DIR/x\` AS VALUES (1); CREATE TABLE mine.x CLONE delta.\`$DIR/x\` LOCATION '$DIR/y'`)
  const [eve, told] = [await connect('eve'), await connect('admin')]
  rmSync(file)
  for (const text of [
    'DESCRIBE HISTORY mine.c',
    'DESCRIBE HISTORY mine.x',
    'SELECT * FROM (DESCRIBE DETAIL mine.c)',
    'SET',
    'SET -v',
    'SET silt.cache.directory',
    'SELECT * FROM mine.c',
    'UPDATE mine.c SET id = 1',
    'SELECT * FROM mine.c VERSION AS OF 9',
    'CREATE TABLE IF NOT EXISTS mine.x (a INT); SHOW PARTITIONS mine.x',
  ]) {
    const answer = (sql: typeof eve) =>
      sql(text).then(JSON.stringify, (error) => `${error.message} ${JSON.stringify(error)} ${error.cause}`)
    expect(await answer(told), text).toContain(folder)
    expect(await answer(eve), text).not.toMatch(new RegExp(`${folder}|hunter2|\\.parquet['" ]`))
  }
  await expect(eve('SET spark.hadoop.fs.s3a.secret.key')).rejects.toMatchObject(DENIED)
  expect(await eve('SET spark.app.name = mine; SET spark.app.name')).toEqual([['spark.app.name', 'mine']])
})

test("a reader's shallow clone cannot change or delete the files of its source", async () => {
  const { workspace, admin, connect, file } = await withHidden()
  await admin('GRANT SELECT ON hidden TO eve')
  writeFileSync(join(workspace, 'spark-defaults.conf'), 'spark.databricks.delta.retentionDurationCheck.enabled false')
  const eve = await connect('eve')
  await eve(`
    CREATE TABLE mine.c SHALLOW CLONE hidden;
    DELETE FROM mine.c; VACUUM mine.c LITE RETAIN 0 HOURS; VACUUM mine.c RETAIN 0 HOURS; DROP TABLE mine.c`)
  expect(filesIn(join(file, '..'))).toContain(file)
  expect(await eve('SELECT count(word) FROM hidden')).toEqual([['2']])
})
