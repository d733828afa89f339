import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sqlSession } from '@siltlake/sql'
import { tempFolder } from '@siltlake/testkit'
import { describeTable, scan } from 'siltlake'
import { expect, onTestFinished, test } from 'vitest'

const KEY = 'delta.enableVariantShredding'

function session(config = {}) {
  const [sql, table] = [sqlSession({ workspace: tempFolder(), config }), tempFolder()]
  onTestFinished(async () => (await sql).close())
  return {
    table,
    run: async (text: string) => (await sql).execute(text.replace('%t', `delta.\`${table}\``)),
    property: async (key: string) => (await describeTable(table)).properties[key],
  }
}

function icebergOf(table: string) {
  const read = (name: string) => readFileSync(join(table, 'metadata', name), 'utf8')
  return JSON.parse(read(`v${read('version-hint.text')}.metadata.json`))
}

test.for([
  ['CREATE OR REPLACE TABLE %t (v VARIANT)', 'true'],
  ['ALTER TABLE %t ADD COLUMN s STRUCT<v: VARIANT>', 'true'],
  ['ALTER TABLE %t ADD COLUMN list ARRAY<VARIANT>', undefined],
  [`CREATE OR REPLACE TABLE %t (v VARIANT) TBLPROPERTIES ('${KEY}' = 'false')`, 'false'],
] as const)('with the workspace switch on, %j', async ([statement, value]) => {
  const { run, property } = session({ 'silt.variantShredding.enabled': true })
  await run('CREATE TABLE %t (id INT)')
  await run(statement)
  expect(await property(KEY)).toBe(value)
})

test('the workspace switch leaves a table that opted out so through REPLACE, until it opts in', async () => {
  const { run, property } = session({ 'silt.variantShredding.enabled': true })
  await run(`CREATE TABLE %t (v VARIANT) TBLPROPERTIES ('${KEY}' = 'false')`)
  await run('CREATE OR REPLACE TABLE %t (v VARIANT)')
  expect(await property(KEY)).toBe('false')
  await run(`CREATE OR REPLACE TABLE %t (v VARIANT) TBLPROPERTIES ('${KEY}' = 'true')`)
  expect(await property(KEY)).toBe('true')
})

test.for(['"variantShredding-preview"', "'variantShredding'", '`variantShredding-preview`', 'variantshredding'])(
  'a table is shredded, then drops the feature as %s',
  async (name) => {
    const { run, property, table } = session()
    await run('CREATE TABLE %t (v VARIANT)')
    await run(`INSERT INTO %t VALUES (parse_json('{"a":1}'))`)
    await run(`ALTER TABLE %t SET TBLPROPERTIES ('${KEY}' = 'true')`)
    for (let time = 0; time < 2; time++) expect((await run('REORG TABLE %t APPLY (SHRED VARIANT)')).version).toBe(3)
    await run(`ALTER TABLE %t DROP FEATURE ${name}`)
    expect(await property(KEY)).toBe('false')
    expect(await scan(table, { columns: 'v:a::int' }).toArray()).toEqual([{ a: 1 }])
  },
)

test('USING ICEBERG keeps the metadata through REPLACE, in the format that the columns need', async () => {
  const { run, table } = session()
  const steps = [
    ['CREATE TABLE %t (id INT, tags ARRAY<STRING>) USING ICEBERG', 2],
    ["INSERT INTO %t VALUES (1, array('a'))", 2],
    ['CREATE OR REPLACE TABLE %t (id INT, name STRING) USING ICEBERG', 2],
    ["INSERT INTO %t VALUES (1, 'a')", 2],
    ['ALTER TABLE %t ADD COLUMN v VARIANT', 3],
    ["ALTER TABLE %t SET TBLPROPERTIES ('iceberg.enableVariantShredding' = 'true')", 3],
    ['CREATE OR REPLACE TABLE %t USING ICEBERG AS SELECT 1 AS id', 2],
  ] as const
  for (const [statement, format] of steps) {
    const { version, warnings } = await run(statement)
    expect(warnings.filter(({ code }) => code.startsWith('ICEBERG'))).toEqual([])
    expect(icebergOf(table), statement).toMatchObject({ 'last-sequence-number': version, 'format-version': format })
  }
})

test('REORG upgrades a table for Iceberg readers', async () => {
  const { run, table } = session()
  await run("CREATE TABLE %t (tags ARRAY<STRING>) TBLPROPERTIES ('delta.columnMapping.mode' = 'name')")
  await run("INSERT INTO %t VALUES (array('a'))")
  await run('REORG TABLE %t APPLY (UPGRADE UNIFORM (ICEBERG_COMPAT_VERSION = 2))')
  expect(icebergOf(table).snapshots).toMatchObject([{ 'sequence-number': 3, summary: { 'total-records': '1' } }])
})
