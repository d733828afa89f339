import { schema, types, Variant } from '@siltlake/core'
import {
  type Batch,
  field,
  fromScalars,
  loadArrow,
  type Scalar,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { formatBatches, type OutputFormat, readFiles } from '@siltlake/formats'
import { encodeBatches, openFiles } from '@siltlake/formats/internal'
import { collect } from '@siltlake/testkit'
import { MessageHeader, MessageReader } from 'apache-arrow'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { bytesOf, file, load, scalarsOf, textOf } from './helpers.ts'

const FORMATS: OutputFormat[] = ['csv', 'json', 'jsonl', 'arrow', 'parquet']

function batchOf(type: StructType, rows: Scalar[][]): Batch {
  return { schema: type, length: rows.length, columns: fromScalars(type, rows).children }
}

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...'",;\r\n\t 0\\\ufeff'.split('')) }),
)
const long = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)
const bytes = fc.uint8Array()
const variantOf = (json: string) => [Variant.parse(json).metadata, Variant.parse(json).value]
const COLUMNS: [StructType['fields'][0]['type'], fc.Arbitrary<Scalar>][] = [
  [types.string, text],
  [types.boolean, fc.boolean()],
  [types.short, fc.integer({ min: -32_768, max: 32_767 })],
  [types.long, long],
  [types.float, fc.float()],
  [types.double, fc.double()],
  [types.decimal(38, 9), fc.bigInt(1n - 10n ** 38n, 10n ** 38n - 1n)],
  [types.decimal(12, 2), fc.bigInt(1n - 10n ** 12n, 10n ** 12n - 1n)],
  [types.binary, bytes],
  [types.date, fc.integer()],
  [types.timestamp, fc.oneof(long, fc.bigInt(-(10n ** 16n), 10n ** 16n))],
  [{ kind: 'timestamp_ntz' }, long],
  [
    { kind: 'variant' },
    fc.constantFrom('{"a":[1,2.50,null],"b":{}}', '"1"', '""', '9007199254740993', '1e21').map(variantOf),
  ],
  [
    types.array(types.struct({ x: types.double, s: types.string })),
    fc.array(fc.option(fc.tuple(fc.double(), fc.option(text)))),
  ],
  [types.map(types.string, types.long), fc.uniqueArray(fc.tuple(text, fc.option(long)), { selector: ([key]) => key })],
  [types.map(types.integer, types.binary), fc.uniqueArray(fc.tuple(fc.integer(), bytes), { selector: ([key]) => key })],
]
const everything = structType(COLUMNS.map(([type], at) => field(`c "${at}", é`, type)))

describe.each(FORMATS)('%s', (format) => {
  test('reads back equal', async () => {
    const rows = fc.array(fc.tuple(...COLUMNS.map(([, value]) => fc.option(value))), { minLength: 1 })
    const property = fc.asyncProperty(rows, async (some) => {
      const written = [batchOf(everything, some), batchOf(everything, [COLUMNS.map(() => null)])]
      const opened = await openFiles([file(await bytesOf(encodeBatches(everything, written, format)), 'stdin')], {
        schema: everything,
      })
      expect(scalarsOf(await collect(opened.batches()))).toEqual(scalarsOf(written))
    })
    await fc.assert(property, { seed: 3, numRuns: 40 })
  })

  test('writes an empty result', async () => {
    const content = await bytesOf(formatBatches([], format, { schema: schema({ a: types.string }) }))
    const type = format.startsWith('json') ? 'struct<>' : 'struct<a:string>'
    expect(await load(file(content), { format })).toEqual({ type, rows: [] })
  })
})

test('text keeps every digit, and tells null from the empty string', async () => {
  const type = schema({ id: types.long, price: types.decimal(30, 2), ratio: types.double, note: types.string })
  const rows = [
    [2n ** 63n - 1n, 10n ** 25n + 50n, 1, ''],
    [null, null, NaN, null],
  ]
  const table = (await loadArrow()).tableToArrow(type, [batchOf(type, rows)])
  const first = '{"id":9223372036854775807,"price":100000000000000000000000.50,"ratio":1.0,"note":""}'
  const second = '{"id":null,"price":null,"ratio":"NaN","note":null}'
  expect(await textOf(formatBatches(table, 'jsonl'))).toBe(`${first}\n${second}\n`)
  expect(await textOf(formatBatches(table.batches, 'json'))).toBe(`[\n${first},\n${second}\n]\n`)
  expect(await textOf(formatBatches(table, 'csv'))).toBe(
    'id,price,ratio,note\n9223372036854775807,100000000000000000000000.50,1.0,""\n,,NaN,\n',
  )
})

test('escapes formulas in text and names, but not negative numbers', async () => {
  const data = await readFiles([file('@a,n\n=1+1,-1\nplain,2\n')])
  expect(await textOf(formatBatches(data, 'csv', { escapeFormulas: true }))).toBe("'@a,n\n'=1+1,-1\nplain,2\n")
})

test('Arrow keeps the count of rows that have no columns', async () => {
  const none = structType([])
  const content = await bytesOf(encodeBatches(none, [batchOf(none, [[], [], []])], 'arrow'))
  expect((await load(file(content))).rows).toEqual([[], [], []])
})

test('Arrow counts every value of a nested void as null', async () => {
  const type = schema({ pairs: types.map(types.string, { kind: 'void' }) })
  const content = await bytesOf(
    encodeBatches(
      type,
      [
        batchOf(type, [
          [
            [
              ['a', null],
              ['b', null],
            ],
          ],
        ]),
      ],
      'arrow',
    ),
  )
  const messages = new MessageReader(content)
  messages.readSchema()
  const { nodes } = messages.readMessage(MessageHeader.RecordBatch)!.header()
  expect(nodes.map((node) => [node.length, node.nullCount])).toEqual([
    [1, 0],
    [2, 0],
    [2, 0],
    [2, 2],
  ])
})
