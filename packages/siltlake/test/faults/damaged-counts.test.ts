import { collect, HandLog } from '@siltlake/testkit'
import { deleteRows, deltaTable, scan, write } from 'siltlake'
import { expect, test } from 'vitest'
import { rowsOf } from './operations.ts'

/** Five rows in one file, two of them deleted, whose entry in the log then has these members. */
async function tableWith(members: (add: any) => object): Promise<string> {
  const log = new HandLog()
  await write(log.folder, rowsOf(1, 2, 3, 4, 5), { properties: { 'delta.enableDeletionVectors': true } })
  await deleteRows(log.folder, { where: 'id < 3' })
  const [[remove], [add]] = [log.actions(1, 'remove'), log.actions(1, 'add')]
  return log.commit(1, { remove }, { add: { ...add, ...members(add) } }).folder
}

test.each([-1, 0.5, 1e300])('a size, an offset or a cardinality of %d is a damaged log', async (number) => {
  const changes = [
    () => ({ size: number }),
    ...['offset', 'sizeInBytes', 'cardinality'].map((name) => (add: any) => ({
      deletionVector: { ...add.deletionVector, [name]: number },
    })),
  ]
  for (const change of changes)
    await expect(scan(await tableWith(change)).count()).rejects.toMatchObject({ code: 'CORRUPT_LOG' })
})

test.each([1, null])('a row count of %s gives way to the one in the file', async (numRecords) => {
  const table = await tableWith(() => ({ stats: JSON.stringify({ numRecords }) }))
  expect(await scan(table).count()).toBe(3)
  await deleteRows(table, { where: 'id = 5' })
  const [{ stats }] = await collect((await deltaTable(table).snapshot()).files())
  expect(JSON.parse(stats!).numRecords).toBe(5)
  expect(await scan(table).toArray()).toEqual(rowsOf(3, 4))
})
