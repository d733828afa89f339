import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { tableFromIPC } from 'apache-arrow'
import { expect, test } from 'vitest'
import { ON_SCREEN, workspace } from './helpers.ts'

test('scripts come from an operand, a file or stdin, and other commands take their names', async () => {
  const { silt, json, table } = workspace({
    'more.sql': '\ufeffINSERT INTO o VALUES (:n);\r\nDELETE FROM o WHERE a = 1',
  })
  expect(await silt(['sql', '-- first\nCREATE TABLE o (a INT); INSERT INTO o VALUES (1)'])).toMatchObject({
    code: 0,
    stdout: '',
  })
  expect(await json('sql', '-f', 'more.sql', '--param', 'n=2')).toEqual([{ num_affected_rows: 1 }])
  const { bytes } = await silt(['sql', '--format', 'arrow'], { input: 'SHOW TABLES; SELECT a * 2 AS b FROM o' })
  expect(
    tableFromIPC(bytes)
      .toArray()
      .map((row) => row.b),
  ).toEqual([4])
  mkdirSync(join(dirname(table), 'o'))
  expect(await silt(['read', 'o'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('write ./o or default.o'),
  })
  expect(await json('read', 'default.o')).toEqual([{ a: 2 }])
})

test('settings and init scripts load only from a workspace that is named', async () => {
  const { silt, json, table } = workspace({ 'rows.csv': 'a\n1\n' })
  const folder = join(dirname(table), 'silt-warehouse')
  const key = 'spark.databricks.delta.properties.defaults.'
  mkdirSync(join(folder, 'init'), { recursive: true })
  writeFileSync(join(folder, 'spark-defaults.conf'), `${key}checkpointInterval 5`)
  writeFileSync(join(folder, 'init/a.sql'), `SET ${key}appendOnly = true`)
  expect(await json('sql', 'SET')).toEqual([])
  await json('write', './t', 'rows.csv', '--workspace', 'silt-warehouse')
  expect((await json('describe', './t'))[0].properties).toEqual({
    'delta.checkpointInterval': '5',
    'delta.appendOnly': 'true',
  })
  writeFileSync(join(folder, 'init/b.sql'), 'DROP TABLE nothing')
  const failed = await silt(['sql', 'SHOW TABLES'], { preload: "process.env.SILT_WORKSPACE = 'silt-warehouse'" })
  expect(failed).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('b.sql') })
})

test('processes that create tables at once lose none', async () => {
  const { silt, json } = workspace()
  const script = (owner: number) => [0, 1, 2, 3, 4].map((at) => `CREATE TABLE t${owner}_${at} (a INT);`).join('')
  await Promise.all([0, 1, 2].map((owner) => silt(['sql', script(owner)])))
  expect(await json('sql', 'SHOW TABLES')).toHaveLength(15)
})

test('the shell takes several lines, goes on after an error, completes and remembers', async () => {
  const { start, temporary } = workspace()
  const history = join(temporary, 'history')
  const preload = `${ON_SCREEN} process.stdin.isTTY = true; process.env.SILT_HISTORY = ${JSON.stringify(history)}`
  async function typeInto(steps: [keys: string, reply: RegExp][]) {
    const child = start(['sql'], preload)
    let screen = ''
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (screen += text))
    for (const [keys, reply] of [['', /default> /] as const, ...steps]) {
      screen = ''
      child.stdin.write(keys)
      await expect.poll(() => screen, { timeout: 30_000 }).toMatch(reply)
    }
    child.stdin.write('exit\r')
    expect(await new Promise((resolve) => child.on('close', resolve))).toBe(0)
  }
  await typeInto([
    ['CREATE TABLE orders -- ;\r', /\.> /],
    ['(a STRING);\r', /CREATE TABLE: version 0/],
    ['DROP TABLE orders\r\x03', /\^C/],
    ["INSERT INTO nothing VALUES ('password');\r", /error: There is no table/],
    ["create\r user bob IDENTIFIED BY 'hunter2';\r", /expected PASSWORD/],
    ['INSERT INTO ord', /ord/],
    ['\t', /ers/],
    [" VALUES (';');\r", /INSERT: 1 row, version 1/],
  ])
  await typeInto([['\x1b[A\r', /INSERT: 1 row, version 2/]])
  expect(
    readFileSync(history, 'utf8')
      .split('\n')
      .slice(1, -1)
      .map((line) => JSON.parse(line)),
  ).toEqual(['CREATE TABLE orders (a STRING);', "INSERT INTO orders VALUES (';');"])
})
