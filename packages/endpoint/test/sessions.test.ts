import { rmSync, writeFileSync } from 'node:fs'
import { sqlSession } from '@siltlake/sql'
import Cursor from 'pg-cursor'
import { expect, test } from 'vitest'
import { failsWith, jsonOf, PASSWORD, rowsOf, startServer } from './server.ts'

const NOTE = 'spark.databricks.delta.commitInfo.userMetadata'

test("a connection's settings, schema and temporary views are its own", async () => {
  const server = await startServer()
  const [one, other] = [await server.connect(), await server.connect()]
  await one.query(`CREATE TABLE t (id INT); CREATE SCHEMA s; SET ${NOTE} = mine; SET application_name = 'one'`)
  await one.query(
    'CREATE TEMPORARY VIEW v AS SELECT 1; SET search_path TO missing, s; INSERT INTO default.t VALUES (1)',
  )
  await other.query('INSERT INTO t VALUES (2)')
  expect((await other.query('DESCRIBE HISTORY t LIMIT 2')).rows.map((row) => row.userMetadata)).toEqual([null, 'mine'])
  const state = "SELECT current_schema(), current_setting('application_name')"
  expect([await rowsOf(one, state), await rowsOf(other, state)]).toEqual([[['s', 'one']], [['default', '']]])
  await failsWith(other.query('SELECT * FROM v'), '42P01')
  await one.query('DISCARD ALL')
  expect(await rowsOf(one, state)).toEqual([['default', '']])
  await failsWith(one.query('SELECT * FROM v'), '42P01')
  expect(await rowsOf(one, `SET ${NOTE}`)).toEqual(await rowsOf(other, `SET ${NOTE}`))
})

test('sessions that write at once lose nothing, and each commit has its own user and settings', async () => {
  const server = await startServer()
  const admin = await server.connect()
  await admin.query(
    `CREATE TABLE t (writer STRING); CREATE USER ann PASSWORD '${PASSWORD}'; GRANT ALL PRIVILEGES ON SCHEMA default TO ann`,
  )
  const writers = ['admin 1', 'ann 2', 'admin 3', 'ann 4', 'admin 5', 'ann 6']
  const write = async (writer: string): Promise<void> => {
    const client = await server.connect({ user: writer.split(' ')[0] })
    await client.query(`SET ${NOTE} = ${writer.at(-1)}`)
    for (const _ of [1, 2]) await client.query('INSERT INTO t VALUES ($1)', [writer])
  }
  await Promise.all(writers.map(write))
  const expected = [...writers, ...writers].sort()
  expect((await rowsOf(admin, 'SELECT * FROM t ORDER BY 1')).flat()).toEqual(expected)
  const { rows } = await admin.query('DESCRIBE HISTORY t LIMIT 12')
  expect(rows.map(({ userName, userMetadata }) => `${userName} ${userMetadata}`).sort()).toEqual(expected)
})

test('sessions see what another program does to a table, even when it makes it anew', async () => {
  const server = await startServer()
  const [one, other, location] = [await server.connect(), await server.connect(), `${server.workspace}/outside`]
  const outside = await sqlSession({ workspace: server.workspace })
  await one.query(`CREATE TABLE t LOCATION '${location}' AS SELECT 1 AS id; INSERT INTO t VALUES (2)`)
  await outside.execute('DELETE FROM t WHERE id = 1')
  expect(await rowsOf(other, 'SELECT * FROM t')).toEqual([[2]])
  rmSync(location, { recursive: true })
  await outside.execute(`CREATE TABLE delta.\`${location}\` AS SELECT 'new' AS name`)
  await outside.close()
  await one.query("INSERT INTO t VALUES ('newer')")
  expect(await rowsOf(other, 'SELECT * FROM t ORDER BY 1')).toEqual([['new'], ['newer']])
})

test('a setting takes effect or is refused', async () => {
  const client = await (await startServer()).connect()
  await client.query("SET TIME ZONE 'UTC'; SET client_encoding TO 'utf8'; SET DateStyle = ISO")
  for (const text of [
    "SET TIME ZONE 'Asia/Tokyo'",
    'SET client_encoding = LATIN1',
    'SET standard_conforming_strings = off',
  ])
    await failsWith(client.query(text), '0A000', 'is always')
  await failsWith(client.query("SET statement_timeout = 'soon'"), '22023')
  await failsWith(client.query('SET search_path = missing'), '3F000')
  await client.query(
    "BEGIN; SET LOCAL statement_timeout = '1h'; SET application_name = kept; COMMIT; BEGIN; SET application_name = lost; ROLLBACK",
  )
  expect([await rowsOf(client, 'SHOW statement_timeout'), await rowsOf(client, 'SHOW application_name')]).toEqual([
    [['0']],
    [['kept']],
  ])
})

test('the database names a schema, and start-up options are settings under the same grants', async () => {
  const server = await startServer()
  await (await server.connect()).query(`CREATE SCHEMA s; CREATE USER ann PASSWORD '${PASSWORD}'`)
  const client = await server.connect({ database: 's', options: `-c ${NOTE}=a\\ b` })
  expect(await rowsOf(client, 'SELECT current_schema(), current_database(), current_user()')).toEqual([
    ['s', 's', 'admin'],
  ])
  expect(await rowsOf(client, `SET ${NOTE}`)).toEqual([[NOTE, 'a b']])
  await client.query(`SET ${NOTE} = c; RESET ALL`)
  expect(await rowsOf(client, `SET ${NOTE}`)).toEqual([[NOTE, 'a b']])
  await failsWith(server.connect({ database: 'missing' }), '3D000')
  await failsWith(server.connect({ user: 'ann', options: '-c silt.memory.limit=64gb' }), '42501')
})

test('init scripts run for each connection and each HTTP statement', async () => {
  const script = `CREATE SCHEMA IF NOT EXISTS s; USE s; SET ${NOTE} = init; CREATE TEMPORARY VIEW answer AS SELECT 42 AS n`
  const server = await startServer({}, { 'init/10.sql': script })
  const query = 'SELECT n, current_schema() FROM answer'
  for (const client of [await server.connect(), await server.connect()]) {
    await client.query(`DROP VIEW answer; SET ${NOTE} = other; DISCARD ALL`)
    expect(await rowsOf(client, query)).toEqual([[42, 's']])
    expect(await rowsOf(client, `SET ${NOTE}`)).toEqual([[NOTE, 'init']])
  }
  expect((await jsonOf(server.statement({ sql: query }))).rows).toEqual([[42, 's']])
  await expect(startServer({}, { 'init/bad.sql': 'SELEC 1' })).rejects.toThrow(/bad\.sql/)
})

test('the catalog tables describe columns as PostgreSQL would', async () => {
  const client = await (await startServer()).connect()
  await client.query(
    "CREATE TABLE t (id BIGINT NOT NULL COMMENT 'the key', price DECIMAL(9, 2), tags ARRAY<STRING>) COMMENT 'all'; CREATE VIEW v AS SELECT id FROM t",
  )
  expect(
    await rowsOf(client, 'SELECT table_schema, table_name, table_type FROM information_schema.tables ORDER BY 2'),
  ).toEqual([
    ['default', 't', 'BASE TABLE'],
    ['default', 'v', 'VIEW'],
  ])
  const columns =
    'SELECT column_name, data_type, is_nullable, numeric_scale, full_data_type FROM information_schema.columns WHERE table_name = $1 ORDER BY ordinal_position'
  expect(await rowsOf(client, columns, ['t'])).toEqual([
    ['id', 'bigint', 'NO', null, 'bigint'],
    ['price', 'numeric', 'YES', 2, 'decimal(9,2)'],
    ['tags', 'json', 'YES', null, 'array<string>'],
  ])
  const attributes =
    "SELECT format_type(atttypid, atttypmod), col_description(attrelid, attnum), obj_description(attrelid) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum < 3 ORDER BY attnum"
  expect(await rowsOf(client, attributes)).toEqual([
    ['bigint', 'the key', 'all'],
    ['numeric(9,2)', null, 'all'],
  ])
})

test('the catalog tables hide what a principal may not see, from the next statement on', async () => {
  const server = await startServer()
  const admin = await server.connect()
  await admin.query(`
    CREATE SCHEMA secret_schema COMMENT 'secret'; CREATE TABLE secret_schema.t (secret_a INT);
    CREATE TABLE secret_table (secret_b INT COMMENT 'secret') COMMENT 'secret'; CREATE VIEW secret_view AS SELECT 'secret' AS c;
    CREATE TABLE shown (visible INT); CREATE USER secret_user; CREATE USER ann PASSWORD '${PASSWORD}';
    GRANT USAGE ON SCHEMA default TO ann; GRANT SELECT ON TABLE shown TO ann`)
  const ann = await server.connect({ user: 'ann' })
  const tables = [
    ...['schemata', 'tables', 'views', 'columns'].map((name) => `information_schema.${name}`),
    ...['namespace', 'class', 'attribute', 'attrdef', 'description', 'tables', 'views', 'roles'].map(
      (name) => `pg_${name}`,
    ),
  ]
  const everything = async (client: typeof ann): Promise<string> =>
    JSON.stringify(
      ((await client.query(tables.map((name) => `SELECT * FROM ${name}`).join(';'))) as any).map(
        ({ rows }: any) => rows,
      ),
    )
  expect(await everything(admin)).toMatch(/secret_schema.*secret_view.*secret_b/)
  const seen = await everything(ann)
  expect(seen).toMatch(/shown.*visible/)
  expect(seen).not.toContain('secret')
  await admin.query('REVOKE SELECT ON TABLE shown FROM ann')
  expect(await rowsOf(ann, 'SELECT * FROM information_schema.columns')).toEqual([])
  await failsWith(ann.query('SELECT * FROM shown'), '42501')
  const send = ann.query({ name: 'typed', text: 'INSERT INTO secret_table VALUES ($1)', values: ['not a number'] })
  await failsWith(send, '42501')
})

test('a revoke, or the end of a login, stops prepared statements and open cursors', async () => {
  const server = await startServer()
  const admin = await server.connect()
  await admin.query(`CREATE TABLE t AS SELECT * FROM range(9); CREATE USER ann PASSWORD '${PASSWORD}';
    GRANT USAGE, SELECT ON SCHEMA default TO ann`)
  const [ann, pager] = [await server.connect({ user: 'ann' }), await server.connect({ user: 'ann' })]
  const prepared = { name: 'one', text: 'SELECT * FROM t WHERE id = $1', values: [1] }
  await ann.query(prepared)
  await ann.query(
    'DECLARE c CURSOR WITH HOLD FOR SELECT * FROM t; DECLARE d CURSOR WITH HOLD FOR SELECT * FROM range(9)',
  )
  const portal = pager.query(new Cursor('SELECT * FROM t'))
  await portal.read(1)
  await admin.query('CREATE SCHEMA unrelated')
  expect([await portal.read(1), await rowsOf(ann, 'FETCH c')].flat()).toHaveLength(2)
  await admin.query('REVOKE SELECT ON SCHEMA default FROM ann')
  await failsWith(ann.query(prepared), '42501')
  await failsWith(ann.query('FETCH c'), '42501')
  await failsWith(portal.read(1), '42501')
  expect(await rowsOf(ann, 'FETCH d')).toEqual([['0']])
  await admin.query('DROP USER ann')
  await failsWith(ann.query('FETCH d'), '28000')
})

test('only an admin is told why an init script failed', async () => {
  const server = await startServer({}, { 'init/10.sql': `CREATE USER IF NOT EXISTS ann PASSWORD '${PASSWORD}'` })
  writeFileSync(`${server.workspace}/init/10.sql`, 'DESCRIBE hidden')
  const message = "The workspace's settings or init scripts failed; an admin is told more"
  await failsWith(server.connect({ user: 'ann' }), '58000', new RegExp(`^${message}$`))
  const reply = await server.statement({ sql: 'SELECT 1' }, { token: await server.logIn('ann') })
  expect([reply.status, (await jsonOf(reply)).error.message]).toEqual([500, message])
  await failsWith(server.connect(), '42P01', /10\.sql.*hidden/)
})

test('ROLLBACK undoes SET and USE, and an error in a block tells of the writes that stay', async () => {
  const client = await (await startServer()).connect()
  await client.query(`CREATE SCHEMA s; SET ${NOTE} = kept; BEGIN; SET ${NOTE} = lost; USE s; RESET; ROLLBACK`)
  expect(await rowsOf(client, `SET ${NOTE}`)).toEqual([[NOTE, 'kept']])
  expect(await rowsOf(client, 'SHOW search_path')).toEqual([['default']])
  await client.query('BEGIN; CREATE TABLE t (id INT)')
  await expect(client.query('DESCRIBE missing')).rejects.toMatchObject({
    detail: expect.stringMatching(/^Nothing was undone.*1 write has/),
  })
})
