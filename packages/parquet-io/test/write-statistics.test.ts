import {
  arrayType,
  compareScalars,
  type DataType,
  decimalType,
  encodeUtf8,
  field,
  isNested,
  type Scalar,
  structType,
} from '@siltlake/core/internal'
import { type EncodedRowGroup, encodeRowGroup } from '@siltlake/parquet-io/internal'
import { arbitraryScalars } from '@siltlake/testkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BINARY, DOUBLE, fileOf, firstChunkOf, INTEGER, STRING, times, valuesBatch } from './write-helpers.ts'

function encode(type: DataType, scalars: Scalar[]): Promise<EncodedRowGroup> {
  return encodeRowGroup(valuesBatch(type, scalars), { compression: 'uncompressed' })
}

async function footerStatistics(type: DataType, scalars: Scalar[]): Promise<object | undefined> {
  return firstChunkOf(await fileOf(valuesBatch(type, scalars))).statistics
}

async function expectExtremes(type: DataType, scalars: Scalar[]): Promise<void> {
  const [{ min, max, nullCount, nanCount }] = (await encode(type, scalars)).leaves
  const sorted = scalars.filter((value) => value !== null && !Number.isNaN(value)).toSorted(compareScalars)
  expect(nullCount).toBe(scalars.filter((value) => value === null).length)
  expect(nanCount).toBe(scalars.length - sorted.length - nullCount)
  expect(compareScalars(min ?? null, sorted.at(0) ?? null)).toBe(0)
  expect(compareScalars(max ?? null, sorted.at(-1) ?? null)).toBe(0)
}

test('summaries are exact for every flat type', async () => {
  const flat = arbitraryScalars({ depth: 0, without: ['variant'] }).filter(({ type }) => !isNested(type))
  const property = fc.asyncProperty(flat, fc.constantFrom(1, 9), ({ type, scalars }, copies) =>
    expectExtremes(type, times(copies, () => scalars).flat()),
  )
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test('the extremes of many values with a shared prefix are exact', async () => {
  const byte = fc.constantFrom(0, 1, 0x7f, 0x80, 0xff)
  const tails = fc.array(fc.array(byte, { maxLength: 7 }), { minLength: 300, maxLength: 400 })
  const property = fc.asyncProperty(fc.array(byte, { maxLength: 11 }), tails, fc.nat(), byte, (head, ends, at, odd) => {
    const values = ends.map((tail, row) => Uint8Array.of(...head, ...tail, row, row >>> 8))
    const outlier = values[values.length - 1]
    outlier[at % outlier.length] = odd
    return expectExtremes(BINARY, values)
  })
  await fc.assert(property, { seed: 2, numRuns: 100 })
})

test('a null ancestor counts as a null', async () => {
  const type = structType([field('a', INTEGER), field('b', arrayType(INTEGER))])
  expect((await encode(type, [null, [null, []], [3, [5, 4]]])).leaves).toEqual([
    { path: ['x', 'a'], repeated: false, nullCount: 2, nanCount: 0, min: 3, max: 3 },
    { path: ['x', 'b', 'element'], repeated: true, nullCount: 2, nanCount: 0, min: 4, max: 5 },
  ])
})

test('a chunk with NaN has no bounds in the footer', async () => {
  const { leaves, chunks } = await encode(DOUBLE, [NaN, 1, null, NaN])
  expect(leaves[0]).toMatchObject({ min: 1, max: 1, nanCount: 2 })
  expect(chunks[0].statistics).toEqual({ nullCount: 1, nanCount: 2 })
})

test('infinity is a bound, and a zero bound covers both zeros', async () => {
  expect(await footerStatistics(DOUBLE, [0, Infinity])).toMatchObject({ min_value: -0, max_value: Infinity })
  expect(await footerStatistics({ kind: 'float' }, [-1, -0])).toMatchObject({ min_value: -1, max_value: 0 })
})

test.each([
  [6, [0xfe, 0xff, 0xff, 0xff], [0x39, 0x30, 0, 0]],
  [10, [0xfe, ...times(7, () => 0xff)], [0x39, 0x30, ...times(6, () => 0)]],
  [19, [...times(8, () => 0xff), 0xfe], [...times(7, () => 0), 0x30, 0x39]],
])('the bounds of a decimal of precision %i are its unscaled values', async (precision, least, greatest) => {
  const { min, max } = (await encode(decimalType(precision, 2), [12_345n, -2n])).chunks[0].statistics ?? {}
  expect([min?.bytes, max?.bytes]).toEqual([Uint8Array.from(least), Uint8Array.from(greatest)])
})

test('strings are in byte order', async () => {
  expect(await footerStatistics(STRING, ['\uffff', '😀', 'z'])).toMatchObject({
    min_value: 'z',
    max_value: '😀',
    is_min_value_exact: true,
    is_max_value_exact: true,
  })
})

test('cut strings are whole characters that still bound the value', async () => {
  const character = fc.constantFrom('a', '\x7f', 'é', '\u07ff', '\ud7ff', '\uffff', '😀', '\u{10ffff}')
  const strict = new TextDecoder('utf-8', { fatal: true })
  const property = fc.asyncProperty(fc.string({ unit: character, minLength: 300, maxLength: 310 }), async (text) => {
    const { leaves, chunks } = await encode(STRING, [text])
    const { min, max } = chunks[0].statistics ?? {}
    expect([min?.exact, max?.exact]).toEqual([false, false])
    expect(text.startsWith(strict.decode(min?.bytes))).toBe(true)
    expect(compareScalars(strict.decode(max?.bytes), text)).toBeGreaterThan(0)
    expect(text.startsWith(leaves[0].max as string)).toBe(true)
    expect(encodeUtf8(leaves[0].max as string).length).toBeGreaterThanOrEqual(256)
  })
  await fc.assert(property, { seed: 3 })
})

test('a value with no short bound above it has none in the footer', async () => {
  const value = new Uint8Array(500).fill(0xff)
  const { leaves, chunks } = await encode(BINARY, [value])
  expect(leaves[0].max).toEqual(value)
  expect(chunks[0].statistics).toEqual({ nullCount: 0 })
})

test('a string that is not UTF-8 has no bound in the summary', async () => {
  expect((await encode(STRING, ['a', Uint8Array.of(0xff)])).leaves[0]).toMatchObject({ min: 'a', max: undefined })
})
