import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { sqlSession } from '@siltlake/sql'
import { tempFolder } from '@siltlake/testkit'
import { loadFiles, scan, write } from 'siltlake'
import { expect, onTestFinished, test } from 'vitest'

async function prepared(schema: string, files: Record<string, string>) {
  const root = tempFolder()
  const [table, folder] = [join(root, 't'), join(root, 'in')]
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
    utimesSync(join(folder, name), 1, 1)
  }
  await write(table, [], { schema })
  const session = await sqlSession({ workspace: join(root, 'workspace') })
  onTestFinished(() => session.close())
  async function copy(rest: string, from = `'${folder}'`) {
    const result = await session.execute(`COPY INTO delta.\`${table}\` FROM ${from} ${rest}`)
    return (await result.toArray())[0]
  }
  return { table, folder, copy, rows: () => scan(table).toArray() }
}

test('copies each file once, shares its record with the loader, and copies again by force', async () => {
  const files = { 'a.csv': 'id;s\n1;a\n', 'x/b.csv': 'id;s\n2;b\n', 'x/c.csv': 'id;s\n3;c\n' }
  const { copy, rows, table, folder } = await prepared('id INT, s STRING', files)
  const first = "FILEFORMAT = CSV FILES = ('a.csv') FORMAT_OPTIONS ('header' = 'true', 'sep' = ';')"
  expect(await copy(first)).toEqual({ num_affected_rows: 1n, num_inserted_rows: 1n, num_skipped_corrupt_files: 0n })
  expect(await copy(first)).toMatchObject({ num_inserted_rows: 0n })
  expect(await copy("FILEFORMAT = CSV PATTERN = '*/[ab].csv'")).toMatchObject({ num_inserted_rows: 1n })
  expect((await loadFiles(table, folder)).metrics.numLoadedFiles).toBe(1)
  expect(await copy(`${first} COPY_OPTIONS ('force' = 'true')`)).toMatchObject({ num_inserted_rows: 1n })
  expect((await rows()).map(({ s }) => s as string).sort()).toEqual(['a', 'a', 'b', 'c'])
})

test('refuses new columns and values that do not fit, unless told what to do with them', async () => {
  const { copy, rows } = await prepared('id INT', {
    'a.json': '{"id":1,"s":"a"}',
    'b.json': '{"id":"x"}',
    'c.json': '{',
  })
  await expect(copy("FILEFORMAT = JSON PATTERN = 'a*'")).rejects.toMatchObject({ code: 'SCHEMA_MISMATCH', column: 's' })
  await copy("FILEFORMAT = JSON PATTERN = 'a*' COPY_OPTIONS ('mergeSchema' = 'true')")
  await expect(copy("FILEFORMAT = JSON PATTERN = 'b*'")).rejects.toMatchObject({ code: 'INVALID_VALUE' })
  const lenient = "FILEFORMAT = JSON FORMAT_OPTIONS ('rescuedDataColumn' = 'odd', 'ignoreCorruptFiles' = 'true')"
  expect(await copy(lenient)).toMatchObject({ num_inserted_rows: 1n, num_skipped_corrupt_files: 1n })
  expect(await rows()).toContainEqual({ id: null, s: null, odd: expect.stringContaining('"id":"x"') })
})

test('computes columns with a SELECT', async () => {
  const { copy, rows, folder } = await prepared('id INT, s STRING, file STRING', { 'a.csv': '1,a\n' })
  const select = `(SELECT _c0 + 1 AS id, upper(_c1) s, _metadata.file_name file FROM '${folder}')`
  await copy("FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'false')", select)
  expect(await rows()).toEqual([{ id: 2, s: 'A', file: 'a.csv' }])
})

test.each([
  ['FILEFORMAT = AVRO', 'UNSUPPORTED_FEATURE'],
  ['FILEFORMAT = CSV VALIDATE ALL', 'UNSUPPORTED_FEATURE'],
  ["FILEFORMAT = CSV FORMAT_OPTIONS ('nullValue' = 'x')", 'UNSUPPORTED_FEATURE'],
  ["FILEFORMAT = CSV FILES = ('missing.csv')", 'FILE_NOT_FOUND'],
  ["FILEFORMAT = CSV FILES = ('../t/x')", 'INVALID_ARGUMENT'],
  ['', 'SYNTAX_ERROR'],
])('refuses %j', async (rest, code) => {
  const { copy } = await prepared('id INT', { 'a.csv': 'id\n1\n' })
  await expect(copy(rest)).rejects.toMatchObject({ code })
})
