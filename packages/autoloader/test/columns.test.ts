import { concatBytes } from '@siltlake/core/internal'
import { collect } from '@siltlake/testkit'
import { formatBatches, scan, write } from 'siltlake'
import { describe, expect, test } from 'vitest'
import { codes, lake } from './helpers.ts'

async function parquetOf(rows: object[]): Promise<Uint8Array> {
  const { handle } = lake()
  await write(handle(), rows)
  return concatBytes(await collect(formatBatches(scan(handle()), 'parquet')))
}

/** Each row's rescued values, without the file's path. */
function rescuedIn(rows: Record<string, unknown>[]): unknown[] {
  return rows.map(({ _rescued_data: text }) => text && { ...JSON.parse(text as string), _file_path: undefined })
}

test("a new table has the files' columns, hints, folders and the file's name", async () => {
  const { put, load, type, rows, store } = lake()
  await put({
    'day=2024-01-02/shop=007/a.csv': 'id,price,n\n1,1.10,1\n',
    'day=2024-01-03/shop=a%2Fb/b.csv': 'id,price,n\n2,2,1.5\n',
  })
  await load({ schemaHints: 'price DECIMAL(9,2), note STRING', fileNameColumn: 'file', partitionBy: ['day'] })
  expect(await type()).toBe(
    'struct<id:long,price:decimal(9,2),n:double,day:date,shop:string,note:string,file:string,_rescued_data:string>',
  )
  expect(
    (await rows())
      .map(({ price, day, shop, file }) => [price, day, shop, file].map(String))
      .sort(([a], [b]) => a.localeCompare(b)),
  ).toEqual([
    ['1.10', '2024-01-02', '007', `${store.url}in/day=2024-01-02/shop=007/a.csv`],
    ['2.00', '2024-01-03', 'a/b', `${store.url}in/day=2024-01-03/shop=a%2Fb/b.csv`],
  ])
  await expect(load({ schemaHints: 'id STRING', reload: true })).rejects.toMatchObject({
    code: 'SCHEMA_MISMATCH',
    column: 'id',
  })
})

describe.each([
  ['a.csv', async () => 'id,extra\n1,x\n', { extra: 'x' }],
  ['a.jsonl', async () => '{"id":1,"extra":"x","s":{"a":1,"b":[2.5]}}', { extra: 'x', 's.b': [2.5] }],
  ['a.parquet', () => parquetOf([{ id: 1n, extra: 'x', s: { a: 1n, b: [2.5] } }]), { extra: 'x', 's.b': [2.5] }],
  ['extra=x/a.csv', async () => 'id\n1\n', { extra: 'x' }],
])('a new column in %s', (name, content, rescued) => {
  async function prepared() {
    const found = lake()
    await write(found.handle(), [], { schema: 'id BIGINT, s STRUCT<a: BIGINT>' })
    await found.put({ [name]: await content() })
    return found
  }

  test('is added', async () => {
    const { load, rows } = await prepared()
    await load()
    expect(await rows()).toEqual([
      { id: expect.anything(), extra: 'x', s: 's.b' in rescued ? { a: expect.anything(), b: [2.5] } : null },
    ])
  })

  test('is rescued', async () => {
    const { load, rows, type } = await prepared()
    expect((await load({ newColumns: 'rescue' })).metrics.numRescuedRows).toBe(1)
    expect(await type()).toBe('struct<id:long,s:struct<a:long>,_rescued_data:string>')
    expect(rescuedIn(await rows())).toEqual([rescued])
  })

  test('is refused, even if corrupt files are skipped', async () => {
    const { load, rows } = await prepared()
    await expect(load({ newColumns: 'refuse', corruptFiles: 'skip' })).rejects.toMatchObject({
      code: 'SCHEMA_MISMATCH',
      column: 'extra',
    })
    expect(await rows()).toEqual([])
  })
})

test.each([
  ['a.csv', async () => 'id,n\n1,5\n2,n/a\n3,1.5\n', [null, { n: 'n/a' }, { n: '1.5' }]],
  [
    'a.jsonl',
    async () => '{"id":1,"n":5}\n{"id":2,"n":{"k":1}}\n{"id":3,"l":[1,"x"]}',
    [null, { n: { k: 1 } }, { l: [1, 'x'] }],
  ],
  [
    'a.parquet',
    () => parquetOf([5, 2 ** 40, 1.5].map((n, at) => ({ id: at + 1, n }))),
    [null, { n: 2 ** 40 }, { n: 1.5 }],
  ],
])('values of %s that do not fit are rescued, or are errors', async (name, content, rescued) => {
  const { put, load, rows, handle } = lake()
  await write(handle(), [], { schema: 'id INT, n INT, l ARRAY<INT>' })
  await put({ [name]: await content() })
  await expect(load({ rescuedColumn: false })).rejects.toMatchObject({ code: 'INVALID_VALUE', column: 'n' })
  expect(codes(await load())).toEqual(['VALUES_RESCUED'])
  expect((await rows()).map(({ n }) => n)).toEqual([5, null, null])
  expect(rescuedIn(await rows())).toEqual(rescued)
})

test('an ambiguous file is not rescued, but names the option that settles it', async () => {
  const { put, load, rows, handle } = lake()
  await write(handle(), [], { schema: 'id INT, day DATE' })
  await put({ 'a.csv': 'id,day\n1,01/02/2024\n' })
  await expect(load()).rejects.toThrow('--date-order')
  await load({ dateOrder: 'mdy' })
  expect(await rows()).toEqual([{ id: 1, day: '2024-01-02' }])
})

test('where files disagree on a new column, the first one decides', async () => {
  const { put, load, rows } = lake()
  await put({ 'a.jsonl': '{"x":true}', 'b.jsonl': '{"x":[1]}' })
  await load()
  expect(rescuedIn(await rows())).toEqual(expect.arrayContaining([null, { x: [1] }]))
})

test('an object with no keys is rescued until one has some', async () => {
  const { put, load, rows, type } = lake()
  await put({ 'a.jsonl': '{"id":1,"e":{},"l":[{}]}' })
  await load()
  expect(rescuedIn(await rows())).toEqual([{ e: {}, l: [{}] }])
  await put({ 'b.jsonl': '{"e":{"k":1}}\n{"e":{}}' })
  expect(codes(await load())).toEqual([])
  expect(await type()).toBe('struct<id:long,_rescued_data:string,e:struct<k:long>>')
})

test('a column that a file lacks takes its default', async () => {
  const { put, load, rows, handle } = lake()
  await write(handle(), [], {
    schema: "id INT, kind STRING DEFAULT 'plain'",
    properties: { 'delta.feature.allowColumnDefaults': 'supported' },
  })
  await put({ 'a.csv': 'id\n1\n', 'b.csv': 'id,kind\n2,\n' })
  await load()
  expect(await rows()).toEqual([
    { id: 1, kind: 'plain' },
    { id: 2, kind: null },
  ])
})

test('whole records load as variants, whatever kinds their fields have', async () => {
  const { put, load, type, handle } = lake()
  await put({ 'a.jsonl': '{"a":9007199254740993}\n{"a":["x"]}', 'b.csv': 'a,b\n1,y\n' })
  await load({ variantColumn: 'v' })
  expect(await type()).toBe('struct<v:variant>')
  expect((await scan(handle()).toArray()).map(({ v }) => String(v))).toEqual([
    '{"a":9007199254740993}',
    '{"a":["x"]}',
    '{"a":1,"b":"y"}',
  ])
})

test('files as people save them give the rows of the clean one', async () => {
  const { put, load, rows } = lake()
  await put({ 'a.csv': 'id,Full Name (x),zip,amount,day\n9007199254740993,Zoë,00501,1234.5,2024-03-25\n' })
  await load()
  const semicolons =
    'Sales\r\n\r\n ID ;full name (X);zip;amount;day\r\n9007199254740993;Zoë;00501;1.234,5;25.03.2024\r\n;;;;\r\n'
  await put({ 'b.csv': Buffer.from(`\ufeff${semicolons}`, 'utf16le'), 'c.csv': Buffer.from(semicolons, 'latin1') })
  expect(codes(await load())).toEqual(['ENCODING_ASSUMED'])
  const [clean, ...others] = await rows()
  expect(others).toEqual([clean, clean])
})

test('warns when a column of numbers drops leading zeros, unless a hint gives its type', async () => {
  const { put, load } = lake()
  await put({ 'a.csv': 'zip,x\n1234,0.5\n0,0.25\n' })
  expect(codes(await load())).toEqual([])
  await put({ 'b.csv': `zip\n${'1234\n'.repeat(20_000)}0123\n` })
  expect((await load()).warnings).toEqual([
    { code: 'LEADING_ZEROS_DROPPED', message: expect.stringMatching(/b\.csv: '0123' .* 'zip'/) },
  ])
  await put({ 'c.csv': 'zip\n0124\n' })
  expect(codes(await load({ schemaHints: 'zip BIGINT' }))).toEqual([])
})

test("cells with no header pass over the loader's columns, and over one that a wider file added", async () => {
  const { put, load, rows, handle } = lake()
  await write(handle(), [], { schema: 'day INT, id INT, s STRING, _rescued_data STRING' })
  for (const [day, line] of ['7,a', '8,b,wide', '9,c'].entries()) {
    await put({ [`day=${day}/a.csv`]: `${line}\n` })
    await load({ header: false, fileNameColumn: 'file' })
  }
  const found = (await rows()).map((row) => [row.day, row.id, row.s, row._rescued_data, row._c2].join())
  expect(found.sort()).toEqual(['0,7,a,,', '1,8,b,,wide', '2,9,c,,'])
})

test('a file whose columns are all rescued is not called empty', async () => {
  const { put, load, handle } = lake()
  await write(handle(), [], { schema: 'id INT' })
  await put({ 'a.csv': 'other\n1\n' })
  expect(codes(await load({ newColumns: 'rescue' }))).toEqual(['VALUES_RESCUED'])
})

test('a stray binary file is not taken for CSV', async () => {
  const { put, load, type } = lake()
  await put({ 'a.csv': 'id\n1\n', 'logo.png': Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1') })
  await expect(load()).rejects.toThrow(/logo\.png: this is not text/)
  expect(codes(await load({ corruptFiles: 'skip' }))).toEqual(['FILE_SKIPPED'])
  expect(await type()).toBe('struct<id:long,_rescued_data:string>')
})
