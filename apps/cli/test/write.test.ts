import { existsSync, readdirSync } from 'node:fs'
import { deltaTable, scan, write } from 'siltlake'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

const rowsOf = (table: string) => scan(table, { values: 'json' }).toArray()

test('creates a table with a schema, partitions and properties, then parses text to its types', async () => {
  const { json, table } = workspace({ 'a.csv': 'sku,shop name,price\n1.10,x,2\n', 'b.csv': 'sku,shop name\n2.50,x\n' })
  const schema = 'sku STRING, `shop name` STRING, price DECIMAL(9,2)'
  const flags = ['--schema', schema, '--partition-by', 'shop name', '--property', 'a=b=c']
  const created = await json('write', 't', 'a.csv', ...flags, '--property', 'delta.columnMapping.mode=name')
  expect(created).toMatchObject([{ version: 0, committed: true, numFiles: 1, numOutputRows: 1 }])
  await json('write', 't', 'b.csv')
  expect(await deltaTable(table).snapshot()).toMatchObject({
    partitionColumns: ['shop name'],
    properties: { a: 'b=c' },
  })
  expect(await rowsOf(table)).toEqual(
    expect.arrayContaining([
      { sku: '1.10', 'shop name': 'x', price: '2.00' },
      { sku: '2.50', 'shop name': 'x', price: null },
    ]),
  )
  expect((await json('files', 't'))[0].partitionValues).toEqual({ 'shop name': 'x' })
})

test('replaces rows, merges a schema when asked, and infers afresh when overwriting it', async () => {
  const { silt, json, table } = workspace({ 'more.csv': 'id,note\n2,new\n', 'other.csv': 'id\nabc\n' })
  await write(table, [{ id: 1n }, { id: 2n }])
  const refused = await silt(['write', 't', 'more.csv'])
  expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(/note.*--merge-schema/) })
  await json('write', 't', 'more.csv', '--merge-schema', '--replace-where', 'id = 2')
  expect((await rowsOf(table)).map((row) => String(row.note)).sort()).toEqual(['new', 'null'])
  await json('write', 't', 'other.csv', '--mode', 'overwrite', '--overwrite-schema')
  expect(await rowsOf(table)).toEqual([{ id: 'abc' }])
})

test('names the flag that settles ambiguous standard input, and keeps no copy of it', async () => {
  const { silt, table, temporary } = workspace()
  const input = 'day\tamount\n01/02/2024\t1,234\n'
  const flags = ['--delimiter', '\\t', '--decimal-mark', ',']
  const refused = await silt(['write', 't', '-', ...flags], { input })
  expect(refused.stderr).toMatch(/^error: standard input, line 2: .* set --date-order to dmy or mdy\n$/)
  expect(existsSync(table)).toBe(false)
  expect((await silt(['write', 't', '-', ...flags, '--date-order', 'dmy'], { input })).code).toBe(0)
  expect(await rowsOf(table)).toEqual([{ day: '2024-02-01', amount: 1.234 }])
  expect(readdirSync(temporary)).toEqual([])
})

test.each(['arrow', 'parquet'])('pipes %s from one table to another', async (format) => {
  const { silt, table } = workspace()
  await write(table, [{ id: 2n ** 63n - 1n, tags: ['a', null] }])
  const { bytes } = await silt(['read', 't', '--format', format])
  await silt(['write', 't2', '-'], { input: bytes })
  expect(await rowsOf(`${table}2`)).toEqual([{ id: '9223372036854775807', tags: ['a', null] }])
})
