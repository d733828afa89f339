import { pause } from '@siltlake/core/internal'
import { checkpoint, clone, write } from 'siltlake'
import { expect, test } from 'vitest'
import { lake, numbered } from './helpers.ts'

async function forgetful() {
  const made = lake()
  const { store, handle, load } = made
  const properties = { 'delta.setTransactionRetentionDuration': 'interval 1 millisecond' }
  await write(handle(), [], { schema: 'id BIGINT', properties })
  async function expire(path = 'table') {
    await pause(5)
    await checkpoint(handle(path))
  }
  async function dieAt(ending: string) {
    store.intercept = ({ method, path }, proceed) =>
      method === 'put' && path.endsWith(ending) ? Promise.reject(new Error('died')) : proceed()
    await load().catch(() => {})
    store.intercept = undefined
  }
  return { ...made, expire, dieAt }
}

test.each([
  ['no crash', 'nothing'],
  ['a crash before each commit', 'snappy.parquet'],
  ['a crash after each commit', 'committed.json'],
])('goes on after the table has expired its txn, with %s', async (_, ending) => {
  const { put, load, ids, expire, dieAt } = await forgetful()
  for (const id of [1, 2]) {
    await put(numbered([id]))
    await dieAt(ending)
    await expire()
    expect((await load()).committed).toBe(ending === 'snappy.parquet')
    await expire()
  }
  expect(await ids()).toEqual([1, 2])
})

test('goes on in a deep clone that has expired the txn', async () => {
  const { put, load, ids, expire, handle } = await forgetful()
  await put(numbered([1]))
  await load()
  await clone(handle(), handle('clone'))
  await expire('clone')
  await put(numbered([2]))
  await load({}, 'clone')
  expect(await ids('clone')).toEqual([1, 2])
})

test('stops once the log too has forgotten whether a batch committed', async () => {
  const { put, load, expire, dieAt, handle, store } = await forgetful()
  await put(numbered([1]))
  await dieAt('committed.json')
  await write(handle(), [{ id: 9n }])
  await expire()
  for (const version of ['0', '1']) await store.delete(`table/_delta_log/${version.padStart(20, '0')}.json`)
  await expect(load()).rejects.toMatchObject({ code: 'CHECKPOINT_MISMATCH' })
})
