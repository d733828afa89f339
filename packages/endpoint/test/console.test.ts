// The routes of the console: what they answer, and that they keep to the login and the grants of SQL.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Endpoint, serve } from '@siltlake/endpoint'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'

const PASSWORD = 'a long enough password'
const USERS = { nobody: '', entrant: 'USAGE', writer: 'MODIFY', reader: 'SELECT', denied: 'SELECT' }

let folder: string
let endpoint: Endpoint
const tokens: Record<string, string> = { stranger: 'not-a-token' }

async function call(user: string | undefined, route: string, body?: object) {
  const response = await fetch(`${endpoint.url}/api/v1/${route}`, {
    method: body ? 'POST' : 'GET',
    body: body && JSON.stringify(body),
    headers: { 'content-type': 'application/json', ...(user && { authorization: `Bearer ${tokens[user]}` }) },
  })
  const text = await response.text()
  return { status: response.status, text, body: text && JSON.parse(text) }
}

async function get(user: string, route: string) {
  const { status, text, body } = await call(user, `console/${route}`)
  expect(status, text).toBe(200)
  return body
}

async function sql(text: string) {
  const { body } = await call('admin', 'statements', { sql: text })
  expect(body.error).toBeUndefined()
  return body.rows
}

async function logIn(user: string) {
  tokens[user] = (await call(undefined, 'login', { user, password: PASSWORD })).body.token
}

beforeAll(async () => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'siltlake-test-')))
  const [workspace, consoleFolder] = [join(folder, 'lake'), join(folder, 'pages')]
  for (const each of [workspace, consoleFolder]) mkdirSync(each)
  writeFileSync(join(consoleFolder, 'index.html'), '<h1>Console</h1>')
  const defaults = 'spark.databricks.delta.properties.defaults.'
  writeFileSync(join(workspace, 'spark-defaults.conf'), `${defaults}checkpointInterval 7\n`)
  endpoint = await serve({ workspace, consoleFolder, port: 0, pgPort: 0, adminPassword: PASSWORD })
  await logIn('admin')
  await sql(`
    CREATE SCHEMA shop COMMENT 'The shop';
    CREATE TABLE shop.orders (
      id BIGINT NOT NULL COMMENT 'The key', price DECIMAL(30, 2), day DATE, buyer STRUCT<\`first name\`: STRING>,
      twice BIGINT GENERATED ALWAYS AS (id * 2)
    ) PARTITIONED BY (day) COMMENT 'Orders'
    TBLPROPERTIES (delta.enableDeletionVectors = true, delta.checkpointInterval = 50);
    INSERT INTO shop.orders (id, price, day, buyer) VALUES
      (1, 1.50, DATE '1970-01-02', named_struct('first name', 'Ann')),
      (2, 2.50, DATE '1970-01-02', named_struct('first name', repeat('z', 99))),
      (2305843009213693953, NULL, NULL, NULL);
    DELETE FROM shop.orders WHERE id = 1;
    CREATE VIEW shop.cheap AS SELECT id FROM shop.orders WHERE price < 2`)
  for (const [user, privilege] of Object.entries(USERS)) {
    await sql(`CREATE USER ${user} PASSWORD '${PASSWORD}'`)
    if (privilege) await sql(`GRANT USAGE ON SCHEMA shop TO ${user}`)
    if (privilege && privilege !== 'USAGE') await sql(`GRANT ${privilege} ON TABLE shop.orders TO ${user}`)
    await logIn(user)
  }
  await sql('DENY SELECT ON SCHEMA shop TO denied')
})

afterAll(async () => {
  await endpoint.close()
  rmSync(folder, { recursive: true, force: true })
})

const ORDERS = 'schema=shop&name=orders'

describe('answers', () => {
  test("a table's columns, and where each property comes from", async () => {
    const facts = await get('admin', `table?${ORDERS}`)
    expect(facts).toMatchObject({ kind: 'table', owner: 'admin', comment: 'Orders', version: 2, numFiles: 2 })
    expect(facts.columns).toMatchObject([
      { name: 'id', type: 'bigint', nullable: false, comment: 'The key', hasBounds: true },
      { name: 'price', type: 'decimal(30,2)' },
      { name: 'day', role: 'partition' },
      { name: 'buyer', hasBounds: false },
      { name: 'buyer.`first name`', path: ['buyer', 'first name'], hasBounds: true },
      { name: 'twice', rule: 'GENERATED ALWAYS AS (id * 2)' },
    ])
    expect(facts.properties.find(({ key }: { key: string }) => key === 'delta.checkpointInterval')).toMatchObject({
      value: '50',
      source: 'table',
      overrides: [{ value: '7', source: 'global default (spark-defaults.conf:1)' }, { source: 'built-in' }],
    })
    expect(await get('admin', `table?${ORDERS}&version=0`)).toMatchObject({ version: 0, newestVersion: 2, numFiles: 0 })
    expect(await get('admin', `table?${ORDERS}&timestamp=${facts.committedAt}`)).toMatchObject({ version: 2 })
    expect(await get('admin', 'table?schema=shop&name=cheap')).toMatchObject({
      kind: 'view',
      columns: [{ name: 'id' }],
    })
  })

  test("each file's ranges, with every digit", async () => {
    const columns = ['id', 'day', 'buyer.`first name`', 'gone'].map((name) => `&column=${encodeURIComponent(name)}`)
    const survey = await get('admin', `files?${ORDERS}${columns.join('')}`)
    expect(survey).toMatchObject({ version: 2, numFiles: 2, numRows: 2 })
    expect(survey.columns.map(({ readShare }: { readShare?: number }) => readShare)).toEqual([0.5, 0.5, 0.5, undefined])
    expect(survey.sizeCounts.reduce((sum: number, count: number) => sum + count)).toBe(2)
    const [whole, holed] = [0, 1].map((count) => survey.files.find((file: any) => file.numDeletedRows === count))
    expect(whole.ranges).toMatchObject([
      { max: { text: '2305843009213693953' } },
      { onlyNulls: true },
      { onlyNulls: true },
      {},
    ])
    expect(holed).toMatchObject({ numRows: 1, path: expect.stringContaining('.parquet') })
    expect(holed.ranges).toEqual([
      { min: { text: '1', at: 1 }, max: { text: '2', at: 2 }, onlyNulls: false },
      { min: { text: '1970-01-02', at: 86_400e6 }, max: { text: '1970-01-02', at: 86_400e6 }, onlyNulls: false },
      { min: { text: 'Ann' }, max: { text: expect.stringMatching(/^z+.?…$/u) }, onlyNulls: false },
      { onlyNulls: false },
    ])
    expect(await get('admin', `files?${ORDERS}&version=0&column=id`)).toMatchObject({ numRows: 0, files: [] })
  })

  test.each([
    [`table?${ORDERS}&version=-1`, 400, 'INVALID_ARGUMENT'],
    [`table?${ORDERS}&version=1&timestamp=2020-01-01`, 400, 'INVALID_ARGUMENT'],
    [`table?${ORDERS}&timestamp=soon`, 400, 'INVALID_ARGUMENT'],
    [`table?${ORDERS}&version=99`, 400, 'VERSION_NOT_FOUND'],
    [`files?${ORDERS}${'&column=id'.repeat(5)}`, 400, 'INVALID_ARGUMENT'],
    ['files?schema=shop&name=cheap', 400, 'INVALID_ARGUMENT'],
    ['doctor?schema=shop', 400, 'INVALID_ARGUMENT'],
    ['table?schema=shop&name=none', 404, 'TABLE_NOT_FOUND'],
  ])('%s is refused', async (route, status, code) => {
    expect(await call('admin', `console/${route}`)).toMatchObject({ status, body: { error: { code } } })
  })
})

describe('access', () => {
  /** Each route, with the statement that tells as much. */
  const ROUTES = [
    [`table?${ORDERS}`, 'DESCRIBE DETAIL shop.orders', ['writer', 'reader']],
    [`table?${ORDERS}&version=1`, 'DESCRIBE HISTORY shop.orders', ['reader']],
    [`files?${ORDERS}&column=id`, 'SELECT max(id) FROM shop.orders', ['reader']],
    [`doctor?${ORDERS}`, 'SELECT count(*) FROM shop.orders', ['reader']],
    ['table?schema=shop&name=cheap', 'DESCRIBE shop.cheap', []],
  ] as const

  test('every route needs a token', async () => {
    for (const user of [undefined, 'stranger']) {
      for (const route of ['tables', ...ROUTES.map(([each]) => each)])
        expect((await call(user, `console/${route}`)).status, route).toBe(401)
      expect((await call(user, 'console/completions', { before: '', after: '' })).status).toBe(401)
    }
  })

  test.each(ROUTES)('%s is for those who may run %s', async (route, statement, allowed: readonly string[]) => {
    for (const user of Object.keys(USERS)) {
      const [page, rows] = await Promise.all([
        call(user, `console/${route}`),
        call(user, 'statements', { sql: statement }),
      ])
      const expected = allowed.includes(user) ? 200 : 403
      expect([page.status, rows.status], `${user}: ${page.text}`).toEqual([expected, expected])
      expect(page.text).not.toMatch(new RegExp(`${folder}|\\.parquet"`))
    }
  })

  test('names are listed and completed only for those who have a grant', async () => {
    const seen = async (user: string) => {
      const complete = async (before: string, after = '') =>
        (await call(user, 'console/completions', { before, after })).body.candidates
      const shop = (await get(user, 'tables')).schemas.find(({ name }: { name: string }) => name === 'shop')
      return [
        shop?.objects.map(({ name }: { name: string }) => name),
        (await complete('SELECT * FROM shop.')).filter((word: string) => /cheap|orders/.test(word)),
        (await complete('SELECT pr', ' FROM shop.orders')).includes('price'),
      ]
    }
    expect(await seen('admin')).toEqual([['cheap', 'orders'], ['shop.cheap', 'shop.orders'], true])
    expect(await seen('reader')).toEqual([['orders'], ['shop.orders'], true])
    expect(await seen('denied')).toEqual([[], [], false])
    expect(await seen('nobody')).toEqual([undefined, [], false])
  })

  test('only an admin reaches a table by its path, and a refusal is audited', async () => {
    const { location } = await get('admin', `table?${ORDERS}`)
    for (const route of ['table', 'files', 'doctor']) {
      const byPath = `console/${route}?schema=delta&name=${encodeURIComponent(location)}`
      expect([(await call('admin', byPath)).status, (await call('reader', byPath)).status]).toEqual([200, 403])
    }
    expect(await sql('SHOW AUDIT LOG')).toContainEqual([
      expect.any(String),
      'REFUSED',
      'reader',
      expect.stringContaining(location),
    ])
  })

  test('only an admin is told which files are damaged', async () => {
    const location = join(folder, 'damaged')
    await sql(
      `CREATE TABLE shop.damaged LOCATION '${location}' AS SELECT 1 AS id; GRANT SELECT ON shop.damaged TO reader`,
    )
    const file = readdirSync(location).find((name) => name.endsWith('.parquet')) as string
    rmSync(join(location, file))
    const route = (name: string) => `console/${name}?schema=shop&name=damaged`
    const [full, discreet] = [await call('admin', route('doctor')), await call('reader', route('doctor'))]
    for (const { body } of [full, discreet])
      expect(body).toMatchObject({ damaged: true, findings: [{ code: 'MISSING_DATA_FILES' }] })
    expect(full.text).toContain(file)
    expect(discreet.text).not.toContain(file)

    rmSync(join(location, '_delta_log'), { recursive: true })
    for (const name of ['table', 'files', 'doctor']) {
      expect((await call('admin', route(name))).body.error.message).toContain(location)
      expect((await call('reader', route(name))).text).not.toContain(folder)
    }
    await sql('DROP TABLE shop.damaged')
  })

  test('a change of grants, and a logout, hold from the next request', async () => {
    const status = async () => (await call('entrant', `console/files?${ORDERS}`)).status
    await sql('GRANT SELECT ON shop.orders TO entrant')
    expect(await status()).toBe(200)
    await sql('REVOKE SELECT ON shop.orders FROM entrant')
    expect(await status()).toBe(403)
    await call('entrant', 'logout', {})
    expect(await status()).toBe(401)
    await logIn('entrant')
  })

  test('the pages hold no data and need no login; they are served under a strict policy, with nothing beside them', async () => {
    const page = await fetch(endpoint.url)
    expect(await page.text()).toBe('<h1>Console</h1>')
    const policy = page.headers.get('content-security-policy')
    expect(policy).toMatch(/default-src 'none'.*script-src 'self';.*frame-ancestors 'none'/)
    expect(policy).not.toMatch(/unsafe|\*/)
    expect((await fetch(`${endpoint.url}/..%2flake%2fspark-defaults.conf`)).ok).toBe(false)
  })
})
