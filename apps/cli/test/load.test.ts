import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

const AT_ONCE = ['--settle-time', '0']

test('load names a corrupt file, sets it aside when told to, and reloads', async () => {
  const { silt, json } = workspace({ 'a.csv': 'id;x\n1;2,5\n', 'b.jsonl': '{"id":' })
  const stopped = await silt(['load', './t', '.', ...AT_ONCE])
  expect([stopped.code, stopped.stderr]).toEqual([1, expect.stringMatching(/b\.jsonl, line 1.*--corrupt-files/)])
  const loaded = await json('load', './t', '.', ...AT_ONCE, '--corrupt-files', 'skip', '--no-rescued-column')
  expect(loaded).toMatchObject([{ version: 0, numLoadedFiles: 1, numSkippedFiles: 1 }])
  await json('load', './t', '.', ...AT_ONCE, '--reload', 'a.csv')
  expect(await json('read', './t')).toEqual([
    { id: 1, x: 2.5 },
    { id: 1, x: 2.5 },
  ])
})

test('load --watch prints each batch as it commits', async () => {
  const { start, table } = workspace({ 'a.csv': 'id\n1\n' })
  const child = start(['load', './t', '.', '--watch', '--poll-interval', '0.02', ...AT_ONCE, '--format', 'jsonl'])
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  expect(JSON.parse((await lines.next()).value)).toMatchObject({ version: 0, numOutputRows: 1 })
  writeFileSync(join(table, '../b.csv'), 'id\n2\n3\n')
  expect(JSON.parse((await lines.next()).value)).toMatchObject({ version: 1, numOutputRows: 2 })
  child.kill('SIGINT')
  expect((await once(child, 'close'))[1]).toBe('SIGINT')
})
