import Cursor from 'pg-cursor'
import { expect, test } from 'vitest'
import { ENDLESS, failsWith, FLOOD, rowsOf, startServer } from './server.ts'
import { bind, cancel, execute, int16, int32, message, parse, say, SYNC, takeOver } from './wire.ts'

test('each statement of a simple query gives its tag, and the first failure ends it', async () => {
  const client = await (await startServer()).connect()
  const results: any = await client.query(
    "CREATE TABLE t (id INT NOT NULL, s STRING); INSERT INTO t VALUES (1, ';'), (2, 'b'); UPDATE t SET s = 'c' WHERE id = 2; SELECT * FROM t; DELETE FROM t WHERE id = 1",
  )
  expect(results.map(({ command, rowCount }: any) => `${command} ${rowCount}`)).toEqual([
    'CREATE null',
    'INSERT 2',
    'UPDATE 1',
    'SELECT 2',
    'DELETE 1',
  ])
  await expect(
    client.query('INSERT INTO t VALUES (3, NULL); INSERT INTO t VALUES (NULL, NULL); DELETE FROM t'),
  ).rejects.toMatchObject({ code: '23502', detail: expect.stringContaining('1 write has been committed') })
  expect(await rowsOf(client, 'SELECT id FROM t ORDER BY id')).toEqual([[2], [3]])
  expect((await client.query(' -- nothing')).command).toBeNull()
  const history = await client.query('DESCRIBE HISTORY t LIMIT 1')
  expect(history.rows).toMatchObject([{ operation: 'WRITE', userName: 'admin' }])
})

test('errors have the SQLSTATE that PostgreSQL would give, and leave the connection usable', async () => {
  const client = await (await startServer()).connect()
  await client.query('CREATE TABLE t (id INT)')
  const states = {
    'SELEC 1': '42601',
    "SELECT 'a": '42601',
    'SELECT * FROM u': '42P01',
    'SELECT x FROM t': '42703',
    'SELECT 1 / 0': '22012',
    'SELECT nope(1)': '42883',
    'CREATE TABLE t (id INT)': '42P07',
    "SELECT 'a'::int": '22P02',
    'COPY t FROM STDIN': '0A000',
  }
  for (const [text, code] of Object.entries(states)) {
    await failsWith(client.query(text), code)
    await failsWith(client.query({ text, name: text }), code)
  }
  await failsWith(client.query('SELECT $1, $2', [1]), '08P01', '1 values for 2 parameters')
  expect(await rowsOf(client, 'SELECT 1')).toEqual([[1]])
})

test('a prepared statement sees new commits, and says so when its columns have changed', async () => {
  const server = await startServer()
  const client = await server.connect()
  await client.query('CREATE TABLE t (id INT)')
  for (const id of [1, 2, 3]) {
    await client.query({ name: 'add', text: 'INSERT INTO t VALUES ($1)', values: [id] })
    expect((await client.query({ name: 'count', text: 'SELECT * FROM t WHERE id <= $1', values: [9] })).rowCount).toBe(
      id,
    )
  }
  const send = takeOver(await server.connect())
  expect((await send(parse('SELECT * FROM t WHERE id = 1'), message('D', 'S'), SYNC)).types).toBe('1tTZ')
  await client.query('ALTER TABLE t ADD COLUMN s STRING')
  expect((await send(bind(), execute(), SYNC)).errors).toContain('cached plan must not change result type')
})

test('Describe runs nothing, a portal runs once, and messages after an error are passed over', async () => {
  const server = await startServer()
  const client = await server.connect()
  await client.query('CREATE TABLE t (id INT)')
  const send = takeOver(await server.connect())
  const insert = parse('INSERT INTO t VALUES (1)')
  expect((await send(insert, message('D', 'S'), bind(), message('D', 'P'), SYNC)).types).toBe('1tn2nZ')
  expect((await send(parse('SELEC'), insert, bind(), execute(), SYNC)).types).toBe('EZ')
  expect(await rowsOf(client, 'SELECT * FROM t')).toEqual([])
  expect((await send(insert, bind(), execute(), execute(), SYNC)).types).toBe('12CCZ')
  expect(await rowsOf(client, 'SELECT * FROM t')).toEqual([[1]])
  expect((await send(parse('SELECT * FROM range(3)'), bind(), execute(2), execute(2), SYNC)).types).toBe('12DDsDCZ')
})

test('a portal gives an endless result a page at a time', async () => {
  const server = await startServer()
  const client = await server.connect()
  const cursor = client.query(new Cursor(FLOOD))
  expect((await cursor.read(3)).map(({ id }) => id)).toEqual(['0', '1', '2'])
  expect((await cursor.read(5000)).at(-1).id).toBe('5002')
  await cursor.close()
  expect(await server.metric('silt_open_statements')).toBe(0)
})

test('a declared cursor reads the version that it began with', async () => {
  const client = await (await startServer()).connect()
  await client.query('CREATE TABLE t AS SELECT CAST(id AS INT) AS id FROM range(6)')
  await failsWith(client.query('DECLARE c CURSOR FOR SELECT 1'), '25P01')
  await client.query(
    'BEGIN; DECLARE c CURSOR FOR SELECT * FROM t ORDER BY id; DECLARE held CURSOR WITH HOLD FOR SELECT * FROM t',
  )
  expect(await rowsOf(client, 'FETCH 2 FROM c')).toEqual([[0], [1]])
  await client.query('DELETE FROM t')
  expect((await client.query('MOVE FORWARD 3 IN c')).rowCount).toBe(3)
  await failsWith(client.query('FETCH BACKWARD 1 FROM c'), '0A000', 'forward')
  expect(await rowsOf(client, 'FETCH ALL FROM c')).toEqual([[5]])
  await client.query('COMMIT')
  await failsWith(client.query('FETCH c'), '34000')
  expect(await rowsOf(client, 'FETCH ALL FROM held')).toHaveLength(6)
  await client.query('CLOSE held')
  await failsWith(client.query('FETCH held'), '34000')
})

test('ROLLBACK never pretends to have undone a write', async () => {
  const client = await (await startServer()).connect()
  const notices: unknown[] = []
  client.on('notice', ({ message: text }) => notices.push(text))
  await client.query('CREATE TABLE t (id INT); BEGIN; SELECT * FROM t; ROLLBACK')
  await client.query('BEGIN; INSERT INTO t VALUES (1); SAVEPOINT a; SELECT 1; ROLLBACK TO a')
  expect(notices).toEqual([expect.stringContaining('committed already')])
  await failsWith(client.query('ROLLBACK'), '0A000', 'ROLLBACK undid nothing')
  await client.query('BEGIN READ ONLY')
  await failsWith(client.query('DELETE FROM t'), '25006')
  await client.query('ROLLBACK')
  await failsWith(client.query('BEGIN ISOLATION LEVEL SERIALIZABLE'), '0A000', 'READ COMMITTED')
  expect(await rowsOf(client, 'SELECT * FROM t')).toEqual([[1]])
})

test('a cancel request stops a statement, but only with the secret of its connection', async () => {
  const server = await startServer()
  const client = await server.connect()
  await client.query('CREATE TABLE t (id BIGINT)')
  for (const text of [ENDLESS, `INSERT INTO t ${ENDLESS}`]) {
    const stopped = failsWith(client.query(text), '57014', "client's request")
    await server.until('silt_open_statements', 1)
    await cancel(client, 1)
    expect(await server.metric('silt_open_statements')).toBe(1)
    await cancel(client)
    await stopped
  }
  await cancel(client)
  expect(await rowsOf(client, 'SELECT * FROM t')).toEqual([])
})

test('a query that has started and is never fetched can be closed', async () => {
  const client = await (await startServer()).connect()
  const withCallback = "SELECT max(regexp_extract(CAST(id AS STRING), '(?<=1)2', 0)) FROM range(1000000000000000)"
  for (const query of [ENDLESS, withCallback]) {
    await client.query(`DECLARE c CURSOR WITH HOLD FOR ${query}`)
    expect(await rowsOf(client, 'SELECT 1')).toEqual([[1]])
    await client.query('CLOSE c')
  }
})

test('a client that hangs up takes its statement with it', async () => {
  const server = await startServer()
  const client = await server.connect()
  client.query(ENDLESS).catch(() => {})
  await server.until('silt_open_statements', 1)
  client.connection.stream.destroy()
  await server.until('silt_open_statements', 0)
  await server.until('silt_sessions', 0)
})

test('what is not the protocol gets an error, and harms no other connection', async () => {
  const server = await startServer()
  const [client, { pgPort }] = [await server.connect(), server.endpoint]
  expect(await say(pgPort, Buffer.from('GET / HTTP/1.1\r\n\r\n'))).toContain('speaks the PostgreSQL protocol')
  expect(await say(pgPort, message('', int32(2 << 16)))).toContain('version 3')
  expect(
    await say(pgPort, Buffer.concat([message('', int32(3 << 16), 'user', 'admin', ''), message('Q', 'SELECT 1')])),
  ).toContain('log in first')
  const send = takeOver(await server.connect())
  const cases: [Buffer[], string][] = [
    [[message('Q', 'SELECT 1\0; SELECT 2')], 'after its last field'],
    [[message('Q', Buffer.from([0xff, 0]))], 'not valid UTF-8'],
    [[message('B', '', '', int16(9)), SYNC], 'no prepared statement'],
    [[parse('SELECT $1', [23]), bind([Buffer.alloc(3)]), SYNC], '4 bytes, not 3'],
    [[parse('SELECT $1', [600]), bind([Buffer.alloc(16)]), SYNC], 'OID 600'],
    [[parse('SELECT 1; SELECT 2'), SYNC], 'one statement'],
    [[message('?')], 'unknown type'],
  ]
  for (const [messages, error] of cases) expect((await send(...messages)).errors).toContain(error)
  expect(await rowsOf(client, 'SELECT 1')).toEqual([[1]])
})
