import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { SpillFile } from '@siltlake/compute/internal'
import { batchFromRows, schema, sliceBatch, toRows, types } from '@siltlake/core/internal'
import { arbitraryBatch, tempFolder } from '@siltlake/testkit'
import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'

const ONE_ROW = batchFromRows(schema({ id: types.long }), [{ id: 1n }])

function spillTo(folder: string): void {
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, folder)
}

afterEach(() => vi.unstubAllEnvs())

test('any batches come back as they were, written at once and read in any order', async () => {
  await fc.assert(
    fc.asyncProperty(arbitraryBatch(), fc.nat(12), async ({ batch }, at) => {
      const cut = Math.min(at, batch.length)
      const [head, tail] = [sliceBatch(batch, 0, cut), sliceBatch(batch, cut, batch.length)]
      const file = new SpillFile(batch.schema)
      const places = (await Promise.all([file.write([head, tail]), file.write([batch])])).flat()
      const back = await Promise.all(places.toReversed().map((place) => file.read(place)))
      await file.close()
      expect(back.map((part) => toRows(part))).toEqual([batch, tail, head].map((part) => toRows(part)))
    }),
    { seed: 22, numRuns: 100 },
  )
})

test('a spill file has no name, so no crash can leave it behind', async () => {
  const folder = tempFolder()
  spillTo(folder)
  const file = new SpillFile(ONE_ROW.schema)
  const [place] = await file.write([ONE_ROW])
  expect(readdirSync(folder)).toEqual([])
  expect(toRows(await file.read(place))).toEqual([{ id: 1n }])
  await file.close()
  await file.close()
})

test('a folder that cannot be written is named, with what to do', async () => {
  spillTo(join(tempFolder(), 'missing'))
  const file = new SpillFile(ONE_ROW.schema)
  await expect(file.write([ONE_ROW])).rejects.toMatchObject({
    code: 'STORAGE_FAILED',
    message: expect.stringMatching(/missing.*TMPDIR/),
  })
  await file.close()
})
