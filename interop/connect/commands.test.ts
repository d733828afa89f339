import { execFile } from 'node:child_process'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { tempFolder } from '@siltlake/testkit'
import { scan, write } from 'siltlake'
import { expect, inject, test } from 'vitest'
import { expectUnordered } from '../harness/expect.ts'

const MAIN = join(import.meta.dirname, '../../apps/cli/dist/main.js')
const ENGINE = ['--engine', inject('engine')]

async function silt(...args: string[]): Promise<any[]> {
  return JSON.parse((await promisify(execFile)(process.execPath, [MAIN, ...args, '--format', 'json'])).stdout)
}

function jsonLines(...rows: object[]): string {
  const path = join(tempFolder(), 'rows.jsonl')
  writeFileSync(path, rows.map((row) => JSON.stringify(row)).join('\n'))
  return path
}

test('merge gives the same table on both engines', async () => {
  const folder = tempFolder()
  const [here, there] = [join(folder, 'here'), join(folder, "a `b' ${c} %20")]
  const schema = 'code CHAR(3), at INT, price DECIMAL(9,2), v VARIANT, s STRUCT<a: ARRAY<BIGINT>>, kept STRING'
  const first = jsonLines(
    ...[
      ['a', 1],
      ['b', 5],
      [null, 1],
      ['old', 1],
    ].map(([code, at]) => ({ code, at, kept: 'yes' })),
  )
  const changes = jsonLines(
    { code: 'a', at: 3, price: 1.25, v: { metadata: 'AQAA', value: 'DAc=' }, s: { a: [1, null] }, new: "'); --" },
    { code: 'a', at: 2, price: 9 },
    { code: 'b', at: 4, price: 9 },
    { code: null, at: 1, price: 2 },
    { code: 'c', at: null, price: 9 },
    { code: 'c', at: null, price: 3 },
  )
  const flags = [changes, '--on', 'code', '--latest-by', 'at', '--delete-missing', '--merge-schema']
  for (const table of [here, there]) await silt('write', table, first, '--schema', schema)
  const counts = {
    version: 1,
    committed: true,
    numTargetRowsInserted: 1,
    numTargetRowsUpdated: 2,
    numTargetRowsDeleted: 1,
  }
  expect(await silt('merge', here, ...flags)).toMatchObject([counts])
  expect(await silt('merge', there, ...flags, ...ENGINE)).toMatchObject([counts])
  expectUnordered(await scan(there).toArray(), await scan(here).toArray())
})

test('sql runs a script on the cluster, and prints its rows', async () => {
  const workspace = ['--workspace', tempFolder()]
  const script = "CREATE TABLE t AS SELECT 1 AS id, 'on ' || typeof(spark_partition_id()) AS note"
  const args = [MAIN, 'sql', `${script}; SELECT * FROM t`, ...workspace, ...ENGINE, '--format', 'csv']
  expect((await promisify(execFile)(process.execPath, args)).stdout).toMatch(/id,note\n1,on int\n$/)
  expect(await silt('sql', 'SELECT * FROM t', ...workspace)).toEqual([{ id: 1, note: 'on int' }])
  await expect(silt('sql', 'SELECT id / 0 FROM t', ...workspace, ...ENGINE)).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining('DIVIDE_BY_ZERO'),
  })
})

test('merge creates a missing table', async () => {
  const table = join(tempFolder(), 't')
  const rows = jsonLines({ id: 1, n: 'a' }, { id: 1, n: 'b' })
  expect(await silt('merge', table, rows, '--on', 'id', ...ENGINE)).toMatchObject([{ version: 0, committed: true }])
  expect(await scan(table).toArray()).toEqual([{ id: 1n, n: 'b' }])
})

test('optimize and vacuum', async () => {
  const table = join(tempFolder(), 't')
  const rows = [1n, 2n, 3n, 4n].map((id) => ({ id, p: `${id % 2n}` }))
  for (const some of [rows.slice(0, 2), rows.slice(2)]) await write(table, some, { partitionBy: ['p'] })
  const files = () => readdirSync(join(table, 'p=1')).filter((name) => name.endsWith('.parquet'))
  const replaced = files()

  const optimized = await silt('optimize', table, '--where', "p = '1'", '--target-size', '1m', ...ENGINE)
  expect(optimized).toMatchObject([{ version: 2, committed: true, numAddedFiles: 1, numRemovedFiles: 2 }])

  const vacuum = ['vacuum', table, '--retain-hours', '0', ...ENGINE]
  await expect(silt(...vacuum)).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('SPARK_FAILED') })
  const unchecked = [...vacuum, '--conf', 'spark.databricks.delta.retentionDurationCheck.enabled=false']
  const listed = await silt(...unchecked, '--dry-run')
  expect(listed.map(({ path }): string => path.split('/').at(-1)).sort()).toEqual(replaced.sort())
  expect(await silt(...unchecked)).toMatchObject([{ version: 4, committed: true, numDeletedFiles: 2 }])
  expect(files()).toHaveLength(1)
  expectUnordered(await scan(table).toArray(), rows)
})
