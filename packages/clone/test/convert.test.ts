import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { convert } from '@siltlake/clone'
import { formatType, type Row } from '@siltlake/core/internal'
import { deltaTable, history } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { localStore } from '@siltlake/storage'
import { collect, tempFolder, watchStore } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'

/** Rows, with their DDL if it is not to be inferred; or the name of a fixture; or a file's bytes. */
type Content = Row[] | { schema: string; rows: Row[] } | string | Uint8Array

async function folderOf(files: Record<string, Content>): Promise<string> {
  const folder = tempFolder()
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name)
    mkdirSync(dirname(path), { recursive: true })
    if (typeof content === 'string') copyFileSync(join(import.meta.dirname, `fixtures/${content}.parquet`), path)
    else if (content instanceof Uint8Array) writeFileSync(path, content)
    else {
      const scratch = tempFolder()
      const { schema, rows } = Array.isArray(content) ? { schema: undefined, rows: content } : content
      await write(scratch, rows, { schema })
      renameSync(
        join(
          scratch,
          readdirSync(scratch).find((file) => file.endsWith('.parquet'))!,
        ),
        path,
      )
    }
  }
  return folder
}

const rowsOf = (table: string, where?: string) => scan(table, { where, values: 'json' }).toArray()
const typesOf = async (table: string) =>
  (await deltaTable(table).snapshot()).schema.fields.map(({ name, type }) => `${name} ${formatType(type)}`)
const one = (n: number) => [{ n }]
const text = (content: string) => new TextEncoder().encode(content)

test('unites schemas, skips hidden and marker files, and leaves a table alone', async () => {
  const folder = await folderOf({
    'a.parquet': { schema: 'n smallint, s struct<x: string>', rows: [{ n: 1, s: { x: 'x' } }] },
    'more/b #1.parquet': {
      schema: 'N int, s struct<y: boolean>, t string',
      rows: [{ N: 70000, s: { y: true }, t: 't' }],
    },
    _SUCCESS: text(''),
    '.a.parquet.crc': text('crc'),
    '_temporary/c.parquet': one(3),
    more_$folder$: text(''),
    'empty.parquet': text(''),
  })
  const planned = await convert(folder, { dryRun: true })
  expect(planned).toMatchObject({ version: -1, committed: false, warnings: [{ code: 'EMPTY_FILES_SKIPPED' }] })
  expect(existsSync(join(folder, '_delta_log'))).toBe(false)

  expect(await convert(folder)).toMatchObject({ version: 0, metrics: { numConvertedFiles: 2 }, plan: planned.plan })
  expect(await rowsOf(folder)).toEqual([
    { n: 1, s: { x: 'x', y: null }, t: null },
    { n: 70000, s: { x: null, y: true }, t: 't' },
  ])
  expect((await deltaTable(folder).snapshot()).schema.fields[0].metadata).toEqual({})
  expect(await convert(folder)).toMatchObject({ version: 0, committed: false })
  expect(await history(folder)).toMatchObject([{ operation: 'CONVERT' }])
})

test('reads escaped and null folder names, and infers only types that keep the spelling', async () => {
  const folder = await folderOf({
    'day=2024-02-29/code=007/_k=1/city=a%2Fb%3D%25 c/1.parquet': one(1),
    'day=2024-03-01/code=8/_k=-2/city=Z%C3%BCrich 5%/2.parquet': one(2),
    'day=__HIVE_DEFAULT_PARTITION__/code=9/_k=3/city=/3.parquet': one(3),
  })
  await convert(folder)
  expect(await typesOf(folder)).toEqual(['n double', 'day date', 'code string', '_k integer', 'city string'])
  expect(await rowsOf(folder)).toEqual([
    { n: 1, day: '2024-02-29', code: '007', _k: 1, city: 'a/b=% c' },
    { n: 2, day: '2024-03-01', code: '8', _k: -2, city: 'Zürich 5%' },
    { n: 3, day: null, code: '9', _k: 3, city: null },
  ])
})

test('takes declared partition types, and refuses folders that do not fit them', async () => {
  const folder = await folderOf({ 'At=2024-01-02 03%3A04%3A05/1.parquet': one(1) })
  await expect(convert(folder, { partitionBy: 'at INT' })).rejects.toMatchObject({
    code: 'INVALID_VALUE',
    column: 'at',
  })
  await expect(convert(folder, { partitionBy: 'day DATE' })).rejects.toMatchObject({ code: 'SCHEMA_MISMATCH' })
  await convert(folder, { partitionBy: 'at TIMESTAMP' })
  expect(await rowsOf(folder, "at = TIMESTAMP '2024-01-02 03:04:05'")).toHaveLength(1)
})

test('takes from footers only the statistics that they prove', async () => {
  const folder = await folderOf({ 'a.parquet': 'measures', 'b.parquet': 'no-statistics' })
  await convert(folder)
  const [a, b] = await collect((await deltaTable(folder).snapshot()).files())
  expect(a.stats).toBe(
    '{"numRecords":3,"minValues":{"id":3,"ratio":-2,"text":"a","big":0,"point":{"x":1}},' +
      `"maxValues":{"id":9223372036854775807,"text":"${'z'.repeat(32)}\x7f","big":18446744073709551615,"point":{"x":1}},` +
      '"nullCount":{"id":1,"ratio":0,"text":1,"big":0,"point":{"x":2}}}',
  )
  expect(b.stats).toBe('{"numRecords":3}')
  expect(await rowsOf(folder, 'ratio > 100')).toHaveLength(2)
})

test('reads only the end of a large file', async () => {
  const folder = await folderOf({ 'a.parquet': Array.from({ length: 200_000 }, (_, n) => ({ n: Math.sin(n) })) })
  const storage = watchStore(localStore())
  let bytes = 0
  storage.intercept = async ({ method, path }, proceed) => {
    const result = await proceed()
    if (method === 'read' && path.endsWith('/a.parquet')) bytes += (result as Uint8Array).length
    return result
  }
  await convert(deltaTable(folder, { storage }))
  expect(bytes).toBe(2 * 2 ** 16)
})

test('column mapping keeps the names that the files have', async () => {
  const folder = await folderOf({ 'a key=x/1.parquet': one(1) })
  await expect(convert(folder, { properties: { 'delta.columnMapping.mode': 'id' } })).rejects.toMatchObject({
    code: 'INVALID_CONFIG',
  })
  await expect(convert(folder, { properties: { 'delta.constraints.big': 'n > 5' } })).rejects.toMatchObject({
    code: 'INVALID_CONFIG',
  })
  await convert(folder, { properties: { 'delta.enableRowTracking': 'true' } })
  expect(await rowsOf(folder, 'n = 1')).toEqual([{ n: 1, 'a key': 'x' }])
})

test.each([
  ['nanos', 'NANOS'],
  ['time', 'TIME'],
  ['null', 'null type'],
  ['half', 'FLOAT16'],
  ['uuid', 'UUID'],
])('refuses a %s column by name', async (fixture, label) => {
  await expect(convert(await folderOf({ 'a.parquet': fixture }))).rejects.toMatchObject({
    code: 'UNSUPPORTED_TYPE',
    column: 'odd',
    message: expect.stringContaining(label),
  })
})

test.each<[string, Record<string, Content>, string, string]>([
  [
    'a file that is not Parquet',
    { 'a.parquet': one(1), 'b.csv': text('n\n1\n2\n3\n4\n5\n6\n') },
    'CORRUPT_FILE',
    'b.csv',
  ],
  ['types that differ', { 'a.parquet': one(1), 'b.parquet': [{ n: 'x' }] }, 'SCHEMA_MISMATCH', 'b.parquet'],
  ['uneven partitioning', { 'a.parquet': one(1), 'p=1/b.parquet': one(2) }, 'SCHEMA_MISMATCH', 'b.parquet'],
  ['a table inside', { 't/a.parquet': one(1), 't/_delta_log/x': text('x') }, 'INVALID_INPUT', 'another Delta table'],
  ["a stream's output", { 'a.parquet': one(1), '_spark_metadata/0': text('v1') }, 'INVALID_INPUT', '_spark_metadata'],
  ['an empty folder', {}, 'FILE_NOT_FOUND', 'no Parquet files'],
])('refuses %s', async (_, files, code, words) => {
  const folder = await folderOf(files)
  await expect(convert(folder)).rejects.toMatchObject({ code, message: expect.stringContaining(words) })
  expect(existsSync(join(folder, '_delta_log'))).toBe(false)
})
