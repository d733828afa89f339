import { concatBytes, formatType, type Scalar, types } from '@siltlake/core/internal'
import { type ByteSource, readParquet } from '@siltlake/parquet-io'
import { bytesSource, fileSchema } from '@siltlake/parquet-io/internal'
import { arbitraryBatch, collect } from '@siltlake/testkit'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import {
  ENCODED,
  fixture,
  group,
  int32s,
  leaf,
  levelRuns,
  open,
  OPTIONAL,
  rawFile,
  readRows,
  REPEATED,
  REQUIRED,
  struct,
  written,
} from './read-helpers.ts'

const [MAP_KEY_VALUE, LIST] = [2, 3]

describe('files that pyarrow wrote', () => {
  const mixed = Array.from({ length: 150 }, (_, i): Scalar[] => {
    const row = [
      i % 3 === 0,
      (i - 70) * 14_000_001,
      (i % 2 ? -1n : 1n) * (2n ** 63n - 1n - BigInt(i * i)),
      i / 8,
      `né-${i >> 1}`.repeat(i % 5),
      Uint8Array.of(255, i / 9, i),
      BigInt(i - 75) * 10n ** 35n + BigInt(i),
      [i, null, i + 2].slice(0, i % 4),
    ]
    return i % 7 === 3 ? row.map(() => null) : row
  })

  it.each(ENCODED)('reads %s', async (name) => {
    expect(await readRows(fixture(name))).toEqual(mixed)
  })

  it('gives other types the narrowest Delta type that holds them', async () => {
    const bytes = fixture('foreign-types')
    const schema = fileSchema(await open(bytes), (name) => name !== 'clock')
    const kinds = 'short integer long decimal(20,0) float timestamp timestamp_ntz void'
    expect(schema.fields.map(({ type }) => formatType(type)).join(' ')).toBe(kinds)
    expect(await readRows(bytes, schema, { truncateNanos: true })).toEqual([
      [1, 1, 1n, 1n, -1.5, -1000n, -1n, null],
      [255, 65535, 2n ** 32n - 1n, 2n ** 64n - 1n, 65504, 253402300799999000n, 1n, null],
    ])
    await expect(readRows(bytes, schema)).rejects.toMatchObject({ code: 'INVALID_VALUE', column: 'nanos' })
    await expect(readRows(bytes)).rejects.toMatchObject({ code: 'UNSUPPORTED_TYPE', column: 'clock' })
  })

  it('reads INT96 exactly in the years 1 and 9999', async () => {
    expect(await readRows(fixture('int96'))).toEqual([[253402300799999999n], [null], [-62135596799999999n]])
  })
})

it('reads the INT96 that Spark writes for the year 290000', async () => {
  const micros = 9089380393200000000n
  const julian = BigInt.asIntN(64, micros + 2440588n * 86_400_000_000n)
  const nanos = new Uint8Array(BigInt64Array.of((julian % 86_400_000_000n) * 1000n).buffer)
  const body = concatBytes([nanos, int32s(Number(julian / 86_400_000_000n))])
  expect(await readRows(rawFile([leaf('t', REQUIRED, 3)], 1, [{ physical: 3, count: 1, body }]))).toEqual([[micros]])
})

it('reads back any batch that was written', async () => {
  const compression = fc.constantFrom('snappy', 'zstd', 'gzip', 'lz4_raw', 'uncompressed' as const)
  const batches = arbitraryBatch({ depth: 3, without: ['void'] })
  const property = fc.asyncProperty(batches, compression, async ({ batch, rows }, compression) => {
    expect(await readRows(await written(batch.schema, rows, { compression, rowGroupRows: 9 }), batch.schema)).toEqual(
      rows,
    )
  })
  await fc.assert(property, { seed: 3, numRuns: 100 })
})

describe('legacy layouts', () => {
  const chunk = { count: 4, body: [...levelRuns(0, 1, 0, 0), ...levelRuns(2, 2, 1, 0), ...int32s(7, 8)] }

  it.each([
    ['a repeated primitive', [leaf('item', REPEATED)], [7, 8]],
    ['a group named array', [group('array', REPEATED, 1), leaf('n', REQUIRED)], [[7], [8]]],
    ['a group named as a tuple', [group('x_tuple', REPEATED, 1), leaf('n', REQUIRED)], [[7], [8]]],
    ['a wrapper of any other name', [group('bag', REPEATED, 1), leaf('n', REQUIRED)], [7, 8]],
  ])('reads a list of %s', async (_, elements, first) => {
    expect(await readRows(rawFile([group('x', OPTIONAL, 1, LIST), ...elements], 3, [chunk]))).toEqual([
      [first],
      [[]],
      [null],
    ])
  })

  it.each([
    [LIST, 'array<struct<k:integer,v:integer>>'],
    [MAP_KEY_VALUE, 'map<integer,integer>'],
  ])('reads a repeated pair under annotation %d as %s', async (annotation, type) => {
    const schema = [
      group('x', OPTIONAL, 1, annotation),
      group('pair', REPEATED, 2),
      leaf('k', REQUIRED),
      leaf('v', REQUIRED),
    ]
    const bytes = rawFile(schema, 3, [chunk, chunk])
    expect(formatType(fileSchema(await open(bytes)).fields[0].type)).toBe(type)
    expect(await readRows(bytes)).toEqual([[[7, 8].map((n) => [n, n])], [[]], [null]])
  })

  it('reads a repeated field with no annotation as a list', async () => {
    const body = [...levelRuns(0, 1, 0), ...levelRuns(1, 1, 0), ...int32s(7, 8)]
    expect(await readRows(rawFile([leaf('x', REPEATED)], 2, [{ count: 3, body }]))).toEqual([[[7, 8]], [[]]])
  })

  it('reads BIT_PACKED levels', async () => {
    const packed = { count: 3, body: [0b10_00_01_00, ...int32s(5)], dataHeader: { 3: 4 } }
    expect(await readRows(rawFile([group('s', OPTIONAL, 1), leaf('n', OPTIONAL)], 3, [packed]))).toEqual([
      [[5]],
      [null],
      [[null]],
    ])
  })
})

describe("Spark's Julian calendar", () => {
  const DAY = 86_400_000_000n
  const LEGACY = { 'org.apache.spark.version': '3.5.0', 'org.apache.spark.legacyDateTime': '' }
  // 0001-01-01, 1000-02-29 (which becomes 1000-03-01), 1582-10-04, 1582-10-15 and 1970-01-01.
  const julian = [-719164, -354221, -141428, -141427, 0]
  const gregorian = [-719162, -354226, -141438, -141427, 0]

  it.each([
    [LEGACY, gregorian],
    [{ 'org.apache.spark.version': '2.4.8' }, gregorian],
    [{ 'org.apache.spark.version': '3.0.0' }, julian],
  ])('reads dates under %o', async (keyValues, expected) => {
    const bytes = await written(
      struct({ d: types.date }),
      julian.map((day) => [day]),
      { keyValues },
    )
    expect((await readRows(bytes)).flat()).toEqual(expected)
  })

  it('rebases early timestamps in UTC, and refuses them in other zones', async () => {
    const read = async (zone: string, days: number[]) => {
      const keyValues = { ...LEGACY, 'org.apache.spark.timeZone': zone }
      const rows = days.map((day) => [BigInt(day) * DAY + 1n])
      return (await readRows(await written(struct({ t: types.timestamp }), rows, { keyValues }))).flat()
    }
    expect(await read('UTC', julian)).toEqual(gregorian.map((day) => BigInt(day) * DAY + 1n))
    expect(await read('Asia/Tokyo', [0])).toEqual([1n])
    await expect(read('Asia/Tokyo', [-30000])).rejects.toMatchObject({ feature: 'julianCalendar', column: 't' })
  })
})

describe('readParquet', () => {
  it('fetches only the wanted columns, in the order asked for, and reports progress', async () => {
    const rows = Array.from({ length: 100_000 }, (_, i) => [i % 3, Math.sin(i), i % 2 === 0])
    const schema = struct({ a: types.integer, wide: types.double, b: types.boolean })
    const whole = bytesSource(await written(schema, rows, { rowGroupRows: 50_000 }))
    const reads: number[] = []
    const source: ByteSource = { ...whole, read: (start, end) => (reads.push(end - start), whole.read(start, end)) }
    const done: number[] = []
    const batches = await collect(readParquet(source, { columns: ['B', 'a'], onProgress: (p) => done.push(p.done) }))
    expect(batches[1].schema.names).toEqual(['b', 'a'])
    expect(batches[1].get(0)?.toJSON()).toEqual({ b: true, a: 2 })
    expect(done).toEqual([50_000, 100_000])
    expect(reads).toHaveLength(5)
    expect(reads.reduce((a, b) => a + b)).toBeLessThan(whole.size / 5)
  })

  it('decodes a large file on workers, and leaves its input alone', async () => {
    const rows = Array.from({ length: 40 }, (_, i) => [String(i).repeat(400_000)])
    const bytes = await written(struct({ s: types.string }), rows, { rowGroupRows: 10 })
    const copy = Buffer.from(bytes)
    expect(await readRows(bytes)).toEqual(rows)
    expect(copy.equals(bytes)).toBe(true)
  })

  it.each([
    [{ columns: ['txet'] }, 'COLUMN_NOT_FOUND'],
    [{ columns: ['text', 'TEXT'] }, 'INVALID_ARGUMENT'],
    [{ colums: [] }, 'INVALID_ARGUMENT'],
    [{ signal: AbortSignal.abort() }, 'ABORTED'],
  ])('refuses %o', async (options, code) => {
    await expect(collect(readParquet(fixture('plain-v1'), options))).rejects.toMatchObject({ code })
  })
})
