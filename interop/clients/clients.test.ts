// Each client logs in over TLS, reads and writes. The library then reads what it wrote, straight from the files.
import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import pg from 'pg'
import { scan } from 'siltlake'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { selfSigned } from '../../packages/endpoint/test/certificate.ts'

const PEERS = process.env.SILTLAKE_PEERS as string
const PASSWORD = 'a password for clients'
const SILT = join(import.meta.dirname, '../../apps/cli/dist/main.js')
const COLUMNS = `id BIGINT NOT NULL COMMENT 'the key', name STRING, price DECIMAL(30, 2), ratio DOUBLE, ok BOOLEAN,
  day DATE, at TIMESTAMP, wall TIMESTAMP_NTZ, bytes BINARY, tags ARRAY<STRING>, doc VARIANT`
/** What every client leaves in its table. */
const ROW = {
  id: '9007199254740993',
  name: "it's \\ 雪",
  price: '12345678901234567890.12',
  ratio: 0.1,
  ok: true,
  day: '2024-02-29',
  at: '2024-02-29T23:59:59.123456Z',
  wall: '1999-12-31T23:59:59.000001',
  bytes: 'AP8=',
  tags: ['a,b', null],
  doc: { k: [1] },
}

const folder = mkdtempSync(join(tmpdir(), 'siltlake-clients-'))
const tls = selfSigned()
let server: ChildProcess
let port: number
let pool: pg.Pool

beforeAll(async () => {
  const [cert, key] = (['cert', 'key'] as const).map((part) => join(folder, `${part}.pem`))
  writeFileSync(cert, tls.cert)
  writeFileSync(key, tls.key)
  const flags = [
    '--workspace',
    join(folder, 'lake'),
    '--port',
    '0',
    '--pg-port',
    '0',
    '--tls-cert',
    cert,
    '--tls-key',
    key,
  ]
  const child = spawn(process.execPath, [SILT, 'serve', ...flags, '--format', 'json'], {
    env: { ...process.env, SILT_ADMIN_PASSWORD: PASSWORD },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  server = child
  const [line] = await once(createInterface({ input: child.stdout }), 'line')
  port = JSON.parse(line).pgPort
  pool = new pg.Pool({
    host: '127.0.0.1',
    port,
    user: 'admin',
    password: PASSWORD,
    database: 'main',
    ssl: { ca: tls.cert },
  })
})

afterAll(async () => {
  await pool?.end()
  server.kill()
  const [code] = await once(server, 'exit')
  rmSync(folder, { recursive: true })
  expect(code).toBe(0)
})

/** A schema with one table, `t`, and a user of the same name who may use nothing else. */
async function prepare(name: string): Promise<(program: string, ...args: string[]) => Promise<string>> {
  await pool.query(`CREATE SCHEMA ${name}; CREATE TABLE ${name}.t (${COLUMNS}) LOCATION '${join(folder, name)}';
    CREATE USER ${name}_user PASSWORD '${PASSWORD}'; GRANT ALL PRIVILEGES ON SCHEMA ${name} TO ${name}_user`)
  const login = {
    PGHOST: '127.0.0.1',
    PGPORT: String(port),
    PGUSER: `${name}_user`,
    PGPASSWORD: PASSWORD,
    PGDATABASE: name,
  }
  const env = {
    ...process.env,
    ...login,
    PGSSLMODE: 'verify-ca',
    PGSSLROOTCERT: join(folder, 'cert.pem'),
    LC_ALL: 'C.UTF-8',
  }
  return async (program, ...args) =>
    (await promisify(execFile)(program, args, { env, cwd: import.meta.dirname })).stdout
}

function stored(name: string): Promise<unknown[]> {
  return scan(join(folder, name), { values: 'json' }).toArray()
}

test('node-postgres', async () => {
  await prepare('node')
  const values = Object.values({ ...ROW, bytes: Buffer.from(ROW.bytes, 'base64') })
  const insert = `INSERT INTO node.t VALUES (${values.map((_, at) => `$${at + 1}`).join(', ')})`
  await Promise.all([ROW.id, 1, 2, 3].map((id) => pool.query(insert, [id, 'first', ...values.slice(2)])))
  expect((await pool.query('DELETE FROM node.t WHERE id = ANY($1)', [[1, 2, 3]])).rowCount).toBe(3)
  expect((await pool.query('UPDATE node.t SET name = $1 WHERE at = $2', [ROW.name, ROW.at])).rowCount).toBe(1)
  const { id, name, price, tags, doc } = ROW
  expect((await pool.query('SELECT * FROM node.t')).rows).toMatchObject([
    { id, name, price, tags, doc, at: new Date(ROW.at) },
  ])
  expect(await stored('node')).toEqual([ROW])
})

test('psql', async () => {
  const run = await prepare('psql')
  const psql = (...commands: string[]): Promise<string> =>
    run(
      'psql',
      '--no-psqlrc',
      '--no-align',
      '--set=ON_ERROR_STOP=1',
      ...commands.map((command) => `--command=${command}`),
    )
  const lines = async (command: string): Promise<string[]> => (await psql(command)).trimEnd().split('\n')
  const insert = String.raw`INSERT INTO t VALUES (${ROW.id}, 'it''s \ 雪', ${ROW.price}, 0.1, true, DATE '${ROW.day}',
    '${ROW.at}'::timestamptz, TIMESTAMP_NTZ '${ROW.wall}', '\x00ff'::bytea, array('a,b', NULL), '{"k":[1]}'::jsonb)`
  const tags = await psql(
    insert,
    'INSERT INTO t (id) VALUES (1), (2)',
    'DELETE FROM t WHERE id < 3',
    'CREATE VIEW v AS SELECT id FROM t',
  )
  expect(tags).toBe('INSERT 0 1\nINSERT 0 2\nDELETE 2\nCREATE VIEW\n')
  expect(await lines('SELECT name, at, bytes FROM t')).toEqual([
    'name|at|bytes',
    `${ROW.name}|2024-02-29 23:59:59.123456+00|\\x00ff`,
    '(1 row)',
  ])
  expect(await stored('psql')).toEqual([ROW])
  expect((await lines('\\dt')).slice(1)).toEqual(['Schema|Name|Type|Owner', 'psql|t|table|admin', '(1 row)'])
  expect(await lines('\\d t')).toEqual([
    'Table "psql.t"',
    'Column|Type|Collation|Nullable|Default',
    'id|bigint||not null|',
    ...['name|text', 'price|numeric(30,2)', 'ratio|double precision', 'ok|boolean', 'day|date'].map(
      (column) => `${column}|||`,
    ),
    ...['at|timestamp with time zone', 'wall|timestamp without time zone', 'bytes|bytea', 'tags|json', 'doc|jsonb'].map(
      (column) => `${column}|||`,
    ),
  ])
  const described = await psql('\\d+ t', '\\d+ v', '\\dv', '\\dn', '\\l', '\\dt *.*')
  for (const part of ['|the key', 'SELECT id FROM t', 'psql|v|view|psql_user']) expect(described).toContain(part)
  expect(described).not.toContain('node')
  await expect(psql('SELECT * FROM missing')).rejects.toThrow(/ERROR: .*missing/)
})

test('psycopg', async () => {
  const run = await prepare('python')
  await run(join(PEERS, 'venv/bin/python'), 'with_psycopg.py')
  expect(await stored('python')).toEqual([ROW])
})

test('the JDBC driver', async () => {
  const run = await prepare('java')
  await run('java', '-XX:TieredStopAtLevel=1', '--class-path', join(PEERS, 'jdbc/jars/*'), 'WithJdbc.java')
  expect(await stored('java')).toEqual([ROW])
})
