import { randomBytes } from 'node:crypto'
import { rmSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { deltaTable } from '@siltlake/log'
import { optimize } from '@siltlake/optimize'
import { tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'
import { contentsOf, deleteWhere, filesOf, items, ITEMS, range, storedFiles } from './helpers.ts'

const FILES = 40
const properties = {
  'delta.enableRowTracking': true,
  'delta.enableDeletionVectors': true,
  'delta.columnMapping.mode': 'id',
}

/** Enough small files for more than one worker. */
async function manyFiles(folder: string) {
  const table = deltaTable(folder, { config: { 'spark.sql.files.maxRecordsPerFile': 10 } })
  const rows = range(0, 10 * FILES).map((id) => ({ id, name: randomBytes(4000).toString('base64'), part: 'even' }))
  await write(table, rows, { schema: ITEMS, partitionBy: ['part'], properties })
  return filesOf(folder)
}

test('many small files keep their rows and row ids, beside deleted rows and files that are large once read', async () => {
  const table = tempFolder()
  await manyFiles(table)
  await write(
    table,
    range(1000, 1020).map((id) => ({ id, name: 'x'.repeat(1_000_000), part: 'even' })),
  )
  await write(table, items(2000, 2010))
  await deleteWhere(table, 'id = 15')
  const before = await contentsOf(table)
  await optimize(table)
  expect(await filesOf(table)).toHaveLength(2)
  expect(await contentsOf(table)).toEqual(before)
})

test.each([
  { damage: (file: string) => truncateSync(file, 1000), code: 'CORRUPT_FILE' },
  { damage: (file: string) => rmSync(file), code: 'FILE_NOT_FOUND' },
])('one bad file among them is named, and nothing is left: $code', async ({ damage, code }) => {
  const table = tempFolder()
  const { path } = (await manyFiles(table))[FILES - 2]
  damage(join(table, path))
  const before = storedFiles(table)
  await expect(optimize(table)).rejects.toMatchObject({ code, message: expect.stringContaining(path) })
  expect(storedFiles(table)).toEqual(before)
})
