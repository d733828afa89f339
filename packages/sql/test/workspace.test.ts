import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { clone } from '@siltlake/clone'
import { DeltaError } from '@siltlake/core'
import { sqlSession } from '@siltlake/sql'
import { type Access, complete, openSession } from '@siltlake/sql/internal'
import { Catalog } from '@siltlake/sql/internal/workspace'
import { memoryStore } from '@siltlake/storage'
import { collect, tempFolder, watchStore } from '@siltlake/testkit'
import { expect, test } from 'vitest'
import { failure, lake } from './lake.ts'

const withSchema = (name: string) => (state: any) => ({ ...state, schemas: [...state.schemas, { id: name, name }] })

test('nothing is created before the first write, and a workspace can move', async () => {
  const { sql, workspace } = await lake('SHOW TABLES; DROP TABLE IF EXISTS t; DROP SCHEMA IF EXISTS s')
  expect(existsSync(workspace)).toBe(false)
  await sql(
    'CREATE SCHEMA Sales; USE sales; CREATE TABLE T (a INT); INSERT INTO t VALUES (1); ALTER TABLE t RENAME TO u',
  )
  renameSync(workspace, `${workspace}2`)
  const moved = await lake('', { workspace: `${workspace}2` })
  expect(await moved.rows('main.SALES.u')).toEqual([[1]])
  expect(await moved.sql("SHOW TABLES IN sales LIKE 'x|*u'")).toEqual([['sales', 'u', false]])
  await expect(moved.sql('USE sale')).rejects.toMatchObject(failure('SCHEMA_NOT_FOUND', /Did you mean/))
  expect(await sql('SHOW SCHEMAS')).toEqual([['default']])
})

test('of sessions that race, one gets each name and none is lost', async () => {
  const { sql, workspace } = await lake()
  const others = await Promise.all(Array.from({ length: 6 }, () => lake('', { workspace })))
  const results = await Promise.allSettled(
    others.map((other, at) =>
      other.sql(`CREATE TABLE own${at} (a INT); CREATE TABLE IF NOT EXISTS any (a INT); CREATE TABLE one (a INT)`),
    ),
  )
  const codes = results.map((result) => (result.status === 'rejected' ? result.reason.code : 'ok'))
  expect(codes.filter((code) => code !== 'ok')).toEqual(Array(5).fill('TABLE_EXISTS'))
  expect(await sql('SHOW TABLES')).toHaveLength(8)
  expect(readdirSync(join(workspace, 'managed'))).toHaveLength(8)
})

test('a writer that stalls while old versions are emptied loses no change', async () => {
  const place = { store: memoryStore(), path: 'w' }
  let stalled = false
  await new Catalog(place).update(async (state) => {
    if (!stalled) for (let at = 0; at < 120; at++) await new Catalog(place).update(withSchema(`s${at}`))
    stalled = true
    return withSchema('late')(state)
  })
  expect((await place.store.stat(`w/_catalog/${'1'.padStart(20, '0')}.json`))?.size).toBe(0)
  await place.store.delete('w/_catalog/_latest')
  expect((await new Catalog(place).read()).schemas).toHaveLength(122)
})

test('a lost reply neither repeats a change nor hides that its outcome is unknown', async () => {
  const store = watchStore(memoryStore())
  const catalog = new Catalog({ store, path: '' })
  for (const lands of [true, false]) {
    store.intercept = async ({ method }, proceed) => {
      if (method !== 'create') return proceed()
      if (lands) await proceed()
      throw new Error('Connection reset')
    }
    const outcome = await catalog.update(withSchema(`s${lands}`)).catch(({ code }) => code)
    expect(outcome).toBe(lands ? true : 'COMMIT_UNKNOWN')
  }
  expect((await catalog.read()).schemas.map(({ name }) => name)).toEqual(['default', 'strue'])
})

test.each([
  ['{"formatVersion":2}', 'UNSUPPORTED_FEATURE'],
  ['{"formatVersion":1,"catalog":{"schemas":[],"objects":[null]}}', 'CORRUPT_FILE'],
  ['', 'CORRUPT_FILE'],
])('the catalog %s is refused', async (text, code) => {
  const { sql, workspace } = await lake('CREATE SCHEMA a')
  writeFileSync(join(workspace, '_catalog', `${'2'.padStart(20, '0')}.json`), text)
  await expect(sql('CREATE SCHEMA b')).rejects.toMatchObject({ code })
})

test('DROP deletes a managed folder, and nothing that a link in it leads to', async () => {
  const { sql, detail, folder, workspace } = await lake(
    'CREATE TABLE t (a INT, p INT) PARTITIONED BY (p); INSERT INTO t VALUES (1, 1)',
  )
  mkdirSync(join(folder, 'kept'))
  writeFileSync(join(folder, 'kept', 'file'), '')
  symlinkSync(join(folder, 'kept'), join((await detail('t')).location, 'link'))
  await sql('DROP TABLE t')
  expect([readdirSync(join(workspace, 'managed')), readdirSync(join(folder, 'kept'))]).toEqual([[], ['file']])
  await expect(sql(`DROP TABLE delta.\`${folder}/kept\``)).rejects.toMatchObject(failure('INVALID_ARGUMENT', /path/))
})

test('DROP deletes no folder but one that the workspace made', async () => {
  const { session, workspace } = await lake('CREATE TABLE t (a INT)')
  const file = join(workspace, '_catalog', `${'1'.padStart(20, '0')}.json`)
  writeFileSync(file, readFileSync(file, 'utf8').replace(/"managed\/[^"]*"/, '"managed"'))
  expect((await session.execute('DROP TABLE t')).warnings).toMatchObject([{ code: 'FILES_LEFT' }])
  expect(readdirSync(join(workspace, 'managed'))).toHaveLength(1)
})

test('a table stays while a shallow clone reads its files, however the clone was made', async () => {
  const { sql, rows, table, folder } = await lake(`
    CREATE SCHEMA d; CREATE TABLE d.t (a INT); INSERT INTO d.t VALUES (1); CREATE TABLE c SHALLOW CLONE d.t;
    CREATE TABLE cc SHALLOW CLONE c; DROP TABLE c`)
  await expect(sql('DROP TABLE d.t')).rejects.toMatchObject(failure('TABLE_IN_USE', /default\.cc/))
  await expect(sql('DROP SCHEMA d')).rejects.toMatchObject(failure('TABLE_IN_USE', /CASCADE/))
  await clone(await table('d.t'), join(folder, 'outside'), { shallow: true })
  await sql(`CREATE OR REPLACE TABLE cc DEEP CLONE d.t; CREATE TABLE named LOCATION '${folder}/outside'`)
  await expect(sql('DROP SCHEMA d CASCADE')).rejects.toMatchObject(failure('TABLE_IN_USE', /named/))
  await sql('DROP TABLE named; DROP SCHEMA d CASCADE')
  expect(await rows('cc')).toEqual([[1]])
})

test('a LOCATION inside or above a managed table is refused, through links too', async () => {
  const { sql, detail, folder, workspace } = await lake('CREATE TABLE t (a INT)')
  const { location } = await detail('t')
  symlinkSync(location, join(folder, 'link'))
  for (const place of [
    location,
    `${location}/inner`,
    `${folder}/link/inner`,
    workspace,
    folder,
    `file://${workspace}/x/..`,
  ]) {
    await expect(sql(`CREATE TABLE u (a INT) LOCATION '${place}'`)).rejects.toMatchObject({ table: expect.any(String) })
    await expect(sql(`CREATE TABLE delta.\`${place}\` CLONE t`)).rejects.toMatchObject(
      failure('INVALID_ARGUMENT', /inside|above/),
    )
  }
  await sql(`CREATE TABLE u (a INT) LOCATION '${workspace}/managed2'`)
})

test('a table that fails to be made leaves no folder and no name', async () => {
  const { sql, workspace } = await lake('CREATE TABLE t (a INT)')
  const text = "CREATE TABLE u TBLPROPERTIES ('delta.constraints.c' = 'col1 > 1') AS VALUES (1)"
  await expect(sql(text)).rejects.toMatchObject(failure('CONSTRAINT_VIOLATION'))
  await expect(sql('CREATE TABLE `../u` (a INT)')).rejects.toMatchObject(failure('INVALID_ARGUMENT'))
  expect([await sql('SHOW TABLES'), readdirSync(join(workspace, 'managed'))].map(({ length }) => length)).toEqual([
    1, 1,
  ])
})

test('settings come from the file, then the init scripts in order, then the caller', async () => {
  const workspace = tempFolder()
  const [a, b, c] = ['snapshotPartitions', 'properties.defaults.checkpointInterval', 'autoCompact.minNumFiles'].map(
    (key) => `spark.databricks.delta.${key}`,
  )
  mkdirSync(join(workspace, 'init'))
  writeFileSync(join(workspace, 'spark-defaults.conf'), `${a} 1\n${b} 1\n${c} 1\n`)
  writeFileSync(join(workspace, 'init', '2.sql'), Buffer.from(`\ufeffSET ${b} = 3;\r\nSET ${c} = 3; USE d`, 'utf16le'))
  writeFileSync(join(workspace, 'init', '1.sql'), `SET ${b} = 2; CREATE SCHEMA IF NOT EXISTS d`)
  writeFileSync(join(workspace, 'init', 'notes.txt'), 'not SQL')
  const { sql } = await lake(`SET ${b} = 9; RESET`, { workspace, config: { [c]: 4 } })
  expect(Object.fromEntries(await sql('SET'))).toEqual({ [a]: '1', [b]: '3', [c]: '4' })
  expect(await sql('SHOW CURRENT SCHEMA')).toEqual([['spark_catalog', 'd']])
  writeFileSync(join(workspace, 'init', '3.sql'), '\nUSE nowhere; SHOW TABLES')
  await expect(sqlSession({ workspace })).rejects.toMatchObject(failure('SCHEMA_NOT_FOUND', /3\.sql.*line 2/))
})

test('the guard is told of each table, path and setting, and a refusal changes nothing', async () => {
  const { workspace, folder, rows } = await lake(
    'CREATE TABLE t (a INT); INSERT INTO t VALUES (1); CREATE TABLE hidden (a INT)',
  )
  let asked: string[] = []
  const check = ({ action, on }: Access) => {
    asked.push(`${action} ${'entry' in on ? on.entry.name : on.kind}`)
    if (action !== 'read' && on.kind !== 'schema') throw new DeltaError('INVALID_ARGUMENT', 'Refused')
  }
  const session = await openSession(
    { workspace },
    { check, shows: (on) => !('entry' in on) || on.entry.name !== 'hidden' },
  )
  for (const [text, expected] of [
    ['TRUNCATE t', ['modify t']],
    ['DROP TABLE t', ['own t']],
    ['CREATE OR REPLACE TABLE t (b INT)', ['create default', 'own t']],
    [`CREATE TABLE c CLONE t LOCATION '${folder}/c'`, ['read t', 'create default', 'create path']],
    [`VACUUM '${folder}'`, ['modify path']],
    ['SET silt.memory.limit = 1g', ['modify setting']],
    ['CREATE SCHEMA s', ['create catalog']],
  ] as const) {
    asked = []
    await expect(session.execute(text)).rejects.toThrow('Refused')
    expect(asked, text).toEqual(expected)
  }
  expect(await collect((await session.execute('SHOW TABLES')).rows())).toMatchObject([{ tableName: 't' }])
  await expect(session.execute('DESCRIBE hiden')).rejects.toMatchObject({
    message: expect.not.stringContaining('hidden'),
  })
  expect(await rows()).toEqual([[1]])
})

test('completion offers what fits the place', async () => {
  const { workspace } = await lake(
    'CREATE TABLE orders (order_id INT, amount INT); CREATE SCHEMA old; CREATE TABLE old.o (a INT)',
  )
  const { state } = await openSession({ workspace })
  const offered = async (before: string, after?: string) => (await complete(state, before, after)).candidates
  expect(await offered('SHOW TABLES; sel')).toEqual(['select'])
  expect(await offered('SELECT * FROM o')).toEqual(['old.o', 'orders'])
  expect(await offered('SELECT x.am', ' FROM orders x')).toEqual(['x.amount'])
  expect(await offered('SET spark.databricks.delta.snap')).toEqual(['spark.databricks.delta.snapshotPartitions'])
})
