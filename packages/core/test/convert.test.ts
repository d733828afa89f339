import { Decimal, PlainDate, schema, Timestamp, types } from '@siltlake/core'
import * as core from '@siltlake/core/internal'
import type { DataType, Scalar } from '@siltlake/core/internal'
import { arbitraryBatch, thrownBy } from '@siltlake/testkit'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'

const RUNS = { seed: 13, numRuns: 200 }
const MONEY = types.decimal(5, 2)

describe('JavaScript values', () => {
  test('rows that were read go back in unchanged', () => {
    fc.assert(
      fc.property(arbitraryBatch(), ({ batch, rows }) => {
        const { columns } = core.batchFromRows(batch.schema, core.toRows(batch))
        expect(core.toScalars(core.makeColumn(batch.schema, batch.length, { children: columns }))).toEqual(rows)
      }),
      RUNS,
    )
  })

  test('JSON rows keep every digit through JSON text', () => {
    fc.assert(
      fc.property(arbitraryBatch({ without: ['binary', 'variant'] }), ({ batch }) => {
        const text = JSON.stringify(core.toRows(batch, 'json'))
        const again = core.batchFromRows(batch.schema, JSON.parse(text))
        expect(JSON.stringify(core.toRows(again, 'json'))).toBe(text)
      }),
      RUNS,
    )
    const columns = schema({ id: types.long, ratio: types.float, raw: types.binary, by: types.map(types.date, MONEY) })
    const row = { id: 2n ** 62n, ratio: 0.1, raw: Uint8Array.of(255), by: new Map([['2024-02-29', 1.5]]) }
    expect(core.toRows(core.batchFromRows(columns, [row]), 'json')).toEqual([
      { id: '4611686018427387904', ratio: 0.1, raw: '/w==', by: [['2024-02-29', '1.50']] },
    ])
  })

  test.each<[DataType, unknown, Scalar]>([
    [types.byte, -128n, -128],
    [types.integer, '1e3', 1000],
    [types.long, '9223372036854775807', 2n ** 63n - 1n],
    [types.long, Decimal.from('5.00'), 5n],
    [types.float, 0.1, Math.fround(0.1)],
    [types.double, 2n ** 53n, 2 ** 53],
    [types.double, '-0.0', -0],
    [types.double, '-Infinity', -Infinity],
    [MONEY, 0.1, 10n],
    [MONEY, '-999.990', -99_999n],
    [types.boolean, 'TRUE', true],
    [types.date, new Date('1969-12-31T00:00:00Z'), -1],
    [types.timestamp, '1970-01-01 01:00:00+01:00', 0n],
    [types.timestampNtz, new PlainDate(1), 86_400_000_000n],
    [types.array(types.float), Float32Array.of(1.5), [1.5]],
    [types.map(types.integer, types.string), { 1: 'a' }, [[1, 'a']]],
    [
      types.map(types.array(types.double), types.void),
      [
        [[NaN], null],
        [[Infinity], null],
      ],
      [
        [[NaN], null],
        [[Infinity], null],
      ],
    ],
    [types.struct({ a: types.long, b: types.long }), { B: 1, c: undefined }, [null, 1n]],
  ])('%j takes %s', (type, value, scalar) => {
    expect(core.scalarMaker(type)(value)).toEqual(scalar)
  })

  test.each<[DataType, unknown]>([
    [types.byte, 128],
    [types.integer, 1.5],
    [types.integer, NaN],
    [types.integer, ''],
    [types.integer, true],
    [types.long, 2 ** 53],
    [types.long, 2n ** 63n],
    [types.float, 16_777_217],
    [types.float, 1e39],
    [types.double, 2n ** 53n + 1n],
    [types.double, '1e-400'],
    [MONEY, '1.001'],
    [MONEY, 1000],
    [types.string, '\ud83d'],
    [types.string, {}],
    [types.binary, 'text'],
    [types.date, '2023-02-29'],
    [types.date, new Date('2024-01-01T12:00:00Z')],
    [types.timestamp, new Date(NaN)],
    [types.timestamp, 1_700_000_000],
    [types.timestamp, '2024-01-01T00:00:00.0000001Z'],
    [types.timestampNtz, '2024-01-01T00:00:00+02:00'],
    [types.void, 0],
    [types.array(types.string), 'ab'],
    [types.map(types.integer, types.long), { 1: 1, '01': 2 }],
    [types.map(types.string, types.long), new Map([[null, 1]])],
  ])('%j refuses %s', (type, value) => {
    expect(thrownBy(() => core.scalarMaker(type, ['x'])(value))).toMatchObject({ code: 'INVALID_VALUE', column: 'x' })
  })

  test('a row that does not fit the schema is refused by column', () => {
    const columns = schema({ user: types.struct({ name: types.string }) })
    const refusal = (row: unknown) => thrownBy(() => core.batchFromRows(columns, [row]))
    expect(refusal({ user: { nmae: 'a' } })).toMatchObject({
      column: 'user.nmae',
      message: expect.stringContaining("'name'?"),
    })
    expect(refusal({ user: { name: 'a', NAME: 'b' } }).code).toBe('SCHEMA_MISMATCH')
    expect(refusal([1]).code).toBe('INVALID_ARGUMENT')
  })
})

describe('inference', () => {
  test('each kind of value has its type, judged over all rows', () => {
    const rows = [
      { n: 1, id: null, price: Decimal.from('1.5'), list: [], nothing: null },
      {
        ID: 1n,
        price: Decimal.from('1.255'),
        list: [{ at: new Date(0) }, { clock: new Timestamp(0n, { utc: false }) }],
      },
      { by: new Map([['a', new PlainDate(0)]]), raw: Buffer.of(1) },
    ]
    expect(core.formatType(core.inferSchema(rows))).toBe(
      'struct<n:double,id:long,price:decimal(38,3),list:array<struct<at:timestamp,clock:timestamp_ntz>>,nothing:void,by:map<string,date>,raw:binary>',
    )
  })

  test('known columns keep their type and spelling', () => {
    const known = schema({ Id: types.integer, user: types.struct({ age: types.byte }) })
    const inferred = core.inferSchema([{ id: 1, user: { age: 3, name: 'a' } }], known)
    expect(core.formatType(inferred)).toBe('struct<Id:integer,user:struct<age:byte,name:string>>')
  })

  test('mixed kinds, values with no type and cycles are refused', () => {
    expect(thrownBy(() => core.inferSchema([{ x: 1 }, { x: 'a' }])).message).toContain('mixes double and string')
    expect(thrownBy(() => core.inferSchema([{ x: new Set() }])).column).toBe('x')
    const cycle: unknown[] = []
    cycle.push(cycle, cycle)
    expect(thrownBy(() => core.inferSchema([{ cycle }])).code).toBe('LIMIT_EXCEEDED')
  })
})

describe('castExactly', () => {
  const cast = (from: DataType, scalar: Scalar, to: DataType) =>
    core.toScalars(core.castExactly(core.fromScalars(from, [null, scalar]), to, ['x']))

  test.each<[DataType, Scalar, DataType, Scalar]>([
    [types.byte, -1, types.long, -1n],
    [types.long, 127n, types.byte, 127],
    [types.double, 2 ** 60, types.long, 2n ** 60n],
    [types.double, NaN, types.float, NaN],
    [MONEY, -150n, types.decimal(30, 20), -15n * 10n ** 19n],
    [MONEY, 150n, types.double, 1.5],
    [types.string, '2024-01-01', types.date, 19_723],
    [types.date, -1, types.timestamp, -86_400_000_000n],
    [types.binary, null, types.long, null],
    [types.struct({ B: types.byte }), [1], types.struct({ a: types.date, b: types.long }), [null, 1n]],
    [types.map(types.byte, types.string), [[1, '2']], types.map(types.long, types.short), [[1n, 2]]],
  ])('%j %s becomes %j', (from, scalar, to, expected) => {
    expect(cast(from, scalar, to)).toEqual([null, expected])
  })

  test.each<[DataType, Scalar, DataType, string]>([
    [types.long, 128n, types.byte, 'INVALID_VALUE'],
    [types.long, 2n ** 53n + 1n, types.double, 'INVALID_VALUE'],
    [types.double, 0.5, types.long, 'INVALID_VALUE'],
    [types.double, 2 ** 63, types.long, 'INVALID_VALUE'],
    [MONEY, 155n, types.decimal(5, 1), 'INVALID_VALUE'],
    [types.timestamp, 1n, types.date, 'INVALID_VALUE'],
    [
      types.map(types.string, types.long),
      [
        ['1', 1n],
        ['01', 2n],
      ],
      types.map(types.long, types.long),
      'INVALID_VALUE',
    ],
    [types.boolean, true, types.integer, 'SCHEMA_MISMATCH'],
    [types.long, 1n, types.timestamp, 'SCHEMA_MISMATCH'],
  ])('%j %s cannot become %j', (from, scalar, to, code) => {
    expect(thrownBy(() => cast(from, scalar, to))).toMatchObject({ code, column: 'x' })
  })

  test('leftovers under a null fail no cast', () => {
    const lists = core.fromScalars(types.array(types.string), [['not a number'], ['7']])
    const result = core.castExactly({ ...lists, validity: Uint8Array.of(2) }, types.array(types.long))
    expect(core.toScalars(result)).toEqual([null, [7n]])
  })
})
