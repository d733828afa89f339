import { pause } from '@siltlake/core/internal'
import {
  checkpoint,
  clone,
  foreachBatch,
  history,
  joinStreams,
  merge,
  scan,
  streamTable,
  write,
  writeStream,
} from 'siltlake'
import { expect, test } from 'vitest'
import { idsIn, items, lake, range } from './helpers.ts'

async function pipeline(commits: number) {
  const made = lake()
  const add = async (...ids: number[]) => {
    for (const id of ids) await write(made.table('in'), items(id))
  }
  await add(...range(commits))
  const stream = (maxFilesPerBatch = 1) => streamTable(made.table('in'), { from: 0, maxFilesPerBatch })
  return { ...made, add, stream }
}

test('writes each batch once, and reports it', async () => {
  const { table, stream, run } = await pipeline(3)
  const seen: unknown[] = []
  const onBatch = ({ id, version, metrics }: any) => seen.push([id, version, metrics.numOutputRows])
  expect(await writeStream(table('out'), stream(2), { ...run, onBatch })).toMatchObject({
    version: 1,
    committed: true,
    metrics: { numBatches: 2, numInputFiles: 3, numOutputRows: 3 },
  })
  expect(seen).toEqual([
    [0, 0, 2],
    [1, 1, 1],
  ])
  expect(await writeStream(table('out'), stream(), run)).toMatchObject({
    version: 1,
    committed: false,
    metrics: { numBatches: 0 },
  })
  expect((await history(table('out')))[0]).toMatchObject({
    operation: 'STREAMING UPDATE',
    operationParameters: { outputMode: 'Append', epochId: '1' },
  })
  expect(await idsIn(table('out'))).toEqual([0, 1, 2])
})

test('creates its table though the source is empty', async () => {
  const { table, run } = lake()
  await write(table('in'), [], { schema: 'id INT, day STRING' })
  await writeStream(table('out'), streamTable(table('in')), { ...run, partitionBy: ['day'] })
  expect((await table('out').snapshot()).partitionColumns).toEqual(['day'])
})

test('a failure at any one write to the store, before or after it takes effect, loses and repeats nothing', async () => {
  for (let at = 0, failed = true; failed; at++) {
    const { table, store, stream, run } = await pipeline(2)
    let moment = 0
    failed = false
    store.intercept = async ({ method }, proceed) => {
      const die = () => {
        if ((failed ||= method !== 'list' && method !== 'read' && method !== 'stat' && moment++ === at))
          throw new Error('Dead')
      }
      die()
      const result = await proceed()
      die()
      return result
    }
    await writeStream(table('out'), stream(), { ...run, signal: AbortSignal.timeout(300) }).catch(() => {})
    store.intercept = undefined
    await writeStream(table('out'), stream(2), run)
    expect(await idsIn(table('out'))).toEqual([0, 1])
  }
})

test('runs that share a checkpoint neither repeat nor lose rows, whatever their limits', async () => {
  const { table, stream, run } = await pipeline(12)
  await Promise.all([1, 2, 3].map((files) => writeStream(table('out'), stream(files), run)))
  expect(await idsIn(table('out'))).toEqual(range(12))
})

test('a run that sleeps through a clean-up catches up with the other', async () => {
  const { table, store, stream, run } = await pipeline(34)
  const joined = (files: number) => joinStreams(stream(files), stream(files), { on: 'l.id = r.id' })
  let overtake: (() => Promise<unknown>) | undefined = () => writeStream(table('out'), joined(1), run)
  store.intercept = async ({ method, path }, proceed) => {
    const other = method === 'create' && path.endsWith('02.planned.json') ? overtake : undefined
    if (other) overtake = undefined
    await other?.()
    return proceed()
  }
  expect((await writeStream(table('out'), joined(2), run)).metrics.numBatches).toBe(2)
  expect(await idsIn(table('out'))).toEqual(range(34))
})

test('goes on into a deep clone, even one that has fallen behind', async () => {
  const { table, add, stream, run } = await pipeline(2)
  await writeStream(table('out'), stream(), run)
  await clone(table('out'), table('early'))
  await add(2, 3)
  await writeStream(table('out'), stream(), run)
  await clone(table('out'), table('late'))
  await add(4)
  for (const name of ['late', 'early', 'out']) {
    await writeStream(table(name), stream(3), run)
    expect(await idsIn(table(name))).toEqual(range(5))
  }
})

test('refuses a table that is out of step with the checkpoint', async () => {
  const { table, store, names, add, stream, run } = await pipeline(2)
  const refused = (message: RegExp) => ({ code: 'CHECKPOINT_MISMATCH', message: expect.stringMatching(message) })
  await writeStream(table('out'), stream(), run)
  await clone(table('out'), table('early'))
  await clone(table('out'), table('shallow'), { shallow: true })
  for (const name of ['other', 'shallow'])
    await expect(writeStream(table(name), stream(), run)).rejects.toMatchObject(refused(/none of the batches/))
  await add(2, 3)
  await writeStream(table('out'), stream(), run)
  const records = await names('progress/batches')
  await store.delete(records[4])
  await expect(writeStream(table('early'), stream(), run)).rejects.toMatchObject(refused(/too old/))
  for (const path of records.slice(4)) await store.delete(path)
  await expect(writeStream(table('out'), stream(), run)).rejects.toMatchObject(refused(/old copy/))
  await expect(writeStream(table('out'), stream(), {} as any)).rejects.toThrow(/needs a checkpoint/)
})

test.each([true, false])('an expired txn neither repeats nor loses an open batch (committed: %s)', async (lands) => {
  const { table, store, add, stream, run } = await pipeline(0)
  const properties = { 'delta.setTransactionRetentionDuration': 'interval 1 millisecond' }
  await write(table('out'), items(9), { properties })
  for (const id of range(2)) {
    await add(id)
    store.intercept = ({ method, path }, proceed) =>
      method !== 'read' && path.endsWith(lands ? 'processed.json' : 'snappy.parquet') && !path.startsWith('in/')
        ? Promise.reject(new Error('Dead'))
        : proceed()
    await expect(writeStream(table('out'), stream(), run)).rejects.toThrow('Dead')
    store.intercept = undefined
    await pause(5)
    await checkpoint(table('out'))
    await writeStream(table('out'), stream(), run)
  }
  expect(await idsIn(table('out'))).toEqual([0, 1, 9])
})

test('refuses a checkpoint that VACUUM of either table would delete', async () => {
  const { table, stream, run } = await pipeline(1)
  const at = (checkpoint: string) => writeStream(table('out'), stream(), { ...run, checkpoint })
  for (const inside of ['out', 'out/progress', 'in/progress']) await expect(at(inside)).rejects.toThrow(/VACUUM/)
  expect(await at('out/_silt/copy')).toMatchObject({ committed: true })
})

test('foreachBatch makes a merge happen once, through failures and a second run', async () => {
  const { table, stream, run } = await pipeline(4)
  await write(table('totals'), [{ key: 0, total: 0 }])
  let fails = true
  const consume = () =>
    foreachBatch(
      stream(),
      async (batch) => {
        const whenMatched = [{ update: { total: 't.total + s.id + 1' } }]
        await merge(table('totals'), batch, { on: 't.key = 0', whenMatched, txn: batch.txn })
        if (fails && batch.id === 1) throw new Error('After the merge')
      },
      run,
    )
  await expect(consume()).rejects.toThrow('After the merge')
  fails = false
  await Promise.all([consume(), consume()])
  expect(await scan(table('totals')).toArray()).toEqual([{ key: 0, total: 10 }])
})
