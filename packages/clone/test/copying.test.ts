import { clone } from '@siltlake/clone'
import type { Progress } from '@siltlake/core'
import { type DeltaTable, deltaTable } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { memoryStore } from '@siltlake/storage'
import { collect, watchStore } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'

const valuesOf = async (table: DeltaTable) =>
  (await scan(table).toArray()).map(({ n }) => n as number).sort((a, b) => a - b)

/** A source with a file for each value, and a target in another store. */
async function tables(...values: number[]) {
  const [from, to] = [watchStore(memoryStore()), watchStore(memoryStore())]
  const [source, target] = [deltaTable('t', { storage: from }), deltaTable('t', { storage: to })]
  for (const n of values) await write(source, [{ n }])
  const paths = (await collect((await source.snapshot()).files())).map(({ path }) => `t/${path}`)
  return { from, to, source, target, paths }
}

test('a second run copies only new files, and with nothing new reads no data and makes no commit', async () => {
  const { from, source, target } = await tables(1, 2)
  expect((await clone(source, target)).metrics).toMatchObject({ numCopiedFiles: 2, sourceNumOfFiles: 2 })
  await expect(clone(source, target)).rejects.toMatchObject({ code: 'TABLE_EXISTS' })
  await write(source, [{ n: 3 }])
  await write(target, [{ n: 9 }])
  expect((await clone(source, target, { replace: true })).metrics).toMatchObject({
    numCopiedFiles: 1,
    numRemovedFiles: 1,
  })
  expect(await valuesOf(target)).toEqual([1, 2, 3])
  from.reset()
  expect(await clone(source, target, { replace: true })).toMatchObject({ version: 2, committed: false })
  expect(from.calls.filter(({ method, path }) => method === 'read' && path.includes('part-'))).toEqual([])
})

test('an interrupted clone resumes, and neither trusts nor overwrites a file with other bytes', async () => {
  const { from, to, source, target, paths } = await tables(1, 2, 3, 4)
  const stop = new AbortController()
  const onProgress = ({ phase, done, total }: Progress) => {
    if (phase === 'copy' && done === total) stop.abort()
  }
  await expect(clone(source, target, { signal: stop.signal, onProgress })).rejects.toMatchObject({ code: 'ABORTED' })
  expect(await target.exists()).toBe(false)

  const other = (await from.read(paths[1])).fill(7, 10, 20)
  await to.put(paths[0], (await from.read(paths[0])).slice(0, 50))
  await to.put(paths[1], other)
  await to.delete(paths[2])
  expect((await clone(source, target)).metrics.numCopiedFiles).toBe(3)
  expect(await valuesOf(target)).toEqual([1, 2, 3, 4])
  expect(await to.read(paths[1])).toEqual(other)
  await to.delete(paths[0])
  expect((await clone(source, target, { replace: true })).committed).toBe(false)
})

test('a file that the clone has lost is copied again', async () => {
  const { to, source, target, paths } = await tables(1, 2)
  await clone(source, target)
  await to.delete(paths[0])
  expect((await clone(source, target, { replace: true })).metrics.numCopiedFiles).toBe(1)
  expect(await valuesOf(target)).toEqual([1, 2])
})

test('a large file is copied in pieces', async () => {
  const { from, to, source, target } = await tables(1)
  await write(
    source,
    Array.from({ length: 600_000 }, (_, n) => ({ n: Math.sin(n) })),
    { mode: 'overwrite' },
  )
  const [{ path, size }] = await collect((await source.snapshot()).files())
  const reads: number[] = []
  from.intercept = async (call, proceed) => {
    const result = await proceed()
    if (call.method === 'read' && call.path.endsWith(path)) reads.push((result as Uint8Array).length)
    return result
  }
  await clone(source, target)
  expect(reads).toEqual([2 ** 22, size - 2 ** 22])
  expect(Buffer.compare(await to.read(`t/${path}`), await from.read(`t/${path}`))).toBe(0)
})

test('a missing or cut source file fails the clone before anything is written', async () => {
  const { from, to, source, target, paths } = await tables(1, 2)
  await from.put(paths[1], new Uint8Array(3))
  await expect(clone(source, target)).rejects.toMatchObject({ code: 'CORRUPT_FILE' })
  await from.delete(paths[1])
  await expect(clone(source, target)).rejects.toMatchObject({
    code: 'FILE_NOT_FOUND',
    message: expect.stringContaining('VACUUM'),
  })
  expect(await collect(to.list(''))).toEqual([])
})

test('a dry run writes nothing, and wrong requests are refused', async () => {
  const { to, source, target } = await tables(1)
  expect(await clone(source, target, { dryRun: true })).toMatchObject({
    committed: false,
    metrics: { numCopiedFiles: 1 },
  })
  await expect(clone(source, target, { shallow: true })).rejects.toMatchObject({ code: 'UNSUPPORTED_STORE' })
  const properties = { 'delta.constraints.big': 'n > 5' }
  await expect(clone(source, target, { properties })).rejects.toMatchObject({ constraint: 'big' })
  await expect(clone(source, source, { replace: true })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  await expect(clone(source, target, { shallow: 'no' as never })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  expect(await collect(to.list(''))).toEqual([])
})
