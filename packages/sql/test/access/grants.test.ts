import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { openSession } from '@siltlake/sql/internal'
import { expect, test } from 'vitest'
import { failure } from '../lake.ts'
import { DENIED, filesIn, guardedLake } from './guarded-lake.ts'

const SET_UP = `
  CREATE SCHEMA s; CREATE TABLE s.t (a INT); INSERT INTO s.t VALUES (1); GRANT USAGE ON SCHEMA s TO users`
const READ = 'DESCRIBE HISTORY s.t'

test('grants are inherited and pass through groups, a denial wins, and each holds from the next statement', async () => {
  const { admin, connect } = await guardedLake(
    ['ann'],
    `${SET_UP}; CREATE GROUP near; CREATE GROUP far WITH GROUP near`,
  )
  const ann = await connect('ann')
  for (const [change, canRead] of [
    ['GRANT SELECT ON CATALOG TO far', false],
    ['ALTER GROUP near ADD USER ann', true],
    ['DENY SELECT ON SCHEMA s TO near', false],
    ['GRANT SELECT ON TABLE s.t TO Ann; GRANT SELECT ON SCHEMA s TO near', false],
    ['REVOKE SELECT ON SCHEMA s FROM near', true],
    ['DENY USAGE ON CATALOG TO ann', false],
    ['REVOKE ALL PRIVILEGES ON CATALOG FROM ann, far', true],
    ['ALTER TABLE s.t RENAME TO u; ALTER TABLE s.u RENAME TO t; CREATE OR REPLACE TABLE s.t (b INT)', true],
    ['DROP TABLE s.t; CREATE TABLE s.t (a INT)', false],
    ['ALTER TABLE s.t OWNER TO far; DENY SELECT ON s.t TO ann', true],
    ['DROP GROUP near', false],
    ['ALTER GROUP admins ADD USER ann', true],
    ['ALTER GROUP admins REMOVE USER ann', false],
  ] as const) {
    await admin(change)
    expect(
      await ann(READ).then(
        () => true,
        (error) => error.code,
      ),
      change,
    ).toBe(canRead || DENIED.code)
  }
})

test('what a user creates is theirs, to share and to give away', async () => {
  const { admin, connect, local } = await guardedLake(['ann', 'bob'], 'GRANT CREATE ON CATALOG TO ann')
  const [ann, bob] = [await connect('ann'), await connect('bob')]
  await ann(`
    CREATE SCHEMA a; CREATE TABLE a.t AS VALUES (1), (2); CREATE VIEW a.v AS SELECT max(col1) FROM a.t;
    GRANT USAGE ON SCHEMA a TO bob; GRANT SELECT ON VIEW a.v TO bob; DENY MODIFY ON SCHEMA a TO users`)
  expect(await bob('FROM a.v')).toEqual([[2]])
  expect(await ann('SHOW GRANTS ON a.v')).toEqual([
    ['ann', 'CREATE', 'CATALOG', ''],
    ['ann', 'OWN', 'SCHEMA', 'a'],
    ['bob', 'USAGE', 'SCHEMA', 'a'],
    ['users', 'DENIED_MODIFY', 'SCHEMA', 'a'],
    ['ann', 'OWN', 'VIEW', 'a.v'],
    ['bob', 'SELECT', 'VIEW', 'a.v'],
  ])
  expect((await bob('SHOW GRANTS')).map(String)).toEqual([
    'bob,USAGE,SCHEMA,a',
    'users,DENIED_MODIFY,SCHEMA,a',
    'bob,SELECT,VIEW,a.v',
  ])
  expect(await admin('SHOW GRANTS TO bob')).toEqual(await bob('SHOW GRANTS bob ON VIEW a.v'))
  await expect(admin('DROP USER ann')).rejects.toMatchObject(failure('INVALID_ARGUMENT', /owns a;/))
  await ann('GRANT USAGE, SELECT ON SCHEMA a TO ann; ALTER TABLE a.t OWNER TO admin; ALTER SCHEMA a OWNER TO admin')
  // Ann can still read the table, but no longer share it.
  expect(await ann('FROM a.v')).toEqual([[2]])
  await expect(bob('FROM a.v')).rejects.toMatchObject(failure(DENIED.code, /'bob' lacks SELECT on a\.t/))
  await local('CREATE VIEW a.w AS FROM a.t WHERE col1 = 1; GRANT SELECT ON a.w TO bob')
  expect(await bob('FROM a.w')).toEqual([[1]])
})

test("a view reaches nothing that its owner cannot, even for an admin, and a group's is as good as a user's", async () => {
  const { admin, connect } = await guardedLake(
    ['ann', 'bob'],
    `${SET_UP}; CREATE GROUP g WITH USER ann; GRANT CREATE ON SCHEMA s TO ann`,
  )
  const [ann, bob] = [await connect('ann'), await connect('bob')]
  await ann(`
    CREATE TABLE s.own AS VALUES (5); CREATE VIEW s.v AS FROM IDENTIFIER(IF(current_user() = 'admin', 's.t', 's.own'));
    GRANT SELECT ON s.v TO bob; ALTER TABLE s.own OWNER TO g; ALTER VIEW s.v OWNER TO g`)
  expect(await bob('FROM s.v')).toEqual([[5]])
  await expect(admin('FROM s.v')).rejects.toMatchObject(failure(DENIED.code, /'g' lacks SELECT on s\.t.*view s\.v/))
})

test("a schema's owner cannot put new text in another's view", async () => {
  const { connect } = await guardedLake(
    ['ann'],
    `${SET_UP}; CREATE VIEW s.v AS VALUES (1); ALTER SCHEMA s OWNER TO ann`,
  )
  const ann = await connect('ann')
  for (const start of ['ALTER VIEW', 'CREATE OR REPLACE VIEW'])
    await expect(ann(`${start} s.v AS VALUES (2)`)).rejects.toMatchObject(DENIED)
  await ann('DROP VIEW s.v')
})

const SENSELESS = [
  ['GRANT USAGE ON TABLE s.t TO users', 'INVALID_ARGUMENT', /table has no USAGE/],
  ['GRANT SELECT ON VIEW s.t TO users', 'INVALID_ARGUMENT', /not a view/],
  ['GRANT SELECT ON delta.`/t` TO users', 'INVALID_ARGUMENT', /path/],
  ['GRANT SELECT ON ANY FILE TO users', 'UNSUPPORTED_FEATURE', /only an admin/],
  ['GRANT SELECT ON s.t TO users WITH GRANT OPTION', 'UNSUPPORTED_FEATURE', /owner/],
  ['GRANT INSERT ON s.t TO users', 'SYNTAX_ERROR', /MODIFY/],
  ['GRANT SELECT ON s.t TO users, nobody', 'PRINCIPAL_NOT_FOUND', /nobody/],
  ['ALTER TABLE s.t OWNER TO nobody', 'PRINCIPAL_NOT_FOUND', /nobody/],
  ['CREATE GROUP Users', 'PRINCIPAL_EXISTS', /group 'users'/],
  ['CREATE USER `a b`', 'INVALID_ARGUMENT', /cannot be a name/],
  ['DROP USER admins', 'PRINCIPAL_NOT_FOUND', /that is a group/],
  ['DROP GROUP admins', 'INVALID_ARGUMENT', /cannot be dropped/],
  ['ALTER GROUP admins REMOVE USER admin', 'INVALID_ARGUMENT', /no admin/],
  ['CREATE GROUP g WITH GROUP g', 'INVALID_ARGUMENT', /in itself/],
  ['ALTER GROUP admins ADD GROUP users', 'INVALID_ARGUMENT', /cannot be in a group/],
  ["CREATE TABLE u (a INT) LOCATION '$DIR/lake/_access/t'", 'INVALID_ARGUMENT', /inside/],
] as const

test('a statement that makes no sense is refused, and changes nothing', async () => {
  const { admin, workspace } = await guardedLake([], SET_UP)
  const before = filesIn(workspace)
  for (const [text, code, message] of SENSELESS)
    await expect(admin(text), text).rejects.toMatchObject(failure(code, message))
  expect(filesIn(workspace)).toEqual(before)
})

test('commits record the principal', async () => {
  const { admin, connect, local } = await guardedLake(['ann'], `${SET_UP}; GRANT ALL PRIVILEGES ON SCHEMA s TO ann`)
  await (
    await connect('ann')
  )('INSERT INTO s.t VALUES (2); OPTIMIZE s.t; CREATE TABLE s.c CLONE s.t')
  await local('DELETE FROM s.t')
  const authors = async (name: string) => (await admin(`DESCRIBE HISTORY ${name}`)).map((row) => row[3])
  expect([await authors('s.t'), await authors('s.c')]).toEqual([[null, 'ann', 'ann', 'admin', 'admin'], ['ann']])
})

test('a change of the catalog is refused if its right is taken away while it runs', async () => {
  const { admin, workspace, control } = await guardedLake(['ann'], SET_UP)
  const guard = control.guard((await control.verifyPassword('ann', 'pw'))!)
  let rival: string | undefined
  const check: typeof guard.check = async (access, catalog) => {
    await guard.check(access, catalog)
    if (rival) await admin(rival)
    rival = undefined
  }
  const session = await openSession({ workspace }, { ...guard, check })
  for (const text of [
    'GRANT SELECT ON s.t TO ann',
    'DROP TABLE s.t',
    'CREATE TABLE s.n (a INT)',
    'DROP SCHEMA s CASCADE',
  ]) {
    await admin('ALTER SCHEMA s OWNER TO ann')
    rival = 'ALTER SCHEMA s OWNER TO admin'
    await expect(session.execute(text), text).rejects.toMatchObject(DENIED)
  }
  expect(await admin('SHOW TABLES IN s')).toEqual([['s', 't', false]])
})

test('processes that share a workspace lose no principal, password, grant or record', async () => {
  const { admin, workspace, control, connect } = await guardedLake(['ann'], SET_UP)
  const ann = await connect('ann')
  await expect(ann(READ)).rejects.toMatchObject(DENIED)
  const program = `
    const { sqlSession } = await import('@siltlake/sql')
    const [workspace, ...names] = process.argv.slice(1)
    await Promise.all(names.map(async (name) => {
      const script = 'CREATE USER ' + name + ' PASSWORD :name; GRANT SELECT ON s.t TO ann, ' + name
      for await (const _ of (await sqlSession({ workspace })).script(script, { params: { name } }));
    }))`
  const names = ['p', 'q', 'r'].map((letter) => [1, 2, 3, 4].map((number) => letter + number))
  const cwd = join(import.meta.dirname, '..')
  await Promise.all(
    names.map((own) =>
      promisify(execFile)(process.execPath, ['--input-type=module', '-e', program, workspace, ...own], { cwd }),
    ),
  )
  for (const name of names.flat()) expect(await control.verifyPassword(name, name)).toMatchObject({ name })
  const readers = (await admin('SHOW GRANTS ON s.t')).filter((row) => row[1] === 'SELECT').map(([name]) => name)
  expect(readers).toEqual(['ann', ...names.flat()])
  expect((await admin('SHOW AUDIT LOG')).filter((row) => row[1] === 'GRANT')).toHaveLength(13)
  expect(await ann(READ)).toHaveLength(2)
})
