import { serveFolder, tempFolder } from '@siltlake/testkit'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

test('processes share one cache and its counts, until it is cleared', async () => {
  const { table, silt, json } = workspace({ 'in.csv': 'id\n1\n2\n' })
  await json('write', table, 'in.csv')
  const web = await serveFolder(table)
  const conf = ['--conf', `silt.cache.directory=${tempFolder()}`]
  const read = () => json('read', `${web.url}/`, ...conf)
  const rows = [{ id: 1 }, { id: 2 }]
  expect(await Promise.all([read(), read()])).toEqual([rows, rows])

  const [{ cache, bytesToRead }] = await json('read', `${web.url}/`, '--explain', ...conf)
  expect(cache).toEqual({ hitBytes: bytesToRead, missBytes: 0 })
  const [{ entries, hits, misses }] = await json('cache', ...conf)
  expect([entries, hits + misses, hits > 0, misses > 0]).toEqual([1, 3, true, true])
  expect((await silt(['cache', 'clear', ...conf])).stdout).toMatch(/Size +0 B of 10 GiB\nEntries +0\nHits +0 /)
})
