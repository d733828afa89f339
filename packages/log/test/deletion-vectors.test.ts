import { pathToFileURL } from 'node:url'
import { bitmapBytes, setBit, setPositions } from '@siltlake/core/internal'
import { type DeletionVector, deltaTable } from '@siltlake/log'
import {
  deletionVectorPath,
  DeletionVectorWriter,
  readDeletionVector,
  resolveTable,
  type TableRoot,
} from '@siltlake/log/internal'
import { localStore, memoryStore, type Store } from '@siltlake/storage'
import { tempFolder } from '@siltlake/testkit'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { range } from './tables.ts'

const rootIn = (storage: Store = memoryStore()) => resolveTable(deltaTable('t', { storage })).root

async function rowsOf(root: TableRoot, vector: DeletionVector, rows: number): Promise<number[]> {
  return Array.from(setPositions(await readDeletionVector(root, vector, rows), rows))
}

async function written(root: TableRoot, rows: number, ...sets: number[][]): Promise<DeletionVector[]> {
  const writer = new DeletionVectorWriter(root, () => {})
  const vectors = []
  for (const deleted of sets) {
    const bitmap = new Uint8Array(bitmapBytes(rows))
    for (const row of deleted) setBit(bitmap, row)
    vectors.push(await writer.add(bitmap, rows))
  }
  await writer.close()
  return vectors
}

/** Magic, one bucket with key 0, no runs, one block with key 0 and two rows, its offset, and the rows 3 and 258. */
const PORTABLE = 'd1d33964 0100000000000000 00000000 3a300000 01000000 0000 0100 10000000 0300 0201'
const INLINE = {
  storageType: 'i',
  pathOrInlineDv: 'wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L',
  sizeInBytes: 40,
  cardinality: 6,
}

describe('a deletion vector is read', () => {
  test('inline', async () => expect(await rowsOf(rootIn(), INLINE, 30)).toEqual([3, 4, 7, 11, 18, 29]))

  test('beside the table, under a prefix, and at an absolute path', async () => {
    const folder = tempFolder()
    const root = rootIn(localStore(folder))
    const [, vector] = await written(root, 300, [1], [3, 258])
    const bytes = await root.store.read(deletionVectorPath(root, vector)!)
    expect(Buffer.from(bytes.subarray(vector.offset! + 4, -4)).toString('hex')).toBe(PORTABLE.replaceAll(' ', ''))
    expect(bytes[0]).toBe(1)
    await root.store.put('t/ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin', bytes)
    await root.store.put('else where/v.bin', bytes)
    const prefixed = { ...vector, pathOrInlineDv: 'ab^-aqEH.-t@S}K{vb[*k^' }
    const absolute = { ...vector, storageType: 'p', pathOrInlineDv: pathToFileURL(`${folder}/else where/v.bin`).href }
    for (const form of [vector, prefixed, absolute]) expect(await rowsOf(root, form, 300)).toEqual([3, 258])
  })
})

test('sparse, dense and contiguous rows come back as they were written', async () => {
  const stretch = fc.tuple(
    fc.nat(400_000),
    fc.oneof(fc.nat(20), fc.nat(70_000), fc.constantFrom(4095, 4096)),
    fc.constantFrom(1, 2, 3, 97),
  )
  await fc.assert(
    fc.asyncProperty(fc.array(stretch, { maxLength: 4 }), fc.nat(9), async (stretches, spare) => {
      const all = stretches.flatMap(([first, count, step]) => range(0, count).map((n) => first + n * step))
      const deleted = Array.from(Int32Array.from(new Set(all.filter((row) => row < 500_000))).sort())
      const [root, rows] = [rootIn(), (deleted.at(-1) ?? 0) + 1 + spare]
      const [, vector] = await written(root, rows, [0], deleted)
      expect(vector.cardinality).toBe(deleted.length)
      expect((await rowsOf(root, vector, rows)).join()).toBe(deleted.join())
    }),
    { seed: 27, numRuns: 40 },
  )
})

test('vectors fill files of about 2 MiB, and each file is announced', async () => {
  const [root, rows] = [rootIn(), 2 ** 22]
  const announced: string[] = []
  const writer = new DeletionVectorWriter(root, (path) => announced.push(path))
  const vectors = []
  for (let n = 0; n < 5; n++) vectors.push(await writer.add(new Uint8Array(rows / 8).fill(0x11), rows))
  await writer.close()
  expect(vectors.map((vector) => announced.indexOf(deletionVectorPath(root, vector)!))).toEqual([0, 0, 0, 0, 1])
  expect((await readDeletionVector(root, vectors[3], rows)).every((byte) => byte === 0x11)).toBe(true)
})

describe('a damaged deletion vector is an error', () => {
  const CORRUPT = { code: 'CORRUPT_FILE' }

  test('with any byte changed, or cut short anywhere', async () => {
    const root = rootIn()
    const [vector] = await written(root, 300, [3, 258])
    const path = deletionVectorPath(root, vector)!
    const bytes = await root.store.read(path)
    for (const at of range(1, bytes.length - 1)) {
      for (const damaged of [bytes.with(at, bytes[at] ^ 4), bytes.subarray(0, at)]) {
        await root.store.put(path, damaged)
        await expect(rowsOf(root, vector, 300)).rejects.toMatchObject({ ...CORRUPT, path: root.display(path) })
      }
    }
  })

  test.each([
    ['another cardinality', { cardinality: 5 }, 30],
    ['a row that the file lacks', {}, 29],
    ['text cut short', { pathOrInlineDv: INLINE.pathOrInlineDv.slice(0, -5) }, 30],
    ['text that is not Z85', { pathOrInlineDv: '~~~~~' }, 30],
    ['an unknown storage type', { storageType: 'x' }, 30],
    ['a short name', { storageType: 'u', pathOrInlineDv: 'abc' }, 30],
  ])('with %s', async (_, members, rows) => {
    await expect(rowsOf(rootIn(), { ...INLINE, ...members }, rows)).rejects.toMatchObject(CORRUPT)
  })
})
