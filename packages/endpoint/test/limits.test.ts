import { setTimeout as sleep } from 'node:timers/promises'
import { serve } from '@siltlake/endpoint'
import type pg from 'pg'
import Cursor from 'pg-cursor'
import { expect, test, vi } from 'vitest'
import { ENDLESS, failsWith, FLOOD, jsonOf, rowsOf, type Server, startServer } from './server.ts'
import { cancel, say } from './wire.ts'

function lastWords(client: pg.Client): Promise<Error> {
  return new Promise((resolve) => client.once('error', resolve))
}

/** Waits until the server has stopped sending rows, and gives how many it has sent. */
async function rowsOnceStalled(server: Server): Promise<number> {
  for (let before = -1; ; await sleep(100)) {
    const sent = await server.metric('silt_rows_sent_total')
    if ((sent > 0 && sent === before) || sent > 1e6) return sent
    before = sent
  }
}

test('a statement or its parameters past the size limit are refused', async () => {
  const server = await startServer({ limits: { statementBytes: 1000 } })
  const client = await server.connect()
  await failsWith(client.query(`SELECT '${'x'.repeat(500_000)}'`), '54000', '1000 bytes')
  await failsWith(client.query('SELECT $1', ['x'.repeat(1000)]), '54000', '1000 bytes')
  await failsWith(client.query(`SELECT ${'('.repeat(480)}1${')'.repeat(480)}`), '54000')
  expect(await rowsOf(client, 'SELECT length($1)', ['x'.repeat(900)])).toEqual([[900]])
  const response = await server.statement({ sql: `SELECT '${'x'.repeat(1000)}'` })
  expect([response.status, (await jsonOf(response)).error.code]).toEqual([413, 'LIMIT_EXCEEDED'])
})

test('a statement, and a cursor that nobody reads, end at the time limit', async () => {
  const server = await startServer({ limits: { statementSeconds: 2 } })
  const [client, reader, hasty] = await Promise.all([
    server.connect(),
    server.connect(),
    server.connect({ statement_timeout: 50 }),
  ])
  await client.query("SET statement_timeout = '1h'")
  const ended = lastWords(reader)
  await reader.query(`BEGIN; DECLARE c CURSOR FOR ${FLOOD}`)
  const response = server.statement({ sql: ENDLESS })
  await Promise.all([
    failsWith(hasty.query(ENDLESS), '57014', '0.05 s'),
    failsWith(client.query(ENDLESS), '57014', 'limit of 2 s'),
  ])
  expect([(await response).status, (await jsonOf(response)).error.code]).toEqual([504, 'LIMIT_EXCEEDED'])
  expect(await ended).toMatchObject({ code: '25P03' })
  await server.until('silt_open_statements', 0)
})

test('a query past the memory limit fails alone', async () => {
  const client = await (await startServer({ config: { 'silt.memory.limit': '64mb' } })).connect()
  await failsWith(client.query('SELECT size(collect_list(id)) FROM range(1000000000)'), '54000', 'silt.memory.limit')
  expect(await rowsOf(client, 'SELECT count(*) FROM range(10)')).toEqual([['10']])
})

test('a full server refuses both protocols, and still takes a cancel request', async () => {
  const server = await startServer({ limits: { connections: 2 } })
  const [one, other] = [await server.connect(), await server.connect()]
  await failsWith(server.connect(), '53300', '2 connections')
  const response = await server.statement({ sql: 'SELECT 1' })
  expect([response.status, (await jsonOf(response)).error.retryable]).toEqual([503, true])
  const stopped = failsWith(one.query(ENDLESS), '57014')
  await server.until('silt_open_statements', 1)
  await Promise.all([cancel(one), stopped, other.end()])
  await server.until('silt_sessions', 1)
  await server.connect()
})

test('a connection holds only so many prepared statements and cursors', async () => {
  const client = await (await startServer({ limits: { statementBytes: 2000 } })).connect()
  const prepare = (name: string): Promise<unknown> => client.query({ name, text: `SELECT '${'x'.repeat(1900)}'` })
  for (const name of 'abcd') await prepare(name)
  await failsWith(prepare('e'), '54000', 'prepared statements')
  await client.query('DEALLOCATE a')
  await prepare('e')
  for (let at = 0; at < 32; at++) await client.query(`DECLARE c${at} CURSOR WITH HOLD FOR SELECT 1`)
  await failsWith(client.query('DECLARE more CURSOR WITH HOLD FOR SELECT 1'), '54000', '32 open cursors')
})

test.each(['postgres', 'application/json', 'application/vnd.apache.arrow.stream'])(
  'a client that does not read holds up its own rows, and nothing else: %s',
  async (accept) => {
    const server = await startServer()
    const [slow, other] = [await server.connect(), await server.connect()]
    const response = accept === 'postgres' ? undefined : await server.statement({ sql: FLOOD }, { accept })
    if (!response) {
      slow.query(FLOOD).catch(() => {})
      slow.connection.stream.pause()
    }
    expect(await rowsOnceStalled(server)).toBeLessThan(500_000)
    expect(await rowsOf(other, 'SELECT 1')).toEqual([[1]])
    slow.connection.stream.destroy()
    await response?.body?.cancel()
    await server.until('silt_open_statements', 0)
  },
)

test('other clients read and write while OPTIMIZE runs', async () => {
  const server = await startServer()
  const [busy, other] = [await server.connect(), await server.connect()]
  await busy.query(
    'CREATE TABLE big AS SELECT id, id * 7919 % 1000003 AS a FROM range(600000); CREATE TABLE small (id INT)',
  )
  let isDone = false
  const optimized = busy.query('OPTIMIZE big ZORDER BY (id, a)').finally(() => (isDone = true))
  await server.until('silt_open_statements', 1)
  await other.query('INSERT INTO small VALUES (1)')
  expect(await rowsOf(other, 'SELECT * FROM small')).toEqual([[1]])
  expect(isDone).toBe(false)
  expect((await optimized).rows[0].metrics).toMatchObject({ numFilesAdded: expect.anything() })
})

test('an idle server frees its engine, but not under a cursor, and its connections go on', async () => {
  const server = await startServer({ limits: { idleSeconds: 1 } })
  const client = await server.connect()
  expect(await server.metric('silt_engine_loaded')).toBe(0)
  await client.query('CREATE TABLE t AS SELECT 1 AS id; CREATE TEMPORARY VIEW v AS SELECT * FROM t')
  const cursor = client.query(new Cursor(FLOOD))
  await cursor.read(1)
  await sleep(1200)
  expect(await cursor.read(10_000)).toHaveLength(10_000)
  expect(await server.metric('silt_engine_loaded')).toBe(1)
  await cursor.close()
  await server.until('silt_engine_loaded', 0)
  expect(await rowsOf(client, 'SELECT * FROM v')).toEqual([[1]])
})

test('closing lets running statements finish, and takes no new ones', async () => {
  const server = await startServer({ limits: { drainSeconds: 600 } })
  const silent = say(server.endpoint.pgPort, Buffer.alloc(0))
  const [idle, reader] = [await server.connect(), await server.connect()]
  const cursor = reader.query(new Cursor('SELECT * FROM range(20000)'))
  await cursor.read(1)
  const response = await server.statement({ sql: `${FLOOD} LIMIT 30000` })
  const [ended, closed] = [lastWords(idle), vi.fn<() => void>()]
  const closing = server.endpoint.close().then(closed)
  expect(await ended).toMatchObject({ code: '57P01' })
  expect(await silent).toContain('shutting down')
  await failsWith(server.connect(), 'ECONNREFUSED')
  expect(closed).not.toHaveBeenCalled()
  expect(await cursor.read(20_000)).toHaveLength(19_999)
  expect(await jsonOf(response)).toMatchObject({ rowCount: 30_000, truncated: false })
  await closing
})

test('closing cancels what outlasts its time', async () => {
  const server = await startServer()
  const stopped = failsWith((await server.connect()).query(ENDLESS), '57P01')
  const response = server.statement({ sql: ENDLESS })
  await server.until('silt_open_statements', 2)
  await Promise.all([server.endpoint.close(), stopped])
  expect((await response).status).toBe(503)
})

test('wrong options stop the start, and a failed start keeps the first password for the next', async () => {
  const { endpoint, workspace } = await startServer()
  const options = { workspace: `${workspace}/other`, port: 0, pgPort: 0 }
  await expect(serve({ ...options, port: endpoint.port })).rejects.toThrow(/port \d+ of 127.0.0.1: it is in use/)
  await expect(serve({ ...options, limits: { connections: 0 } })).rejects.toThrow('connections')
  await expect(serve({ ...options, limits: { tokenSeconds: 100_000 } })).rejects.toThrow('tokenSeconds')
  await expect(serve({ ...options, host: '' })).rejects.toThrow('host is empty')
  expect((await startServer({ ...options, adminPassword: undefined })).endpoint.adminPassword).toBeDefined()
})
