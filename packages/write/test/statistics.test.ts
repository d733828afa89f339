import { scan } from '@siltlake/scan'
import { tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'
import { logged, statsOf } from './helpers.ts'

async function written(type: string, values: unknown[], properties = {}) {
  const folder = tempFolder()
  await write(
    folder,
    values.map((x) => ({ x })),
    { schema: `x ${type}`, properties },
  )
  const { minValues, maxValues } = statsOf(folder)
  return { folder, bounds: [minValues.x, maxValues.x], text: logged(folder, 0, 'add')[0].stats as string }
}

test.each([
  ['DOUBLE', [1, NaN], [1, undefined]],
  ['DOUBLE', [NaN], [undefined, undefined]],
  ['DOUBLE', [-Infinity, 2], [undefined, 2]],
  ['FLOAT', [0.1, Infinity], [0.1, undefined]],
  ['TIMESTAMP', ['1850-01-01T00:53:28.0005+00:53:28'], ['1850-01-01T00:00:00.000Z', '1850-01-01T00:00:00.000Z']],
  ['TIMESTAMP_NTZ', ['1969-12-31 23:59:59.999999'], ['1969-12-31T23:59:59.999', '1969-12-31T23:59:59.999']],
  ['DATE', ['2024-02-29', '+10000-01-01'], ['2024-02-29', undefined]],
  ['STRING', ['\uffff', '😀'], ['\uffff', '😀']],
  ['STRING', [`${'a'.repeat(32)}😀`], ['a'.repeat(32), `${'a'.repeat(32)}\u{10ffff}`]],
  ['STRING', [`${'a'.repeat(31)}😀b`], [`${'a'.repeat(31)}😀`, `${'a'.repeat(31)}😀\x7f`]],
  ['STRING', ['\u{10ffff}'.repeat(100)], ['\u{10ffff}'.repeat(32), undefined]],
  ['BOOLEAN', [true], [undefined, undefined]],
])('%s values %j have the bounds %j', async (type, values, bounds) => {
  expect((await written(type, values)).bounds).toEqual(bounds)
})

test.each([
  ['DECIMAL(18,0)', '999999999999999999', '999999999999999999'],
  ['DECIMAL(1,0)', '1', '1'],
  ['DECIMAL(32,16)', '0', '0.0000000000000000'],
  ['BIGINT', '9007199254740993', '9007199254740993'],
])('a %s bound is plain digits, all of them', async (type, value, digits) => {
  const { folder, text } = await written(type, [value])
  expect(text).toContain(`"minValues":{"x":${digits}},"maxValues":{"x":${digits}}`)
  expect(await scan(folder, { where: `x = ${value}` }).count()).toBe(1)
})

test('a maximum stays above the value at any prefix length', async () => {
  const value = 'b'.repeat(1000)
  const { bounds } = await written('STRING', [value], { 'delta.dataSkippingStringPrefixLength': 600 })
  expect([bounds[0] <= value, bounds[1] > value]).toEqual([true, true])
})

test.each([
  [{}, { a: 0, s: { x: 1, y: 2 }, l: 1, z: 2 }],
  [{ 'delta.dataSkippingNumIndexedCols': 2 }, { a: 0, s: { x: 1 } }],
  [{ 'delta.dataSkippingNumIndexedCols': 0 }, undefined],
  [
    { 'delta.dataSkippingNumIndexedCols': 1, 'delta.dataSkippingStatsColumns': 'Z, s.y' },
    { s: { y: 2 }, z: 2 },
  ],
])('with %j the null counts are %j', async (properties, nullCount) => {
  const folder = tempFolder()
  const schema = 'p INT, a INT, s STRUCT<x: INT, y: INT>, l ARRAY<INT>, z INT'
  await write(folder, [{ a: 1, s: { x: 1 }, l: [null, null] }, { a: 2 }], { schema, partitionBy: ['p'], properties })
  expect([statsOf(folder).numRecords, statsOf(folder).nullCount]).toEqual([2, nullCount])
})
