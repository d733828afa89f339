import { decimalType, encodeUtf8, type StructType, types } from '@siltlake/core/internal'
import { columnStats, fileSchema, planRead } from '@siltlake/parquet-io/internal'
import { expect, it } from 'vitest'
import { fixture, int32s, leaf, open, OPTIONAL, rawFile, struct, type Thrift, written } from './read-helpers.ts'

const UNKNOWN = { mayHaveNulls: true, mayHaveValues: true }
const TYPE_ORDER = { 7: [{ 1: {} }] }

async function statsOf(bytes: Uint8Array, path = ['x'], wanted?: StructType) {
  const file = await open(bytes)
  return columnStats(file, planRead(file, wanted ?? fileSchema(file, (name) => name === path[0])), 0, path)
}

function claiming(physical: number, annotation: Thrift, statistics: Thrift, footer?: Thrift) {
  const chunk = { physical, count: 2, body: [], meta: { 12: statistics } }
  return statsOf(rawFile([leaf('x', OPTIONAL, physical, annotation)], 2, [chunk], footer))
}

function double(value: number): Uint8Array {
  return new Uint8Array(Float64Array.of(value).buffer)
}

it('gives bounds in the wanted type, through structs', async () => {
  const bytes = await written(struct({ s: struct({ d: decimalType(6, 2) }) }), [[[12345n]], [[-1n]], [null]])
  const wanted = struct({ s: struct({ d: decimalType(20, 4), added: types.long }) })
  expect(await statsOf(bytes, ['s', 'd'], wanted)).toEqual({ ...UNKNOWN, min: -100n, max: 1234500n })
  expect(await statsOf(bytes, ['s', 'added'], wanted)).toEqual({ mayHaveNulls: true, mayHaveValues: false })
  expect(await statsOf(bytes, ['s'], wanted)).toBeUndefined()
  expect(await statsOf(fixture('foreign-types'), ['u64'])).toMatchObject({ min: 1n, max: 2n ** 64n - 1n })
  expect(await statsOf(fixture('foreign-types'), ['nanos'])).toMatchObject({ min: -1n, max: 1n })
})

it('takes an absent null count as unknown', async () => {
  expect(await claiming(1, {}, {})).toEqual(UNKNOWN)
  expect(await claiming(1, {}, { 3: 0 })).toEqual({ mayHaveNulls: false, mayHaveValues: true })
  expect(await claiming(1, {}, { 3: 2 })).toEqual({ mayHaveNulls: true, mayHaveValues: false })
})

it('has no float maximum unless NaN is known to be absent', async () => {
  const bounds = { 6: double(0), 5: double(1) }
  expect(await claiming(5, {}, bounds, TYPE_ORDER)).toEqual({ ...UNKNOWN, min: -0 })
  expect(await claiming(5, {}, { ...bounds, 9: 0 }, TYPE_ORDER)).toEqual({ ...UNKNOWN, min: -0, max: 1 })
  expect(await claiming(5, {}, { ...bounds, 5: double(NaN) }, TYPE_ORDER)).toEqual(UNKNOWN)
  expect(await statsOf(await written(struct({ x: types.double }), [[1], [NaN]]))).not.toHaveProperty('max')
  expect(await statsOf(await written(struct({ x: types.double }), [[1], [2]]))).toHaveProperty('max', 2)
})

it('trusts deprecated bounds only for signed numbers', async () => {
  const old = { 2: int32s(-1), 1: int32s(5) }
  expect(await claiming(1, {}, old)).toEqual({ ...UNKNOWN, min: -1, max: 5 })
  expect(await claiming(1, { 6: 13 }, old, TYPE_ORDER)).toEqual(UNKNOWN)
  expect(await claiming(6, { 6: 0 }, { 2: 'é', 1: 'z' }, TYPE_ORDER)).toEqual(UNKNOWN)
})

it('ignores bounds of an unknown order, from a faulty writer, or cut inside a character', async () => {
  const bounds = { 6: 'a', 5: 'é' }
  expect(await claiming(6, { 6: 0 }, bounds, TYPE_ORDER)).toEqual({ ...UNKNOWN, min: 'a', max: 'é' })
  expect(await claiming(6, { 6: 0 }, bounds, { 7: [{ 9: {} }] })).toEqual(UNKNOWN)
  expect(await claiming(6, { 6: 0 }, bounds, { ...TYPE_ORDER, 6: 'parquet-mr version 1.7.0' })).toEqual(UNKNOWN)
  const cut = { ...bounds, 5: encodeUtf8('é').subarray(0, 1) }
  expect(await claiming(6, { 6: 0 }, cut, TYPE_ORDER)).toEqual({ ...UNKNOWN, min: 'a' })
  const decimals = { 6: int32s(1178657792), 5: int32s(1178657792) }
  expect(await claiming(1, { 6: 5, 7: 2, 8: 6 }, decimals, { ...TYPE_ORDER, 6: 'hyparquet' })).toEqual(UNKNOWN)
})

it('takes no bound from an early Julian date', async () => {
  const keyValues = { 'org.apache.spark.version': '2.4.8' }
  const bytes = await written(struct({ x: types.date }), [[-141428], [5], [null]], { keyValues })
  expect(await statsOf(bytes)).toEqual({ ...UNKNOWN, max: 5 })
})
