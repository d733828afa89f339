import { gzipSync } from 'node:zlib'
import { schema, types } from '@siltlake/core'
import type { ReadFilesOptions } from '@siltlake/formats'
import { describe, expect, test } from 'vitest'
import { file, load } from './helpers.ts'

const CLEAN = 'id,city,price,day\n1,Zürich €,1250.5,2024-03-25\n2,Oslo,,2023-11-02\n'
const SEMICOLONS = CLEAN.replaceAll(',', ';')
const table = schema({ id: types.long, city: types.string, price: types.double, day: types.date })
const dated = (first: string, second: string) => CLEAN.replace('2024-03-25', first).replace('2023-11-02', second)
const csv = (text: string, options?: ReadFilesOptions) => load(file(text), options)

describe.each([{}, { schema: table }])('the same table, with options %#', (options) => {
  test.each<[string, string | Uint8Array]>([
    ['clean', CLEAN],
    ['BOM', `\ufeff${CLEAN}`],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['UTF-16 big-endian with no mark', Buffer.from(CLEAN, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(CLEAN.replace('€', '\x80'), 'latin1')],
    ['gzip in two members', Buffer.concat([gzipSync(CLEAN.slice(0, 25)), gzipSync(CLEAN.slice(25))])],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['mixed line ends, none last', CLEAN.replace('\n', '\r\n').trimEnd()],
    ['tabs', CLEAN.replaceAll(',', '\t')],
    ['bars', CLEAN.replaceAll(',', '|')],
    ['sep= line', `sep=:\n${CLEAN.replaceAll(',', ':')}`],
    ['decimal commas', SEMICOLONS.replace('1250.5', '1.250,5')],
    ['thousands', CLEAN.replace('1250.5', '"1,250.5"')],
    ['all quoted', CLEAN.replace(/[^,\n]+/g, '"$&"').replace(',,', ',"",')],
    ['titles', `Prices, 2024\n\n${SEMICOLONS}`],
    ['padded title', `Prices,,,\n,,,\n${CLEAN}`],
    ['blank rows', `\n${CLEAN.replace('\n', '\n\n')},,,\n`],
    ['a delimiter after each row', CLEAN.replaceAll('\n', ',\n')],
    ['spaces in the header', CLEAN.replace('id,city', ' id , city')],
    ['spaces after delimiters', CLEAN.replace('Oslo', '"Oslo"').replaceAll(',', ', ')],
    ['day first', dated('25/03/2024', '02/11/2023')],
    ['month first', dated('3/25/2024', '11/2/2023')],
    ['dots', dated('25.03.2024', '02.11.2023')],
    ['month names', dated('25-Mar-2024', '"November 2, 2023"')],
  ])('%s', async (_, content) => {
    expect(await load(file(content), options)).toEqual({
      type: 'struct<id:long,city:string,price:double,day:date>',
      rows: [
        ['1', 'Zürich €', 1250.5, '2024-03-25'],
        ['2', 'Oslo', null, '2023-11-02'],
      ],
    })
  })
})

test.each([
  [['1', '-9223372036854775808'], 'long', ['1', '-9223372036854775808']],
  [['1', '9223372036854775808'], 'decimal(38,0)', ['1', '9223372036854775808']],
  [['0.5', '9007199254740993'], 'decimal(38,1)', ['0.5', '9007199254740993.0']],
  [['1', '0.30000000000000004', '1e300', 'NaN'], 'double', [1, 0.30000000000000004, 1e300, 'NaN']],
  [['1', '1'.repeat(39)], 'string', ['1', '1'.repeat(39)]],
  [['10', '007'], 'string', ['10', '007']],
  [['+6421555123'], 'string', ['+6421555123']],
  [['192.168.100.200'], 'string', ['192.168.100.200']],
  [['555 123 456'], 'string', ['555 123 456']],
  [['TRUE', 'false'], 'boolean', [true, false]],
  [['2024-01-01', '2023-02-30'], 'string', ['2024-01-01', '2023-02-30']],
  [['2024-01-01 00:00:00.1234567'], 'string', ['2024-01-01 00:00:00.1234567']],
  [
    ['1969-12-31 23:59:59.5', '2024-01-01T02:00+02:00', '1/13/2024 12:30 AM'],
    'timestamp',
    ['1969-12-31T23:59:59.500000Z', '2024-01-01T00:00:00.000000Z', '2024-01-13T00:30:00.000000Z'],
  ],
  [['', '""'], 'string', [null, '']],
])('infers %j as %s', async (cells, type, values) => {
  expect(await csv(`k,v\n${cells.map((cell) => `x,${cell}\n`).join('')}`)).toEqual({
    type: `struct<k:string,v:${type}>`,
    rows: values.map((value) => ['x', value]),
  })
})

test.each<[string, RegExp, ReadFilesOptions, unknown[]]>([
  ['a,d\nx,01/02/2024\n', /line 2: '01\/02\/2024'.*dateOrder/, { dateOrder: 'dmy' }, ['x', '2024-02-01']],
  ['a;n\nx;1.234\n', /line 2: '1.234'.*decimalMark/, { decimalMark: ',' }, ['x', '1234']],
  ['a,n\nx,"1,234"\n', /line 2: '1,234'.*decimalMark/, { decimalMark: '.' }, ['x', '1234']],
  ['a,n\nx,"1,5"\n', /line 2: '1,5'.*decimalMark/, { decimalMark: ',' }, ['x', 1.5]],
  ['a;b,c\nx;y,z\n', /line 1: .*delimiter/, { delimiter: ';' }, ['x', 'y,z']],
  ['People\na,b\nx,y\n', /line 1: 'People'.*headerLine/, { headerLine: 2 }, ['x', 'y']],
  ['1,2.5\n2,3.5\n', /line 1: '1,2.5' looks like data/, { headerLine: 1 }, ['2', 3.5]],
])('%j is ambiguous until an option settles it', async (text, message, options, row) => {
  await expect(csv(text)).rejects.toThrow(message)
  expect((await csv(text, options)).rows).toEqual([row])
})

test.each([
  ['a,b\n"x\ny",1\nz,2,3\n', /line 4: .* has 3 cells/],
  ['a,b\nx,1\ny\n', /line 3: .* has 1 cell,/],
  ['a,b\nx,1\ny,"cut', /line 3: a quote is never closed/],
  ['a,b\nx,1\n"y"z,2\n', /line 3: text follows the closing quote/],
  ['a,b\nx,1\n""z,2\n', /line 3: text follows the closing quote/],
  ['a,A\nx,1\n', /line 1: .*'a' twice/],
  ['a,b\nx,1\na,b\ny,2\n', /line 3: .*repeats the header/],
  ['id,n\n1,2\n2,3\nTotal,5\n', /line 4: .*looks like a total/],
  ['id,n\n,kg\n1,2\n2,3\n', /line 2: .*looks like units/],
])('refuses %j', (text, message) => expect(csv(text)).rejects.toThrow(message))

test("parses straight to the table's types, infers other columns and leaves out missing ones", async () => {
  const target = schema({ code: types.string, price: types.decimal(5, 2), small: types.byte, absent: types.long })
  expect(await csv('CODE,Price,small,extra\n007,1.5,2.0,3\n', { schema: target })).toEqual({
    type: 'struct<code:string,price:decimal(5,2),small:byte,extra:long>',
    rows: [['007', '1.50', 2, '3']],
  })
  for (const [column, value] of [
    ['price', '1.505'],
    ['price', '1000'],
    ['small', '128'],
    ['small', '1.5'],
  ]) {
    const facts = { code: 'INVALID_VALUE', path: 'in.csv', line: 3, column, value }
    await expect(csv(`${column}\n1\n${value}\n`, { schema: target })).rejects.toMatchObject(facts)
  }
})

test('the last row of a long file decides its types, encoding and date order', async () => {
  const text = `n,s,day\r\n${'1,"a\r\nb",01/02/2024\r\n'.repeat(20_000)}0.5,é,13/02/2024\r\n`
  for (const options of [{}, { schema: schema({ n: types.double, s: types.string, day: types.date }) }]) {
    const { rows } = await load(file(Buffer.from(text, 'latin1')), options)
    expect(new Set(rows.slice(0, -1).map(String))).toEqual(new Set(['1,a\r\nb,2024-02-01']))
    expect(rows.slice(20_000)).toEqual([[0.5, 'é', '2024-02-13']])
  }
  await expect(csv(`${text}1\r\n`)).rejects.toMatchObject({ line: 40_003 })
})

test('other encodings are not taken for Windows-1252', async () => {
  const cyrillic = file(Buffer.from('a\n\xcf\xf0\xe8\xe2\xe5\xf2\n', 'latin1'))
  await expect(load(cyrillic)).rejects.toThrow(/line 2: .*encoding/)
  expect((await load(cyrillic, { encoding: 'windows-1251' })).rows).toEqual([['Привет']])
  await expect(load(file(Buffer.concat([Buffer.from('a\né\n'), Buffer.from('é\n', 'latin1')])))).rejects.toThrow(
    /line 3: .*encoding/,
  )
})

test('keeps blank rows on request, and names a column that has no name', async () => {
  expect((await csv('a\nx\n\ny\n', { keepBlankRows: true })).rows).toEqual([['x'], [null], ['y']])
  expect((await csv(',a\n0,x\n')).type).toBe('struct<_c0:long,a:string>')
  expect((await csv(',a,b\n0,x,y\n')).type).toBe('struct<_c0:long,a:string,b:string>')
})

test('refuses a cut-off gzip file and an endless row', async () => {
  await expect(load(file(gzipSync(CLEAN).subarray(0, -6)))).rejects.toMatchObject({ code: 'CORRUPT_FILE' })
  await expect(csv(`a\n"${'x'.repeat(2 ** 25 + 2 ** 17)}`)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED', line: 2 })
})

test('a file with no header has numbered columns, or those of the schema in order', async () => {
  const headless = file('\n1,a\n1,a\n')
  expect((await load(headless, { header: false })).type).toBe('struct<_c0:long,_c1:string>')
  expect(await load(headless, { header: false, schema: schema({ id: types.integer, s: types.string }) })).toEqual({
    type: 'struct<id:integer,s:string>',
    rows: [
      [1, 'a'],
      [1, 'a'],
    ],
  })
})
