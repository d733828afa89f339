import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

const FILES = { 'a.csv': 'id,part\n1,x\n', 'b.csv': 'id,part\n2,y\n' }

test('clone, revert and restore', async () => {
  const { silt, json } = workspace(FILES)
  for (const file of Object.keys(FILES)) await json('write', 't', file)
  expect(await json('clone', 't', 'c', '--version', '0')).toMatchObject([{ version: 0, numCopiedFiles: 1 }])
  expect(await silt(['clone', 't', 'c'])).toMatchObject({ code: 1, stderr: expect.stringContaining('replace') })
  expect(await json('clone', 't', 'c', '--replace')).toMatchObject([{ version: 1, numCopiedFiles: 1 }])

  await json('revert', 'c', '--version', '0')
  expect(await json('read', 'c', '--columns', 'part')).toEqual([{ part: 'y' }])
  expect(await json('restore', 'c', '--version', '1', '--dry-run')).toMatchObject([
    { action: 'add', numDeletedRows: 0 },
  ])
  expect(await json('restore', 'c', '--version', '1')).toMatchObject([{ version: 3, numRestoredFiles: 1 }])
  for (const command of ['restore', 'revert']) expect((await silt([command, 'c'])).code).toBe(2)
})

test('convert', async () => {
  const { table, json } = workspace(FILES)
  await json('write', 't', 'a.csv', 'b.csv', '--partition-by', 'part')
  rmSync(join(table, '_delta_log'), { recursive: true })
  expect(await json('convert', 't', '--partition-by', 'part STRING')).toMatchObject([{ numConvertedFiles: 2 }])
  expect(await json('read', 't', '--columns', 'part', '--where', 'id = 2')).toEqual([{ part: 'y' }])
})
