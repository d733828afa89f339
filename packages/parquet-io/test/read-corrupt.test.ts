import { DeltaError } from '@siltlake/core/internal'
import { bytesSource, openParquet } from '@siltlake/parquet-io/internal'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import {
  ENCODED,
  fixture,
  group,
  int32s,
  leaf,
  levelRuns,
  open,
  OPTIONAL,
  type RawChunk,
  rawFile,
  readRows,
  REPEATED,
  REQUIRED,
  withFooter,
} from './read-helpers.ts'

const CORRUPT = { code: 'CORRUPT_FILE', path: 'test.parquet', message: expect.stringContaining('test.parquet') }

function twoInts(changes: Partial<RawChunk>, rows = 2): Uint8Array {
  return rawFile([leaf('x', REQUIRED)], rows, [{ count: 2, body: int32s(1, 2), ...changes }])
}

function list(repetitions: number[], definitions: number[], rows: number): Uint8Array {
  const body = [...levelRuns(...repetitions), ...levelRuns(...definitions), ...int32s(1, 2)]
  return rawFile([leaf('x', REPEATED)], rows, [{ count: 2, body }])
}

it.each([
  ['only 0 bytes', new Uint8Array(0)],
  ['truncated', fixture('plain-v1').subarray(0, 5000)],
  ['the footer ends too soon', withFooter([], [0x29, 0xfc, 0xff, 0xff, 0xff, 0xff, 0x07])],
  ['nests too deep', withFooter([], new Array(100_000).fill(0x1c))],
  ['outside the data', twoInts({ meta: { 7: 2 ** 40 } })],
  ['2 values for 3 rows', twoInts({}, 3)],
  ['the pages hold 2 values', twoInts({ meta: { 5: 2 ** 40 } }, 2 ** 40)],
  ['shorter than its contents', twoInts({ body: int32s(1) })],
  ['bytes of SNAPPY data', twoInts({ meta: { 4: 1 }, pageHeader: { 2: 2 ** 31 - 1 } })],
  ['needs a dictionary', twoInts({ dataHeader: { 2: 8 } })],
  ['checksum', twoInts({ pageHeader: { 4: 1 } })],
  ['a list that has not begun', list([1, 0], [1, 1], 1)],
  ['a list that has not begun', list([0, 1], [0, 1], 1)],
  ['has 1 rows', list([0, 1], [1, 1], 2)],
  [
    'deeper than the schema',
    rawFile([group('s', OPTIONAL, 1), leaf('x', OPTIONAL)], 1, [{ count: 1, body: levelRuns(3) }]),
  ],
])('says "%s"', async (reason, bytes) => {
  await expect(readRows(bytes)).rejects.toMatchObject(CORRUPT)
  await expect(readRows(bytes)).rejects.toThrow(reason)
})

it('notices a file that is shorter than its stated size', async () => {
  const source = bytesSource(fixture('plain-v1'), 'test.parquet')
  await expect(openParquet({ ...source, size: source.size + 1 })).rejects.toMatchObject(CORRUPT)
})

it('refuses by name what it cannot read', async () => {
  await expect(open(withFooter([], [0], 'PARE'))).rejects.toMatchObject({ feature: 'encryption' })
  await expect(open(rawFile([], 0, [], { 8: { 1: {} } }))).rejects.toMatchObject({ feature: 'encryption' })
  await expect(readRows(twoInts({ meta: { 4: 3 } }))).rejects.toMatchObject({ feature: 'codec LZO' })
})

it('refuses input past its limits', async () => {
  const deep = rawFile(new Array(5000).fill(group('g', OPTIONAL, 1)), 0, [])
  await expect(open(deep)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' })
  await expect(readRows(twoInts({ count: 2 ** 31 }, 2 ** 31))).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' })
})

it.each(ENCODED)('reads or refuses every mutation of %s', async (name) => {
  const original = fixture(name)
  const rows = await readRows(original)
  const { dataEnd } = await open(original)
  const mutation = fc.tuple(fc.noBias(fc.nat(original.length - 1)), fc.integer({ min: 1, max: 255 }))
  for (const [at, bits] of fc.sample(mutation, { seed: 5, numRuns: 250 })) {
    const result = await readRows(original.with(at, original[at] ^ bits)).catch((error: unknown) => error)
    if (!Array.isArray(result)) {
      expect(result).toBeInstanceOf(DeltaError)
      expect(result).toHaveProperty('path', 'test.parquet')
    } else if (name.startsWith('checksums') && at < dataEnd) expect(result).toEqual(rows)
    else expect(result).toHaveLength(rows.length)
  }
  expect(await readRows(original)).toEqual(rows)
})
