import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setMemoryLimit } from '@siltlake/compute'
import { Decimal, PlainDate, Timestamp } from '@siltlake/core'
import { deltaTable } from '@siltlake/log'
import { readParquet } from '@siltlake/parquet-io'
import { scan } from '@siltlake/scan'
import { collect, tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { tableFromArrays } from 'apache-arrow'
import { expect, onTestFinished, test } from 'vitest'
import { byId, dataFiles, ids, logged } from './helpers.ts'

async function partitioned(type: string, values: unknown[]) {
  const folder = tempFolder()
  const result = await write(
    folder,
    values.map((p, id) => ({ id, p })),
    { schema: `id INT, p ${type}`, partitionBy: ['p'] },
  )
  return { folder, result, adds: logged(folder, 0, 'add'), back: (await byId(folder)).map(({ p }) => p) }
}

function respell(folder: string, from: string, to: string) {
  const commit = join(folder, '_delta_log', '00000000000000000000.json')
  writeFileSync(commit, readFileSync(commit, 'utf8').replaceAll(`"p":"${from}"`, `"p":"${to}"`))
}

test('a folder name is escaped once, and its path encoded once more for the log', async () => {
  const values = ['a/', 'a?', 'aé', 'B B', '%2F', '..', 'a+b#c:d']
  const { folder, adds, back } = await partitioned('STRING', values)
  expect(back).toEqual(values)
  expect(adds.map(({ path }) => path.split('/')[0])).toEqual([
    'p=a%252F',
    'p=a%253F',
    'p=a%C3%A9',
    'p=B%20B',
    'p=%25252F',
    'p=..',
    'p=a+b%2523c%253Ad',
  ])
  expect(dataFiles(folder).map((path) => path.split('/')[0])).toEqual([
    'p=%252F',
    'p=..',
    'p=B B',
    'p=a%2F',
    'p=a%3F',
    'p=a+b%23c%3Ad',
    'p=aé',
  ])
})

test('a missing file is an error that names it and VACUUM, never fewer rows', async () => {
  const { folder } = await partitioned('STRING', ['A/A', 'B B'])
  rmSync(join(folder, dataFiles(folder)[1]))
  await expect(scan(folder).toArray()).rejects.toMatchObject({
    code: 'FILE_NOT_FOUND',
    message: expect.stringMatching(/p=B B.*VACUUM/),
  })
})

test("null is null in the log, and Hive's placeholder is only a folder name", async () => {
  const dates = await partitioned('DATE', [null, '2024-02-29'])
  expect(dates.back).toEqual([null, PlainDate.from('2024-02-29')])
  expect(dates.adds[0]).toMatchObject({
    partitionValues: { p: null },
    path: expect.stringContaining('p=__HIVE_DEFAULT_PARTITION__/'),
  })
  expect((await partitioned('STRING', ['__HIVE_DEFAULT_PARTITION__', null])).back).toEqual([
    '__HIVE_DEFAULT_PARTITION__',
    null,
  ])
})

test('an empty string becomes null before rows are grouped and checked, with a warning', async () => {
  const { folder, adds, back, result } = await partitioned('STRING', ['', null])
  expect([back, adds.length, result.warnings.map(({ code }) => code)]).toEqual([
    [null, null],
    1,
    ['EMPTY_PARTITION_VALUE'],
  ])
  await write(folder, [{ id: 5, p: '' }], { replaceWhere: 'p IS NULL' })
  expect(await ids(folder)).toEqual([5])
  await expect(partitioned('STRING NOT NULL', [''])).rejects.toMatchObject({ code: 'CONSTRAINT_VIOLATION' })
})

test.each([
  [
    'TIMESTAMP',
    Timestamp.from('2024-01-01T05:00:00.000001+02:00'),
    '2024-01-01T03:00:00.000001Z',
    '2024-01-01 03:00:00.000001',
  ],
  [
    'TIMESTAMP_NTZ',
    new Timestamp(-2342342342n, { utc: false }),
    '1969-12-31 23:20:57.657658',
    '1969-12-31T23:20:57.657658',
  ],
  ['DECIMAL(10,2)', Decimal.from('1.50'), '1.50', '1.5'],
  ['DECIMAL(38,18)', Decimal.from('0.000000000000000001'), '0.000000000000000001', '1E-18'],
  ['DOUBLE', 1e10, '1.0E10', '10000000000'],
  ['FLOAT', Math.fround(0.1), '0.1', '0.10000000149011612'],
  ['DOUBLE', NaN, 'NaN', 'nan'],
  ['BIGINT', -(2n ** 63n), '-9223372036854775808', '-9223372036854775808'],
  ['BOOLEAN', true, 'true', 'True'],
])("a %s partition has Spark's spelling, and reads in another too", async (type, value, spelling, other) => {
  const { folder, adds, back } = await partitioned(type, [value])
  expect([adds[0].partitionValues.p, back]).toEqual([spelling, [value]])
  respell(folder, spelling, other)
  expect(await scan(folder, { where: 'p = :value', params: { value } }).toArray()).toEqual([{ id: 0, p: value }])
})

test('a binary partition is its bytes as UTF-8, and other bytes are refused', async () => {
  const { adds, back } = await partitioned('BINARY', [Uint8Array.of(1, 2)])
  expect([adds[0].partitionValues.p, back]).toEqual(['\u0001\u0002', [Uint8Array.of(1, 2)]])
  await expect(partitioned('BINARY', [Uint8Array.of(0xff)])).rejects.toThrow(/not UTF-8/)
})

test('a value too long for a folder name is stored all the same', async () => {
  expect((await partitioned('STRING', ['é'.repeat(500)])).back).toEqual(['é'.repeat(500)])
})

test.each([
  [{}, ['id', 'p']],
  [{ 'delta.writePartitionColumnsToParquet': false }, ['id']],
  [
    { 'delta.writePartitionColumnsToParquet': false, 'delta.feature.materializePartitionColumns': 'supported' },
    ['id', 'p'],
  ],
])('with %j, files hold %j', async (properties, names) => {
  const folder = tempFolder()
  await write(folder, [{ id: 1, p: 'a' }], { partitionBy: ['p'], properties })
  const [batch] = await collect(readParquet(readFileSync(join(folder, dataFiles(folder)[0]))))
  expect(batch.schema.names).toEqual(names)
})

test('rows scattered over many partitions spill, and still make one file each', async () => {
  onTestFinished(() => setMemoryLimit(undefined))
  const table = deltaTable(`memory://${crypto.randomUUID()}/t`, { config: { 'silt.memory.limit': '16mb' } })
  function* batches() {
    for (let start = 0; start < 400_000; start += 20_000) {
      const id = Int32Array.from({ length: 20_000 }, (_, i) => start + i)
      yield tableFromArrays({ id, p: id.map((n) => n % 500) })
    }
  }
  expect((await write(table, batches(), { partitionBy: ['p'] })).metrics).toMatchObject({
    numFiles: 500,
    numOutputRows: 400_000,
  })
  expect(await scan(table, { where: 'id % 500 != p' }).count()).toBe(0)
  expect((await scan(table, { where: 'p = 7' }).toArray()).map(({ id }) => id)).toEqual(
    Array.from({ length: 800 }, (_, i) => i * 500 + 7),
  )
})

test.each([
  [{}, { partitionOverwriteMode: 'dynamic' }, [1, 2]],
  [{ 'spark.sql.sources.partitionOverwriteMode': 'DYNAMIC' }, {}, [1, 2]],
  [{ 'spark.sql.sources.partitionOverwriteMode': 'dynamic' }, { partitionOverwriteMode: 'static' }, [2]],
])('an overwrite with settings %j and options %j leaves %j', async (config, options: any, left) => {
  const { folder } = await partitioned('DECIMAL(4,2)', ['1.5', '2'])
  respell(folder, '1.50', '1.5')
  await write(deltaTable(folder, { config }), [{ id: 2, p: 1.5 }], { mode: 'overwrite', ...options })
  expect(await ids(folder)).toEqual(left)
})
