// Large, regular text files take a faster route. Whatever it gives must be what the general parsers give.
import { gzipSync } from 'node:zlib'
import { schema, types } from '@siltlake/core'
import { formatType, toRows } from '@siltlake/core/internal'
import type { ReadFilesOptions } from '@siltlake/formats'
import { openFile, openFiles } from '@siltlake/formats/internal'
import { collect } from '@siltlake/testkit'
import { describe, expect, test } from 'vitest'
import { file, scalarsOf } from './helpers.ts'

const SCHEMA = schema({
  s: types.string,
  n: types.long,
  i: types.short,
  d: types.double,
  m: types.decimal(9, 2),
  b: types.boolean,
  day: types.date,
  at: types.timestamp,
})
const NAMES = SCHEMA.fields.map(({ name }) => name)
// Few rows that are long, so that the file is large and quick to read.
const USUAL = ['x'.repeat(700), '12', '-3', '1.5', '2.25', 'true', '2024-02-29', '2024-02-29T13:00:00.5Z']
const USUAL_ROWS = 110

async function outcome(content: Uint8Array, name: string, options: ReadFilesOptions) {
  try {
    const opened = await openFiles([file(content, name)], options)
    return {
      type: formatType(opened.schema),
      rows: scalarsOf(await collect(opened.batches())),
      warnings: opened.warnings,
    }
  } catch (error) {
    return { error: (error as Error).message }
  }
}

/** UTF-16 never takes the faster route. */
async function expectSameBothWays(text: string, name: string, options: ReadFilesOptions): Promise<void> {
  const general = await outcome(Buffer.from(`\ufeff${text}`, 'utf16le'), name, options)
  expect(await outcome(Buffer.from(text), name, options), text.slice(-200)).toEqual(general)
}

async function isPlain(text: string | Uint8Array, name: string, options: ReadFilesOptions = {}): Promise<boolean> {
  return (await openFile(file(text, name), options)).source.release !== undefined
}

const csvWith = (last: string, delimiter = ','): string =>
  `${NAMES.join(delimiter)}\n${`${USUAL.join(delimiter)}\n`.repeat(USUAL_ROWS)}${last}`
const jsonValues = USUAL.map((text, at) => ([0, 6, 7].includes(at) ? `"${text}"` : text))
const jsonRow = (values: string[]): string => `{${values.map((value, at) => `"${NAMES[at]}":${value}`).join(',')}}`
const jsonWith = (last: string): string => `${`${jsonRow(jsonValues)}\n`.repeat(USUAL_ROWS)}${last}`

const NUMBERS =
  '0 -0 007 +1 1. .5 - 1e3 1.50 1.234 -32768 32768 9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775808 0.1234567890123456 0.30000000000000004 123456789012345 9999999.99 10000000.00 NaN 1.2.3 1x'.split(
    ' ',
  )
const TIMES = [
  '2023-02-29',
  '2100-02-29',
  '2024-04-31',
  '2024-08-31',
  '0001-01-01',
  '1969-12-31 23:59:59.999999',
  '9999-12-31T23:59:59Z',
  '2024-01-01 24:00:00',
  '2024-01-01T00:00:00+13:00',
  '2024-01-01T00:00:00.1234567',
  '25/03/2024',
]
const CELLS = [[], NUMBERS, NUMBERS, NUMBERS, NUMBERS, ['TRUE', 'False', 'falsy', '1'], TIMES, TIMES]

describe.each([
  ['declared', { schema: SCHEMA }],
  ['inferred', {}],
])('%s types', (_, options) => {
  test('regular files take the faster route', async () => {
    expect(
      await isPlain(csvWith('"a ""b""",1,1,0.30000000000000004,,,,2024-01-01T00:00:00+13:00'), 'a.csv', options),
    ).toBe(true)
    expect(
      await isPlain(
        `\ufeff${csvWith('é,,,,,,,').replaceAll('\n', '\r\n')}1,,,,,,,`.replace('é,,,,,,,', ''),
        'a.csv',
        options,
      ),
    ).toBe(true)
    expect(await isPlain(jsonWith('{"N": 1, "s": "\\ud83d\\ude00\\n", "d": null}'), 'a.jsonl', options)).toBe(true)
  })

  test.each(NAMES.slice(1))('every spelling of a late value of %s', async (name) => {
    const at = NAMES.indexOf(name)
    for (const cell of CELLS[at]) {
      await expectSameBothWays(csvWith(USUAL.with(at, cell).join()), 'a.csv', options)
      await expectSameBothWays(jsonWith(jsonRow(jsonValues.with(at, at > 5 ? `"${cell}"` : cell))), 'a.jsonl', options)
    }
  })

  test.each([
    '"",""," ","1.5",,,,\n',
    '"a\r\nb,""",1,,,,,,\r\n\r\n',
    'a"b,1,,,,,,\n',
    '"a"b,1,,,,,,\n',
    '"a,1,,,,,,\n',
    'a\rb,1,,,,,,\n',
    ',,,,,,,\n \n',
    '\u00a0,,,,,,,\n',
    'a,1\n',
    'a,1,,,,,,,\n',
    'a,1,,,,,,,b\n',
    'a, 1 ,,,,,,\n',
    `${NAMES.join()}\n`,
    'Total,1320,,,,,,\n',
  ])('a late CSV row %j', (row) => expectSameBothWays(csvWith(row), 'a.csv', options))

  test('a point between semicolons', () =>
    expectSameBothWays(csvWith('a;1.234;;;;;;', ';').replace(/;(1\.5|2\.25);(2\.25;)?/g, ';1;2;'), 'a.csv', options))

  test.each([
    '{"s":"\\u00e9\\u20ac\\ud83d\\ude00\\"\\\\\\/\\b\\f\\n\\r\\t\\u0000"}',
    '{"s":"\\ud83d"}',
    '{"s":"\\ude00x"}',
    '{"s":"\\x"}',
    '{"s":"\\u12"}',
    '{"s":"a\tb"}',
    '{"s":""} \r\n\n { "at" : null , "n" : 5 }',
    '{"s":5}',
    '{"n":"5"}',
    '{"day":""}',
    '{"n":1,"N":2}',
    '{"n":null,"n":2}',
    '{"other":1}',
    '{"n":1}{"n":2}',
    '{"n":1,}',
    '{"n":1 2}',
    '{"n":nullx}',
    '{"n":[1]}',
    '{}',
    '{"n":1',
    '{"s":"a',
  ])('a late JSON record %j', (record) => expectSameBothWays(jsonWith(record), 'a.jsonl', options))
})

test('nested columns, and columns that only late records have', async () => {
  const nested = {
    schema: schema({
      s: types.string,
      o: types.struct({ a: types.array(types.long), t: types.string }),
      f: types.float,
      never: types.long,
    }),
  }
  const text = `{"s":"${USUAL[0]}","o":{"a":[1,null],"t":"}"}}\n`.repeat(USUAL_ROWS)
  expect(await isPlain(`${text}{"f":0.1}`, 'a.jsonl', nested)).toBe(true)
  for (const last of ['{"f":0.1}', '{"o":{"a":[1.5]}}', '{"o":{"b":1}}', '{"o":{"a":[1}]}', '{"o":5}'])
    await expectSameBothWays(text + last, 'a.jsonl', nested)
})

test('a file of several pieces, read on workers, keeps its order and can be read twice', async () => {
  const ids = Array.from({ length: 6000 }, (_, id) => BigInt(id))
  const text = `id,s\n${ids.map((id) => `${id},${USUAL[0]}é`).join('\n')}`
  expect(await isPlain(text, 'a.csv')).toBe(true)
  for (const content of [text, gzipSync(text, { level: 0 })]) {
    const opened = await openFiles([file(content, 'a.csv')])
    for (let reading = 0; reading < 2; reading++) {
      const rows = scalarsOf(await collect(opened.batches()))
      expect(rows.map(([id]) => id)).toEqual(ids)
      expect(new Set(rows.map(([, s]) => s))).toEqual(new Set([`${USUAL[0]}é`]))
    }
  }
})

test("another file can change a plain file's types", async () => {
  const opened = await openFiles([file(csvWith('')), file('n,d\n1.5,x\n')])
  const [first] = scalarsOf(await collect(opened.batches()))
  expect([first[1], first[3]]).toEqual([12, '1.5'])
})

test('whole records go on from where the lines stop being regular', async () => {
  const read = async (last: string) => {
    const text = `{"s":"${USUAL[0]}"}\n`.repeat(3500) + last
    const { source } = await openFile(file(text, 'a.jsonl'), { variantColumn: 'v' })
    return (await collect(source.batches(source.schema))).flatMap((batch) => toRows(batch))
  }
  const rows = await read('{\n"n":1}')
  expect([rows.length, String(rows.at(-1)?.v)]).toEqual([3501, '{"n":1}'])
  await expect(read('{"n":1,"n":2}')).rejects.toMatchObject({ line: 3501 })
})
