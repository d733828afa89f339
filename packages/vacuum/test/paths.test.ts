import { existsSync, mkdirSync, renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { HandLog, line, tempFolder } from '@siltlake/testkit'
import { deltaTable, localStore, vacuum } from 'siltlake'
import { describe, expect, test } from 'vitest'
import { oldTable, plant, setAge, stored } from './helpers.ts'

describe.each([{ lite: false }, { lite: true }])('with lite $lite', (options) => {
  test('encoded paths are matched, so the live file stays and the dead one of the same name goes', async () => {
    const { folder } = oldTable(['t=2024-01-01%2000%253A00/f', 'p=a+b/%C3%A9'], ['p=a%20b/f', 'p=A+b/%C3%A9x'])
    plant(folder, 30, 't=2024-01-01 00%3A00/f', 'p=a+b/é', 'p=a b/f', 'p=A+b/éx')
    await vacuum(folder, options)
    expect(stored(folder)).toEqual(['p=a+b/é', 't=2024-01-01 00%3A00/f'])
  })

  test.for([
    ['never encoded', 'p=a%20b/f', 'p=a%20b/f'],
    ['encoded twice', 'a%2520b', 'a b'],
    ['in another Unicode form', 'p=\u00e9/\u00e9', 'p=e\u0301/e\u0301'],
    ['in another case', 'P=a/File', 'p=A/file'],
    ['with backslashes', 'p=1%5Cf', 'p=1/f'],
    ['under another mount', '/mnt/elsewhere/t/p=1/f', 'p=1/f'],
    ['under another scheme', 'dbfs:/mnt/t/p=1/f', 'p=1/f'],
    ['with dots', './x/../f', 'f'],
  ])('a live file stays if the log has its path %s', async ([, inLog, onDisk]) => {
    const log = oldTable([], [encodeURI(onDisk), 'dead']).commit(2, line.add(inLog))
    plant(log.folder, 30, onDisk, 'dead')
    await vacuum(log.folder, options)
    expect(stored(log.folder)).toEqual([onDisk])
  })

  test('absolute paths count inside the table, and are never deleted outside it', async () => {
    const parent = tempFolder()
    const folder = join(parent, 't')
    const outside = [`file://${parent}/source/a`, `${parent}/t2/b`, '../c', 'x/../../d', 's3://bucket/e']
    oldTable([`file://${folder}/live`], [`file:${folder}/dead`, ...outside], { log: new HandLog(folder) })
    plant(parent, 30, 't/live', 't/dead', 'source/a', 't2/b', 'c', 'd')
    await vacuum(folder, options)
    expect(stored(parent).filter((path) => !path.includes('_delta_log'))).toEqual([
      'c',
      'd',
      'source/a',
      't/live',
      't2/b',
    ])
  })

  test('the table may be reached through a link, while its log has the real path', async () => {
    const log = new HandLog()
    oldTable([`${log.folder}/live`], ['dead'], { log })
    plant(log.folder, 30, 'live', 'dead')
    const link = join(tempFolder(), 'link')
    symlinkSync(log.folder, link)
    await vacuum(link, options)
    expect(stored(log.folder)).toEqual(['live'])
  })

  test('links are neither followed nor deleted, and what they lead to stays', async () => {
    const outside = tempFolder()
    const { folder } = oldTable(['alias/live'], ['out/a', 'out/deep/b', 'file-link', 'real/live', 'real/dead'])
    plant(outside, 30, 'a', 'deep/b', 'c')
    plant(folder, 30, 'real/live', 'real/dead')
    const links = { out: outside, 'file-link': join(outside, 'c'), alias: 'real', loop: '.' }
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name))
    await vacuum(folder, options)
    expect(stored(outside)).toEqual(['a', 'c', 'deep/b'])
    expect(stored(folder)).toEqual(['alias', 'file-link', 'loop', 'out', 'real/live'])
  })

  test('a nested table and the log stay, even if the log removes their files', async () => {
    const log = oldTable([], ['inner/A', 'inner/p=1/b', '_delta_log/00000000000000000000.json', 'dead'])
    plant(log.folder, 30, 'inner/A', 'inner/p=1/b', 'inner/_delta_log/x', 'dead')
    await vacuum(log.folder, options)
    expect(stored(log.folder)).toEqual(['inner/A', 'inner/_delta_log/x', 'inner/p=1/b'])
    expect(log.versions()).toEqual([0, 1, 2, 3])
  })

  test('a table may be the root of its store', async () => {
    const { folder } = oldTable(['p=1/live'], ['p=1/dead', 'dead'])
    plant(folder, 30, 'p=1/live', 'p=1/dead', '.dead.crc', 'dead')
    await vacuum(deltaTable('', { storage: localStore(folder) }), options)
    expect(stored(folder)).toEqual(['p=1/live'])
  })
})

test('a live file may be a link to a file of another name, from a hidden folder too', async () => {
  const { folder } = oldTable(['one', '_hidden/two'])
  plant(folder, 30, 'blobs/1', 'blobs/2', 'blobs/3')
  mkdirSync(join(folder, '_hidden'))
  symlinkSync('blobs/1', join(folder, 'one'))
  symlinkSync('../blobs/2', join(folder, '_hidden/two'))
  await vacuum(folder)
  expect(stored(join(folder, 'blobs'))).toEqual(['1', '2'])
})

test('the log may be a link to a plain folder in the table', async () => {
  const log = oldTable([])
  renameSync(log.path(''), join(log.folder, 'log'))
  symlinkSync('log', join(log.folder, '_delta_log'))
  await vacuum(log.folder)
  expect(log.versions()).toEqual([0, 1, 2, 3])
})

test.for([true, false])('hidden names stay, and so does metadata if UniForm is on: %s', async (uniform) => {
  const configuration = uniform ? { 'delta.universalFormat.enabledFormats': 'iceberg' } : {}
  const metadata = line.metaData({ id: 'long', _p: 'long' }, { partitionColumns: ['_p'], configuration })
  const { folder } = oldTable([], [], { metadata })
  const hidden = ['.git/config', '_SUCCESS', '_checkpoints/0', '_q=1/a', 'x/.keep']
  plant(folder, 30, ...hidden, '_p=1/a', '_change_data/_p=1/a', '_delta_index/a', 'metadata/v1.json', 'notes.txt')
  await vacuum(folder)
  expect(stored(folder)).toEqual([...hidden, ...(uniform ? ['metadata/v1.json'] : [])].sort())
})

test('abandoned temporary files go, from the log too, and new ones stay', async () => {
  const log = oldTable([])
  const [old, fresh] = [`.${crypto.randomUUID()}.tmp`, `.${crypto.randomUUID()}.tmp`]
  plant(log.folder, 30, `p=1/${old}`, `_delta_log/${old}`, '_delta_log/other', '.mine.tmp')
  plant(log.folder, 0, fresh)
  await vacuum(log.folder)
  expect(stored(log.folder)).toEqual([fresh, '.mine.tmp'])
  expect(log.names().filter((name) => !name.startsWith('0'))).toEqual(['_last_vacuum_info', 'other'])
})

test('emptied and long empty folders go, and one that a writer has just made stays', async () => {
  const { folder } = oldTable([], ['a=1/b=1/dead'])
  plant(folder, 30, 'a=1/b=1/dead', 'a=1/b=1/.dead.crc')
  for (const name of ['old', 'new']) mkdirSync(join(folder, name))
  setAge(join(folder, 'old'), 30)
  const { metrics } = await vacuum(folder)
  expect(['a=1', 'old', 'new'].filter((name) => existsSync(join(folder, name)))).toEqual(['new'])
  expect(metrics.numDeletedDirectories).toBe(3)
})
