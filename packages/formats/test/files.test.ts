import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Progress } from '@siltlake/core'
import { readFiles } from '@siltlake/formats'
import { collect, tempFolder } from '@siltlake/testkit'
import { describe, expect, test } from 'vitest'
import { file, load } from './helpers.ts'

describe.each(['lz4.arrow', 'lz4.arrows', 'zstd.arrow', 'zstd.arrows', 'zstd.parquet'])("pyarrow's %s", (name) => {
  const path = fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))

  test('is read exactly, whatever its name', async () => {
    expect(await load(file(readFileSync(path), 'wrong.csv'))).toEqual({
      type: 'struct<id:long,name:string,price:decimal(38,2),day:date,at:timestamp,tags:map<string,array<integer>>,text:string>',
      rows: [
        ['9223372036854775807', 'Zoë', '-1.50', '2024-02-29', '9999-12-31T23:59:59.999999Z', { a: [1, null] }, ''],
        ['2', null, null, null, null, null, 'abcdefg'.repeat(30_000)],
      ],
    })
  })

  test('has nullable columns with no field ids', async () => {
    expect((await readFiles([path])).schema.fields[0]).toEqual({
      name: 'id',
      type: { kind: 'long' },
      nullable: true,
      metadata: {},
    })
  })

  test.each([6, 100, -30])('is refused when cut at byte %i', async (end) => {
    await expect(load(file(readFileSync(path).subarray(0, end), name))).rejects.toMatchObject({
      code: 'CORRUPT_FILE',
      path: name,
    })
  })
})

test('damaged Arrow metadata, and a second stream in one file, are refused', async () => {
  const stream = readFileSync(new URL('fixtures/lz4.arrows', import.meta.url))
  await expect(load(file(Buffer.concat([stream, stream])))).rejects.toThrow(/bytes follow the end/)
  stream[138] ^= 0x7f
  await expect(load(file(stream))).rejects.toMatchObject({ code: 'CORRUPT_FILE' })
})

test('several files give one schema that loses nothing', async () => {
  const files = [
    file('a,b,c,d\n1,1.10,,9007199254740993\n'),
    file('B,a,c,d\nx,0.5,true,0.5\n'),
    file('{"e":[1]}', 'in.json'),
    file(''),
  ]
  expect(await load(files)).toEqual({
    type: 'struct<a:double,b:string,c:boolean,d:decimal(38,1),e:array<long>>',
    rows: [
      [1, '1.10', null, '9007199254740993.0', null],
      [0.5, 'x', true, '0.5', null],
      [null, null, null, null, ['1']],
    ],
  })
  await expect(load([file('{"a":1}', 'x.json'), file('{"a":"1"}', 'y.json')])).rejects.toThrow(
    /'a' is long in x.json but string in y.json/,
  )
})

test('a local file gives Arrow batches, more than once, and reports progress', async () => {
  const path = join(tempFolder(), 'Export (1).CSV')
  writeFileSync(path, 'n\n5\n')
  const seen: Progress[] = []
  const data = await readFiles([path], { onProgress: (progress) => seen.push(progress) })
  for (let round = 0; round < 2; round++) expect((await collect(data))[0].getChild('n')?.get(0)).toBe(5n)
  expect(seen.at(-1)).toEqual({ phase: 'read', unit: 'bytes', done: 4, total: 4 })
})

test('says what is wrong with a call', async () => {
  await expect(readFiles([join(tempFolder(), 'none.csv')])).rejects.toMatchObject({ code: 'FILE_NOT_FOUND' })
  await expect(readFiles([tempFolder()])).rejects.toThrow(/is a folder/)
  await expect(readFiles([])).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  await expect(readFiles([file('a')], { delimeter: ';' } as object)).rejects.toThrow(/Did you mean 'delimiter'/)
  await expect(readFiles([file('a')], { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'ABORTED' })
  await expect(readFiles([file('PK\x03\x04', 'book.xlsx')])).rejects.toThrow(/Excel workbook/)
})
