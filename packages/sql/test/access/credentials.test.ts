import { createHash, createHmac, pbkdf2Sync } from 'node:crypto'
import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspect } from 'node:util'
import { accessControl } from '@siltlake/sql/internal'
import { tempFolder } from '@siltlake/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import { failure, lake } from '../lake.ts'
import { DENIED, filesIn, guardedLake, textIn } from './guarded-lake.ts'

const ENDED = { code: 'UNAUTHENTICATED' }
const HOUR = 3_600_000

test('of servers that start together, one makes the first admin, and none does so again', async () => {
  const workspace = join(tempFolder(), 'lake')
  const start = () => accessControl({ workspace }).bootstrap()
  const passwords = (await Promise.all([start(), start(), start()])).filter((each) => each !== undefined)
  expect(passwords).toHaveLength(1)
  const control = accessControl({ workspace })
  expect(await control.isAdmin((await control.verifyPassword('admin', passwords[0]))!)).toBe(true)
  await lake('CREATE USER root; ALTER GROUP admins ADD USER root; DROP USER admin', { workspace })
  expect(await start()).toBeUndefined()
})

test('a login ends with its password or its user, and a new user of that name inherits nothing', async () => {
  const { admin, control, connect } = await guardedLake(['ann'], 'GRANT USAGE ON SCHEMA default TO ann')
  const ann = await connect('ann')
  await ann('ALTER USER ann PASSWORD ?', ["it's new"])
  await expect(ann('SHOW TABLES')).rejects.toMatchObject(ENDED)
  expect(await control.verifyPassword('ann', 'pw')).toBeUndefined()
  const again = await connect((await control.verifyPassword('ANN', "it's new"))!)
  await again('SHOW TABLES')
  await admin("DROP USER ann; CREATE USER ann WITH PASSWORD 'pw'")
  await expect(again('SELECT 1')).rejects.toMatchObject(ENDED)
  await expect((await connect((await control.verifyPassword('ann', 'pw'))!))('SHOW TABLES')).rejects.toMatchObject(
    DENIED,
  )
  await admin('ALTER USER ann PASSWORD NULL')
  expect(await control.verifyPassword('ann', 'pw')).toBeUndefined()
})

test('a verifier is that of RFC 5802, and a name that cannot log in has a steady salt', async () => {
  const { control, workspace } = await guardedLake([], "CREATE USER ann PASSWORD 'I\u00adX\u00a0\u2168'")
  const { salt, iterations, keys } = await control.scramVerifier('ann')
  const key = (label: string) =>
    createHmac('sha256', pbkdf2Sync('IX IX', salt, iterations, 32, 'sha256'))
      .update(label)
      .digest()
  expect(keys).toMatchObject([
    { storedKey: createHash('sha256').update(key('Client Key')).digest(), serverKey: key('Server Key') },
  ])
  const decoy = await control.scramVerifier('nobody')
  expect([decoy.salt.length, decoy.iterations, decoy.keys]).toEqual([salt.length, iterations, []])
  expect(await accessControl({ workspace }).scramVerifier('nobody')).toEqual(decoy)
})

test("a service principal's secrets expire, rotate and are revoked, and its tokens with them", async () => {
  const { admin, control, connect, workspace } = await guardedLake([], 'CREATE SERVICE PRINCIPAL etl')
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  const alter = async (change: string) => (await admin(`ALTER SERVICE PRINCIPAL etl ${change}`))[0]
  const works = (...secrets: string[]) =>
    Promise.all(secrets.map(async (secret) => (await control.verifyClient('etl', secret)) !== undefined))
  const tokenFor = async (secret: string, seconds: number) =>
    control.issueToken((await control.verifyClient('etl', secret))!, seconds)

  const [[, , short], [, , long]] = [await alter('ADD SECRET EXPIRES IN 1 HOUR'), await alter('ADD SECRET')]
  expect(await works(short, long, `${long}x`)).toEqual([true, true, false])
  expect([await control.verifyPassword('etl', long), await control.verifyClient('admin', 'pw')]).toEqual([
    undefined,
    undefined,
  ])
  const [capped, brief, lasting] = [await tokenFor(short, 7200), await tokenFor(long, 60), await tokenFor(long, 86_400)]
  expect([capped.expiresIn, brief.expiresIn]).toEqual([3600, 60])
  for (const text of [short, long, brief.token]) expect(textIn(workspace)).not.toContain(text.slice(-64))
  expect(await control.verifyToken(brief.token.replace(/_1/, '_2'))).toBeUndefined()
  const session = await connect((await control.verifyToken(lasting.token))!)
  expect(await session('SELECT current_user()')).toEqual([['etl']])

  vi.setSystemTime(Date.now() + HOUR)
  expect(await works(short, long)).toEqual([false, true])
  expect(await control.verifyToken(brief.token)).toBeUndefined()
  expect((await admin('SHOW SECRETS FOR SERVICE PRINCIPAL etl')).map((row) => row[3])).toEqual([true, false])
  const [, id, next] = await alter('ROTATE SECRET GRACE 1 HOUR')
  expect(await works(long, next)).toEqual([true, true])

  vi.setSystemTime(Date.now() + HOUR)
  expect(await works(long, next)).toEqual([false, true])
  expect(await control.verifyToken(lasting.token)).toBeUndefined()
  await expect(session('SELECT 1')).rejects.toMatchObject(ENDED)
  const [kept, revoked] = [await tokenFor(next, 60), await tokenFor(next, 60)]
  await control.revokeToken(revoked.token)
  expect([await control.verifyToken(kept.token), await control.verifyToken(revoked.token)]).toMatchObject([
    { name: 'etl' },
    undefined,
  ])
  expect(filesIn(join(workspace, '_access', 'tokens'))).toHaveLength(2)
  await alter(`DROP SECRET '${id}'`)
  expect([await works(next), await control.verifyToken(kept.token)]).toEqual([[false], undefined])

  for (let count = 0; count < 5; count++) await alter('ADD SECRET')
  await expect(alter('ADD SECRET')).rejects.toMatchObject(failure('LIMIT_EXCEEDED', /at most 5/))
  await expect(alter('ADD SECRET EXPIRES IN 731 DAYS')).rejects.toMatchObject(failure('SYNTAX_ERROR', /730 days/))
})

test('a password is in no error, plan, record or file', async () => {
  const { admin, connect, control, workspace } = await guardedLake(['ann'], 'CREATE SERVICE PRINCIPAL etl')
  const ann = await connect('ann')
  for (const text of [
    'CREATE USER bob PASSWORD hunter2',
    "CREATE USER bob 'hunter2'",
    "CREATE USER bob IDENTIFIED BY 'hunter2'",
    "CREATE USER bob PASSWORD 'a'hunter2'b'",
    "CREATE USER bob PASSWORD 'hunter2",
    "CREATE USER bob PASSWORD 'hunter2\\n'",
    `CREATE USER bob PASSWORD '${'hunter2'.repeat(200)}'`,
    "CREATE USR bob PASSWORD 'hunter2'",
    "CREATE USER ann PASSWORD 'hunter2'",
    "SHOW USERS; ALTER USER nobody PASSWORD 'hunter2'",
    "ALTER SERVICE PRINCIPAL etl DROP SECRET 'hunter2'",
    "ALTER SERVICE PRINCIPAL etl ADD SECRET 'hunter2'",
  ]) {
    for (const sql of [admin, ann])
      expect(inspect(await sql(text).catch((error) => error)), text).toMatch(/^DeltaError(?!.*hunter2)/s)
  }
  expect(String(await admin("EXPLAIN CREATE USER bob PASSWORD 'hunter2'"))).not.toContain('hunter2')
  await admin("CREATE USER bob PASSWORD 'hunter2'; ALTER USER ann PASSWORD 'hunter2'")
  await control.recordLogin({ name: 'hunter2', ok: false, via: 'http', address: '::1' })
  expect(textIn(workspace)).not.toContain('hunter2')
  expect(textIn(join(workspace, '_catalog'))).not.toMatch(/salt|storedKey/)
  if (process.platform === 'win32') return
  const folder = join(workspace, '_access')
  expect([folder, ...filesIn(folder)].filter((path) => statSync(path).mode & 0o077)).toEqual([])
})

test.each(['a disk', 'an object store'])('the audit log on %s has logins, changes and refusals', async (where) => {
  const workspace = where === 'a disk' ? tempFolder() : `memory://${crypto.randomUUID()}/lake`
  const { admin, connect, control } = await guardedLake([], '', workspace)
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + HOUR })
  onTestFinished(() => void vi.useRealTimers())
  for (const step of [
    () => admin("CREATE USER zoë PASSWORD 'pw'"),
    () => control.recordLogin({ name: 'ZOË', ok: true, via: 'postgres', address: '::1' }),
    () => control.recordLogin({ name: 'zoë', ok: false, via: 'http', address: '::1\n{}' }),
    async () => (await connect('zoë'))('USE default').catch(() => {}),
    () => admin('GRANT USAGE ON SCHEMA default TO zoë; GRANT USAGE ON SCHEMA default TO zoë'),
    () => admin('ALTER GROUP admins ADD USER zoë; ALTER GROUP admins ADD USER zoë'),
  ]) {
    vi.setSystemTime(Date.now() + 10 * HOUR)
    await step()
  }
  expect((await admin('SHOW AUDIT LOG LIMIT 6')).map((row) => row.slice(1))).toEqual([
    ['ALTER GROUP', 'admin', 'admins: add user zoë'],
    ['GRANT', 'admin', 'USAGE ON SCHEMA default TO zoë'],
    ['REFUSED', 'zoë', "use schema default: 'zoë' lacks USAGE on the schema default"],
    ['LOGIN FAILED', 'zoë', 'http from ::1\n{}'],
    ['LOGIN', 'zoë', 'postgres from ::1'],
    ['CREATE USER', 'admin', 'zoë'],
  ])
})

test('a record that a crash cut short does not take the next with it', async () => {
  const { admin, workspace } = await guardedLake([])
  appendFileSync(filesIn(join(workspace, '_access', 'audit'))[0], '{"formatVersion":1,"time":"20')
  expect((await admin('CREATE GROUP g; SHOW AUDIT LOG')).map((row) => row[1])).toEqual(['CREATE GROUP', 'CREATE USER'])
})

test.each([
  ['_catalog', '"access":{"formatVersion":1'],
  ['_access/credentials', '{"formatVersion":1'],
])('nobody logs in when %s has a newer format', async (folder, start) => {
  const { workspace } = await guardedLake([])
  const file = filesIn(join(workspace, folder)).findLast((name) => name.endsWith('.json'))!
  writeFileSync(file, readFileSync(file, 'utf8').replace(start, `${start}0`))
  await expect(accessControl({ workspace }).verifyPassword('admin', 'pw')).rejects.toMatchObject(
    failure('UNSUPPORTED_FEATURE', /newer Siltlake/),
  )
})
