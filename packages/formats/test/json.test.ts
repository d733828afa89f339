import { schema, types } from '@siltlake/core'
import type { ReadFilesOptions } from '@siltlake/formats'
import { expect, test } from 'vitest'
import { file, load } from './helpers.ts'

const json = (text: string, options?: ReadFilesOptions) => load(file(text, 'in.json'), options)
const A = '{"id": 9007199254740993, "at": {"x": 1}, "day": "2024-01-01", "none": null}'
const B = '{"at": {"x": 0.5, "tags": ["\\u00e9"]}, "id": 2, "exact": 0.12345678901234567890}'

test.each([`[${A},\n${B}]`, `${A}\r\n\r\n${B}`, `\ufeff${A}${B}`, `[${A}]\n[${B}]\n[]`])(
  'reads layout %#',
  async (text) => {
    expect(await load(file(text, 'stdin'))).toEqual({
      type: 'struct<id:long,at:struct<x:double,tags:array<string>>,day:string,none:string,exact:decimal(38,20)>',
      rows: [
        ['9007199254740993', { x: 1, tags: null }, '2024-01-01', null, null],
        ['2', { x: 0.5, tags: ['é'] }, null, null, '0.12345678901234567890'],
      ],
    })
  },
)

test('__proto__ is a key like any other', async () => {
  expect(await json('{"__proto__":{"constructor":1}}')).toEqual({
    type: 'struct<__proto__:struct<constructor:long>>',
    rows: [[{ constructor: '1' }]],
  })
})

test('a long array is read whole, wherever its pieces end', async () => {
  const record = '{"a":-12.5e1,"b":"é\\"😀","c":[true,null],"d":false},'
  for (let shift = 0; shift < record.length + 4; shift++) {
    const { rows } = await json(`${' '.repeat(2 ** 16 - shift)}[${record.repeat(2)}{}]`)
    const row = [-125, 'é"😀', [true, null], false]
    expect(rows).toEqual([row, row, [null, null, null, null]])
  }
})

test.each([
  ['{"a":{"b":1}}\n\n{"a":{"b":"x"}}', /line 3: the field 'a.b' is a string here and a number on line 1.*VARIANT/],
  ['{"a":1,"b":2}\n{"a":1,"a":2}', /line 2: .*'a' twice/],
  ['{"a":1,"A":2}', /line 1: .*'A' appears twice/],
  ['{"a":1}\n{"a":2', /line 2: .*cut off/],
  ['[{"a":1},\n{"a":2}', /line 2: .*cut off/],
  ['[{"a":1},]', /expected a value/],
  ['[{"a":1}{"a":2}]', /expected ',' or '\]'/],
  ['{\n"a":01}', /line 2: expected a value, not '01}'/],
  ['[1]', /must be an object/],
  ['{"a":"\\ud800"}', /surrogate/],
  ['{"a":1e999}', /no one type holds/],
  [`{"a":${'['.repeat(500)}`, /nest over 100 deep/],
  [`{${Array.from({ length: 10_001 }, (_, key) => `"${key}":1`).join()}}`, /over 10000 different keys/],
])('refuses bad input %#', (text, message) => expect(json(text)).rejects.toThrow(message))

test("takes the table's types, at any depth", async () => {
  const target = schema({
    code: types.string,
    day: types.date,
    counts: types.map(types.string, types.integer),
    at: types.struct({ x: types.decimal(4, 2), y: types.long }),
  })
  expect(
    await json('{"CODE":1.10,"day":"2024-02-29","counts":{"a":1},"at":{"X":1.5,"z":true}}', { schema: target }),
  ).toEqual({
    type: 'struct<code:string,day:date,counts:map<string,integer>,at:struct<x:decimal(4,2),z:boolean>>',
    rows: [['1.10', '2024-02-29', { a: 1 }, { x: '1.50', z: true }]],
  })
  await expect(json('{}\n{"at":{"y":2.9}}', { schema: target })).rejects.toMatchObject({
    line: 2,
    column: 'at.y',
    value: '2.9',
  })
  await expect(json('{"at":5}', { schema: target })).rejects.toMatchObject({ column: 'at', value: '5' })
  await expect(json('{"day":"01/02/2024"}', { schema: target })).rejects.toThrow(/dateOrder/)
})
