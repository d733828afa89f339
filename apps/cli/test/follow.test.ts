import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { deleteRows, write } from 'siltlake'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

const FEED = { properties: { 'delta.enableChangeDataFeed': 'true' } }
const CHANGES = ['changes', 't', '--columns', 'id, _change_type']

test('--checkpoint prints only what is new', async () => {
  const { table, silt } = workspace()
  const csv = async () => (await silt([...CHANGES, '--checkpoint', 'progress', '--format', 'csv'])).stdout
  await write(table, [{ id: 1n }], FEED)
  expect(await csv()).toBe('id,_change_type\n1,insert\n')
  expect(await csv()).toBe('id,_change_type\n')
  await deleteRows(table, { where: 'id = 1' })
  expect(await csv()).toBe('id,_change_type\n1,delete\n')
  for (const flags of [
    ['--to', '1'],
    ['--format', 'json'],
  ])
    expect((await silt([...CHANGES, '--follow', ...flags])).code).toBe(2)
})

test('--follow prints changes as they come, until it is interrupted', async () => {
  const { table, start } = workspace()
  await write(table, [{ id: 1 }], FEED)
  const child = start([...CHANGES, '--follow', '--from', '0', '--format', 'jsonl'])
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  expect(JSON.parse((await lines.next()).value)).toEqual({ id: 1, _change_type: 'insert' })
  await write(table, [{ id: 2, note: 'x' }], { mergeSchema: true })
  expect(JSON.parse((await lines.next()).value)).toEqual({ id: 2, _change_type: 'insert' })
  child.kill('SIGINT')
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT'])
})
