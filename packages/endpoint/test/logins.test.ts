import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { get } from 'node:https'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { selfSigned } from './certificate.ts'
import { failsWith, jsonOf, PASSWORD, rowsOf, type Server, startServer } from './server.ts'

function oauth(server: Server, form: Record<string, string>, headers: object = {}): Promise<Response> {
  const body = new URLSearchParams({ grant_type: 'client_credentials', ...form }).toString()
  return server.post('/oauth/token', body, { 'content-type': 'application/x-www-form-urlencoded', ...headers })
}

function skipAhead(millis: number): void {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + millis })
  onTestFinished(() => void vi.useRealTimers())
}

test('the first start makes up a password, gives it once and stores only its hash', async () => {
  const { endpoint, workspace, connect, logIn } = await startServer({ adminPassword: undefined })
  const password = endpoint.adminPassword as string
  expect(endpoint.host).toBe('127.0.0.1')
  expect(password).toMatch(/^[\w-]{24}$/)
  await connect({ password })
  const token = await logIn('admin', password)
  await endpoint.close()
  const files = readdirSync(workspace, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const stored = files.map(({ parentPath, name }) => name + readFileSync(join(parentPath, name), 'utf8')).join()
  for (const secret of [password, token]) expect(stored).not.toContain(secret)
  const second = await startServer({ workspace })
  expect(second.endpoint.adminPassword).toBeUndefined()
  await failsWith(second.connect(), '28P01')
  await second.connect({ password })
  expect((await second.get('/api/v1/me', token)).status).toBe(200)
})

test('SCRAM tells a wrong password from an unknown name to the audit log alone', async () => {
  const server = await startServer()
  const admin = await server.connect()
  await admin.query("CREATE USER ann PASSWORD 'pässwörd 雪'; CREATE USER bare")
  for (const user of ['ann', 'bare', 'nobody'])
    await failsWith(server.connect({ user }), '28P01', /^The name or the password is wrong$/)
  expect(await rowsOf(await server.connect({ user: 'ann', password: 'pässwörd 雪' }), 'SELECT current_user()')).toEqual(
    [['ann']],
  )
  const { rows } = await admin.query('SHOW AUDIT LOG LIMIT 4')
  expect(rows.map(({ event, principal }) => `${event} ${principal}`)).toEqual([
    'LOGIN ann',
    'LOGIN FAILED null',
    'LOGIN FAILED bare',
    'LOGIN FAILED ann',
  ])
})

test('dropping a user ends its connections and tokens', async () => {
  const server = await startServer()
  const admin = await server.connect()
  await admin.query(`CREATE USER ann PASSWORD '${PASSWORD}'`)
  const [ann, token] = [await server.connect({ user: 'ann' }), await server.logIn('ann')]
  expect(await jsonOf(server.get('/api/v1/me', token))).toEqual({ user: 'ann', admin: false })
  await admin.query('DROP USER ann')
  await expect(ann.query('SELECT 1')).rejects.toMatchObject({ severity: 'FATAL', code: '28000' })
  expect((await server.statement({ sql: 'SELECT 1' }, { token })).status).toBe(401)
})

test('a token ends with its time, and at logout', async () => {
  const server = await startServer({ limits: { tokenSeconds: 600 } })
  const [one, other] = [await server.logIn('admin'), await server.logIn('admin')]
  const statuses = async (): Promise<number[]> =>
    Promise.all([one, other, 'made-up'].map(async (token) => (await server.get('/api/v1/me', token)).status))
  expect(await statuses()).toEqual([200, 200, 401])
  expect((await server.post('/api/v1/logout', '', { authorization: `Bearer ${one}` })).status).toBe(204)
  expect(await statuses()).toEqual([401, 200, 401])
  skipAhead(601_000)
  expect(await statuses()).toEqual([401, 401, 401])
})

test('a service principal exchanges its secret for a token, until the secret is rotated', async () => {
  const server = await startServer()
  const admin = await server.connect()
  await admin.query(
    'CREATE SERVICE PRINCIPAL etl; CREATE TABLE t (id INT); GRANT USAGE, MODIFY, SELECT ON SCHEMA default TO etl',
  )
  const [{ client_id, secret }] = (await admin.query('ALTER SERVICE PRINCIPAL etl ADD SECRET')).rows
  const granted = await jsonOf(oauth(server, { client_id, client_secret: secret }))
  expect(granted).toEqual({ access_token: expect.any(String), token_type: 'Bearer', expires_in: 3600 })
  const token = granted.access_token
  expect(await jsonOf(server.statement({ sql: 'INSERT INTO t VALUES (1)' }, { token }))).toMatchObject({ version: 1 })
  expect((await admin.query('DESCRIBE HISTORY t LIMIT 1')).rows[0].userName).toBe('etl')
  expect((await oauth(server, {}, { authorization: `Basic ${btoa(`etl:${secret}`)}` })).status).toBe(200)
  await server.connect({ user: 'etl', password: secret })
  expect(await jsonOf(oauth(server, { client_id: 'admin', client_secret: PASSWORD }))).toMatchObject({
    error: 'invalid_client',
  })
  expect(await jsonOf(oauth(server, { grant_type: 'password' }))).toMatchObject({ error: 'unsupported_grant_type' })
  await admin.query('ALTER SERVICE PRINCIPAL etl ROTATE SECRET')
  expect((await oauth(server, { client_id, client_secret: secret })).status).toBe(401)
  expect((await server.get('/api/v1/me', token)).status).toBe(401)
})

test('failed logins by either protocol lock one name for a minute', async () => {
  const server = await startServer({ limits: { failedLogins: 2 } })
  await (await server.connect()).query(`CREATE USER ann PASSWORD '${PASSWORD}'`)
  await failsWith(server.connect({ user: 'ann', password: 'wrong' }), '28P01')
  expect((await server.post('/api/v1/login', { user: 'ANN', password: 'wrong' })).status).toBe(401)
  await failsWith(server.connect({ user: 'ann' }), '28000', 'Too many failed logins')
  const refused = await server.post('/api/v1/login', { user: 'ann', password: PASSWORD })
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '60'])
  await server.connect()
  skipAhead(61_000)
  await server.connect({ user: 'ann' })
})

test('with a certificate, both ports take TLS and nothing else', async () => {
  const tls = selfSigned()
  const { endpoint, connect } = await startServer({ tls })
  const client = await connect({ ssl: { ca: tls.cert } })
  expect(await rowsOf(client, 'SELECT * FROM range(50000)')).toHaveLength(50_000)
  await failsWith(connect(), '28000', 'only TLS')
  await failsWith(connect({ ssl: { ca: selfSigned().cert } }), 'DEPTH_ZERO_SELF_SIGNED_CERT')
  const status = await new Promise((resolve, reject) => {
    get(`${endpoint.url}/health`, { ca: tls.cert }, (response) => resolve(response.resume().statusCode)).on(
      'error',
      reject,
    )
  })
  expect(status).toBe(200)
  await expect(fetch(`${endpoint.url.replace('https', 'http')}/health`)).rejects.toThrow('fetch failed')
  await expect(startServer({ tls: { ...tls, key: selfSigned().key } })).rejects.toThrow(
    'TLS certificate and key cannot be used',
  )
  await expect((await startServer()).connect({ ssl: true })).rejects.toThrow('does not support SSL')
})

test('a body that is not JSON is not quoted, and a verifier is not taken for a password', async () => {
  const server = await startServer()
  const { error } = await jsonOf(server.post('/api/v1/login', '{"user": "admin", "password": hunter2}'))
  expect(error.message).toBe('The body is not JSON')
  const change = (await server.connect()).query("ALTER USER admin PASSWORD 'SCRAM-SHA-256$4096:c2FsdA==$YQ==:Yg=='")
  await failsWith(change, '22023', 'the password itself')
})

test('a damaged catalog is named to the operator, and not to whoever tries to log in', async () => {
  const onError = vi.fn<(error: unknown) => void>()
  const server = await startServer({ onError })
  const folder = join(server.workspace, '_catalog')
  const next = readdirSync(folder).filter((name) => name.endsWith('.json')).length + 1
  writeFileSync(join(folder, `${String(next).padStart(20, '0')}.json`), 'junk')
  const { error } = await jsonOf(server.post('/api/v1/login', { user: 'ann', password: 'x' }))
  expect(error.message).toBe("The workspace cannot be read; the server's log says why")
  await failsWith(server.connect(), '58000', 'cannot be read')
  expect(onError.mock.calls).toEqual([1, 2].map(() => [expect.objectContaining({ code: 'CORRUPT_FILE' })]))
})
