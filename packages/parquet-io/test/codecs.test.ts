import { gzipSync } from 'node:zlib'
import { concatBytes, encodeUtf8 } from '@siltlake/core/internal'
import { type Compression, loadCompressor } from '@siltlake/parquet-io/internal'
import fc from 'fast-check'
import { compressors } from 'hyparquet-compressors'
import { expect, it } from 'vitest'
import { platform as portable } from '../src/platform/portable.ts'
import { int32s, leaf, rawFile, readRows, REQUIRED } from './read-helpers.ts'

const [SNAPPY, GZIP, LZ4] = [1, 2, 5]

/** Reads one compressed page that holds a single value of a fixed length. */
async function inflate(codec: number, body: Uint8Array, size: number): Promise<Uint8Array> {
  const chunk = { physical: 7, count: 1, body, meta: { 4: codec }, pageHeader: { 2: size } }
  const rows = await readRows(rawFile([leaf('x', REQUIRED, 7, { 2: size })], 1, [chunk]))
  return (rows[0] as Uint8Array[])[0]
}

/** Patterns of every period, repeated a few times or past the size of a block. */
const repetitive = fc
  .array(fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 300 }), fc.constantFrom(1, 1, 2, 9, 70, 20_000)), {
    minLength: 1,
  })
  .map((runs) => concatBytes(runs.flatMap(([pattern, times]) => new Array(times).fill(pattern))))

it.each(['snappy', 'lz4_raw', 'zstd', 'gzip'] as const)('%s is undone by this reader and by another', async (name) => {
  const { codec, compress } = await loadCompressor(name)
  const other = compressors[name.toUpperCase() as 'SNAPPY']!
  for (const input of fc.sample(repetitive, { seed: 1, numRuns: 40 })) {
    const compressed = new Uint8Array(compress(input))
    expect(Buffer.compare(other(compressed, input.length), input)).toBe(0)
    expect(Buffer.compare(await inflate(codec, compressed, input.length), input)).toBe(0)
    await expect(inflate(codec, compressed, input.length + 1)).rejects.toMatchObject({ code: 'CORRUPT_FILE' })
    await expect(inflate(codec, compressed.subarray(0, -1), input.length)).rejects.toMatchObject({
      code: 'CORRUPT_FILE',
    })
  }
  expect(compress(new Uint8Array(100_000)).length).toBeLessThan(5000)
})

it("reads snappy's longest form of copy, and refuses one from before the start", async () => {
  expect(await inflate(SNAPPY, Uint8Array.of(5, 4, 1, 2, 11, 2, 0, 0, 0), 5)).toEqual(Uint8Array.of(1, 2, 1, 2, 1))
  await expect(inflate(SNAPPY, Uint8Array.of(5, 4, 1, 2, 11, 3, 0, 0, 0), 5)).rejects.toThrow('SNAPPY')
})

it("reads LZ4 with and without Hadoop's frames", async () => {
  const text = encodeUtf8('abc'.repeat(20))
  const block = (await loadCompressor('lz4_raw')).compress(text).slice()
  const frame = concatBytes([int32s(block.length, text.length).reverse(), block])
  expect(await inflate(LZ4, block, 60)).toEqual(text)
  expect(await inflate(LZ4, concatBytes([frame, frame]), 120)).toEqual(concatBytes([text, text]))
})

it('reads every member of a gzip page, with and without Node', async () => {
  const members = concatBytes([gzipSync('one'), gzipSync('two')])
  expect(await inflate(GZIP, members, 6)).toEqual(encodeUtf8('onetwo'))
  const gzip = await portable.loadGzip()
  expect(gzip.inflate(members, 6)).toEqual(encodeUtf8('onetwo'))
  expect(() => gzip.inflate(members, 5)).toThrow('too long')
})

it('refuses an unknown compression', async () => {
  await expect(loadCompressor('lzo' as Compression)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
})
