import { tableFromIPC } from 'apache-arrow'
import { expect, test } from 'vitest'
import { ENDLESS, FLOOD, jsonOf, PASSWORD, startServer } from './server.ts'

const ARROW = 'application/vnd.apache.arrow.stream'
const FAILS_LATE = "SELECT 1 DIV (30000 - id) AS n, concat(id, repeat('x', 1000)) AS padding FROM range(40000)"

test('a statement takes exact parameters, and gives exact JSON', async () => {
  const { statement } = await startServer()
  await statement({
    sql: 'CREATE SCHEMA s; CREATE TABLE s.t (id BIGINT, price DECIMAL(30, 2), at TIMESTAMP, tags ARRAY<STRING>)',
  })
  const params = '[9007199254740993, 12345678901234567890.12, "2024-01-01T00:00:00.000001Z", ["<b>"]]'
  const inserted = await statement(
    `{"sql": "INSERT INTO t VALUES (?, ?, CAST(? AS TIMESTAMP), ?)", "schema": "s", "params": ${params}}`,
  )
  expect(await inserted.json()).toMatchObject({ command: 'INSERT', version: 1, affectedRows: 1 })
  expect(await jsonOf(statement({ sql: 'USE s; SELECT * FROM t WHERE id > :id', params: { id: 1 } }))).toEqual({
    command: 'SELECT',
    columns: [
      ['id', 'bigint'],
      ['price', 'decimal(30,2)'],
      ['at', 'timestamp'],
      ['tags', 'array<string>'],
    ].map(([name, type]) => ({ name, type, nullable: true })),
    rows: [['9007199254740993', '12345678901234567890.12', '2024-01-01T00:00:00.000001Z', ['<b>']]],
    rowCount: 1,
    truncated: false,
    warnings: [],
  })
  expect((await jsonOf(statement({ sql: 'SELECT current_schema()' }))).rows).toEqual([['default']])
  expect(await jsonOf(statement({ sql: FLOOD, maxRows: 3 }))).toMatchObject({ rowCount: 3, truncated: true })
})

test('Arrow results are an IPC stream, with a schema even when they are empty', async () => {
  const { statement } = await startServer()
  const read = async (sql: string) => tableFromIPC(await (await statement({ sql }, { accept: ARROW })).arrayBuffer())
  const table = await read('SELECT id, CAST(id AS STRING) AS text FROM range(100000)')
  expect([table.numRows, table.get(99_999)?.toJSON()]).toEqual([100_000, { id: 99_999n, text: '99999' }])
  expect((await read('SELECT id FROM range(0)')).schema.names).toEqual(['id'])
})

test('a query that fails after its first rows never looks whole', async () => {
  const server = await startServer()
  expect(await jsonOf(server.statement({ sql: FAILS_LATE }))).toMatchObject({
    truncated: true,
    error: { sqlState: '22012' },
  })
  const response = await server.statement({ sql: FAILS_LATE }, { accept: ARROW })
  expect(response.status).toBe(200)
  await expect(response.arrayBuffer()).rejects.toThrow('terminated')
  await server.until('silt_statements_total{protocol="http",outcome="failed"}', 2)
})

test('a failure has a status, a code and a cause', async () => {
  const server = await startServer()
  await server.statement({ sql: `CREATE TABLE t (id INT); CREATE USER ann PASSWORD '${PASSWORD}'` })
  const token = await server.logIn('ann')
  const cases: [Promise<Response>, number, string, string][] = [
    [server.statement({ sql: 'SELEC' }), 400, 'SYNTAX_ERROR', 'SELEC'],
    [server.statement({ sql: 'SELECT 1 DIV 0' }, { accept: ARROW }), 400, 'EVALUATION_FAILED', 'zero'],
    [server.statement({ sql: 'SELECT * FROM u' }), 404, 'TABLE_NOT_FOUND', 'default.u'],
    [server.statement({ sql: 'CREATE TABLE t (id INT)' }), 409, 'TABLE_EXISTS', 'default.t'],
    [server.statement({ sql: 'SELECT * FROM t' }, { token }), 403, 'PERMISSION_DENIED', 'denied'],
    [
      server.statement({ sql: 'SELECT 1', settings: { 'silt.threads': 64 } }, { token }),
      403,
      'PERMISSION_DENIED',
      'denied',
    ],
    [server.statement({ sql: "SELECT '\ud800'" }), 400, 'SYNTAX_ERROR', 'surrogate'],
    [server.statement({ sql: ';' }), 400, 'INVALID_ARGUMENT', 'no statement'],
    [server.statement({ sql: 1 }), 400, 'INVALID_ARGUMENT', 'sql must be string'],
    [server.statement({ sql: 'SELECT 1', limit: 1 }), 400, 'INVALID_ARGUMENT', 'limit'],
    [server.statement('{'), 400, 'INVALID_ARGUMENT', 'not JSON'],
    [
      server.statement(`{"sql": "SELECT ?", "params": ${'['.repeat(1e5)}${']'.repeat(1e5)}}`),
      400,
      'LIMIT_EXCEEDED',
      'deep',
    ],
    [server.get('/oauth/token?client_secret=x'), 404, 'INVALID_ARGUMENT', "'/oauth/token';"],
    [server.get('/%zz?client_secret=x'), 400, 'INVALID_ARGUMENT', 'The URL is not valid'],
    [server.post('/api/v1/statements', { sql: 'SELECT 1' }), 401, 'UNAUTHENTICATED', 'Bearer'],
    [server.get('/api/v2'), 404, 'INVALID_ARGUMENT', 'openapi.json'],
  ]
  for (const [pending, status, code, cause] of cases) {
    const response = await pending
    expect([response.status, await response.json()]).toMatchObject([
      status,
      { error: { code, message: expect.stringContaining(cause) } },
    ])
  }
})

test('a caller that leaves takes its statement with it', async () => {
  const server = await startServer()
  for (const [sql, accept] of [
    [ENDLESS, '*/*'],
    [FLOOD, '*/*'],
    [FLOOD, ARROW],
  ]) {
    const controller = new AbortController()
    const pending = server.statement({ sql }, { accept, signal: controller.signal }).catch(() => {})
    await (sql === FLOOD ? pending : server.until('silt_open_statements', 1))
    controller.abort()
    await server.until('silt_sessions', 0)
    await server.until('silt_open_statements', 0)
  }
})

test('each route of the OpenAPI description exists, and needs a token if it says so', async () => {
  const { endpoint, statement } = await startServer()
  const { openapi, paths } = await jsonOf(fetch(`${endpoint.url}/openapi.json`))
  expect(openapi).toBe('3.1.0')
  const found: Record<string, number> = {}
  for (const [path, methods] of Object.entries<Record<string, { security?: [] }>>(paths)) {
    for (const [method, { security }] of Object.entries(methods)) {
      const { status, headers } = await fetch(endpoint.url + path, { method })
      expect(status === 401, path).toBe(security === undefined)
      expect(headers.get('x-content-type-options')).toBe('nosniff')
      found[path] = status
    }
  }
  expect(found).toEqual({
    '/api/v1/statements': 401,
    '/api/v1/login': 400,
    '/api/v1/logout': 401,
    '/api/v1/me': 401,
    '/oauth/token': 400,
    '/health': 200,
    '/metrics': 401,
  })
  const { required, properties } = paths['/api/v1/statements'].post.responses[200].content['application/json'].schema
  const members = Object.keys(await jsonOf(statement({ sql: 'CREATE TABLE t AS SELECT 1 AS id' })))
  expect(members).toEqual(expect.arrayContaining(required))
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(members))
})

test('metrics count logins and statements, each once', async () => {
  const server = await startServer()
  const client = await server.connect()
  await client.query('SELECT 1; SELECT 2')
  await client.query('SELECT $1', [1])
  for (const failing of ['SELEC', 'SELECT * FROM missing']) {
    await client.query(failing).catch(() => {})
    await client.query(`${failing} WHERE id = $1`, [1]).catch(() => {})
  }
  await jsonOf(server.statement({ sql: 'SELECT 1' }))
  await server.until('silt_sessions', 1)
  const lines = (await (await server.get('/metrics')).text()).trimEnd().split('\n')
  for (const line of lines) expect(line).toMatch(/^# TYPE \w+ (?:counter|gauge|histogram)$|^\w+(?:\{.*\})? [\d.]+$/)
  expect(lines).toEqual(
    expect.arrayContaining([
      'silt_logins_total{protocol="postgres",outcome="ok"} 1',
      'silt_statements_total{protocol="postgres",outcome="ok"} 3',
      'silt_statements_total{protocol="postgres",outcome="failed"} 4',
      'silt_statements_total{protocol="http",outcome="ok"} 1',
      'silt_statement_seconds_bucket{le="+Inf"} 8',
    ]),
  )
})
